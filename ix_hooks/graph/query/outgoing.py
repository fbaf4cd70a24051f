"""Edges read from the side of their site: what a definition uses."""

from bisect import bisect_left
from operator import itemgetter
from typing import Any, NamedTuple

from ix_hooks.graph.query.embedded import GUESSES, OPEN_CALL, EmbeddedGraph, keys_inside
from ix_hooks.graph.query.members import is_within
from ix_hooks.graph.query.symbols import CONTAINERS, Symbol

CALLS = ("call", "decorator")
# When one definition is used in several ways, the first of these names the use.
STRENGTH = {"call": 0, "decorator": 1, "inherits": 2, "write": 3, "value": 4, "type": 5, "import": 6}

_CALLER = itemgetter(0)
_EDGES = """SELECT caller, line, relation, certain, path, target, likely, via
    FROM edges JOIN files ON id = target_file
    WHERE file = (SELECT id FROM files WHERE path = ?) AND NOT skipped"""
_GUESSED = f"SELECT u.caller, u.line, u.relation, 0, home.path, s.key, 0, '' {GUESSES} AND site.path = ?"


class Use(NamedTuple):
    caller: str
    line: int
    relation: str
    certain: bool
    path: str  # of what is used
    key: str
    likely: bool
    via: str

    @property
    def is_trusted(self) -> bool:
        return self.certain or self.likely


class Outgoing:
    """Reads each file's edges once, because a walk comes back to the same files."""

    def __init__(self, graph: EmbeddedGraph) -> None:
        self._graph = graph
        self._files: dict[tuple[str, str], list[Any]] = {}  # the rows of each query and file, by caller

    def uses(self, symbol: Symbol, guesses: bool = True) -> list[Use]:
        """List what a definition and all inside it use, best first, without a container's uses of itself."""
        found = self._read(_EDGES, symbol)
        if guesses:
            found += self._read(_GUESSED, symbol)
        else:
            found = [use for use in found if use.is_trusted]
        if symbol.kind in CONTAINERS:
            found = [use for use in found if use.path != symbol.path or not is_within(use.key, symbol.key)]
        return sorted(found, key=_best_first)

    def _read(self, query: str, symbol: Symbol) -> list[Use]:
        if (query, symbol.path) not in self._files:
            found = self._graph.database.execute(query, (symbol.path,))
            self._files[query, symbol.path] = sorted(found, key=_CALLER)
        rows = self._files[query, symbol.path]
        if symbol.key:
            own = _from_callers(rows, symbol.key, f"{symbol.key}\0")  # which is the next text after the key
            rows = own + _from_callers(rows, *keys_inside(symbol))
        return list(map(Use._make, rows))


def _from_callers(rows: list[Any], first: str, end: str) -> list[Any]:
    return rows[bisect_left(rows, first, key=_CALLER) : bisect_left(rows, end, key=_CALLER)]


def _best_first(use: Use) -> tuple[object, ...]:
    return not use.certain, not use.likely, STRENGTH[use.relation], use.line, use.path, use.key


def unknown_receivers(graph: EmbeddedGraph, symbol: Symbol, listed: list[Use]) -> int:
    """Count a definition's method calls that lead nowhere known, not even by a guess."""
    query = f"""SELECT caller, line, name FROM unresolved u
        WHERE file = (SELECT id FROM files WHERE path = ?) AND {OPEN_CALL}"""
    guessed = {(use.line, use.key.rpartition(".")[2]) for use in listed if not use.is_trusted}
    return sum(
        is_within(caller, symbol.key) and (line, name) not in guessed
        for caller, line, name in graph.database.execute(query, (symbol.path,))
    )
