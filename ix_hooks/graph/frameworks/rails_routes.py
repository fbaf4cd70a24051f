"""Rails' routes, each a use of its controller's action.

A route is listed even if its action exists nowhere, as `rails routes` lists it: the action may be a
dependency's, or a template in a language that is not read.

It reads the verbs, `match`, `root`, resources, namespaces, scopes, concerns, `draw`, redirects, the project's
engines, and loops over literals. Every branch of a condition counts. The handler is the action, which may be
inherited, or else its template.

Not resolved: `devise_for` and other gems' routes, mounted Rack applications, `direct`, custom inflections,
constraints, and a file that is drawn in two modules.

All the rules for Rails were tried on lobsters/lobsters, rubygems/rubygems.org, basecamp/once-campfire,
maybe-finance/maybe, redmine/redmine and huginn/huginn.
"""

import posixpath
import re
from typing import cast

from ix_hooks.graph.facts import IMPORT, VALUE, Facts
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit import rails
from ix_hooks.graph.frameworks.kit.calls import Call, call_at
from ix_hooks.graph.frameworks.kit.inflection import underscored
from ix_hooks.graph.frameworks.kit.rails_mapper import Drawn, Mapper
from ix_hooks.graph.frameworks.kit.rails_scopes import OUTER, Scope
from ix_hooks.graph.frameworks.kit.ruby import RubyReading
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import Action, Route
from ix_hooks.graph.languages.ruby.rules import RubyRules
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Function, Module, Value

_DRAW = re.compile(rb"\broutes\.(draw|append|prepend)\b")
_ISOLATED = re.compile(rb"\b(isolate_namespace)\b")
_DRAWN_FILE = re.compile(r"((?:.*/)?config/)routes/.*\.rb")
# Topics of evidence: the scopes in which a file is drawn, and the module of an engine's controllers.
_DRAWN_IN, _MODULE_OF = "rails draws ", "rails engine "


class RailsRoutes(WebFramework):
    FAMILY = "rails"

    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_DRAW.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = RubyReading(path, facts)
        for call in reading.calls(_ISOLATED):
            if call.args and (engine := reading.class_around(call.node)):
                module = underscored(text(call.args[0]).lstrip(":"))
                facts.testify(_MODULE_OF + reading.full_name(engine), module)
        blocks = list(reading.calls(_DRAW))
        for call in blocks:
            mapper, engine_name = Mapper(), _engine_of(reading, call)
            mapper.read(call.node.child_by_field_name("block"), Scope(module=OUTER if engine_name else ""))
            self._declare(reading, mapper, engine_name)
        if not blocks and _DRAWN_FILE.fullmatch(path):
            mapper = Mapper()
            mapper.read(reading.root, Scope(module=OUTER, name=OUTER, shallow_name=OUTER))
            self._declare(reading, mapper, path)

    def _declare(self, reading: RubyReading, mapper: Mapper, router: str) -> None:
        facts = reading.facts
        for drawn in mapper.routes:
            self._route(reading, drawn, router)
        for application, prefix in mapper.mounts:
            self.add_mount(facts, router or None, _dotted(text(application)), (prefix,))
        home = reading.path.rpartition("config/")[0]
        for number, name, scope in mapper.files:
            file = posixpath.normpath(f"{home}config/routes/{name}.rb")
            self.add_mount(facts, router or None, file, (scope.path,))
            facts.testify(_DRAWN_IN + file, router, scope.module, scope.name)
            facts.refer(name, IMPORT, (self.name, "file", file), number, "")

    def _route(self, reading: RubyReading, drawn: Drawn, router: str) -> None:
        handler = (self.name, "action", router, drawn.controller, drawn.action)
        label = f"{drawn.controller}#{drawn.action}".replace(f"{OUTER}/", "").replace(UNKNOWN, "{}")
        if drawn.target:
            label = " ".join(text(drawn.target).split())[:80]
        key = self.add_route(
            reading.facts,
            (drawn.line, drawn.line),
            drawn.methods,
            (drawn.path,),
            handler if drawn.action else None,
            router=router or None,
            label=label,
            name=_within("", drawn.name, "_"),
            detail=drawn.name,
        )
        if drawn.action:
            reading.facts.refer(drawn.action, VALUE, handler, drawn.line, key)

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        """A redirect has no handler, so a request reaches the route itself."""
        rules = cast(RubyRules, resolver)
        handler = resolver.denote(path, route.handler) if route.handler else Function(path, route.key)
        name = _within(_outer_scope(rules, str(route.router or ""))[1], route.detail, "_")
        return [Action(method, "", handler, name) for method in route.methods]

    def join(self, prefix: str, rest: str) -> str:
        if rest.startswith("("):
            return prefix.rstrip("/") + rest
        if rest == "/" and prefix:
            return prefix
        return super().join(prefix, rest)

    def op_action(self, rules: RubyRules, path: str, router: str, controller: str, action: str) -> Value:
        name = _within(_outer_scope(rules, router)[0], controller, "/")
        cls = rails.class_named(rules, path, f"{name}_controller")
        return rails.action_of(rules, cls, action) if cls else NULL

    def op_file(self, rules: RubyRules, path: str, file: str) -> Value:
        return Module(file, file) if rules.lookups.exists(file) else NULL


def _engine_of(reading: RubyReading, draw: Call) -> str:
    """Name the engine whose routes a block draws. It is empty for the application."""
    routes = call_at(draw.receiver)
    owner = routes and routes.receiver
    if owner is None:
        cls = reading.class_around(draw.node)
        name = reading.full_name(cls) if cls else ""
    else:
        name = _dotted(text(owner))
    return name if name.endswith("Engine") else ""


def _dotted(constant: str) -> str:
    return constant.lstrip(":").replace("::", ".")


def _outer_scope(rules: RubyRules, router: str, depth: int = 4) -> tuple[str, str]:
    """Give the module and the name that an engine, or the `draw` of a file, puts before its routes'."""
    if not router or not depth:
        return "", ""
    for _, (module,) in evidence(rules, _MODULE_OF + router):
        return module, ""
    for _, (parent, module, name) in evidence(rules, _DRAWN_IN + router):
        outer_module, outer_name = _outer_scope(rules, parent, depth - 1)
        return _within(outer_module, module, "/"), _within(outer_name, name, "_")
    return "", ""


def _within(outer: str, inner: str, separator: str) -> str:
    parts = (outer if part == OUTER else part for part in inner.split(separator))
    return separator.join(filter(None, parts))
