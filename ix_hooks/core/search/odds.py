"""The odds that a stored text is about what a prompt is about, when it shares only a few of its words.

The floor in `relevance.py` asks that a text cover most of the prompt. "Add a SendGrid webhook" does not cover
"we left SendGrid", and needs it. So the signs are weighed here by a logistic regression, whose weights were
fitted to the sets that docs/benchmarks.md names, and rounded.
"""

from itertools import pairwise
from math import log

from ix_hooks.core.search.common_words import ORDINARY, listed_among
from ix_hooks.core.search.prose import Phrases, plain
from ix_hooks.core.search.query import COMMON_WEIGHT, Query, best_window

ORDINARY_WEIGHT = 0.55
# The terms within which shared ones must stand.
WINDOW = 40
_OPENING, _CROWDED = 400, 50
_RARE_WORTH, _ROUTINE_TERMS = 0.9, 2

# A prompt that points at the conversation at hand is seldom about an earlier one.
_POINTING = Phrases("this, these, those, here, you, your, there")
_REACTING = Phrases("ok, okay, k, yes, yup, yeah, no, nope, hmm, hm, so, wait, well, good, great, ah, oh")
_SHARED_PAST = Phrases(
    "we, our, us, did, didnt, was, were, again, still, already, ever, usual, before, too, as well, same, why"
)
_GENERAL = Phrases(
    """how do i, how can i, how to, how does a, what is a, whats a, what are, explain, difference between,
    equivalent, write a, write an, write me, give me, set up"""
)

# The weights. Each sign is explained where `Odds` works it out.
_WEIGHTS = {
    "prior": 5.5,
    "question": 0.8,
    "pointing": -1.1,
    "reacting": -1.25,
    "shared past": 0.55,
    "general": -0.85,
    "second term": 3.1,
    "holders of rarest": -0.65,
    "holders of second": -0.4,
    "missing": -1.65,
    "length": -1.05,
    "repeated": 0.85,
    "share of text": 0.85,
    "verb alone": -1.3,
}


def discounted(worth: dict[str, float]) -> dict[str, float]:
    """Lower the worth of ordinary words, which a small store cannot tell from rare ones."""
    ordinary = listed_among(ORDINARY, worth)
    return worth | {term: ORDINARY_WEIGHT * worth[term] for term in ordinary}


class Odds:
    def __init__(self, query: Query, worth: dict[str, float], counts: dict[str, int], size: int) -> None:
        """`counts` says how many of the store's `size` texts hold each of the query's terms."""
        self._query, self._counts, self._size = query, counts, size
        self.worth = discounted(worth)
        self.is_crowded = size >= _CROWDED
        self.rare = {term for term in counts if self.worth.get(term, 0) >= _RARE_WORTH}
        opening = plain(query.text[:_OPENING])
        for courtesy in ("can", "could", "would"):
            opening = opening.replace(f" {courtesy} you ", " ")
        self._of_prompt = {
            "prior": 1,
            "question": query.is_question(),
            "pointing": _POINTING.occur_in(opening),
            "reacting": _REACTING.begin(opening),
            "shared past": _SHARED_PAST.occur_in(opening),
            "general": _GENERAL.occur_in(opening),
        }

    def are_attainable(self) -> bool:
        return any(map(self._is_distinctive, self._counts))

    def asks_afresh(self) -> bool:
        """Say whether the prompt is a question that does not point at the conversation at hand."""
        signs = self._of_prompt
        if self._query.asks_to_recall():
            return True
        return bool(signs["question"] and not signs["pointing"] and not signs["reacting"])

    def repeats_routine(self, prompt: list[str]) -> bool:
        """Say whether both prompts are one like "what's left?", whose answer holds only at the time."""
        return max(len(self.worth), len(prompt)) <= _ROUTINE_TERMS and not self.rare

    def of(self, text: list[str], reply: list[str]) -> float:
        """Return the log odds for a memory's terms, or for those of a prompt and its reply."""
        return sum(_WEIGHTS[sign] * value for sign, value in self._signs(text, reply).items())

    def _signs(self, text: list[str], reply: list[str]) -> dict[str, float]:
        terms = text + reply
        size = max(WINDOW, 2 * len(self.worth))
        _, first, last = best_window([[term] for term in terms], self.worth, size)
        shared = self.worth.keys() & terms[first : last + 1]
        by_worth = [*sorted(map(self.worth.__getitem__, shared), reverse=True), 0, 0]
        holders = sorted(self._counts.get(term, 1) for term in shared if self._is_distinctive(term))
        holders += [self._size + 20] * 2  # a term that is not there counts as one that every text has
        in_text = shared.intersection(text)
        return (
            self._of_prompt
            | {
                "second term": by_worth[1],  # one shared word is often chance, and two are seldom
                "holders of rarest": log(holders[0]),
                "holders of second": log(holders[1]),
                "missing": log(1 + self._sum(self.worth.keys() - terms)),
                "length": log(10 + len(terms)),
                "repeated": min(2, self._sum(in_text.intersection(reply))),  # by both sides: the subject
                "share of text": len(in_text) / (1 + len(set(text))),
                "verb alone": list(shared) == list(self.worth)[:1],  # as in "port this to awk"
            }
        )

    def names_subject(self, heading: list[str], body: list[str]) -> bool:
        """Say whether a section is about the prompt by its heading, or has a phrase of a question."""
        in_heading = self._sum(self.worth.keys() & heading)
        if in_heading >= max(1, sum(self.worth.values()) / 4):
            return True
        if not self.asks_afresh():
            return False
        phrases = self._query.pairs.intersection(pairwise(body))
        return any(self._sum(set(pair)) >= 1 for pair in phrases)

    def _is_distinctive(self, term: str) -> bool:
        return self._query.weights[term] > COMMON_WEIGHT

    def _sum(self, terms: set[str]) -> float:
        return sum(self.worth.get(term, 0) for term in terms)
