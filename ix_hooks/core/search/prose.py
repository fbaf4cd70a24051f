"""Sentences and phrases of prose. Hooks use this, so it compiles no regular expression."""

from ix_hooks.core.search.terms import words_of

_ENDINGS = (". ", "! ", "? ", ".** ", "。", "\uff01", "\uff1f")
_ABBREVIATIONS = ("e.g.", "i.e.", " vs.", " cf.", " z.B.")
_DECORATION = " \t-*>#`_•"
_LONGEST_LABEL = 40  # with its indentation and decoration


def sentences_of(text: str) -> list[str]:
    """Split at line ends and full stops, and keep every character but the space between."""
    for ending in _ENDINGS:
        text = text.replace(ending, f"{ending}\0")
    sentences = []
    for line in text.split("\n"):
        sentence = ""
        for piece in line.split("\0"):
            sentence += piece
            if not _is_label(sentence) and not sentence.rstrip().endswith(_ABBREVIATIONS):
                sentences.append(sentence.strip())
                sentence = ""
        if sentence.strip().strip(_DECORATION):
            sentences.append(sentence.strip())
    return list(filter(None, sentences))


def _is_label(text: str) -> bool:
    """Say whether text only begins a list's item, as `12.` and `- **A.**` do, and so is no sentence."""
    if len(text) > _LONGEST_LABEL:
        return False
    label = text.strip(f"{_DECORATION}.")
    return len(label) <= 1 or (len(label) == 2 and label.isdigit())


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
