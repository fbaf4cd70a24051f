"""Finds which of many short strings a file holds, without searching all of it for each."""

from collections.abc import Iterable

_BLANKS = bytes(b if bytes([b]).isalnum() or b == ord("_") else ord(" ") for b in range(256))


class Triggers:
    """Seeks a trigger's longest word among a file's different words first, which are much shorter.

    One pattern for all the triggers is slower than that, since nearly every letter begins one.
    """

    def __init__(self, triggers: Iterable[tuple[bytes, str]]) -> None:
        """Take each trigger with the name of what it triggers."""
        self._by_word: dict[str, list[tuple[bytes, str]]] = {}
        for trigger, name in triggers:
            word = max(_words(trigger), key=len, default=b"")
            self._by_word.setdefault(word.decode(), []).append((trigger, name))

    def names_in(self, source: bytes) -> set[str]:
        vocabulary = b" ".join(set(_words(source))).decode()  # `in` is faster on a str
        names: set[str] = set()
        for word in filter(vocabulary.__contains__, self._by_word):
            for trigger, name in self._by_word[word]:
                if name not in names and source.find(trigger) >= 0:
                    names.add(name)
        return names


def _words(source: bytes) -> list[bytes]:
    return source.translate(_BLANKS).split()
