"""The terms of a text, weighed by how much they say of its topic."""

from ix_hooks.core.search.common_words import COMMON, listed_among
from ix_hooks.core.search.terms import terms_by_word, words_of

DISTINCTIVE = 0.5
_COMMON_WEIGHT = 0.3


def weights_of(text: str, language: str | None = None) -> dict[str, float]:
    """Weigh each term: a word of its own is worth most, then a part of a compound, then a common word."""
    weights: dict[str, float] = {}
    by_word = terms_by_word(words_of(text), language)
    common = listed_among(COMMON, {term for terms in by_word for term in terms})
    for terms in by_word:
        for place, term in enumerate(terms):
            weight = 1.0
            if term in common or term.isdigit() or (len(term) < 2 and term.isascii()):
                weight *= _COMMON_WEIGHT
            if place > 0 or (len(terms) > 1 and not term.isascii()):
                weight *= DISTINCTIVE
            weights[term] = max(weight, weights.get(term, 0))
    return weights


def distinctive(text: str) -> set[str]:
    return {term for term, weight in weights_of(text, _language(text)).items() if weight >= DISTINCTIVE}


def terms_in(text: str) -> set[str]:
    return {term for terms in terms_by_word(words_of(text), _language(text)) for term in terms}


def _language(text: str) -> str | None:
    """Read plain ASCII as English. Detecting the language of every text would double a record's time."""
    return "" if text.isascii() else None
