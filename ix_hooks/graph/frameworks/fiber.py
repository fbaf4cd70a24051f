"""Fiber's routes, groups and mounted applications. A route's handler is its last function.

Not resolved: named routes, and in a file that does not import Fiber, a router that is not named as one.

Tried on alpody/golang-fiber-realworld-example-app.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import GROUP, GoRouting, listed_methods
from ix_hooks.graph.frameworks.kit.go.terms import Term


class Fiber(GoRouting):
    CALLS = re.compile(
        rb"\.\s*(Get|Post|Put|Patch|Delete|Head|Options|Trace|All|Add|Group|Route|Mount|Use|Static)\("
    )

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        arguments, router = call.args, call.receiver
        methods: list[Term] = [] if call.name == "All" else [("text", call.name)]
        if call.name == "Add":
            methods, arguments = listed_methods(reading, arguments[:1]), arguments[1:]
        if not arguments or reading.is_key(call, arguments[0]):
            return
        url, rest = reading.string(arguments[0]), arguments[1:]
        if call.name in ("Group", "Route"):
            self.mount(reading, GROUP, router, url, call.node)
        elif not rest:
            return
        elif call.name in ("Mount", "Use"):
            self.mount(reading, GROUP, router, url, rest[-1])
        elif call.name == "Static":  # its handler is the library's
            files = ("text", *reading.text(arguments[0]), "/*")
            self.declare(reading, place, call, [("text", "GET")], files, [call.node])
        else:
            self.declare(reading, place, call, methods, url, rest[-1:])
