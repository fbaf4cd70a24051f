"""The routes, routers and mounted applications of FastAPI and of Starlette below it, and `url_for`.

It reads decorators, `add_api_route`, `add_route`, websockets, and lists of `Route` and `Mount`. A router may
be a variable, an attribute, a parameter or a function's result, and may be included in a loop over a literal.

Not resolved: a prefix that a subclass or a parameter gives, and `Host`.

Tried on fastapi/full-stack-fastapi-template and mealie-recipes/mealie.
"""

import re

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit import python_routers as kit
from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.route_lists import RouteLists
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.languages.syntax import span, text

_DECORATOR = re.compile(rb"@[\w.]+\.(get|post|put|patch|delete|head|options|trace|api_route|websocket)\(")
_ADDED = re.compile(rb"\.(add_api_route|add_api_websocket_route)\(")
# Starlette's own, whose names other frameworks have too.
_PLAIN_DECORATOR = re.compile(rb"@[\w.]+\.(route|websocket_route)\(")
_PLAIN_ADDED = re.compile(rb"\.(add_route|add_websocket_route)\(")
# A project's own subclass of `APIRouter` is mostly named as one.
_MADE = re.compile(rb"= (?:\w+\.)?(FastAPI|Starlette|(?:[A-Z]\w*)?Router)\(")
_MOUNT = re.compile(rb"\.(include_router|mount)\(")
_NAMED = re.compile(rb"\.(url_for|url_path_for)\(")


class FastApi(kit.PythonRouters):
    PACKAGES = (b"fastapi", b"starlette")

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if self.is_anothers(source):
            return
        reading = Reading(path, facts)
        decorated, added = [*kit.decorated(reading, _DECORATOR, "path")], [*reading.calls(_ADDED)]
        if self.is_used_by(path, source):
            decorated += kit.decorated(reading, _PLAIN_DECORATOR, "path")
            added += reading.calls(_PLAIN_ADDED)
            RouteLists(self, reading).read()
        for call, url, handler in decorated:
            router, name = kit.router_named(reading, call.receiver), _name(reading, call, handler.name)
            methods, expr = _methods(reading, call), kit.expr_of(handler)
            self.add_route(facts, span(call.node), methods, url, expr, router=router, name=name)
        for call in added:
            self._added(reading, call)
        for call in reading.calls(_MADE):
            self.add_made(reading, call, _prefix(reading, call))
        for call in reading.calls(_MOUNT):
            self._mount(reading, call)
        self.add_passed(reading)
        for call in reading.calls(_NAMED):
            if wanted := reading.literal(call.argument(0)):
                self.add_url_for(reading, call, wanted)

    def _added(self, reading: Reading, call: Call) -> None:
        handler = call.argument(1, "endpoint", "route")
        self.add_route(
            reading.facts,
            span(call.node),
            _methods(reading, call),
            reading.text(call.argument(0, "path")),
            reading.expr(handler),
            router=kit.router_named(reading, call.receiver),
            label=text(handler).partition("\n")[0],
            name=_name(reading, call, text(handler).rpartition(".")[2]),
        )

    def _mount(self, reading: Reading, call: Call) -> None:
        mounted, prefix = call.argument(0, "router"), _prefix(reading, call)
        if call.name == "mount":
            mounted, prefix = call.argument(1, "app"), reading.text(call.argument(0, "path"))
        parent = kit.router_named(reading, call.receiver)
        for child in kit.each_of(reading, mounted):
            self.add_mount(reading.facts, parent, self.mounted(reading, child), prefix)


def _methods(reading: Reading, call: Call) -> list[str]:
    if "websocket" in call.name:
        return ["WEBSOCKET"]
    if call.name.endswith("route"):
        return kit.methods_of(reading, call)
    return [call.name]


def _name(reading: Reading, call: Call, default: str) -> str:
    return reading.literal(call.keywords.get("name")) or default


def _prefix(reading: Reading, call: Call) -> Text:
    if "prefix" in call.keywords:
        return reading.text(call.keywords["prefix"])
    return ()
