"""What `Lookups` keeps in memory while it links, and when it lets go of it. No edge depends on that."""

import sys
from array import array
from collections.abc import Hashable, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import Any

from ix_hooks.graph.facts import unpack_table
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link.parts import COMMON

# Past this many tables in memory, the caches are dropped between two files.
MAX_TABLES = 1500
# If they fill again within so few files, what all files share does not fit, as in a repository of many
# applications. The room is then doubled, up to so many times the first.
_SOON, _MOST_GROWTH = 300, 4
# What is known of tests is dropped sooner, since few but their neighbours need it.
MAX_TESTS = 250


class Result:
    """A value, with the marks of the keys that were read for it and the other results that it used.

    A mark is a key's checksum, with the number of the key's file above its 32 bits.
    """

    __slots__ = ("cycles", "marks", "parts", "rank", "used", "value")

    # Only of a result that ran into cycles: the layer and key of all that is inside them.
    cycles: tuple[Hashable, ...]

    def __init__(self, value: Any = None) -> None:
        self.value = value
        # Lists, until the result is closed.
        self.marks: Any = []
        self.used: Any = []
        self.rank = 0  # lower for a result that ended later
        self.parts = 0  # which only `spread` uses

    def close(self) -> None:
        """Shrink a result that is kept, which every file that uses it will walk again."""
        self.marks = array("Q", set(self.marks)) if self.marks else ()
        self.used = tuple(set(self.used))


def spread(roots: dict[int, Result]) -> dict[int, int]:
    """Gather the marks of all that led to the results of a file's parts, each with the parts that it led to.

    A result ends after all that it used, so going from the last to the first visits each only once.
    """
    found: dict[int, int] = {}
    waiting: dict[int, Result] = {}  # by rank
    for number, (part, root) in enumerate(roots.items()):
        root.parts = part
        waiting[-sys.maxsize + number] = root
    ranks = list(waiting)
    while ranks:
        result = waiting.pop(heappop(ranks))
        parts, result.parts = result.parts, 0
        for used in result.used:
            if not (had := used.parts):
                used.parts = parts
                waiting[used.rank] = used
                heappush(ranks, used.rank)
            elif had is not parts:
                used.parts = had | parts
        for mark in result.marks:
            if (had := found.setdefault(mark, parts)) is not parts:
                found[mark] = had | parts
    return found


Memo = dict[Hashable, Result]


class OpenTable:
    """A file's table, with what turns its keys into marks."""

    __slots__ = ("names", "owner", "seed", "signatures")

    def __init__(self, packed: bytes | None, seed: int, number: int) -> None:
        self.names, self.signatures = unpack_table(packed)
        self.seed = seed  # the checksum so far, of the path that begins each key
        self.owner = number << 32


class Work:
    """What all views of one `Lookups` share."""

    def __init__(self) -> None:
        self.tables: dict[str, OpenTable] = {}
        self.providers: dict[str, Sequence[str]] = {}
        self.numbers: dict[str, int] = {}  # of the files whose tables were ever read, from 1
        self.tests: set[str] = set()  # that were read for other files
        self.memos: dict[str, Memo] = {}  # the settled results of each layer
        self.searched: dict[str, int] = {}  # how many of them are older than the reading of `tests`
        self.result = Result()  # the innermost that is being worked out, or else that of the part in hand
        self.roots = {COMMON: self.result}  # the result of each part of the file in hand
        self.rank = 0  # of the last result that ended
        # Both by layer and key. The value of an active result is the one that stands in for it meanwhile.
        self.active: dict[Hashable, Result] = {}
        self.unsettled: dict[Hashable, Result] = {}
        # The active results that were found to need themselves, and the keys that were met inside any cycle.
        self.heads: set[Result] = set()
        self.met: list[Hashable] = []
        # What was loaded and settled for the file in hand.
        self.loaded_now: list[str] = []
        self.settled_now: list[tuple[Memo, Any, Result]] = []
        self._room = MAX_TABLES
        self._files_since_drop = _SOON

    def forget_tests(self) -> None:
        tests, self.tests = self.tests, set()
        for test in tests:
            self.tables.pop(test, None)
        for layer, memo in self.memos.items():
            recent = islice(memo, self.searched.get(layer, 0), None)
            for key in [key for key in recent if type(key) is tuple and not tests.isdisjoint(key[:2])]:
                del memo[key]
            self.searched[layer] = len(memo)

    def forget_since(self, mark: int) -> None:
        """Drop what was worked out from a stand-in value."""
        while len(self.unsettled) > mark:
            self.unsettled.popitem()

    def trim(self, path: str) -> None:
        """Drop a file that only it has needed. Most, tests above all, would only fill memory."""
        is_test = layout.is_test(path)
        is_dropped = is_test or path in self.loaded_now
        if is_dropped:
            self.tables.pop(path, None)
        for test in filter(layout.is_test, self.loaded_now):
            if test != path:
                self.tests.add(test)
            if not is_test:  # only inference has read it
                self.tables.pop(test, None)
        for memo, key, result in self.settled_now:
            if is_dropped and type(key) is tuple and path in key[:2]:
                memo.pop(key, None)
            else:
                result.close()
        self.loaded_now, self.settled_now = [], []
        if len(self.tests) > MAX_TESTS:
            self.forget_tests()
        self._files_since_drop += 1
        if len(self.tables) > self._room:
            self._make_room()

    def _make_room(self) -> None:
        if self._files_since_drop < _SOON and self._room < _MOST_GROWTH * MAX_TABLES:
            self._room *= 2
            return
        self._files_since_drop = 0
        self.tables.clear()
        self.providers.clear()
        self.searched.clear()
        for memo in self.memos.values():
            memo.clear()
