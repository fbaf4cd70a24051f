"""Finds the routes that somebody means, who may give a method, a URL, or a part of a name."""

import re

from ix_hooks.graph.frameworks.routing.patterns import LITERAL, fits, patterns_of
from ix_hooks.graph.frameworks.routing.records import ANY, METHODS
from ix_hooks.graph.query.routes import Route

_ORIGIN = re.compile(r"^\w+://[^/]*")


def matching(routes: list[Route], pattern: str) -> list[Route]:
    """Keep the routes that serve a URL, or whose path, name or handler contains a text, in any case."""
    routes, wanted = _with_method(routes, pattern)
    served = serving(routes, wanted)
    text = wanted.lower()
    return [r for r in routes if r in served or text in f"{r.route}\n{r.name}\n{r.handler_name}".lower()]


def serving(routes: list[Route], request: str) -> list[Route]:
    """Keep the routes that are spelt as a request is, such as `GET /shelves/3`, or else that fit it best."""
    routes, url = _with_method(routes, request)
    if spelt := [route for route in routes if route.route == url]:
        return spelt
    if not url.startswith("/") and not _ORIGIN.match(url):
        return []
    path = _path_of(url)
    return _closest({route: _closeness(route, path) for route in routes})


def serving_below_a_prefix(routes: list[Route], request: str) -> list[Route]:
    """Keep the routes whose end fits a request best. People leave out prefixes such as `/api/v1`."""
    routes, url = _with_method(routes, request)
    path = _path_of(url)
    return _closest({route: _closeness_of_end(route, path) for route in routes})


def _path_of(url: str) -> list[str]:
    return list(filter(None, re.split("[?#]", _ORIGIN.sub("", url))[0].split("/")))


def _closest(closeness: dict[Route, list[int]]) -> list[Route]:
    best = max(closeness.values(), default=[])
    return [route for route, kinds in closeness.items() if kinds and kinds == best]


def _closeness_of_end(route: Route, path: list[str]) -> list[int]:
    """Say how closely an end of a route fits. It must begin with a literal, as a parameter takes anything."""
    ends = [each.segments[start:] for each in patterns_of(route.route) for start in range(len(each.segments))]
    fitting = [end for end in ends if end[0].kind == LITERAL and fits(end, path)]
    return max(([kind for kind, _ in end] for end in fitting), default=[])


def _closeness(route: Route, path: list[str]) -> list[int]:
    """Say how closely a route fits. One that takes any path is not what a mistyped one means."""
    fitting = [each.segments for each in patterns_of(route.route) if each.literals or not path]
    fitting = [segments for segments in fitting if fits(segments, path)]
    return max(([LITERAL, *(kind for kind, _ in segments)] for segments in fitting), default=[])


def _with_method(routes: list[Route], request: str) -> tuple[list[Route], str]:
    method, _, rest = request.strip().partition(" ")
    is_method = method in (*METHODS, ANY) or (rest and method.upper() in (*METHODS, ANY))
    if not is_method:
        return routes, request.strip()
    return [route for route in routes if route.method in (method.upper(), ANY)], rest.strip()
