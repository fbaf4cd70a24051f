"""Arranges threads for a model: newest first, a line for each conversation, the later where not all fits."""

from ix_hooks.memory.item import DOCUMENT, EXCHANGE, Item
from ix_hooks.memory.last_word import cues

# The characters that an item needs to be worth quoting.
_LEAST_ROOM, _LEAST_ALONE = 380, 120

# A memory, a section, or exchanges of one conversation in their order.
Passage = list[Item]


class Arrangement:
    """Fits threads, which are added best first, into `most` passages and `room` characters."""

    def __init__(self, most: int, room: int) -> None:
        self._most, self._room = most, room
        self._chosen: list[Item] = []

    def shuts_out(self, item: Item) -> bool:
        """Say whether no thread with this item can fit any more, which spares the search for one."""
        if not self._chosen or _fits(_distinct([*self._chosen, item]), self._most, self._room):
            return False
        return _tells(item, [])

    def add(self, thread: list[Item]) -> None:
        chosen = self._chosen
        items = [
            item for item in _distinct([*chosen, *thread]) if item not in chosen and _tells(item, thread)
        ]
        while items and not _fits([*chosen, *items], self._most, self._room):
            if chosen:
                return  # half of a second thread would be of little use
            del items[0]
        chosen += items

    def passages(self) -> list[Passage]:
        return sorted(_passages(self._chosen), key=_place)


def _distinct(items: list[Item]) -> list[Item]:
    """Drop repeats. The same words may be kept in two scopes, or have been said in two conversations."""
    by_text: dict[str, Item] = {}
    for item in items:
        by_text.setdefault(item.whole_text().casefold(), item)
    return list(by_text.values())


def _tells(item: Item, thread: list[Item]) -> bool:
    """Leave out a question that got no answer but "I am not sure", unless the next turn needs it."""
    if item.source != EXCHANGE or not cues.is_unsure(item.reply):
        return True
    if cues.states_something(item.text):
        return True
    return any(other.session == item.session and other.time > item.time for other in thread)


def _fits(items: list[Item], most: int, room: int) -> bool:
    needed = sum(min(_LEAST_ROOM, size_of([item])) for item in items)
    return len(_passages(items)) <= most and (needed <= room or (len(items) == 1 and room >= _LEAST_ALONE))


def size_of(passage: Passage) -> int:
    """Return about how long a passage's line would be, uncut."""
    return sum(len(item.whole_text()) + len(item.path) + 70 for item in passage)


def _passages(items: list[Item]) -> list[Passage]:
    passages: dict[str, Passage] = {}
    for item in sorted(items, key=lambda item: (item.time, item.number)):
        key = item.session if item.source == EXCHANGE and item.session else item.id
        passages.setdefault(key, []).append(item)
    return list(passages.values())


def _place(passage: Passage) -> tuple[bool, float]:
    """Put sections last, since a file's time says nothing of when its words were true."""
    return passage[0].source == DOCUMENT, -passage[-1].time
