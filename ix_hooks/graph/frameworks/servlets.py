"""Servlets that `@WebServlet` maps, and the WebSockets of `@ServerEndpoint`.

`web.xml` is not read. Only WebSockets were tried on a real application, Athou/commafeed.
"""

import re

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.jvm_reading import JvmReading
from ix_hooks.graph.frameworks.kit.jvm_settings import context_path
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import ANY, METHODS, Action, Route
from ix_hooks.graph.languages.syntax import span
from ix_hooks.graph.link.resolver import Resolver

_PACKAGE = re.compile(rb"\b(?:javax|jakarta)\.(?:servlet\.annotation|websocket)\b")
_VERBS = {f"do{verb.title()}": verb for verb in METHODS} | {"service": ANY}


class Servlets(WebFramework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_PACKAGE.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if not _PACKAGE.search(source):
            return
        reading = JvmReading(path, facts)
        reading.add_constants()
        for owner in reading.types:
            if endpoint := owner.annotations.get("ServerEndpoint"):
                for url in map(reading.text, endpoint.items("value")):
                    self.add_route(facts, span(endpoint.node), ["WEBSOCKET"], url, ("class", owner.key))
            if not (mapping := owner.annotations.get("WebServlet")):
                continue
            methods = [method for method in reading.methods(owner) if method.name in _VERBS]
            handlers = {_VERBS[method.name]: ("function", method.key) for method in methods}
            for url in map(reading.text, mapping.items("value", "urlPatterns")):
                # One that inherits all its methods is its own handler.
                for verb, handler in (handlers or {ANY: ("class", owner.key)}).items():
                    self.add_route(facts, span(mapping.node), [verb], url, handler)

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        prefix = context_path(resolver, path)
        return [action._replace(prefix=prefix) for action in super().actions(resolver, path, route)]
