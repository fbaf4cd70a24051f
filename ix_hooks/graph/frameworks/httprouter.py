"""httprouter's routes. It has no groups, and each route names its method.

Tried on kvnloughead/snippetbox.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import GoRouting


class HttpRouter(GoRouting):
    CALLS = re.compile(rb"\.\s*(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Handler?|HandlerFunc|ServeFiles)\(")

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        is_method_given = call.name.startswith("Handle")
        if len(call.args) != 2 + is_method_given:
            return
        url, handlers = reading.string(call.args[-2]), call.args[-1:]
        if is_method_given:
            self.declare(reading, place, call, [reading.string(call.args[0])], url, handlers)
        elif call.name == "ServeFiles":  # its handler is the library's
            self.declare(reading, place, call, [("text", "GET")], url, [call.node])
        else:
            self.declare(reading, place, call, [("text", call.name)], url, handlers)
