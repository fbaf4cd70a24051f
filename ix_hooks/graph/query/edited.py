"""The graph as it stands, with the lines of the files that were just edited brought up to date.

An edit to a definition does not change who uses it, so a hook need not wait for a map to name the users.
"""

from collections import Counter
from collections.abc import Collection
from functools import cache

from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.mentions import Mention
from ix_hooks.graph.query.symbols import Site, Symbol
from ix_hooks.graph.verify.base import Changes
from ix_hooks.graph.verify.index import Index, References


class EditedGraph(EmbeddedGraph):
    """Afterwards, `is_unsure` says that an answer may lack something which only a map can find."""

    def __init__(self, project: Project, index: Index, changes: Changes, unmapped: Collection[str]) -> None:
        assert index.database
        super().__init__(project, index.database)
        self._index = index
        self._edited = {path: now or b"" for path, (_, now) in changes.items() if not index.is_current(path)}
        self._others = {*unmapped} - self._edited.keys()
        self.is_unsure = not all(map(languages.is_program, self._edited))
        self._defined = cache(self._read_definitions)
        self._moves = cache(self._find_moves)

    def _read_definitions(self, path: str) -> dict[str, Symbol]:
        definitions = self._index.definitions(path, self._edited[path])
        kept = [each for each in definitions if each.kind != "route"]
        return {each.key: Symbol(path, *each, is_test(path)) for each in kept}

    def _symbols(self, condition: str, *values: str) -> list[Symbol]:
        found = map(self._as_it_is, super()._symbols(condition, *values))
        return [symbol for symbol in found if symbol]

    def _as_it_is(self, symbol: Symbol) -> Symbol | None:
        if symbol.path not in self._edited or symbol.kind == "route":
            return symbol
        if not symbol.key:
            return symbol if self._edited[symbol.path] else None
        return self._defined(symbol.path).get(symbol.key)

    def symbols_in(self, path: str) -> list[Symbol]:
        if path not in self._edited:
            return super().symbols_in(path)
        routes = [symbol for symbol in super().symbols_in(path) if symbol.kind == "route"]
        self.is_unsure |= bool(routes)  # which only linking can tell from other calls
        return sorted(self._defined(path).values(), key=lambda symbol: (symbol.line, symbol.key))

    def definitions(self, name: str, fields: bool = False) -> list[Symbol]:
        mapped = super().definitions(name, fields)
        edited = (symbol for path in self._edited for symbol in self._defined(path).values())
        named = [symbol for symbol in edited if symbol.name == name and (symbol.kind == "field") == fields]
        return mapped + [symbol for symbol in named if symbol not in mapped]

    def _sites(self, symbol: Symbol, condition: str) -> list[Site]:
        sites = []
        for site in super()._sites(symbol, condition):
            if site.path in self._edited:
                self.is_unsure |= site.line not in self._moves(site.path)
                site.line = self._moves(site.path).get(site.line, 0)
            if site.line:
                sites.append(site)
        return sites

    def _find_moves(self, path: str) -> dict[int, int]:
        """Say where each line with a reference has gone. It is 0 if none of its references is left."""
        now = self._references_now(path)
        moves: dict[int, int] = {}
        for reference, places in self._index.references(path).items():
            for owner in {owner for _, owner in places}:
                old, new = (
                    [line for line, at in each if at == owner] for each in (places, now.get(reference, []))
                )
                for line in old:
                    moves.setdefault(line, 0)
                if len(old) == len(new):
                    moves.update(zip(old, new, strict=True))
        return moves

    def _references_now(self, path: str) -> References:
        return self._index.version(path, self._edited[path]).references or {}

    def check_uses(self, symbol: Symbol, sites: list[Site]) -> None:
        """Note whether a symbol's uses, which are about to be counted, may have changed since the map."""
        self.is_unsure |= not self.symbol(symbol.path, symbol.key)
        self.is_unsure |= not self._others.isdisjoint(site.path for site in sites)
        names = {symbol.name}
        if symbol.role == "constructor":
            names.update(symbol.qualified.split("."))
        for path in self._others:
            self.is_unsure |= any(name in self.text(path) for name in names)
        for path in self._edited:
            was, now = self._index.references(path), self._references_now(path)
            self.is_unsure |= _uses_of(names, was) != _uses_of(names, now)

    def in_place(self, mentions: list[Mention]) -> list[Mention]:
        """Keep the mentions that are still on their lines."""
        behind = {*self._edited, *self._others}
        kept = [
            each
            for each in mentions
            if each.path not in behind or each.word in self.snippet(each.path, each.line)
        ]
        self.is_unsure |= len(kept) < len(mentions)
        return kept

    def unproven_uses(self, gone: Symbol) -> list[Mention]:
        """List the uses of a removed definition that no checker proves. A map would make mentions of them."""
        own = languages.source_language(gone.path)
        sites = [site for site in self._sites(gone, "target = :key") if site.is_trusted]
        unproven = [each for each in sites if not each.certain or languages.source_language(each.path) != own]
        return [Mention(gone.name, site.path, site.line, site.is_test, False) for site in unproven]


def _uses_of(names: set[str], references: References) -> Counter[object]:
    """Count the references to some names in each definition of a file."""
    return Counter((each, owner) for each in references if each[0] in names for _, owner in references[each])
