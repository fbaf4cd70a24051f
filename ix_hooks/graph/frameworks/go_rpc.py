"""The routes that grpc-gateway and Connect generate, each led to the method that implements its call.

The method is that of the server that is registered, or else of its interface. The generated code must be
indexed. Generated clients and `.proto` files are not read. Tried on usememos/memos.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import GoRouting
from ix_hooks.graph.frameworks.kit.go.scopes import around
from ix_hooks.graph.frameworks.kit.go.terms import Term
from ix_hooks.graph.languages.syntax import span, text

_ANNOTATION = re.compile(r'"/[\w.]+/(\w+)", runtime\.WithHTTPPathPattern\("([^"]+)"')
_TEMPLATE = re.compile(r"\{([\w.]+)=([^{}]*)\}")
# Of `RegisterXHandlerServer(ctx, mux, server)`.
_SERVER = 2


class GoRpc(GoRouting):
    CALLS = re.compile(rb"\bmux\.(Handle)\(|\bconnect\.(New\w+Handler(?:Simple)?)\(")

    def is_used_by(self, path: str, source: bytes) -> bool:
        return True

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = GoReading(path, facts)
        for call in reading.calls(self.CALLS):
            if function := around(call.node, "function_declaration"):
                self.read(reading, call, function)

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        name, key = reading.function(place)
        if call.name == "Handle":
            annotation = _ANNOTATION.search(text(call.node))
            if annotation and name.endswith("HandlerServer"):
                method = reading.literal(call.argument(0)) or ""
                handler = ("method", ("parameter", name, key, _SERVER), annotation[1])
                self._add(reading, call, method, _TEMPLATE.sub(_expanded, annotation[2]), handler)
            return
        url, implementation = reading.literal(call.argument(0)), call.argument(1)
        if url and implementation and implementation.type == "selector_expression":
            service = reading.term(implementation.named_children[0])
            if service and service[0] == "parameter":
                self._add(
                    reading, call, "POST", url, ("method", service, text(implementation.named_children[1]))
                )

    def _add(self, reading: GoReading, call: Call, method: str, url: str, handler: Term) -> None:
        detail = (("text", url), (("text", method),), False, None)
        self.add_route(reading.facts, span(call.node), [method], (url,), handler, detail=detail)


def _expanded(variable: re.Match[str]) -> str:
    """Spell `{name=shelves/*}` as `shelves/{name}`, since its literal segments tell it from other routes."""
    return variable[2].replace("**", f"{{{variable[1]}...}}").replace("*", f"{{{variable[1]}}}")
