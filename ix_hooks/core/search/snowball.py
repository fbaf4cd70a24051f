"""Stems one word of a language other than English, with Snowball.

Accents may be left out, and all Cyrillic is taken for Russian. German compounds are not split, and irregular
forms are not related.
"""

import re
from functools import cache

from Stemmer import Stemmer

from ix_hooks.core.search.detection import without_accents
from ix_hooks.core.search.languages import LATIN

_SHORTEST = 3


def stem(word: str, language: str) -> str:
    """Stem a word in lower case. The stem has no accents, so that it does not matter who typed them."""
    if language == "russian":
        return _russian(word)
    return without_accents(_stem(_with_accented_ending(word, language), language)).casefold()


@cache
def _stemmer(language: str) -> Stemmer:
    return Stemmer(language, 0)  # without its cache, since terms have their own


def _stem(word: str, language: str) -> str:
    """Stem a word, unless too little would be left to tell it from others."""
    found: str = _stemmer(language).stemWord(word)
    return found if len(found) >= _SHORTEST else word


def _with_accented_ending(word: str, language: str) -> str:
    for bare, ending in _endings(language):
        if word.endswith(bare):
            return word.removesuffix(bare) + ending
    return word


@cache
def _endings(language: str) -> list[tuple[str, str]]:
    endings = LATIN[language].endings.split() if language in LATIN else []
    return [(without_accents(ending), ending) for ending in endings]


def _russian(word: str) -> str:
    """Stem until nothing changes, since Snowball cuts more from "коммит", as a verb, than from "коммита"."""
    word = without_accents(word)
    if word.endswith("ьте"):  # a polite imperative, which Snowball does not know
        word = word.removesuffix("те")
    while (found := _stem(word, "russian")) != word:
        word = found
    if len(found) > 4 and found.endswith("к"):  # the vowel that "ошибок" and "настроек" gain
        found = re.sub("(?<=[аеоя])ек$", "йк", found)
        found = re.sub("[ео]к$", "к", found)  # noqa: RUF001
    return found
