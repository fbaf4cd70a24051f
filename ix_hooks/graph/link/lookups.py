"""The linker's only view of the project. It records every key that is looked up, misses included.

That record is the whole rule of incremental linking: a file is linked again when one of its keys changes.
A resolver must therefore learn nothing about other files except through this class, and keep no cache
except through `remember`.
"""

import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, Protocol, TypeVar, cast

from ix_hooks.graph.facts import USES, Expr, Signature, Table, unpack_table
from ix_hooks.graph.languages import layout

T = TypeVar("T")

# A file's path and a key of its table; or one of these markers and a name.
Key = tuple[str, str]
EXISTS, PROVIDERS, PROVIDED, ROOT_NAME = "\0exists", "\0providers", "\0provided", "\0root"

MAX_DEPTH = 100
EXTRA_ROUNDS = 2
# Past this many tables in memory, the caches are dropped between two files.
MAX_TABLES = 1500
_NO_SIGNATURE = Signature()


class Source(Protocol):
    """Where the facts are kept."""

    root_name: str
    # Every indexed file, and every directory above one with a slash at its end.
    paths: Collection[str]

    def table(self, path: str) -> bytes | None: ...

    def providers(self, name: str) -> Sequence[str]: ...


class Lookups:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._tables: dict[str, Table] = {}
        self._provided: dict[str, bool] = {}
        # A trail lists the keys that a result came from, and the trails of the results that it used.
        # One that outlives its file has an array of checksums in the place of its keys.
        self._trail: list[Any] = []
        self._settled: dict[Hashable, tuple[Any, list[Any]]] = {}
        self._unsettled: dict[Hashable, tuple[Any, list[Any]]] = {}
        # What is being worked out, each with the value that stands in for it meanwhile.
        self._active: dict[Hashable, Any] = {}
        # The active results that were found to need themselves, and how often a cycle has been met.
        self._heads: set[Hashable] = set()
        self._cuts = 0
        # What was loaded and settled for the file in hand.
        self._loaded_now: list[str] = []
        self._settled_now: list[Hashable] = []

    def name(self, path: str, key: str) -> Expr:
        self._trail.append((path, key))
        return (self._tables.get(path) or self._load(path)).names.get(key)

    def listed(self, path: str, key: str) -> tuple[Any, ...]:
        """Read the items of an entry that is a list. There are none if there is no such entry."""
        return (self.name(path, key) or ())[1:]

    def has(self, path: str, key: str) -> bool:
        """Tell whether a name is bound, even if to something unknown."""
        self._trail.append((path, key))
        return key in (self._tables.get(path) or self._load(path)).names

    def signature(self, path: str, key: str) -> Signature:
        self._trail.append((path, key))
        return (self._tables.get(path) or self._load(path)).signatures.get(key, _NO_SIGNATURE)

    def exists(self, path: str) -> bool:
        """Tell whether a file is indexed; with a slash at the end, whether a directory holds one."""
        self._trail.append((EXISTS, path))
        return path in self._source.paths

    def providers(self, name: str) -> Sequence[str]:
        """List the files that have this name in `Facts.provides`, sorted."""
        self._trail.append((PROVIDERS, name))
        return self._source.providers(name)

    def is_provided(self, name: str) -> bool:
        """Tell whether any file provides a name. One more that does relinks nothing."""
        self._trail.append((PROVIDED, name))
        if name not in self._provided:
            self._provided[name] = bool(self._source.providers(name))
        return self._provided[name]

    def root_name(self) -> str:
        """Name the project's folder. It is another in each work tree, and those share their links."""
        self._trail.append((ROOT_NAME, ""))
        return self._source.root_name

    def is_root_named(self, name: str) -> bool:
        """Test the folder's name, which a new work tree asks again only if it is either tree's."""
        self._trail.append((ROOT_NAME, name))
        return name == self._source.root_name

    def uses_framework(self, name: str) -> bool:
        """Tell whether any file shows that the project uses a framework."""
        return self.is_provided(USES + name)

    def remember(self, key: Hashable, circular: Any, compute: Callable[..., T], *arguments: Any) -> T:
        """Work out `compute(*arguments)` once. Where it needs itself, `circular` stands in at first.

        A result that ran into a cycle depends on where the evaluation began. It is kept only for the file
        in hand, or a file's edges would depend on which other files happened to be linked before it.
        """
        entry = self._settled.get(key)
        if entry is None and key in self._unsettled:
            entry = self._unsettled[key]
            self._cuts += 1
        if entry is not None:
            self._trail.append(entry[1])
            return entry[0]  # type: ignore[no-any-return]
        if key in self._active:
            self._heads.add(key)
            self._cuts += 1
            return self._active[key]  # type: ignore[no-any-return]
        if len(self._active) >= MAX_DEPTH:
            raise RecursionError
        outer, cuts, unsettled = self._trail, self._cuts, len(self._unsettled)
        trail: list[Any] = []
        self._trail = trail
        outer.append(trail)
        self._active[key] = circular
        try:
            result = compute(*arguments)
            # A loop feeds its result back in, as in `node = node.next`. Only the outermost cycle is
            # repeated, or nested ones would cost exponential time.
            if self._heads and self._heads == {key}:
                for _ in range(EXTRA_ROUNDS):
                    self._forget_since(unsettled)
                    self._active[key] = result
                    result = compute(*arguments)
                    if result == self._active[key]:
                        break
        finally:
            del self._active[key]
            self._trail = outer
            if key in self._heads:
                self._heads.discard(key)
                if not self._heads:
                    self._forget_since(unsettled)
        if cuts == self._cuts:
            self._settled[key] = (result, trail)
            self._settled_now.append(key)
        else:
            self._unsettled[key] = (result, trail)
        return result

    def settle(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        """Work out once what can never need itself, such as a question to the inferrer below.

        It begins afresh, so the cycles that it meets make it depend on nothing that was asked before, and
        unlike a result of `remember` it can always be kept.
        """
        entry = self._settled.get(key)
        if entry is None:
            around = self._trail, self._active, self._heads, self._unsettled, self._cuts
            trail: list[Any] = []
            self._trail.append(trail)
            self._trail, self._active, self._heads, self._unsettled = trail, {}, set(), {}
            try:
                entry = self._settled[key] = (compute(*arguments), trail)
            finally:
                self._trail, self._active, self._heads, self._unsettled, self._cuts = around
            self._settled_now.append(key)
        else:
            self._trail.append(entry[1])
        return entry[0]

    def _forget_since(self, mark: int) -> None:
        """Drop what was worked out from a stand-in value."""
        while len(self._unsettled) > mark:
            self._unsettled.popitem()

    def apart(self, layer: str) -> "Lookups":
        """Make a view that reads and records as this does, but remembers its results apart.

        It is for a resolver that answers the same questions in another way.
        """
        return cast(Lookups, _Apart(self, layer))

    def finish_file(self, path: str) -> set[int]:
        """Return the checksums of the keys that were looked up since the last call."""
        checksums = _checksums_in(self._trail, path)
        self._trail = []
        self._unsettled.clear()
        is_test = layout.is_test(path)
        if is_test or path in self._loaded_now:
            self._forget_file(path)
        if not is_test:
            for witness in filter(layout.is_test, self._loaded_now):  # only inference has read these
                self._tables.pop(witness, None)
        for key in self._settled_now:
            if kept := self._settled.get(key):
                _compact(kept[1])
        self._loaded_now, self._settled_now = [], []
        if len(self._tables) > MAX_TABLES:
            self._tables.clear()
            self._settled.clear()
        return checksums

    def _forget_file(self, path: str) -> None:
        """Drop a file that only it has needed. Most, tests above all, would only fill memory."""
        self._tables.pop(path, None)
        for key in self._settled_now:
            if isinstance(key, tuple) and path in key[:2]:
                self._settled.pop(key, None)

    def _load(self, path: str) -> Table:
        self._loaded_now.append(path)
        table = self._tables[path] = unpack_table(self._source.table(path))
        return table


class _Apart:
    def __init__(self, lookups: Lookups, layer: str) -> None:
        self._lookups = lookups
        self._layer = layer

    def __getattr__(self, name: str) -> Any:
        shared = getattr(self._lookups, name)
        setattr(self, name, shared)  # so that the next use costs no detour
        return shared

    def remember(self, key: tuple[Hashable, ...], circular: Any, *computation: Any) -> Any:
        return self._lookups.remember((*key, _Apart, self._layer), circular, *computation)

    def settle(self, key: tuple[Hashable, ...], *computation: Any) -> Any:
        return self._lookups.settle((*key, _Apart, self._layer), *computation)


def _checksums_in(trail: list[Any], path: str) -> set[int]:
    """Gather all that a trail leads to. A file's own keys are not needed, as its change relinks it anyway."""
    keys: set[Key] = set()
    checksums: set[int] = set()
    seen: set[int] = set()
    pending = [trail]
    while pending:
        for item in pending.pop():
            if type(item) is tuple:
                keys.add(item)
            elif type(item) is array:
                checksums.update(item)
            elif id(item) not in seen:
                seen.add(id(item))
                pending.append(item)
    return checksums | fingerprints(key for key in keys if key[0] != path)


def _compact(trail: list[Any]) -> None:
    """Shrink a trail that is kept, which every file that uses its result will walk again."""
    keys = {item for item in trail if type(item) is tuple}
    others = {id(item): item for item in trail if type(item) is not tuple and item}
    trail[:] = others.values()
    if keys:
        trail.append(array("I", fingerprints(keys)))


def fingerprints(keys: Iterable[Key]) -> set[int]:
    """Turn keys into the checksums that are stored. A collision only causes a needless relink."""
    return {zlib.crc32(f"{where}\0{name}".encode("utf-8", "replace")) for where, name in keys}


def pack_checksums(checksums: set[int]) -> bytes:
    return array("I", sorted(checksums)).tobytes()


def mentions_any(packed: bytes, wanted: set[int]) -> bool:
    checksums = memoryview(packed).cast("I")
    if len(checksums) < 12 * len(wanted):
        return not wanted.isdisjoint(checksums)
    # They are sorted, and an edit changes few keys.
    last = len(checksums) - 1
    return any(checksums[bisect_left(checksums, key, 0, last)] == key for key in wanted)


def changed_keys(path: str, before: bytes | None, after: bytes | None) -> set[Key]:
    """Find the keys whose entries differ between two packed tables of one file."""
    old, new = unpack_table(before), unpack_table(after)
    names = {key for key, _ in old.names.items() ^ new.names.items()}
    signatures = {key for key, _ in old.signatures.items() ^ new.signatures.items()}
    return {(path, key) for key in names | signatures}
