"""Tells which language a text in the Latin script is in, by its stop words and its letters.

A detector trained on letter sequences would take longer to load than a hook may run, and would take a line
of identifiers for any language.

A stored text that shows no language, or is mostly English, is stemmed as English, so its foreign words match
only as they are written.
"""

from functools import cache
from itertools import filterfalse

from ix_hooks.core.search.languages import BY_SCRIPT, HOMOGRAPHS, LATIN

# What a sign is worth. A text needs 1, and more the longer it is or the more English it holds.
_STOP_WORD, _SHORT_STOP_WORD, _HOMOGRAPH, _ACCENTED_WORD = 1, 0.5, 0.25, 0.5
_PER_WORD, _PER_ENGLISH_WORD = 0.015, 0.5
_HOMOGRAPHS = frozenset(HOMOGRAPHS.split())
_BARE = str.maketrans(
    "áàâãäåăąçćčďéèêëęěğíìîïıłñńňóòôõöøőřśšșşťțţúùûüůűýźżžёάέήίόύώ",
    "aaaaaaaacccdeeeeeegiiiiilnnnooooooorsssstttuuuuuuyzzzеαεηιουω",  # noqa: RUF001
)


def without_accents(text: str) -> str:
    """Spell lower-case text as someone does who leaves the accents out."""
    if text.isascii():
        return text
    return text.translate(_BARE)


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return a language's stop words, with their accents and without."""
    words = (LATIN.get(language) or BY_SCRIPT[language]).stop_words.split()
    return frozenset(words).union(map(without_accents, filterfalse(str.isascii, words)))


def detect(words: list[str], english_stop_words: frozenset[str]) -> str:
    """Name the language of some words. It is empty if they do not show one well enough."""
    distinct = {word.lower().strip("¿¡«»„“”…") for word in words if not is_acronym(word)}
    english = distinct & english_stop_words
    distinct -= english
    accented = [letters for word in distinct if (letters := _letters_beyond_ascii(word))]
    scores = {}
    for name in LATIN:
        against = _PER_ENGLISH_WORD * len(english - stop_words(name))
        scores[name] = _score(name, distinct, accented) - against
    best = max(scores, key=scores.__getitem__)
    if scores[best] < max(1, _PER_WORD * len(words)):
        return ""
    return best


def is_acronym(word: str) -> bool:
    """Say whether a word is like `MIT` or `DES`, which are not the German ones."""
    return len(word) > 1 and word.isupper()


def _letters_beyond_ascii(word: str) -> set[str]:
    if word.isascii():
        return set()
    return {letter for letter in word if "ß" <= letter <= "ț" and letter.isalpha()}


def _score(language: str, words: set[str], accented: list[set[str]]) -> float:
    score = sum(map(_worth, words & stop_words(language)))
    for letters in accented:
        score += _ACCENTED_WORD if letters.issubset(LATIN[language].letters) else -_ACCENTED_WORD
    return score


def _worth(word: str) -> float:
    if word in _HOMOGRAPHS or (len(word) == 1 and word.isascii()):
        return _HOMOGRAPH
    if len(word) < 3:
        return _SHORT_STOP_WORD
    return _STOP_WORD
