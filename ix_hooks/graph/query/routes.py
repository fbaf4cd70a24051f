"""The project's routes, each with its handler."""

from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import NamedTuple

from ix_hooks.graph.languages.runners import owner_of
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Site, Symbol

# The most symbols that are visited on the way to a handler.
_MAX_STEPS = 300
_ROUTES = """SELECT method, route, r.name, framework, own.path, r.key, own.is_test, other.path, handler
    FROM routes r JOIN files own ON own.id = r.file LEFT JOIN files other ON other.id = handler_file"""


class Route(NamedTuple):
    method: str
    route: str
    name: str
    framework: str
    declaration: Symbol
    # It is the declaration where the handler has no name, or is not the project's.
    handler: Symbol
    handler_name: str

    @property
    def title(self) -> str:
        return f"{self.method} {self.route}"


def all_routes(graph: EmbeddedGraph) -> list[Route]:
    return _routes(graph, "1")


def routes_spelt(graph: EmbeddedGraph, paths: list[str]) -> list[Route]:
    """Find the routes outside tests that have one of some paths, such as `/shelves/{id}`."""
    return _routes(graph, f"NOT own.is_test AND route IN ({', '.join('?' * len(paths))})", *paths)


def routes_reaching(graph: EmbeddedGraph, starts: list[Symbol]) -> list[Route]:
    """Find the routes whose handlers use some symbols, the nearest first."""
    query = "SELECT path, handler FROM routes JOIN files ON id = handler_file WHERE NOT is_test"
    handlers = set(graph.database.execute(query))
    if not handlers:
        return []
    queue = list(dict.fromkeys(starts))
    seen, found = set(queue), []

    @cache
    def views_below(owner: Symbol) -> set[Symbol]:
        return {each for each in (owner, *graph.heirs(owner)) if (each.path, each.key) in handlers}

    for symbol in islice(queue, _MAX_STEPS):
        if (symbol.path, symbol.key) in handlers:
            found += handled_by(graph, symbol)
            continue  # its callers are clients
        sites = graph.runners(symbol)
        views = _views_running(graph, symbol, sites, views_below)
        users = [user for user in dict.fromkeys((*views, *_users(graph, sites))) if user not in seen]
        seen.update(users)
        queue += users
    return [route for route in found if not route.declaration.is_test]


def _users(graph: EmbeddedGraph, sites: list[Site]) -> list[Symbol]:
    sites = [site for site in sites if site.is_trusted and not site.is_test]
    return list(filter(None, (graph.symbol(site.path, site.caller) for site in sites)))


def _views_running(
    graph: EmbeddedGraph, method: Symbol, sites: list[Site], views_below: Callable[[Symbol], set[Symbol]]
) -> list[Symbol]:
    """List the handlers that have a method which only a framework calls, such as a view's `get_queryset`."""
    if method.kind != "method" or not (owner := owner_of(graph, method)):
        return []
    for site in sites:
        is_override = site.caller.endswith(f".{method.name}")  # which calls it through `super()`
        if site.certain and not (site.is_test or site.via or is_override):
            return []
    if not (views := views_below(owner)):
        return []  # which spares walking a model's many heirs for each method
    return [view for view in (owner, *graph.heirs(owner, method.name)) if view in views]


def handled_by(graph: EmbeddedGraph, handler: Symbol) -> list[Route]:
    return _routes(graph, "other.path = ? AND handler = ?", handler.path, handler.key)


def declared_as(graph: EmbeddedGraph, symbol: Symbol) -> list[Route]:
    return _routes(graph, "own.path = ? AND r.key = ?", symbol.path, symbol.key)


def _routes(graph: EmbeddedGraph, condition: str, *values: str) -> list[Route]:
    query = f"{_ROUTES} WHERE {condition} ORDER BY own.is_test, route, method, own.path, r.key, handler"
    found = []
    for *described, path, key, _, handler_path, written in graph.database.execute(query, values).fetchall():
        declaration = graph.symbol(path, key)
        assert declaration
        handler = handler_path and graph.symbol(handler_path, written)
        name = handler.qualified if handler else written
        found.append(Route._make((*described, declaration, handler or declaration, name)))
    return found
