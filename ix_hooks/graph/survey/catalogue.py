"""Every file and definition, and every use of one."""

from collections.abc import Iterator

from ix_hooks.graph.query.embedded import GUESSES, SYMBOLS, EmbeddedGraph
from ix_hooks.graph.query.symbols import Site, Symbol

_EDGES = """SELECT target_file, target, file, line, relation, caller, certain, likely, via
    FROM edges WHERE relation != 'import'"""
_GUESSED = f"SELECT DISTINCT s.file, s.key, u.file, u.line, u.relation, u.caller, 0, 0, '' {GUESSES}"
_OVERRIDES = """SELECT DISTINCT own.path, method, home.path, base FROM overrides
    JOIN files own ON own.id = method_file JOIN files home ON home.id = base_file"""
# A manifest may name a definition, as an entry point does, and has no symbol of its own.
_CONFIGURATION = """SELECT path, '', path, path, 'file', 1, 1, 0, '', is_test FROM files
    WHERE id IN (SELECT file FROM edges) AND id NOT IN (SELECT file FROM symbols WHERE key = '')
    ORDER BY path"""
# The roles whose uses are not simply the edges to them.
_INDIRECT = ("constructor", "declaration")


class Catalogue:
    """`symbols` are the files and definitions, without those inside functions, and `uses` the sites of each.

    `direct_uses` stay the edges to it alone. `bases` gives the methods that each method overrides.
    """

    def __init__(self, graph: EmbeddedGraph) -> None:
        self.graph = graph
        rows = graph.database.execute(f"{SYMBOLS} WHERE role != 'local' ORDER BY path, key != '', line, key")
        self.symbols = [Symbol(*row) for row in rows]
        self.symbols += [Symbol(*row) for row in graph.database.execute(_CONFIGURATION)]
        self._by_place = {(symbol.path, symbol.key): symbol for symbol in self.symbols}
        self.uses: dict[Symbol, list[Site]] = {symbol: [] for symbol in self.symbols}
        self.bases: dict[Symbol, list[Symbol]] = {}
        self._read_uses()
        self.direct_uses = dict(self.uses)
        for path, key, base_path, base_key in graph.database.execute(_OVERRIDES):
            method, base = self.at(path, key), self.at(base_path, base_key)
            if method and base:
                self.bases.setdefault(method, []).append(base)

    def at(self, path: str, key: str = "") -> Symbol | None:
        return self._by_place.get((path, key))

    def around(self, path: str, key: str) -> Symbol:
        """Return a definition, or the nearest one outside it if it is inside a function."""
        while (path, key) not in self._by_place and key:
            key = key.rpartition(".")[0]
        return self._by_place[path, key]

    def trusted_edges(self) -> Iterator[tuple[Symbol, Symbol]]:
        """Give each user with what it may run. A base's method may run those that override it."""
        for target, sites in self.uses.items():
            for site in sites:
                if site.is_trusted and site.relation != "type":
                    yield self.around(site.path, site.caller), target
        for method, bases in self.bases.items():
            for base in bases:
                yield base, method

    def _read_uses(self) -> None:
        ask = self.graph.database.execute
        files = {number: rest for number, *rest in ask("SELECT id, path, is_test FROM files")}
        for query in (_EDGES, _GUESSED):
            for target_file, key, file, line, relation, caller, certain, likely, via in ask(query):
                if target := self.at(files[target_file][0], key):
                    path, is_test = files[file]
                    self.uses[target].append(
                        Site(path, line, relation, caller, certain, is_test, likely, via)
                    )

    def add_indirect_uses(self) -> None:
        """Give a constructor the calls of its class, and the like. It is apart, since it is slow."""
        companions = {(each.path, each.qualified) for each in self.symbols if each.role == "companion"}
        for symbol in self.symbols:
            is_indirect = symbol.role in _INDIRECT or (symbol.path, symbol.qualified) in companions
            if is_indirect and not symbol.is_test:
                self.uses[symbol] = self.graph.callers(symbol)
