"""Divides a file into parts that can be linked again alone. A set of parts is a mask, with a bit for each.

A part is all references whose words have one hash: a word's edges, unresolved rows and mentions need no
other word's. The exception is that a resolved import strikes out the strings on its line, so those lines are
kept too.
"""

from array import array
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple
from zlib import crc32

from ix_hooks.graph.facts import pack, unpack
from ix_hooks.graph.mentions import word_of

# What all rows of a file depend on, such as its routes; and what its types inherit and override.
COMMON, TYPES = 1, 2
WHOLE = -1
# More parts would relink less, and take more disk.
_WORD_PARTS = [4 << number for number in range(268)]

# Numbers, each list with the parts that it belongs to.
Groups = list[tuple[int, list[int]]]


@lru_cache(8192)
def part_of(name: str) -> int:
    return _WORD_PARTS[crc32(word_of(name).encode("utf-8", "replace")) % len(_WORD_PARTS)]


class Trace(NamedTuple):
    """What the parts of a file leave for the next time."""

    keys: Groups  # the checksums of the keys that were looked up
    imports: Groups  # the lines of resolved imports

    def parts_reading(self, changed: set[int]) -> int:
        """Find the parts that looked up any of some keys."""
        found = 0
        for parts, checksums in self.keys:
            if not changed.isdisjoint(checksums):
                found |= parts
        return WHOLE if found & COMMON else found | COMMON

    def carry_over(self, earlier: "Trace", relinked: int) -> None:
        """Add what the parts that were not linked again left before."""
        others = ~relinked
        for new, old in zip(self, earlier, strict=True):
            new += [(left, numbers) for parts, numbers in old if (left := parts & others)]

    def import_lines(self) -> set[int]:
        return {line for _, lines in self.imports for line in lines}

    def packed(self) -> tuple[bytes, bytes]:
        """Pack the checksums apart from the rest, since every update searches those of all files."""
        checksums = array("I", chain.from_iterable(checksums for _, checksums in self.keys))
        counts = [(parts, len(checksums)) for parts, checksums in self.keys]
        return checksums.tobytes(), pack((counts, self.imports))


def unpack_trace(checksums: bytes, rest: bytes) -> Trace:
    counts, imports = unpack(rest)
    remaining = iter(memoryview(checksums).cast("I"))
    return Trace([(parts, list(islice(remaining, count))) for parts, count in counts], imports)
