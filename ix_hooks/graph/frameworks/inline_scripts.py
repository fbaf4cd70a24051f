"""The requests that a page's own `<script>` sends, with `fetch`, axios, jQuery or `XMLHttpRequest`.

Nothing else of such a script is read. What a template's tags print in it is unknown.

Wrappers, and handlers in attributes, are not resolved. Tried on sissbruecker/linkding.
"""

import re
from collections.abc import Iterator
from typing import Any

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.forms import is_of_site
from ix_hooks.graph.frameworks.kit.script_requests import SENDERS, UNSAID, VERBS, sites_in
from ix_hooks.graph.frameworks.kit.scripts import GIVEN_URL, Script, last_name
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.languages.crossfile import tags
from ix_hooks.graph.languages.html.reader import TEMPLATE_TAG
from ix_hooks.graph.languages.syntax import line, parse, parser_for
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Value, likely

_SCRIPT = re.compile(rf"{tags.COMMENT}|<script\b{tags.ATTRIBUTES}>(.*?)(?:</script|\Z)", re.DOTALL)
_SENDS = re.compile(r"fetch\(|axios|(?:\$|jQuery)\.(?:ajax|get|post)|XMLHttpRequest")
_PRINTS = re.compile(r"\{\{|\{%-?\s*(?:url|static)\b|<[%?]=")
# Stands for what a tag prints. It is a letter, so that it parses both in a string and as a name.
_PRINTED = "\N{LATIN LETTER BILABIAL CLICK}"
_LIBRARIES = ("$", "jQuery", "axios")


class InlineScripts(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if not is_of_site(path):
            return
        for first_line, script in _scripts_in(path, source.decode()):
            for site in sites_in(script):
                if site.call and _is_sender(site.call):
                    method = "GET" if site.method == UNSAID else site.method
                    for url in map(_with_gaps, script.texts(site.url)):
                        if any(url):
                            self.add_request(facts, first_line + line(site.node) - 1, "", method, url)

    def op_request(self, resolver: Resolver, path: str, method: str, url: Text, *detail: Any) -> Value:
        found = super().op_request(resolver, path, method, url)
        return found if method else likely(found)


def _scripts_in(path: str, page: str) -> Iterator[tuple[int, Script]]:
    """Parse the scripts that may send a request, and give each with its first line."""
    page = TEMPLATE_TAG.sub(_stand_in, page)
    for found in _SCRIPT.finditer(page):
        if found[1] and _SENDS.search(found[1]):
            own = Facts()  # so that a syntax error is no problem of the page
            own.tree = parse(parser_for("javascript"), found[1].encode(), own)
            yield page.count("\n", 0, found.start(1)) + 1, Script(path, own)


def _stand_in(tag: re.Match[str]) -> str:
    printed = _PRINTED if _PRINTS.match(tag[0]) else ""
    return printed + "\n" * tag[0].count("\n")


def _is_sender(call: Call) -> bool:
    if call.name in VERBS:
        return last_name(call.receiver) in _LIBRARIES
    return call.name in SENDERS or call.name == "open"


def _with_gaps(url: Text) -> Text:
    """Make unknown parts of all but the literal text."""
    parts: list[str | None] = []
    for part in url:
        if isinstance(part, str) and part != GIVEN_URL:
            parts += [None if each == _PRINTED else each for each in re.split(f"({_PRINTED})", part) if each]
        else:
            parts.append(None)
    return tuple(parts)
