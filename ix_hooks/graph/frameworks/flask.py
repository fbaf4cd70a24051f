"""Flask's routes, blueprints and `url_for`, with the resources of its REST extensions. Quart is alike.

It reads decorators, `add_url_rule`, helpers that pass `view_func` on, and class-based views. A blueprint may
be nested, made by a factory, passed to a function, or given a prefix from `app.config`.

Not resolved: rules in a loop over data, Flask-Admin, Flask-Classful and Connexion.

Tried on miguelgrinberg/microblog, flaskbb/flaskbb and CTFd/CTFd.
"""

import re
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, EVIDENCE, Facts
from ix_hooks.graph.frameworks.kit import python_routers as kit
from ix_hooks.graph.frameworks.kit.calls import Call, call_at
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.endpoints import endpoints_of
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import children, line, span, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Value, Variable

_DECORATOR = re.compile(rb"@[\w.]+\.(route|get|post|put|patch|delete)\(")
_ADDED = re.compile(rb"\.(add_url_rule|add_resource)\(")
_VIEW_KEYWORD = re.compile(rb"(view_func)(?<!\wview_func)=")
_MADE = re.compile(rb"= (?:\w+\.)?(Flask|Quart|\w*Blueprint|Api|Namespace)\(")
_MOUNT = re.compile(rb"\.(register_blueprint|add_namespace)\(")
_NAMED = re.compile(rb"(url_for)(?<!\wurl_for)\(")
_READS_SETTING = re.compile(r"""\.config(?:\[|\.get\()["'](\w+)["'][\])]""")
_SETTING = "flask setting "


class Flask(kit.PythonRouters):
    PACKAGES = (b"flask", b"quart")

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        for each in facts.definitions:
            if each.name.endswith("_PREFIX") and not layout.is_test(path):
                facts.testify(_SETTING + each.name, each.key)
        if self.is_anothers(source):
            return
        reading = Reading(path, facts)
        for call, url, handler in kit.decorated(reading, _DECORATOR, "rule"):
            name = reading.literal(call.keywords.get("endpoint")) or handler.name
            methods = kit.methods_of(reading, call) if call.name == "route" else [call.name]
            router, expr = kit.router_named(reading, call.receiver), kit.expr_of(handler)
            self.add_route(facts, span(call.node), methods, url, expr, router=router, name=name)
        for call in reading.calls(_ADDED):
            self._added(reading, call)
        for keyword in reading.find(_VIEW_KEYWORD):
            self._added_by_helper(reading, keyword)
        for call in reading.calls(_MADE):
            self._made(reading, call)
        for call in reading.calls(_MOUNT):
            self._mount(reading, call)
        self.add_passed(reading)
        for call in reading.calls(_NAMED):
            self._url_for(reading, call)

    def _added(self, reading: Reading, call: Call) -> None:
        if call.name == "add_resource":
            self._add_views(reading, call, call.receiver, call.args[1:], call.argument(0), None)
        else:
            rules, endpoint = kit.each_of(reading, call.argument(0, "rule")), call.argument(1, "endpoint")
            self._add_views(reading, call, call.receiver, rules, call.argument(2, "view_func"), endpoint)

    def _added_by_helper(self, reading: Reading, keyword: Node) -> None:
        """Read `register(blueprint, ["/a", "/b"], view_func=...)`, which passes its arguments on."""
        arguments = keyword.parent and keyword.parent.parent
        call = call_at(arguments and arguments.parent)
        if not call or call.receiver or not call.args or "view_func" not in call.keywords:
            return
        given = [*call.args[1:], *(call.keywords[name] for name in call.keywords if name != "endpoint")]
        items = [item for node in given for item in kit.each_of(reading, node)]
        rules = [item for item in items if (reading.literal(item) or "").startswith("/")]
        self._add_views(reading, call, call.args[0], rules, call.keywords["view_func"], None)

    def _add_views(
        self,
        reading: Reading,
        call: Call,
        router: Node | None,
        rules: list[Node],
        given: Node | None,
        endpoint: Node | None,
    ) -> None:
        if given is None:
            return
        view, name = _unwrapped(reading, given)
        if call.name == "add_resource":
            name = name.lower()
        for rule in rules:
            self.add_route(
                reading.facts,
                span(call.node),
                kit.methods_of(reading, call),
                reading.text(rule),
                reading.expr(view),
                router=kit.router_named(reading, router),
                label=text(view).partition("\n")[0],
                name=reading.literal(endpoint or call.keywords.get("endpoint")) or name,
            )

    def _made(self, reading: Reading, call: Call) -> None:
        name = reading.literal(call.argument(0, "name")) or ""
        if call.name == "Namespace" and name:
            self.add_made(reading, call, self._prefix(reading, call.keywords.get("path")) or (f"/{name}",))
        elif call.name == "Api":
            api = self.add_made(reading, call, self._prefix(reading, call.keywords.get("prefix")))
            self.add_mount(reading.facts, kit.router_named(reading, call.argument(0, "app")), api)
        elif call.name.endswith("Blueprint"):
            self.add_made(reading, call, self._prefix(reading, call.keywords.get("url_prefix")), f"{name}.")
        elif call.name != "Namespace":
            self.add_made(reading, call, ())

    def _mount(self, reading: Reading, call: Call) -> None:
        prefix = self._prefix(reading, call.argument(1, "url_prefix", "path"))
        name = reading.literal(call.keywords.get("name"))
        parent = kit.router_named(reading, call.receiver)
        for mounted in kit.each_of(reading, call.argument(0)):
            child = self.mounted(reading, mounted)
            self.add_mount(reading.facts, parent, child, prefix, f"{name}." if name else "", overrides=True)

    def _prefix(self, reading: Reading, node: Node | None) -> Text:
        if node is None or node.type == "none":
            return ()
        if setting := _READS_SETTING.search(text(node)):
            return ((self.name, "setting", setting[1]),)
        return reading.text(node)

    def _url_for(self, reading: Reading, call: Call) -> None:
        facts, name = reading.facts, reading.literal(call.argument(0))
        if not name or name == "static":
            return
        number, owner = line(call.args[0]), reading.owner(call.node)
        if not name.startswith("."):
            self.add_url_for(reading, call, name)
        elif sibling := next((route for route in facts.routes if route[0] == self.name), None):
            facts.refer(name, CALL, (self.name, "beside", sibling, name), number, owner)

    def op_beside(self, resolver: Resolver, path: str, sibling: tuple[Any, ...], name: str) -> Value:
        """Find `.name`, which is in the blueprint of the view at hand."""
        for endpoint in endpoints_of(resolver, path, sibling):
            blueprint = endpoint.name.rpartition(".")[0]
            return self.op_named(resolver, path, "", f"{blueprint}{name}".lstrip("."))
        return NULL

    def op_setting(self, resolver: Resolver, path: str, name: str) -> Value:
        """Find the default of `app.config[name]`, if one file alone has one."""
        topic = EVIDENCE + _SETTING + name
        files = resolver.lookups.providers(topic)
        if len(files) != 1:
            return None
        return Variable(files[0], resolver.listed(files[0], topic)[0][0], None)


def _unwrapped(reading: Reading, view: Node) -> tuple[Node, str]:
    """Find the function or class in a view's expression, and the endpoint's default name."""
    if view.type == "identifier" and call_at(made := reading.assigned(view)):
        view = made or view
    while (call := call_at(view)) and call.args:
        if call.name == "as_view" and call.receiver:
            return call.receiver, reading.literal(call.args[0]) or ""
        view = call.args[0]
    return view, text((children(view) or [view])[-1])
