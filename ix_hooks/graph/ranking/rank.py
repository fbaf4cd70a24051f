"""Weighs the evidence into an order of files, with the best definitions in each."""

from math import exp

from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking import confidence
from ix_hooks.graph.ranking.evidence import Candidate, Evidence
from ix_hooks.graph.ranking.task import Task

# A score is a log of odds, so the scores of a shortlist give each file's chance of being the right one.
# `scripts/bench/fit_weights.py` fits them.
WEIGHTS = {
    "passage words": 2.4,
    "title words": 2.2,
    "path words": 2.4,
    "path covered": 1.2,
    "file words": 2.0,
    "path": 2.9,
    "frame": 2.7,
    "message": 1.5,
    "route": 1.0,
    "rendered": 2.5,
    "label": 2.0,
    "name": 1.0,
    "named": 0.6,
    "callee": 3.5,
    "rare words": 1.5,
    "logic": 1.9,
    "central": 1.4,
    "aside": -4.0,
}
MAX_STARTS, MAX_NAMED, MAX_SYMBOLS = 6, 3, 3
# BM25 favours a short definition, but a long one has more lines in which the change can lie.
LENGTH_POWER = 0.25
# The starts are drawn from this many of the best files, and from those that are named.
LEADING = 6
# A file with less of a chance than this is not worth its tokens.
LEAST_CHANCE = 0.002
# A text below this many characters is a request more than a description.
SHORT = 200
_REASONS = {
    "path": "path in issue",
    "frame": "stack frame in issue",
    "message": "message in issue",
    "route": "route in issue",
    "label": "message in issue",
}


class RankedFile:
    def __init__(self, candidate: Candidate, chance: float, is_named: bool) -> None:
        self.path, self.score, self.chance, self.is_named = candidate.path, candidate.score, chance, is_named
        weakest = "identifier in issue" if is_named else "words in issue"
        self.reason = next((_REASONS[signal] for signal in _REASONS if signal in candidate.signals), weakest)
        self.is_generated = candidate.is_generated
        self._candidate = candidate

    def symbols(self, graph: EmbeddedGraph) -> list[Symbol]:
        """List those that the text points to, then those that match. Empty if their lines may have moved."""
        if not graph.is_current(self.path):
            return []
        pointed, passages = self._candidate.pointed, self._candidate.passages
        found = {symbol.key: symbol for _, symbol in sorted(pointed, key=lambda pair: -pair[0])}
        scores = (
            ((body + title) * length**LENGTH_POWER, key) for body, title, key, length in passages if key
        )
        matches = sorted(scores, reverse=True)
        for score, key in matches[:MAX_SYMBOLS]:
            if score > 0.7 * matches[0][0] and (symbol := graph.symbol(self.path, key)):
                found.setdefault(key, symbol)
        return list(found.values())[:MAX_SYMBOLS]


class Ranking:
    """`starts` are the few `best` files, or none if there is a `doubt`."""

    def __init__(self, graph: EmbeddedGraph, text: str) -> None:
        task = Task(text)
        evidence = Evidence(graph, task)
        shortlist = list(evidence.candidates.values())
        for candidate in shortlist:
            candidate.score = sum(WEIGHTS[signal] * value for signal, value in candidate.signals.items())
        shortlist.sort(key=lambda c: (c.path in evidence.trailing, -c.score, c.path))
        total = sum(exp(candidate.score) for candidate in shortlist)
        files = [RankedFile(c, exp(c.score) / total, c.path in evidence.named) for c in shortlist]
        self.best = best = _best(task, evidence, files)
        self.doubt = confidence.doubt(task, evidence, [evidence.candidates[file.path] for file in best])
        self.is_task = not self.doubt or confidence.is_task(task, evidence)
        self.starts = [] if self.doubt else best
        self._shortlist = best + [file for file in files if file not in best]
        self._task, self._evidence = task, evidence

    def signs(self) -> dict[str, float]:
        """Give what the confidence in the best files rests on."""
        best = [self._evidence.candidates[file.path] for file in self.best]
        return confidence.signs(self._task, self._evidence, best)

    def files(self, limit: int) -> list[RankedFile]:
        """List the best files, beginning with the starts. A higher limit only adds to the end."""
        files = self._shortlist[:limit]
        rest = [path for path in self._evidence.rough_order if path not in self._evidence.candidates]
        unscored = map(self._evidence.unscored, rest[: limit - len(files)])
        return files + [RankedFile(candidate, 0, False) for candidate in unscored]


def _best(task: Task, evidence: Evidence, files: list[RankedFile]) -> list[RankedFile]:
    """Choose the files to name: up to six, and fewer if a few have nearly all the chance."""
    # What the author names outright is always among the starts, whatever else the words suggest.
    named = [file for file in files if file.is_named][:MAX_NAMED]
    others = [file for file in files[:LEADING] if file not in named][: MAX_STARTS - len(named)]
    best = [file for file in files if file in named or (file in others and file.chance >= LEAST_CHANCE)]
    if named and len(task.body) < SHORT:
        # In "fix the bug in cart.py", the other words match something only by chance.
        best = [file for file in best if file in named or confidence.is_about(task, evidence, file.path)]
        for file in named:
            if confidence.title_terms_in(task, evidence, file.path) < 2:
                evidence.candidates[file.path].passages.clear()
    return best
