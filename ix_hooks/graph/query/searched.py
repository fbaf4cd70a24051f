"""Finds the definitions that a search will meet, or that it is after and will miss."""

from __future__ import annotations

from ix_hooks.graph import languages
from ix_hooks.graph.query import targets
from ix_hooks.graph.query.secret_files import keeps_secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Symbol

_MAX_FILES = 12


def candidates(graph: EmbeddedGraph, name: str, places: list[str]) -> tuple[list[Symbol], list[Symbol]]:
    """List the definitions in some files or folders that have a name, and those whose names hold it."""
    found = {(each.path, each.key): each for place in places for each in graph.names_holding(name, place)}
    programs = [each for each in found.values() if _has_body_to_show(each)]
    return [each for each in programs if each.name == name], [each for each in programs if each.name != name]


def is_survey(symbols: list[Symbol]) -> bool:
    """Say whether definitions lie in so many files that no one of them is meant. Those are not read."""
    return len({symbol.path for symbol in symbols}) > _MAX_FILES


def met(graph: EmbeddedGraph, symbols: list[Symbol], matches: Callable[[str], bool]) -> list[Symbol]:
    """Keep the definitions whose first line a search matches."""
    if is_survey(symbols):
        return []
    return [
        each for each in symbols if any(map(matches, graph.lines_of(each.path)[each.line - 1 : each.line]))
    ]


def elsewhere(graph: EmbeddedGraph, name: str, places: list[str]) -> list[Symbol]:
    """Find what a search in the wrong place is after: a member that is inherited there, or a lone name."""
    classes = [each for place in places for each in graph.symbols_in(place) if each.kind == "class"]
    found = targets.inherited(graph, classes, name) or graph.definitions(name)
    found = [each for each in found if is_lasting(each) and not each.is_test]
    return found if len(found) == 1 and _has_body_to_show(found[0]) else []


def is_lasting(symbol: Symbol) -> bool:
    """Tell a definition from a field or a local one, which is meant only if a search's words match it."""
    return symbol.kind != "field" and symbol.role != "local"


def _has_body_to_show(symbol: Symbol) -> bool:
    return not languages.is_declarative(symbol.path) and not keeps_secrets(symbol.path)
