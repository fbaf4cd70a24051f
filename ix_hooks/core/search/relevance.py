"""The relevance floor: whether a stored text shares enough with a prompt to be injected unasked.

It is absolute. A term is worth at most 1, and less the more texts hold it. What a text must share grows
with what the prompt is worth in all, so a long prompt does not match everything, and the best of bad
matches stays out. The constants were chosen with `scripts/bench`.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import log

from ix_hooks.core.search.query import Query, best_window

# A term that one text in this many holds is worth 1.
_RARE = 100
# A smaller store counts as this large: that five texts of five share a word does not make it common.
_LEAST_SIZE = 350
# Someone who asks wants to be reminded. Someone who orders work mostly does not.
_FOR_A_QUESTION, _FOR_AN_ORDER = 0.82, 1.3

# The terms of a note that count, if it has more.
_NOTE = 60
# What it adds that a note has two of the words side by side, as the prompt has.
_PHRASE = 0.4


def rarity(count: int, size: int) -> float:
    """Return from 0 to 1 how much it says to share a term that `count` of `size` texts hold."""
    return min(1, log(max(size + _RARE, _LEAST_SIZE) / count) / log(_RARE))


class Floor:
    def __init__(self, query: Query, counts: dict[str, int], size: int) -> None:
        """Weigh a query's terms. `counts` says how many of the store's `size` texts hold each."""
        self._query = query
        self.worth = {
            term: weight * rarity(counts.get(term, 1), size) for term, weight in query.weights.items()
        }
        self._total = sum(self.worth.values())
        self._lines = [line for line in query.own_words() if self._sum(line) >= 1.5]
        self._attainable = sum(self.worth[term] for term in counts)
        self._is_all_stored = len(counts) == len(query.weights) > 1
        self._of_passage = max(1.2, 0.7 * self._total**0.8)
        self._of_passage *= _FOR_A_QUESTION if query.is_question() else _FOR_AN_ORDER

    def is_attainable(self) -> bool:
        return self._attainable >= _needed_of_note(0) or self._is_all_stored

    def passages_can_pass(self) -> bool:
        return self._attainable >= self._of_passage

    def admits_note(self, terms: list[str], least: float = 0) -> bool:
        """Judge a short text that was kept on purpose, which may bear on just a part of the prompt."""
        _, first, last = best_window([[term] for term in terms], self.worth, _NOTE)
        shared = self.worth.keys() & terms[first : last + 1]
        phrases = self._query.pairs.intersection(pairwise(terms))
        # "Run the tests" has only common words, and still a note that has it all is about it.
        if phrases and not least and len(shared) == len(self.worth) > 1:
            return True
        score = self._sum(shared)
        if any(self._sum(set(pair)) > 1 for pair in phrases):
            score += _PHRASE
        if score >= max(least, _needed_of_note(self._total)):
            return True
        lines = self._lines
        return any(self._sum(shared & line) >= max(1.5, _needed_of_note(self._sum(line))) for line in lines)

    def admits_passage(self, terms: list[str], heading: Sequence[str] = (), share: float = 1) -> bool:
        """Judge a longer text, in which the shared terms must stand close together, or in its heading."""
        in_heading = self.worth.keys() & heading
        worth = {term: value for term, value in self.worth.items() if term not in in_heading}
        found = best_window([[term] for term in terms], worth, max(15, 2 * len(self.worth)))[0]
        if self._sum(in_heading) + share * found < self._of_passage:
            return False
        if not self._lines:
            return True
        # Two reports can share a template or most of a traceback, and be about different things.
        present = in_heading.union(terms)
        return any(self._sum(line & present) >= self._sum(line) / 2 for line in self._lines)

    def _sum(self, terms: set[str]) -> float:
        return sum(self.worth.get(term, 0) for term in terms)


def _needed_of_note(total: float) -> float:
    return float(max(0.8, 0.75 * total**0.4))
