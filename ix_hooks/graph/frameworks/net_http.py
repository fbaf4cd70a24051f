"""The routes of Go's `net/http`. Every library's router is one of its handlers, so it also follows those.

It reads methods in patterns, nested muxes and `StripPrefix`. `kit/go` has the limits that all of Go's routers
share. Tried on miniflux/v2.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.go import evidence
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import HANDLED, GoRouting


class NetHttp(GoRouting):
    CALLS = re.compile(rb"\.\s*(Handle|HandleFunc)\(")

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        super().add_facts(path, source, facts)
        evidence.record(GoReading(path, facts), source)

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        if len(call.args) != 2:
            return
        url, handler = reading.string(call.args[0]), call.args[1]
        end = url[-1] if url else None
        is_subtree = isinstance(end, str) and end.endswith("/")
        self.declare(reading, place, call, [], url, [handler], takes_rest=is_subtree)
        self.mount(reading, HANDLED, call.receiver, url, handler)
