"""Fits the weights of `graph/ranking/rank.py`, and cross-validates them between projects.

.venv/bin/python scripts/bench/fit_weights.py < CASES

Each line of CASES is a JSON object with a task's `text`, the `files` that its fix changed, the `root` of a
mapped checkout, and its `project`. The answer is JSON: the `weights` that fit all cases, and for each case
the rank of the right file under weights that were fitted without its project.
"""

import json
import sys
from typing import NamedTuple

import numpy as np

from ix_hooks.core.project import Project
from ix_hooks.graph import open_graph
from ix_hooks.graph.ranking.evidence import Evidence
from ix_hooks.graph.ranking.rank import WEIGHTS
from ix_hooks.graph.ranking.task import Task

# Libraries' releases have few examples and no pages, so these keep the weights that they have.
FIXED = ("aside", "route", "rendered", "label")
FITTED = [signal for signal in WEIGHTS if signal not in FIXED]
# Every signal speaks for a file, on the same scale. So an L2 penalty pulls all weights towards one value.
PRIOR, PENALTY = 2.0, 1.0
NEWTON_STEPS = 12
NOT_LISTED = 99


class Shortlist(NamedTuple):
    project: str
    signals: np.ndarray  # a row for each file, and a column for each fitted weight
    offsets: np.ndarray  # what the fixed weights add to each file's score
    right: int | None  # the row of the right file


def shortlist_of(case):
    graph = open_graph(Project(case["root"]))
    candidates = Evidence(graph, Task(case["text"])).candidates
    graph.close()
    paths = sorted(candidates)
    signals = [candidates[path].signals for path in paths]
    rows = [[own.get(signal, 0) for signal in FITTED] for own in signals]
    offsets = [sum(WEIGHTS[signal] * own[signal] for signal in FIXED if signal in own) for own in signals]
    right = next((row for row, path in enumerate(paths) if path in case["files"]), None)
    return Shortlist(case["project"], np.array(rows, dtype=float), np.array(offsets), right)


def fit(shortlists):
    """Maximise the right files' likelihood under a softmax over each shortlist, by Newton's method."""
    weights = np.full(len(FITTED), PRIOR)
    for _ in range(NEWTON_STEPS):
        gradient, curvature = PENALTY * (PRIOR - weights), PENALTY * np.eye(len(weights))
        for _project, signals, offsets, right in shortlists:
            if right is None:
                continue
            odds = np.exp(signals @ weights + offsets)
            chances = odds / odds.sum()
            centred = signals - chances @ signals
            gradient += centred[right]
            curvature += (centred.T * chances) @ centred
        step = np.linalg.solve(curvature, gradient)
        weights += step / max(1, abs(step).max())  # a longer step may overshoot
    return weights


def rank(shortlist, weights):
    """Give the right file's place. A tie counts against it."""
    if shortlist.right is None:
        return NOT_LISTED
    scores = shortlist.signals @ weights + shortlist.offsets
    return int((scores >= scores[shortlist.right]).sum())


def main():
    shortlists = [shortlist_of(json.loads(line)) for line in sys.stdin]
    projects = {shortlist.project for shortlist in shortlists}
    without = {project: fit([s for s in shortlists if s.project != project]) for project in projects}
    ranks = [rank(shortlist, without[shortlist.project]) for shortlist in shortlists]
    weights = dict(zip(FITTED, fit(shortlists).round(1).tolist(), strict=True))
    print(json.dumps({"weights": weights, "ranks": ranks}))


if __name__ == "__main__":
    main()
