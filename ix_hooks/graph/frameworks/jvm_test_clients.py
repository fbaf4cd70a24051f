"""The requests of MockMvc, RestAssured, WebTestClient, RestTestClient and TestRestTemplate.

`@TestHTTPEndpoint` is read. A URL that a helper is given or builds is not resolved.

Tried on Athou/commafeed and spring-projects/spring-petclinic.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, Expr, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.jaxrs import JaxRs
from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.jvm_reading import JvmReading, jvm_call
from ix_hooks.graph.frameworks.kit.jvm_routes import classes_named, with_unknown_variables, written
from ix_hooks.graph.frameworks.kit.jvm_settings import context_path, joined, spelt
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text
from ix_hooks.graph.frameworks.routing import requests
from ix_hooks.graph.frameworks.routing.records import METHODS
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Value

_CLIENT = re.compile(rb"\bspringframework\.(?:(?:boot\.)?test\.web|boot\.resttestclient)|\.restassured\b")
_CALL = re.compile(
    rb"\b((?:get|post|put|patch|delete|head|options)(?:For(?:Entity|Object|Location|Headers))?"
    rb"|multipart|exchange|request|uri)\s*(?:<[\w<>?, .]*>)?\("
)
# What a chain of calls on a client begins with, or passes through.
_RECEIVER = re.compile(r"(?i)mvc|RequestBuilders$|RestAssured|template$|client$|^(?:given|when|with|rest)$")
_SETS_BASE = re.compile(rb"\b(?:basePath|baseURI)\s*=|\.(?:basePath|baseUr[il]|setBase(?:Path|Uri))\(")
# Stand-ins for other servers are told their URLs with the same words.
_STUBBING = re.compile(r"stubFor|givenThat|verify|url(?:Path)?(?:EqualTo|Matching|Template)")
_LINKS = ("method_invocation", "call_expression", "navigation_expression")
_ORIGIN = re.compile(rf"(?:https?://(?:localhost|127\.0\.0\.1)(?::[\d{UNKNOWN}]+)?|{UNKNOWN}+)(?=/)")


class JvmTestClients(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_CLIENT.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if not _CLIENT.search(source):
            return
        reading = JvmReading(path, facts)
        reading.add_constants()
        has_base = bool(_SETS_BASE.search(source))
        for call in reading.calls(_CALL):
            verb, argument = _request(call)
            if not verb or not _is_on_client(call):
                continue
            url = with_unknown_variables(_url(reading, argument)) if argument else ()
            endpoint = _endpoint(reading, call.node)
            if any(url) or endpoint:
                expr = (self.name, "request", verb, url, endpoint, has_base)
                name = written(url) if url else "/"
                facts.refer(name, CALL, expr, line(argument or call.name_node), reading.owner(call.node))

    def op_request(
        self, resolver: Resolver, path: str, verb: str, text: Text, endpoint: Expr, has_base: bool
    ) -> Value:
        """These clients know the server's own prefix, so a test mostly leaves it out."""
        url, root = spelt(resolver, path, text), context_path(resolver, path)
        if origin := _ORIGIN.match(url):
            if not origin[0].strip(UNKNOWN):
                return requests.handlers_at(resolver, path, verb, (url,))
            url = url[origin.end() :]
        if "://" in url or (url.startswith(UNKNOWN) and not endpoint):
            return NULL
        url = f"/{url.lstrip('/')}"
        if endpoint:
            places = _places(resolver, path, endpoint)
            if len(places) != 1:
                return NULL
            url = joined(root, places[0]) + url
        elif has_base:
            url = UNKNOWN + url
        elif not url.startswith(f"{root}/"):
            url = root + url
        return requests.handlers_at(resolver, path, verb, (url,))


def _request(call: Call) -> tuple[str, Node | None]:
    """Find a call's method, which is empty if it is no request, and its URL."""
    first = call.argument(0)
    if call.name == "uri":
        before = jvm_call(call.receiver)
        if before and before.name == "method":
            return _verb(text(before.argument(0))), first
        return _verb(before.name if before and not before.args else ""), first
    if call.name == "exchange":
        return _verb(text(call.argument(1))), first
    if call.name in ("request", "multipart") and (verb := _verb(text(first))):
        return verb, call.argument(1)
    return _verb(call.name.partition("For")[0].replace("multipart", "post")), first


def _verb(name: str) -> str:
    verb = name.rpartition(".")[2].strip('"').upper()
    return verb if verb in METHODS else ""


def _chain(call: Call) -> Iterator[str]:
    """Yield the names before a call, the nearest first."""
    node = call.receiver
    while earlier := jvm_call(node):
        yield earlier.name
        node = earlier.receiver
    if node:
        yield text(node)


def _is_on_client(call: Call) -> bool:
    """Tell a request from the `get` of a map, or of a response's body."""
    if _STUBBING.match(text(call.argument(0))) or _STUBBING.match(_taker(call.node)):
        return False
    names = list(_chain(call))
    if any(name in ("then", "extract", "andReturn", "perform", "exchange") for name in names):
        return False
    if call.name != "uri" and any(re.match("get[A-Z]|jsonPath$", name) or _verb(name) for name in names[:-1]):
        return False
    return not names or any(map(_RECEIVER.search, names))


def _taker(node: Node) -> str:
    """Name the call that has a chain of calls as an argument, if one does."""
    while node.parent and node.parent.type in _LINKS:
        node = node.parent
    while node.parent and "argument" in node.parent.type:
        node = node.parent
    call = jvm_call(node.parent)
    return call.name if call else ""


def _url(reading: JvmReading, argument: Node) -> Text:
    """Read a URL, which may be in a `URI`, or be given to a builder in a lambda."""
    call = jvm_call(argument)
    if call and call.name == "create":
        return reading.text(call.argument(0))
    if argument.type == "lambda_expression":
        call = jvm_call(argument.child_by_field_name("body"))
        while call and call.name != "path":
            call = jvm_call(call.receiver)
        return reading.text(call.argument(0) if call else None)
    return reading.text(argument)


def _endpoint(reading: JvmReading, node: Node) -> Expr:
    """Find the resource whose path Quarkus puts before those of a test."""
    for owner in reversed(reading.types):
        if not owner.node.start_byte <= node.start_byte < owner.node.end_byte:
            continue
        if annotation := owner.annotations.get("TestHTTPEndpoint"):
            return next((reading.expr(children(item)[0]) for item in annotation.items("value")), None)
    return None


def _places(resolver: Resolver, path: str, endpoint: Expr) -> list[str]:
    jaxrs = JaxRs("jaxrs")
    return [at for each in classes_named(resolver, path, endpoint) for at in jaxrs.places(resolver, each)]
