"""Finds the files and definitions that a task's paths and names stand for."""

from functools import cache
from itertools import islice

from ix_hooks.graph.query.embedded import SYMBOLS, EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking.frames import Place
from ix_hooks.graph.ranking.paths import is_aside, module_of

# A name with more definitions than this, such as `get`, points nowhere.
MAX_DEFINITIONS = 24
MAX_MODULES, MAX_BASES = 3, 12


class Mentions:
    def __init__(self, graph: EmbeddedGraph, paths: list[str]) -> None:
        self._graph = graph
        self._definitions = cache(self._find_definitions)
        self._files_named = cache(graph.files_named)
        self._modules: dict[str, list[str]] = {}
        for path in paths:
            self._modules.setdefault(module_of(path).rpartition("/")[2], []).append(path)

    def file(self, path: str) -> Symbol | None:
        """Find the one file that a path can mean. Tests count here, and only here."""
        name = path.rpartition("/")[2]
        return _meant(path, self._files_named(name) or self._unread_files(name))

    def _unread_files(self, name: str) -> list[Symbol]:
        """Find the ranked files that have no symbol, since no language reads them: Twig, JSP, Sass."""
        paths = self._modules.get(module_of(name), [])
        return [
            Symbol(p, "", name, name, "file", 1, 1, 1, "", False)
            for p in paths
            if f"/{p}".endswith(f"/{name}")
        ]

    def at(self, place: Place, file: Symbol) -> Symbol | None:
        """Find the definition at a place. Its name beats its line, which may be from another version."""
        outer = "path = ? AND key != '' AND role != 'local'"
        if place.function:
            found = self._symbols(f"{outer} AND +name = ?", file.path, place.function)
        else:
            found = self._symbols(f"{outer} AND ? BETWEEN start AND stop", file.path, place.line)
        found.sort(key=lambda s: (max(s.start - place.line, place.line - s.end, 0), -s.start))
        return next(iter(found), None)

    def resolve(self, parts: list[str]) -> tuple[list[Symbol], bool]:
        """Find what a dotted name may mean, and say whether its qualifier confirmed that."""
        *qualifiers, name = parts
        if qualifiers:
            found = self._in_package(qualifiers, name) or self._members(qualifiers[-1], name)
            if found := found or self._modules_called(parts):
                return found, True
        return self._definitions(name), False

    def _find_definitions(self, name: str) -> list[Symbol]:
        condition = "name = ? AND kind != 'file' AND role != 'local' AND NOT is_test"
        found = self._symbols(f"{condition} ORDER BY is_generated LIMIT {MAX_DEFINITIONS + 1}", name)
        if len(_written_if_any(found)) > MAX_DEFINITIONS:
            return []
        return _without_asides(found)

    def _modules_called(self, parts: list[str]) -> list[Symbol]:
        ending = "/" + "/".join(parts)
        found = [path for path in self._modules.get(parts[-1], ()) if f"/{module_of(path)}".endswith(ending)]
        if len(found) > MAX_MODULES:
            return []
        return _without_asides([file for path in sorted(found) if (file := self._graph.symbol(path))])

    def _in_package(self, qualifiers: list[str], name: str) -> list[Symbol]:
        """Find a name in that module, or else anywhere in that package, whose front door will import it."""
        found = [symbol for symbol in self._definitions(name) if "." not in symbol.key]
        module = "/" + "/".join(qualifiers)
        inside = [symbol for symbol in found if f"/{module_of(symbol.path)}".endswith(module)]
        return inside or [symbol for symbol in found if f"{module}/" in f"/{symbol.path}"]

    def _members(self, owner: str, name: str) -> list[Symbol]:
        """Find a type's own member, or the nearest that it inherits."""
        holders = list(self._definitions(owner))
        if not holders:
            return []
        # By its qualified name, since a method need not be in its type's file.
        if own := self._symbols("name = ? AND qualified = ? AND NOT is_test", name, f"{owner}.{name}"):
            return _without_asides(own)
        for holder in islice(holders, MAX_BASES):  # the list grows meanwhile
            if member := self._graph.symbol(holder.path, f"{holder.key}.{name}"):
                return [member]
            holders += self._bases(holder)
        return []

    def _bases(self, holder: Symbol) -> list[Symbol]:
        targets = """SELECT target_file, target FROM edges JOIN files ON id = file
            WHERE path = ? AND relation = 'inherits' AND certain AND (caller = ? OR line = ?)"""
        return self._symbols(f"(file, key) IN ({targets})", holder.path, holder.key, holder.line)

    def _symbols(self, condition: str, *values: object) -> list[Symbol]:
        rows = self._graph.database.execute(
            f"{SYMBOLS} WHERE kind NOT IN ('field', 'route') AND {condition}", values
        )
        return sorted((Symbol(*row) for row in rows), key=lambda s: (s.path, s.line, s.key))


def _without_asides(symbols: list[Symbol]) -> list[Symbol]:
    return _written_if_any([symbol for symbol in symbols if not is_aside(symbol.path)])


def _written_if_any(symbols: list[Symbol]) -> list[Symbol]:
    """Prefer a service's own method to the stubs that were generated for it, which all have its name."""
    return [symbol for symbol in symbols if not symbol.is_generated] or symbols


def _meant(path: str, same_name: list[Symbol]) -> Symbol | None:
    # A stack trace has more than the project's path, and a person often types less.
    longer = [file for file in same_name if f"/{path}".endswith(f"/{file.path}")]
    installed = path.rpartition("-packages/")[2].rpartition("node_modules/")[2]
    is_foreign = installed != path or "/lib/python" in path or ("/Lib/" in path and path.endswith(".py"))
    if longer and (not is_foreign or any("/" in file.path for file in longer)):
        return max(longer, key=lambda file: len(file.path))
    # An installed copy lacks the `src` above its package, and another checkout may keep only the last folder.
    endings = [path, "/".join(path.split("/")[-2:])]
    if is_foreign:
        endings = [installed]
    for ending in endings:
        shorter = [file for file in same_name if f"/{file.path}".endswith(f"/{ending}")]
        if len(shorter) == 1:
            return shorter[0]
    return None
