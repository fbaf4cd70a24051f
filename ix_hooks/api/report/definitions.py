"""The definitions, with their uses. There are many, so rows are lists that refer by number."""

from collections.abc import Hashable
from typing import Any

from ix_hooks.api.answers import Row
from ix_hooks.api.report.masking import masked_name
from ix_hooks.core.redact import redact
from ix_hooks.graph.query.routes import all_routes
from ix_hooks.graph.query.symbols import Symbol, grounds
from ix_hooks.graph.survey.catalogue import Catalogue


class Numbering(dict[Any, int]):
    """Gives each value the next number when it is first seen."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


class Definitions:
    """`script/graph.js` reads these tables back."""

    def __init__(self, catalogue: Catalogue, tests: set[Symbol]) -> None:
        self._catalogue, self._graph, self._tests = catalogue, catalogue.graph, tests
        self._numbers = {symbol: number for number, symbol in enumerate(catalogue.symbols)}
        self._ways = Numbering()
        self._overridden = {base for bases in catalogue.bases.values() for base in bases}

    def tables(self) -> Row:
        symbols, kinds = self._catalogue.symbols, Numbering()
        return {
            "definitions": [self._row(symbol, kinds[symbol.kind]) for symbol in symbols],
            "uses": list(map(self._uses, symbols)),
            "overrides": [
                [self._numbers[method], self._numbers[base]]
                for method, bases in self._catalogue.bases.items()
                for base in bases
            ],
            "routes": self._routes(),
            "kinds": list(kinds),
            "ways": [
                {"relation": relation, "isSuperCall": is_super_call, **grounds(*proof)}
                for relation, is_super_call, *proof in self._ways
            ],
        }

    def _row(self, symbol: Symbol, kind: int) -> list[object]:
        """A file has its path for a name, and its last line. Its definitions follow it."""
        is_test = int(symbol in self._tests)
        if not symbol.key:
            return [symbol.path, kind, symbol.end, is_test]
        row: list[object] = [masked_name(symbol.qualified), kind, symbol.line, is_test]
        if symbol.key != symbol.qualified:
            row.append(masked_name(symbol.key))
        return row

    def _uses(self, symbol: Symbol) -> list[int]:
        """Give three numbers for each site: the definition around it, its line, and the way of its use."""
        is_base = symbol in self._overridden
        sites = set()
        for site in self._catalogue.uses[symbol]:
            user = self._catalogue.around(site.path, site.caller)
            is_super_call = is_base and self._graph.is_super_call(site, symbol)
            way = self._ways[site.relation, is_super_call, site.certain, site.likely, site.via]
            sites.add((self._numbers[user], site.line, way))
        return [number for site in sorted(sites) for number in site]

    def _routes(self) -> list[Row]:
        return [
            {
                "method": route.method,
                "route": redact(route.route),
                "handlerName": masked_name(route.handler_name),
                "handler": self._numbers[self._catalogue.around(route.handler.path, route.handler.key)],
                "isTest": route.declaration.is_test,
            }
            for route in all_routes(self._graph)
        ]
