"""Finds the handlers that a request reaches, by its URL or by a route's name.

An edge is certain when a whole path and a method fit one route. It is likely where a part had to be assumed:
the client's base, a proxy that adds or strips `/api`, or which of two applications is meant.

A computed query, or a format such as `.json`, also makes an edge likely. A literal segment wins over a
parameter, and a computed part of a URL is taken for a parameter's value. Two or three handlers that fit
equally well each get a guess.

A request gets no edge if it is on another host, has no literal segment, or fits only a route that takes any
path. `localhost` is the project's own host: certainly in a test, and likely elsewhere.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text, spell
from ix_hooks.graph.frameworks.routing import records
from ix_hooks.graph.frameworks.routing.endpoints import filed_under, rules_of
from ix_hooks.graph.frameworks.routing.patterns import LITERAL, REST, Segment, fits, patterns_of, words_of
from ix_hooks.graph.frameworks.routing.records import ANY, Endpoint
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Function, TypeOf, Value, Variable, either, guess, likely, options

_ORIGIN = re.compile(r"(?:[a-zA-Z][\w+.-]*:)?//([^/]*)|[a-zA-Z][\w+.-]*:(?=[^/]*$)")
_OWN_HOST = re.compile(rf"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|testserver|test)(?::[\d{UNKNOWN}]+)?")
# What a proxy, or a client's base, commonly adds or strips.
_MOUNT_POINT = re.compile(r"api|rest|v\d+")
# What may follow a path and be no part of its route: a query that is built elsewhere, or a format.
_TAIL = re.compile(rf"(?<=[^/{UNKNOWN}]){UNKNOWN}+$|\.(?:atom|csv|js|json|rss|xml)$")
MAX_GUESSES = 3
_FAR = 100


class _Fit(NamedTuple):
    closeness: tuple[object, ...]
    is_exact: bool
    endpoint: Endpoint


def handlers_at(resolver: Resolver, path: str, method: str, text: Text) -> Value:
    url = re.split("[?#]", spell(resolver, path, text).strip())[0]
    is_own_host = True
    if origin := _ORIGIN.match(url):
        host = origin[1] or ""
        if host == UNKNOWN or host == f"{UNKNOWN}:{UNKNOWN}":
            url = UNKNOWN + url[origin.end() :]
        elif _OWN_HOST.fullmatch(host):
            url, is_own_host = url[origin.end() :] or "/", layout.is_test(path)
        else:
            return NULL
    found = list(_fitting(resolver, path, method, url))
    if (shorter := _TAIL.sub("", url)) != url:
        found += [fit._replace(is_exact=False) for fit in _fitting(resolver, path, method, shorter)]
    if not found:
        return NULL
    best = max(fit.closeness for fit in found)
    found = [fit for fit in found if fit.closeness == best]
    is_exact = is_own_host and any(fit.is_exact for fit in found)
    return _one_of(path, [fit.endpoint for fit in found], is_exact)


def _fitting(resolver: Resolver, path: str, method: str, url: str) -> Iterator[_Fit]:
    is_rooted = url.startswith("/")
    wanted = [segment for segment in url.lstrip(UNKNOWN).split("/") if segment not in ("", ".", "..")]
    if url != "/" and all(UNKNOWN in segment for segment in wanted):
        return
    topics = [records.BY_SEGMENT + segment for segment in dict.fromkeys(("", *wanted))]
    is_test, present = layout.is_test(path), set(wanted)
    for endpoint in _reachable(resolver, path, method, topics):
        for pattern in patterns_of(endpoint.url):
            if wanted and present.isdisjoint(pattern.literals) and (pattern.literals or not is_test):
                continue
            if not pattern.literals and not endpoint.is_exact:  # nothing at all would speak for it
                continue
            for skipped, segments, rest in _alignments(pattern.segments, wanted, is_rooted):
                kinds = [segment.kind for segment in segments]
                if not fits(segments, rest) or _is_catch_all(segments):
                    continue
                if endpoint.action.is_page and (skipped or not is_rooted):
                    continue
                is_exact = is_rooted and not skipped and endpoint.is_exact and (LITERAL in kinds or not rest)
                same_end = url.endswith("/") == endpoint.url.endswith("/")
                nearness = (-skipped,) if is_rooted else _nearness(pattern.segments[:skipped], same_end)
                closeness = (kinds.count(LITERAL), nearness, kinds, endpoint.action.method != ANY, same_end)
                yield _Fit(closeness, is_exact, endpoint)


def _nearness(base: tuple[Segment, ...], same_end: bool) -> tuple[int, ...]:
    """Rank the segments that a URL's unknown base would have to hold.

    An `/api` is as plausible as nothing, so a slash at the end may tell a resource from the page of its name.
    """
    if any(kind != LITERAL for kind, _ in base):  # a computed URL, of which nothing says that it is short
        return (-_FAR,)
    unusual = [text for _, text in base if not _MOUNT_POINT.fullmatch(text)]
    return -len(unusual), same_end, -len(base)


def _alignments(
    segments: tuple[Segment, ...], wanted: list[str], is_rooted: bool
) -> Iterator[tuple[int, tuple[Segment, ...], list[str]]]:
    """List the ways to lay a path against a route, each with how many segments it passes over."""
    if is_rooted:
        yield 0, segments, wanted
    for start, (kind, text) in enumerate(segments):
        if kind == LITERAL and [text] == wanted[:1] and (start or not is_rooted):
            yield start, segments[start:], wanted
        if is_rooted and not _MOUNT_POINT.fullmatch(text):
            break
    for start, text in enumerate(wanted[:-1], 1):
        if not _MOUNT_POINT.fullmatch(text):
            break
        if segments and segments[0].kind == LITERAL:
            yield start, segments, wanted[start:]


def _is_catch_all(segments: tuple[Segment, ...]) -> bool:
    """Tell a route that takes whatever no other does, and so would hide that the true one is not known."""
    if all(kind != REST for kind, _ in segments):
        return False
    return all(kind != LITERAL or _MOUNT_POINT.fullmatch(text) for kind, text in segments)


def handlers_named(resolver: Resolver, path: str, method: str, name: str, family: str) -> Value:
    """Find the handlers of the route with a name. Without a method, they are those of all its methods."""
    topics = [records.BY_NAME + word for word in dict.fromkeys(("", *words_of(name)))]
    found = [
        endpoint
        for endpoint in _reachable(resolver, path, method, topics)
        if endpoint.name == name and rules_of(endpoint.route.framework).family == family
    ]
    if method:
        found = [endpoint for endpoint in found if endpoint.action.method != ANY] or found
    else:
        found = [endpoint for endpoint in found if endpoint.action.is_listed]
    if not found:
        return NULL
    if len({endpoint.path for endpoint in found}) == 1:
        return _handlers(found, is_exact=True)
    nearest = _nearest(path, found)
    if len({endpoint.path for endpoint in nearest}) == 1:
        return _handlers(nearest, is_exact=False)
    return _one_of(path, nearest, is_exact=False)


def _reachable(resolver: Resolver, path: str, method: str, topics: list[str]) -> Iterator[Endpoint]:
    """Yield the endpoints that take a method. Only a test reaches those that tests declare."""
    methods = {method, ANY, "GET" if method == "HEAD" else ANY}
    is_test = layout.is_test(path)
    for topic in topics:
        for endpoint in filed_under(resolver, topic):
            if method and endpoint.action.method not in methods:
                continue
            rules, home = rules_of(endpoint.route.framework), endpoint.path
            if not layout.is_test(home) or (is_test and rules.is_for_test(resolver, path, home)):
                yield endpoint


def _one_of(path: str, endpoints: list[Endpoint], is_exact: bool) -> Value:
    """Choose among endpoints that fit equally well."""
    if len({endpoint.action.handler for endpoint in endpoints}) == 1:
        return _handlers(endpoints, is_exact)
    nearest = _nearest(path, endpoints)
    candidates = {endpoint.action.handler for endpoint in nearest}
    if len(candidates) == 1:
        return _handlers(nearest, is_exact=False)
    if len(candidates) > MAX_GUESSES:
        return NULL
    return guess(either(found for candidate in candidates for found in definitions_in(candidate)))


def _nearest(path: str, endpoints: list[Endpoint]) -> list[Endpoint]:
    def nearness(endpoint: Endpoint) -> tuple[bool, bool, int]:
        return endpoint.path == path, not layout.is_test(endpoint.path), shared_folders(path, endpoint.path)

    best = max(map(nearness, endpoints))
    return [endpoint for endpoint in endpoints if nearness(endpoint) == best]


def _handlers(endpoints: list[Endpoint], is_exact: bool) -> Value:
    handlers = [endpoint.action.handler for endpoint in endpoints]
    found = either(definition for handler in handlers for definition in definitions_in(handler))
    if is_exact and all(all(options(handler)) for handler in handlers):
        return found
    return likely(found)


def definitions_in(handler: Value) -> list[Value]:
    return [option for option in options(handler) if isinstance(option, Function | TypeOf | Variable)]
