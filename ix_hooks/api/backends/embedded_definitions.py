"""The embedded graph's answer to a search for a definition.

Only the definitions in the searched files count. If there is none, it takes a longer name that the pattern
matches, the member that a class in the searched file inherits, or the project's only definition.
"""

from __future__ import annotations

import os

from ix_hooks.api.backends.protocol import Definitions
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import count
from ix_hooks.events.shell.printing import Matcher
from ix_hooks.graph.query import searched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.shell.definitions import Wanted
    from ix_hooks.events.shell.searches import Search
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Site, Symbol

# Among more files than this, outside tests, nothing says which definition is meant.
_MAX_HOMES = 5
_MAX_LONGER_NAMES = 3
_MAX_CHECKED = 10


class EmbeddedDefinitions(Definitions):
    def __init__(self, graph: EmbeddedGraph, wanted: Wanted, search: Search, places: list[str]) -> None:
        self._graph, self._search, self._matcher = graph, search, Matcher(search)
        named, longer = searched.candidates(graph, wanted.name, places)
        is_absent = not named
        named, longer = self._kept(named, wanted), self._kept(longer, wanted)
        self.symbols = self._met(named)
        if not self.symbols and wanted.is_sure:
            self.symbols = self._next_best(named, longer)
        if not self.symbols and wanted.is_sure and is_absent and not self._may_match(longer):
            self.symbols, self.is_outside = searched.elsewhere(graph, wanted.name, places), True
        homes = {symbol.path for symbol in self.symbols if not symbol.is_test}
        homes = homes or {symbol.path for symbol in self.symbols}
        if not homes or len(homes) > _MAX_HOMES:
            raise Silence(f"{wanted.name} has {count(len(self.symbols or named), 'definition')} there")
        self._longer = longer
        self._printed: dict[str, set[int]] = {}

    def _kept(self, symbols: list[Symbol], wanted: Wanted) -> list[Symbol]:
        """Drop the files that the search leaves out. Without a keyword, an assignment may define nothing."""
        if not wanted.is_sure:
            symbols = list(filter(searched.is_lasting, symbols))
        symbols = [each for each in symbols if self._search.printing.lets_through(f"{each.path}:{each.name}")]
        return [each for each in symbols if self._search.has_ending_of(each.path)] or symbols

    def _met(self, symbols: list[Symbol]) -> list[Symbol]:
        return searched.met(self._graph, symbols, self._matcher.matches)

    def _may_match(self, symbols: list[Symbol]) -> bool:
        return searched.is_survey(symbols) or bool(self._met(symbols))

    def _next_best(self, named: list[Symbol], longer: list[Symbol]) -> list[Symbol]:
        """Settle for a few longer names that match, or a namesake that is written otherwise."""
        if searched.is_survey(named):
            return []
        if met := self._met(longer):
            return met if len({each.name for each in met}) <= _MAX_LONGER_NAMES else []
        return list(filter(searched.is_lasting, named))

    def full_path(self, symbol: Symbol) -> str:
        return os.path.join(self._graph.project.root, symbol.path)

    def lines(self, path: str) -> list[str]:
        return self._graph.lines_of(path)

    def printed(self, symbol: Symbol) -> set[int]:
        if self.is_outside:
            return set()
        if symbol.path not in self._printed:
            others = [each for each in (*self.symbols, *self._longer) if each.path != symbol.path]
            self._printed[symbol.path] = self._matcher.printed(self.lines(symbol.path), len(others))
        return self._printed[symbol.path]

    def popularity(self, symbol: Symbol) -> tuple[int, int]:
        heirs, uses = self._graph.count_uses(symbol.path, symbol.key)
        if owner := symbol.key.rpartition(".")[0]:
            heirs, uses_of_owner = self._graph.count_uses(symbol.path, owner)
            uses += uses_of_owner
        return heirs, uses

    def members(self, symbol: Symbol) -> list[Symbol]:
        from ix_hooks.graph.query.excerpts import members_of

        if symbol.kind in ("function", "method"):
            return []
        return members_of(symbol, self._graph.symbols_in(symbol.path))

    def some_calls(self, symbol: Symbol, most: int) -> list[Site]:
        found: list[Site] = []
        for site in self._graph.proven_calls(symbol, _MAX_CHECKED):
            is_inside = site.path == symbol.path and symbol.start <= site.line <= symbol.end
            if len(found) < most and not is_inside and self._graph.is_current(site.path):
                found.append(site)
        return found
