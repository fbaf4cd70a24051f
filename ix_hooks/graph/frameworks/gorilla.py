"""gorilla/mux, whose routes and subrouters are each built by a chain of calls, in any order.

`Get(name).URL` leads to the named route. `Host`, `Queries` and other matchers are not taken into account.
Tried on writefreely/writefreely.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, words
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import GROUP, HANDLED, GoRouting, listed_methods
from ix_hooks.graph.frameworks.kit.go.terms import Term
from ix_hooks.graph.languages.syntax import line

_LINKS = words("""
    Handle HandleFunc Handler HandlerFunc Headers HeadersRegexp Host MatcherFunc Methods Name NewRoute Path
    PathPrefix Queries Schemes""")
_WITH_PATH = ("PathPrefix", "Path", "Handle", "HandleFunc")
_REVERSED = re.compile(rb'\.(Get)\("[^"\n]+"\)\.URL')


class Gorilla(GoRouting):
    CALLS = re.compile(rb"\.\s*(Handle|HandleFunc|Handler|HandlerFunc|Subrouter)\(")

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        super().add_facts(path, source, facts)
        reading = GoReading(path, facts)
        for call in reading.calls(_REVERSED):
            if name := reading.literal(call.argument(0)):
                self.add_named_request(facts, line(call.node), reading.owner(call.node), name)

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        router, links = _chain(reading, call)
        paths = [link for name, link in links.items() if name in _WITH_PATH and link.args]
        url = ("text", *(part for link in paths for part in reading.text(link.args[0])))
        if call.name == "Subrouter":
            self.mount(reading, GROUP, router, url, call.node)
        elif len(call.args) == 1 + (call.name in _WITH_PATH) and (paths or "Methods" in links):
            name = reading.literal(links["Name"].argument(0)) if "Name" in links else ""
            methods, handler = _methods(reading, router, links), call.args[-1]
            is_prefix = "PathPrefix" in links and len(paths) == 1
            call = call._replace(receiver=router)
            self.declare(reading, place, call, methods, url, [handler], name=name or "", takes_rest=is_prefix)
            if is_prefix:
                self.mount(reading, HANDLED, router, url, handler)


def _chain(reading: GoReading, call: Call) -> tuple[Node | None, dict[str, Call]]:
    """Find the router that a chain begins with, and its calls by name, in order."""
    links, first, last = [call], call, call
    while (before := call_at(reading.value(first.receiver))) and before.name in _LINKS and before.receiver:
        links.insert(0, first := before)
    while call.name in _LINKS and (after := call_at(last.node.parent and last.node.parent.parent)):
        if after.receiver != last.node or after.name not in _LINKS:
            break
        links.append(last := after)
    return first.receiver, {link.name: link for link in links}


def _methods(reading: GoReading, router: Node | None, links: dict[str, Call]) -> list[Term]:
    """Read a route's methods, or else those that its subrouter is limited to."""
    maker = call_at(reading.value(router))
    if "Methods" not in links and maker and maker.name == "Subrouter":
        links = _chain(reading, maker)[1]
    return listed_methods(reading, links["Methods"].args) if "Methods" in links else []
