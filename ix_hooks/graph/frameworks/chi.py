"""chi's routes, and its `Route`, `Group`, `With` and `Mount`.

Tried on navidrome/navidrome.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import GROUP, HANDLED, MOUNTED, GoRouting


class Chi(GoRouting):
    CALLS = re.compile(
        rb"\.\s*(Get|Post|Put|Patch|Delete|Head|Options|Trace|Connect|Handle|HandleFunc|Method|MethodFunc"
        rb"|Route|Mount)\("
    )

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        is_method_given = call.name.startswith("Method")
        if len(call.args) != 2 + is_method_given:
            return
        if not call.name.startswith("Handle") and reading.is_key(call, call.args[-2]):
            return
        router, url, handler = call.receiver, reading.string(call.args[-2]), call.args[-1]
        if call.name == "Route":
            self.mount(reading, GROUP, router, url, call.node)
        elif call.name == "Mount":
            self.declare(reading, place, call, [], url, [handler], takes_rest=True)
            self.mount(reading, MOUNTED, router, url, handler)
        elif call.name.startswith("Handle"):
            self.declare(reading, place, call, [], url, [handler])
            self.mount(reading, HANDLED, router, url, handler)
        elif is_method_given:
            self.declare(reading, place, call, [reading.string(call.args[0])], url, [handler])
        else:
            self.declare(reading, place, call, [("text", call.name)], url, [handler])

    def join(self, prefix: str, rest: str) -> str:
        """Join as chi serves: the route `/` of a mounted router answers at the prefix itself."""
        if prefix and rest == "/":
            return prefix
        return super().join(prefix, rest)
