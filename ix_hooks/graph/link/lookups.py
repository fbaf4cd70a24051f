"""The linker's only view of the project. It records every key that is looked up, misses included.

That record is the whole rule of incremental linking: a word of a file is linked again when one of its keys
changes. A resolver must therefore learn nothing about other files except through this class, and keep no
cache except through `remember`, not even from one reference to the next.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Protocol, TypeVar
from zlib import crc32

from ix_hooks.graph.facts import USES, Expr, Signature, unpack_table
from ix_hooks.graph.link.caches import OpenTable, Result, Work, spread
from ix_hooks.graph.link.parts import COMMON, Groups

T = TypeVar("T")

# A file's path and a key of its table; or one of these markers and a name.
Key = tuple[str, str]
EXISTS, PROVIDERS, PROVIDED, ROOT_NAME = "\0exists", "\0providers", "\0provided", "\0root"

MAX_DEPTH = 100
EXTRA_ROUNDS = 2
# The highest limit of `few_providers`, and so as far as an update has to count.
MAX_FEW = 100
_NO_SIGNATURE = Signature()


class Source(Protocol):
    """Where the facts are kept."""

    root_name: str
    # Every indexed file, and every directory above one with a slash at its end.
    paths: Collection[str]

    def table(self, path: str) -> bytes | None: ...

    def providers(self, name: str) -> Sequence[str]: ...


class Lookups:
    def __init__(self, source: Source, layer: str = "", work: Work | None = None) -> None:
        self._source = source
        self._layer = layer
        self._work = work or Work()
        self._tables = self._work.tables
        self._settled = self._work.memos.setdefault(layer, {})
        self._circular = self._work.memos.setdefault(f"{layer} circular", {})

    def apart(self, layer: str) -> "Lookups":
        """Make a view that reads and records as this does, but remembers its results apart.

        It is for a resolver that answers the same questions in another way.
        """
        return Lookups(self._source, layer, self._work)

    def name(self, path: str, key: str) -> Expr:
        return self._read(path, key).names.get(key)

    def listed(self, path: str, key: str) -> tuple[Any, ...]:
        """Read the items of an entry that is a list. There are none if there is no such entry."""
        return (self._read(path, key).names.get(key) or ())[1:]

    def has(self, path: str, key: str) -> bool:
        """Tell whether a name is bound, even if to something unknown."""
        return key in self._read(path, key).names

    def signature(self, path: str, key: str) -> Signature:
        return self._read(path, key).signatures.get(key, _NO_SIGNATURE)

    def _read(self, path: str, key: str) -> OpenTable:
        """Record a key of a file, and give the table in which to find it."""
        table = self._tables.get(path) or self._load(path)
        self._work.result.marks.append(table.owner | crc32(key.encode("utf-8", "replace"), table.seed))
        return table

    def _load(self, path: str) -> OpenTable:
        work = self._work
        work.loaded_now.append(path)
        number = work.numbers.setdefault(path, len(work.numbers) + 1)
        table = self._tables[path] = OpenTable(self._source.table(path), _checksum(path, ""), number)
        return table

    def exists(self, path: str) -> bool:
        """Tell whether a file is indexed; with a slash at the end, whether a directory holds one."""
        self._work.result.marks.append(_checksum(EXISTS, path))
        return path in self._source.paths

    def providers(self, name: str) -> Sequence[str]:
        """List the files that have this name in `Facts.provides`, sorted."""
        self._work.result.marks.append(_checksum(PROVIDERS, name))
        return self._providers(name)

    def few_providers(self, name: str, most: int) -> Sequence[str]:
        """List the files that provide a name, or none if there are more than `most`.

        One more provider of so common a name relinks nothing.
        """
        assert most <= MAX_FEW
        if len(self._providers(name)) <= most:
            return self.providers(name)
        self._work.result.marks.append(_checksum(*more_than(most, name)))
        return ()

    def is_provided(self, name: str) -> bool:
        """Tell whether any file provides a name. One more that does relinks nothing."""
        self._work.result.marks.append(_checksum(PROVIDED, name))
        return bool(self._providers(name))

    def _providers(self, name: str) -> Sequence[str]:
        known = self._work.providers
        if name not in known:
            known[name] = self._source.providers(name)
        return known[name]

    def root_name(self) -> str:
        """Name the project's folder. It is another in each work tree, and those share their links."""
        self._work.result.marks.append(_checksum(ROOT_NAME, ""))
        return self._source.root_name

    def is_root_named(self, name: str) -> bool:
        """Test the folder's name, which a new work tree asks again only if it is either tree's."""
        self._work.result.marks.append(_checksum(ROOT_NAME, name))
        return name == self._source.root_name

    def uses_framework(self, name: str) -> bool:
        """Tell whether any file shows that the project uses a framework."""
        return self.is_provided(USES + name)

    def remember(self, key: Hashable, circular: Any, compute: Callable[..., T], *arguments: Any) -> T:
        """Work out `compute(*arguments)` once. Where it needs itself, `circular` stands in at first.

        A result that ran into a cycle depends on where the cycle was entered. It serves again only outside
        that cycle, or a file's edges would depend on which other files happened to be linked before it.
        """
        work = self._work
        outer = work.result
        if known := self._settled.get(key) or self._past_a_cycle(key):
            outer.used.append(known)
            return known.value  # type: ignore[no-any-return]
        asked, active, heads = (self._layer, key), work.active, work.heads
        result = Result(circular)
        begun = active.setdefault(asked, result)
        if begun is not result:
            heads.add(begun)
            work.met.append(asked)
            return begun.value  # type: ignore[no-any-return]
        if len(active) > MAX_DEPTH:
            active.popitem()
            raise RecursionError
        met, unsettled = len(work.met), len(work.unsettled)
        outer.used.append(result)
        work.result = result
        try:
            value = compute(*arguments)
            # A loop feeds its result back in, as in `node = node.next`. Only the outermost cycle is
            # repeated, or nested ones would cost exponential time.
            if heads and heads == {result}:
                for _ in range(EXTRA_ROUNDS):
                    work.forget_since(unsettled)
                    result.value = value
                    value = compute(*arguments)
                    if value == result.value:
                        break
        finally:
            active.popitem()
            work.result = outer
            result.rank = work.rank = work.rank - 1
            if result in heads:
                heads.discard(result)
                if not heads:
                    work.forget_since(unsettled)
        result.value = value
        if met == len(work.met):
            self._settled[key] = result
            work.settled_now.append((self._settled, key, result))
        elif heads:
            work.unsettled[asked] = result
            work.met.append(asked)
        else:
            work.met[met:] = result.cycles = tuple(set(work.met[met:]))
            self._circular[key] = result
            work.settled_now.append((self._circular, key, result))
        return value

    def _past_a_cycle(self, key: Hashable) -> Result | None:
        """Find a result that ran into a cycle, if working it out again from here would give the same."""
        work = self._work
        if work.heads:
            if known := work.unsettled.get((self._layer, key)):
                work.met.append((self._layer, key))
            return known
        known = self._circular.get(key)
        if known is None or not work.active.keys().isdisjoint(known.cycles):
            return None
        work.met += known.cycles
        return known

    def settle(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        """Work out once what can never need itself, such as a question to the inferrer below.

        It begins afresh, so the cycles that it meets make it depend on nothing that was asked before, and
        unlike a result of `remember` it can always be kept.
        """
        work = self._work
        if known := self._settled.get(key):
            work.result.used.append(known)
            return known.value  # type: ignore[no-any-return]
        around = work.result, work.active, work.heads, work.unsettled, work.met
        result = Result()
        work.result.used.append(result)
        work.result, work.active, work.heads, work.unsettled, work.met = result, {}, set(), {}, []
        try:
            value = result.value = compute(*arguments)
        finally:
            work.result, work.active, work.heads, work.unsettled, work.met = around
            result.rank = work.rank = work.rank - 1
        self._settled[key] = result
        work.settled_now.append((self._settled, key, result))
        return value

    def begin(self, part: int) -> None:
        """Count the lookups that follow for one part of the file in hand."""
        work = self._work
        work.result = work.roots.get(part) or work.roots.setdefault(part, Result())

    def looked_up(self, path: str) -> Groups:
        """List the checksums of the keys that the file in hand looked up, by the parts that needed them.

        The file's own keys are left out, as its change relinks it anyway.
        """
        own = self._work.numbers.get(path)
        groups: dict[int, list[int]] = defaultdict(list)
        for mark, parts in spread(self._work.roots).items():
            if mark >> 32 != own:
                groups[parts].append(mark & 0xFFFFFFFF)
        return list(groups.items())

    def finish_file(self, path: str) -> None:
        """Forget the lookups of the file in hand, and what no other file is likely to need."""
        work = self._work
        work.roots = {}
        work.met.clear()
        self.begin(COMMON)
        work.trim(path)


def more_than(count: int, name: str) -> Key:
    """Make the key that changes when a name comes to have, or no longer has, more providers than this."""
    return f"{PROVIDED}{count or ''}", name


@lru_cache(4096)
def _checksum(where: str, name: str) -> int:
    return crc32(f"{where}\0{name}".encode("utf-8", "replace"))


def fingerprints(keys: Iterable[Key]) -> set[int]:
    """Turn keys into the checksums that are stored. A collision only causes a needless relink."""
    return {_checksum(where, name) for where, name in keys}


def mentions_any(packed: bytes, wanted: set[int]) -> bool:
    """Tell whether a file's packed checksums may hold any of some."""
    if len(wanted) > 8:
        return not wanted.isdisjoint(memoryview(packed).cast("I"))
    return any(key.to_bytes(4, sys.byteorder) in packed for key in wanted)


def changed_keys(path: str, before: bytes | None, after: bytes | None) -> set[Key]:
    """Find the keys whose entries differ between two packed tables of one file."""
    old, new = unpack_table(before), unpack_table(after)
    names = {key for key, _ in old.names.items() ^ new.names.items()}
    signatures = {key for key, _ in old.signatures.items() ^ new.signatures.items()}
    return {(path, key) for key in names | signatures}
