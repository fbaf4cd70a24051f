"""Requests that Go makes: in tests, and in a project's client of its own routes.

A request's URL alone proves little. A test often builds one only to hand it to a single handler, and most
clients with an unknown base talk to someone else's server. So a test's request counts where a router serves
it, and any other where most of its package's requests fit the project's routes.

A request outside tests, or through a wrapper, gives a likely edge. A URL from a table of cases, or a
`url.URL`, is not resolved.

Tried on miniflux/v2 and usememos/memos.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import EVIDENCE, Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at
from ix_hooks.graph.frameworks.kit.go.flows import Flows
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.scopes import around
from ix_hooks.graph.frameworks.kit.go.terms import Term
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text
from ix_hooks.graph.frameworks.routing import requests
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import METHODS
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Function, Value, likely, options

_VERB = r"(?:do|Do)?(?i:(get|post|put|patch|delete|head))(?:Form|File|JSON|Json|Request|WithContext)?"
_CALLS = re.compile(
    rb"\b((?:[Dd]o)?(?i:get|post|put|patch|delete|head)(?:Form|File|JSON|Json|WithContext)?"
    rb"|\w*(?:Req|request)\w*|[Dd]o|[Cc]all|[Ss]end)\("
)
_SERVING = re.compile(rb"\.(ServeHTTP|Test|New(?:TLS|Unstarted)?Server)\(")
_SENDING = re.compile(r"\b(?i:do|exec|execute|perform|send|serve|run)(?:[A-Z]\w*)?\((?:\w+, )*(?:r|req\w*)\b")
_PATH = re.compile(rf"(?:https?://[^/]*|{UNKNOWN}+)?/[^\s]*")
_BUILDERS = ("net/http", "net/http/httptest")
# The host that `httptest.NewRequest` gives its requests.
_EXAMPLE = re.compile(r"^https?://example\.(?:com|org)")
# This and a folder make the topic of the requests that its files make.
_CLIENT = "go requests in "
# A package is the project's own client if this many of its URLs fit routes, and this share of them.
_MIN_FITTING, _MIN_SHARE = 3, 0.7


class GoRequests(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = GoReading(path, facts)
        servers = list(_servers(reading)) if layout.is_test(path) else []
        declared = {each.line for each in facts.definitions if each.kind == "route"}
        for call in reading.calls(_CALLS):
            if line(call.node) not in declared and (request := _request(reading, call)):
                self._add(reading, call, *request, servers)

    def _add(
        self, reading: GoReading, call: Call, method: str, url: Node, servers: list[tuple[Node | None, Term]]
    ) -> None:
        function = around(call.node, "function_declaration", "method_declaration")
        own = [term for place, term in servers if place == function]
        parts = _address(reading, url)
        is_built = call.name.startswith("NewRequest") and reading.package(call.receiver) in _BUILDERS
        if is_built and layout.is_test(reading.path) and not own and not _is_sent(call):
            return
        served = tuple(dict.fromkeys(own or (term for _, term in servers)))
        reading.facts.testify(_CLIENT + _side(reading.path), method, parts)
        self.add_request(
            reading.facts, line(call.node), reading.owner(call.node), method, parts, served, bool(own)
        )

    def op_request(self, resolver: Resolver, path: str, method: str, url: Text, *detail: Any) -> Value:
        flows, (served, is_direct) = Flows(resolver), detail
        spelt = flows.spell(path, ("text", *url))
        found = requests.handlers_at(resolver, path, method, (spelt,))
        if found == NULL:
            return found
        sources = [flows.sources(path, term) for term in served]
        if any(source.router for each in sources for source in each):
            return found if is_direct and all(each and each[0].router for each in sources) else likely(found)
        if served and all(sources):  # a single handler, or a stand-in for another's server
            return NULL
        if any(_is_of_another_test(path, handler) for handler in options(found)):
            return NULL
        side = _side(path)
        is_local = spelt.startswith("http") and not layout.is_test(path)
        is_own = is_local or resolver.lookups.settle((_CLIENT, side), _is_own, resolver, side)
        return likely(found) if is_own and spelt != "/" else NULL


def _is_sent(call: Call) -> bool:
    """Tell whether a test gives the request that it builds to a client, or to a helper that serves it."""
    return bool(_SENDING.search(text(around(call.node, "block"))))


def _is_of_another_test(path: str, handler: Value) -> bool:
    return isinstance(handler, Function) and handler.path != path and layout.is_test(handler.path)


def _side(path: str) -> str:
    return f"{posixpath.dirname(path)} {layout.is_test(path)}"


def _is_own(resolver: Resolver, side: str) -> bool:
    flows, fitting = Flows(resolver), {}
    for file in resolver.lookups.providers(EVIDENCE + _CLIENT + side):
        for method, url in resolver.listed(file, EVIDENCE + _CLIENT + side):
            spelt = flows.spell(file, ("text", *url))
            fitting[method, spelt] = requests.handlers_at(resolver, file, method, (spelt,)) != NULL
    return sum(fitting.values()) >= max(_MIN_FITTING, _MIN_SHARE * len(fitting))


def _servers(reading: GoReading) -> Iterator[tuple[Node | None, Term]]:
    """Yield what a test serves requests with, each with the function that does."""
    for call in reading.calls(_SERVING):
        function = around(call.node, "function_declaration", "method_declaration")
        if call.name in ("ServeHTTP", "Test"):  # the second is Fiber's
            yield function, reading.term(call.receiver)
        elif reading.package(call.receiver) in _BUILDERS:
            yield function, reading.term(call.argument(0))


def _request(reading: GoReading, call: Call) -> tuple[str, Node] | None:
    """Find a call's method and URL, if it has the form of a request."""
    verb = re.fullmatch(_VERB, call.name)
    method = verb[1].upper() if verb else ""
    if (
        call.name.startswith("NewRequest")
        and reading.package(call.receiver) in _BUILDERS
        and len(call.args) > 2
    ):
        given = reading.literal(call.args[-3])
        method = "GET" if given == "" else given or "?"
    for argument in call.args[:5]:
        shown = _shown(_address(reading, argument))
        if shown in METHODS:
            method = shown
        elif method and _PATH.fullmatch(shown):
            return method.strip("?"), argument
    return None


def _address(reading: GoReading, node: Node) -> Text:
    """Read a URL, without the base of a server that the test itself has started."""
    value = reading.value(node)
    builder = call_at(value)
    if builder and re.search(r"(?i)query|params", builder.name) and builder.args:
        value = builder.args[0]
    parts = list(reading.text(value))
    base = re.match(r'(?:fmt\.Sprintf\("%s[^"]*", )?(\w+)\.URL\b', text(value))
    if base and re.search(rf"\b{base[1]} :?= httptest\.New", text(around(node, "function_declaration"))):
        parts = parts[1:]
    if parts and isinstance(parts[0], str) and layout.is_test(reading.path):
        parts[0] = _EXAMPLE.sub("", parts[0])
    return tuple(parts)


def _shown(url: Text) -> str:
    return "".join(part if isinstance(part, str) else UNKNOWN for part in url)
