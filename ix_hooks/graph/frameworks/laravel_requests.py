"""What reaches Laravel's routes from PHP and Blade: routes' names, forms and links, and tests' requests.

Not resolved: a URL that a method builds or whose start is unknown, and `action()`.
"""

import re
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.kit import blade, forms
from ix_hooks.graph.frameworks.kit.calls import Call, call_at
from ix_hooks.graph.frameworks.kit.php import PhpReading, calls_before, taker_of
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import METHODS
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Value, likely, options

_NAMING = re.compile(
    rb"\b(route|to_route|(?:temporaryS|s)ignedRoute|(?:assertR|r)edirect(?:To)?(?:Signed)?Route)\("
)
# Any other `->route('id')` reads a parameter of the request.
_MAKES_URLS = re.compile(r"(?i)redirect|url")
_VERB = r"(get|post|put|patch|delete|options|head)(?:Json)?"
# What follows the verb in the name of a project's own helper, such as `getAs` or `postJsonWithToken`.
_HELPER = r"(?:As|With|Api|Ajax|Request)(?:[A-Z]\w*)?"
_TESTING = re.compile(rf"\b({_VERB}(?:{_HELPER})?|json|call)\(".encode())
# The calls that a test makes before its request, and the `$this` of Pest's functions.
_PREPARING = re.compile(r"(?:as|with|acting|login|signIn)\w*|be|from|followingRedirects|test")
_REDIRECT = re.compile(rb"(?<![\w>:$])(redirect)\(")
_NAME_IN_BLADE = re.compile(r"""(?:(?<![\w>:$.])|URL::)route\(\s*["']([^"'$]+)["']\s*[,)]""")
_URL_IN_BLADE = re.compile(r"""\{(?:\{|!!)\s*url\((.*)\)\s*(?:\}|!!)\}""", re.DOTALL)
_PIECE = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|(?:[^.,()'"]|\((?:[^()]|\([^()]*\))*\))+)\s*(\.|,|$)""")
_INTERPOLATION = re.compile(r"\{\$[^{}]*\}|\$\w+(?:->\w+)?")


class LaravelRequests(WebFramework):
    FAMILY = "laravel"

    def is_used_by(self, path: str, source: bytes) -> bool:
        return b"Illuminate\\" in source or path.endswith(blade.ENDING)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if path.endswith(blade.ENDING):
            self._blade(blade.without_comments(source), facts)
            return
        reading = PhpReading(path, facts)
        for call in reading.calls(_NAMING):
            self._named(reading, call)
        for call in reading.calls(_REDIRECT):
            self._request(reading, call, "GET", call.argument(0))
        for call in reading.calls(_TESTING) if layout.is_test(path) else ():
            if method := _method_of_test(reading, call):
                self._request(reading, call, method, call.argument(call.name in ("json", "call")))

    def _named(self, reading: PhpReading, call: Call) -> None:
        if call.name == "route" and call.receiver and not _MAKES_URLS.search(text(call.receiver)):
            return
        if name := reading.literal(call.argument(0, "name")):
            taker = taker_of(call.node)
            method = _method_of_test(reading, taker) if taker and layout.is_test(reading.path) else ""
            self.add_named_request(
                reading.facts, line(call.name_node), reading.owner(call.node), name, method
            )

    def _request(self, reading: PhpReading, call: Call, method: str, node: Node | None) -> None:
        helper = call_at(node)
        if helper and helper.name == "url" and not helper.receiver:
            node = helper.argument(0)
        if url := _rooted(reading.text(node)):
            place = line(call.name_node), reading.owner(call.node)
            self.add_request(reading.facts, *place, method, url, bool(re.search(_HELPER, call.name)))

    def op_request(self, resolver: Resolver, path: str, method: str, url: Text, *detail: Any) -> Value:
        """Find a request's handler. One that goes through a project's helper may be changed on the way."""
        found = super().op_request(resolver, path, method, url)
        return likely(found) if any(detail) and all(options(found)) else found

    def _blade(self, page: str, facts: Facts) -> None:
        links = forms.add_requests(self, facts, page, blade.TAG)
        for found in _NAME_IN_BLADE.finditer(page):
            self.add_named_request(facts, blade.line_at(page, found.start(1)), "", found[1])
        for method, start, end in links:
            helper = _URL_IN_BLADE.fullmatch(page[start:end].strip())
            if helper and (url := _rooted(_concatenated(helper[1]))):
                self.add_request(facts, blade.line_at(page, start), "", method, url)


def _method_of_test(reading: PhpReading, call: Call) -> str:
    """Give the method of a test's request, if a call is one."""
    chain = calls_before(call)
    if text(chain[0].receiver) not in ("", "$this") or not all(
        _PREPARING.fullmatch(c.name) for c in chain[:-1]
    ):
        return ""
    if verb := re.fullmatch(rf"{_VERB}(?:{_HELPER})?", call.name):
        return verb[1].upper()
    given = (reading.literal(call.argument(0)) or "").upper()
    return given if call.name in ("json", "call") and given in METHODS else ""


def _rooted(url: Text) -> Text:
    """Give a path its first slash, which Laravel does not need. One whose start is unknown is of no use."""
    if not url or not isinstance(url[0], str):
        return ()
    if url[0].startswith("/") or "://" in url[0]:
        return url
    return ("/", *url)


def _concatenated(code: str) -> Text:
    """Read the first argument of a call in a template, as strings and unknown parts."""
    parts: list[str | Expr] = []
    at = 0
    while piece := _PIECE.match(code, at):
        if piece[2] is not None:
            parts += [part for each in _INTERPOLATION.split(piece[2]) for part in (each, None)][:-1]
        else:
            parts.append(piece[1])
        if piece[3] != ".":
            return tuple(part for part in parts if part != "")
        at = piece.end()
    return ()
