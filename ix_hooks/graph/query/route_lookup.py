"""Finds the routes that serve a URL's path. Unlike `routes_matching`, it is cheap enough for a hint."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Symbol

_ROUTES = """SELECT route, method, own.path, r.key, other.path, handler
    FROM routes r JOIN files own ON own.id = r.file LEFT JOIN files other ON other.id = handler_file
    WHERE NOT own.is_test ORDER BY route, method"""


def handlers_at(graph: EmbeddedGraph, url: str) -> list[tuple[str, Symbol]]:
    """List the routes that fit a path best, as `GET /shelves/{id}`, each with its handler or declaration."""
    wanted = _segments(url)
    fitting = [(fit, row) for row in graph.database.execute(_ROUTES) if (fit := _fit(row[0], wanted))]
    best = max((fit for fit, _ in fitting), default=0)
    found = []
    for route, method, path, key, handler_path, handler in (row for fit, row in fitting if fit == best):
        if symbol := (handler_path and graph.symbol(handler_path, handler)) or graph.symbol(path, key):
            found.append((f"{method} {route}", symbol))
    return found


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def _fit(route: str, wanted: list[str]) -> int:
    """Count the literal segments that agree, or give 0. A parameter takes only a number or a parameter."""
    segments = _segments(route)
    if len(segments) != len(wanted):
        return 0
    literals = 0
    for segment, given in zip(segments, wanted, strict=True):
        if _is_parameter(segment):
            if not _is_parameter(given) and not any(map(str.isdigit, given)):
                return 0
        elif segment == given:
            literals += 1
        else:
            return 0
    return literals


def _is_parameter(segment: str) -> bool:
    return segment.startswith(("{", "<", ":", "[", "*", "$", ".*"))
