"""The terms of a text, weighed by how much they say of its topic."""

from ix_hooks.core.search.common_words import COMMON, listed_among
from ix_hooks.core.search.query import PART_WEIGHT, weigh
from ix_hooks.core.search.terms import terms_by_word, words_of

DISTINCTIVE = PART_WEIGHT


def weights_of(text: str, language: str | None = None) -> dict[str, float]:
    by_word = terms_by_word(words_of(text), language)
    return weigh(by_word, listed_among(COMMON, {term for terms in by_word for term in terms}))


def distinctive(text: str) -> set[str]:
    return {term for term, weight in weights_of(text, _language(text)).items() if weight >= DISTINCTIVE}


def terms_in(text: str) -> set[str]:
    return {term for terms in terms_by_word(words_of(text), _language(text)) for term in terms}


def _language(text: str) -> str | None:
    """Read plain ASCII as English. Detecting the language of every text would double a record's time."""
    return "" if text.isascii() else None
