"""Follows the URLs in a task, such as `POST /api/loans/3/renew`, to the routes that serve them."""

from __future__ import annotations

import re

from ix_hooks.graph.query.embedded import EmbeddedGraph

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.symbols import Symbol

MAX_REQUESTS = 8
# A URL whose handlers are in more files than this points nowhere.
MAX_FILES = 3
_REQUEST = r"(?:\b([A-Z]{3,7}) +[`'\"]?)?(?:https?://([^/\s]+)|(?<![\w/.~<>*)\]}-]))(/[\w{:<\[][^\s`'\"?#),;]{0,200})"
_LOCAL = ("localhost", "127.", "0.0.0.0", "[::1]", "192.168.", "testserver")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_ROUTES = "SELECT DISTINCT route FROM routes JOIN files ON id = file WHERE NOT is_test"


def handlers(graph: EmbeddedGraph, text: str) -> list[list[Symbol]]:
    """List, for each URL that the project serves, its handlers."""
    if "/" not in text:
        return []
    routes = {route: set(route.split("/")) - {""} for (route,) in graph.database.execute(_ROUTES)}
    if not routes:
        return []
    found = []
    for method, host, path in list(dict.fromkeys(re.findall(_REQUEST, text)))[:MAX_REQUESTS]:
        path = path.rstrip(".:!")
        # A link to another site often fits a route such as `/{owner}/{repo}/issues/{id}` by chance.
        least = 1
        if host and not host.startswith(_LOCAL) and method not in _METHODS:
            least = 2
        segments = set(path.split("/"))
        if near := [route for route, own in routes.items() if len(own & segments) >= least]:
            found.append(_serving(graph, near, f"{method} {path}" if method in _METHODS else path))
    return [symbols for symbols in found if 0 < len({symbol.path for symbol in symbols}) <= MAX_FILES]


def _serving(graph: EmbeddedGraph, near: list[str], request: str) -> list[Symbol]:
    # Only a URL that shares a segment with some route is worth these imports.
    from ix_hooks.graph.query.routes import routes_spelt
    from ix_hooks.graph.query.routes_matching import serving

    return [route.handler for route in serving(routes_spelt(graph, near), request)]
