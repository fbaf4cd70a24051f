"""What leads to Django's routes by name: `reverse` and `redirect`, with the method of a test's client.

`reverse_lazy`, `resolve_url`, `view_name` and `pattern_name` count too. Computed names are not resolved.

Tried on sissbruecker/linkding, healthchecks/healthchecks and babybuddy/babybuddy.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.frameworks.kit.python_views import imported_as
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import children, line, text

_MODULES = rb"(?:django|rest_framework)\b"
_NAMING = re.compile(rb"(re(?:verse(?:_lazy)?|direct|solve_url))\(")
_NAMING_MODULES = ("django.", "rest_framework.", "django_hosts.")
_NAMING_KEYWORD = re.compile(rb"(?:view_name|pattern_name) ?= ?([\"'][\w:.-]+[\"'])")
_SENDING = re.compile(rb"\.(get|post|put|patch|delete|head|options)\(")
_CLIENT = re.compile(r"(?i)client\w*(?:\(.*\))?$|^self$")
_ROUTE_NAME = re.compile(r"[\w:.-]+")
_MAX_DEPTH = 4


class DjangoRequests(WebFramework):
    FAMILY = "django"

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        # The calls of `reverse` whose URL is seen to be sent, and so has a method.
        sent: set[int] = set()
        if layout.is_test(path) and b"reverse" in source:
            for call in reading.calls(_SENDING):
                self._send(reading, call, sent)
        for call in reading.calls(_NAMING):
            if call.node.id not in sent and _is_djangos(reading, call):
                self._name(reading, call)
        if (b"view_name" in source or b"pattern_name" in source) and imports(source, _MODULES):
            for content in reading.find(_NAMING_KEYWORD):
                if name := reading.literal(content):
                    self.add_named_request(facts, line(content), reading.owner(content), name)

    def _name(self, reading: Reading, call: Call) -> None:
        first, owner = call.argument(0, "viewname", "to"), reading.owner(call.node)
        if not first:
            return
        url = reading.text(first)
        if call.name == "redirect" and url and isinstance(url[0], str) and url[0].startswith("/"):
            self.add_request(reading.facts, line(first), owner, "GET", url)
        elif name := _route_name(reading, call):
            self.add_named_request(reading.facts, line(first), owner, name)

    def _send(self, reading: Reading, call: Call, sent: set[int]) -> None:
        first = call.argument(0, "path")
        if not first or not call.receiver or not _is_client(reading, call.receiver):
            return
        reversing = call_at(_start_of(reading, first))
        if not reversing or not _is_djangos(reading, reversing):
            return
        if name := _route_name(reading, reversing):
            owner, place = reading.owner(call.node), call.node
            if reading.owner(reversing.node) == owner:
                place = reversing.argument(0, "viewname") or place
                sent.add(reversing.node.id)
            self.add_named_request(reading.facts, line(place), owner, name, call.name)


def _is_djangos(reading: Reading, call: Call) -> bool:
    return imported_as(reading, field(call.node, "function")).startswith(_NAMING_MODULES)


def _route_name(reading: Reading, call: Call) -> str:
    name = reading.literal(call.argument(0, "viewname", "to")) or ""
    return name if _ROUTE_NAME.fullmatch(name) else ""


def _is_client(reading: Reading, receiver: Node) -> bool:
    """Tell a test client from a request factory, which calls no view. A test's own `post` passes it on."""
    if _CLIENT.search(text(receiver)):
        return True
    made = call_at(reading.held(receiver))
    return made is not None and made.name.endswith("Client")


def _start_of(reading: Reading, url: Node) -> Node:
    """Find the expression that a URL begins with, if at most a query comes after it."""
    for _ in range(_MAX_DEPTH):
        parts = [part for part in children(url) if part.type not in ("string_start", "string_end")]
        if url.type in ("parenthesized_expression", "interpolation"):
            url = parts[0]
        elif url.type in ("binary_operator", "string") and parts and parts[0].type != "string_content":
            rest = reading.text(url)[len(reading.text(parts[0])) :]
            if rest and isinstance(rest[0], str) and not rest[0].startswith(("?", "#")):
                break
            url = parts[0]
        elif held := reading.held(url):
            url = held
        else:
            break
    return url
