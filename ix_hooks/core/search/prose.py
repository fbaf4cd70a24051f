"""Sentences and phrases of prose. Hooks use this, so it compiles no regular expression."""

from ix_hooks.core.search.terms import words_of

_ENDINGS = (". ", "! ", "? ", ".** ", "。", "\uff01", "\uff1f")
_ABBREVIATIONS = ("e.g.", "i.e.", " vs.", " cf.", " z.B.")
_DECORATION = " \t-*>#`_•"
# The longest list label, as in `12.` and `- **A.**`, which is no sentence of its own.
_LABEL = 2


def sentences_of(text: str) -> list[str]:
    """Split at line ends and full stops, and keep every character but the space between."""
    for ending in _ENDINGS:
        text = text.replace(ending, f"{ending}\0")
    sentences = []
    for line in text.split("\n"):
        sentence = ""
        for piece in line.split("\0"):
            sentence += piece
            is_label = len(sentence.strip(f"{_DECORATION}.")) <= _LABEL
            if not is_label and not sentence.rstrip().endswith(_ABBREVIATIONS):
                sentences.append(sentence.strip())
                sentence = ""
        if sentence.strip(_DECORATION):
            sentences.append(sentence.strip())
    return sentences


def is_question(sentence: str) -> bool:
    return sentence.rstrip(f"{_DECORATION})").endswith(("?", "\uff1f"))


def plain(text: str) -> str:
    """Spell text as `Phrases` are: in lower case, with no apostrophe, and a space around every word."""
    return f" {' '.join(words_of(text.lower().replace(chr(0x2019), '').replace(chr(39), '')))} "


class Phrases:
    """A list of phrases, separated by commas, to look for in `plain` text."""

    def __init__(self, phrases: str) -> None:
        self._phrases = tuple(f" {' '.join(phrases.split())} ".replace(",", " ,").split(","))

    def occur_in(self, plain_text: str) -> bool:
        return any(map(plain_text.__contains__, self._phrases))

    def begin(self, plain_text: str) -> bool:
        return plain_text.startswith(self._phrases)
