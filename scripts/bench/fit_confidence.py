"""Fits the weights of `graph/ranking/confidence.py`, and cross-validates them between projects.

.venv/bin/python scripts/bench/fit_confidence.py < CASES

CASES are as for `fit_weights.py`: commits' messages, issues, and chat, which has no `files`. One map of an
older tree can serve the messages of many later commits. For each least chance and project, it prints how
often there would be starts, and how often they would be right, under weights fitted without that project.
"""

import json
import sys
from functools import cache

import numpy as np

from ix_hooks.core.project import Project
from ix_hooks.graph import open_graph
from ix_hooks.graph.ranking import confidence
from ix_hooks.graph.ranking.rank import Ranking

# The strength of the L2 penalty, which pulls each weight towards 0.
PENALTY = 0.5
NEWTON_STEPS = 8


@cache
def graph_at(root):
    return open_graph(Project(root))


def chances(signs, weights):
    return 1 / (1 + np.exp(-signs @ weights))


def fit(signs, right):
    """Fit a logistic regression by Newton's method."""
    weights = np.zeros(signs.shape[1])
    for _ in range(NEWTON_STEPS):
        fitted = chances(signs, weights)
        curvature = (signs.T * fitted * (1 - fitted)) @ signs + PENALTY * np.eye(len(weights))
        weights += np.linalg.solve(curvature, signs.T @ (right - fitted) - PENALTY * weights)
    return weights


def rows(cases):
    for case in cases:
        ranking = Ranking(graph_at(case["root"]), case["text"])
        if ranking.best:
            signs = list(map(ranking.signs().get, confidence.WEIGHTS))
            is_right = any(file.path in case["files"] for file in ranking.best)
            is_named = any(file.is_named for file in ranking.best)
            yield case["project"], signs, is_right, is_named, ranking.doubt != confidence.NO_MATCH


def main():
    columns = zip(*rows(map(json.loads, sys.stdin)), strict=True)
    projects, signs, right, named, matches = map(np.array, columns)
    held_out = np.zeros(len(right))
    for project in set(projects):
        own = projects == project
        held_out[own] = chances(signs[own], fit(signs[~own], right[~own]))
    for least in (0.5, 0.55, 0.6, 0.65, 0.7, 0.8):
        for project in sorted(set(projects)):
            own = projects == project
            speaks = own & matches & (named | (held_out >= least))
            print(f"{least} {project}: {own.sum()} cases, {speaks.sum()} hints, {right[speaks].sum()} right")
    print(json.dumps(dict(zip(confidence.WEIGHTS, fit(signs, right).round(2).tolist(), strict=True))))


if __name__ == "__main__":
    main()
