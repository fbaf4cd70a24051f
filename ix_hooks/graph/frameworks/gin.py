"""gin's routes and groups. The handler is the last function of a route, after its middleware.

Tried, with echo, on gotify/server, usememos/memos and thomiceli/opengist.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.go.reading import GoReading
from ix_hooks.graph.frameworks.kit.go.routing import GROUP, HANDLED, GoRouting, listed_methods
from ix_hooks.graph.frameworks.kit.go.terms import FORWARDS, Term

_WITH_METHODS = ("Handle", "Add", "Match")


class Gin(GoRouting):
    CALLS = re.compile(
        rb"\.\s*(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|Handle|Match|\w*Group|Static(?:File)?(?:FS)?)\("
    )
    # What stands for the rest of the path, in the route of a folder of files.
    REST = "/*filepath"

    def read(self, reading: GoReading, call: Call, place: Node) -> None:
        if call.name not in _WITH_METHODS and (forwarder := reading.forwarder(call)):
            reading.facts.append(FORWARDS + forwarder, call.name)
            return
        if call.name.startswith("Static"):
            self._files(reading, call, place)
            return
        arguments, router = call.args, call.receiver
        methods: list[Term] = [("text", call.name)]
        if call.name in _WITH_METHODS:
            methods, arguments = listed_methods(reading, arguments[:1]), arguments[1:]
        if not arguments:
            return
        url, handlers = reading.string(arguments[0]), self.handlers(reading, call, arguments[1:])
        if reading.makes_group(call):
            self.mount(reading, GROUP, router, url, call.node)
            return
        self.declare(reading, place, call, methods, url, handlers)
        if call.name == "Any" and handlers:
            self.mount(reading, HANDLED, router, url, handlers[-1])

    def _files(self, reading: GoReading, call: Call, place: Node) -> None:
        """Declare the route of a file or a folder. Its handler is the library's."""
        if len(call.args) > 1:
            rest = "" if "File" in call.name else self.REST
            url = ("text", *reading.text(call.args[0]), rest)
            self.declare(reading, place, call, [("text", "GET")], url, [call.node])

    def handlers(self, reading: GoReading, call: Call, functions: list[Node]) -> list[Node]:
        """Pick what may be the handler. In a file that imports neither library, the call may be echo's."""
        if self.name in reading.libraries.values():
            return functions[-1:]
        return functions
