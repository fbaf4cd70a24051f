"""Django REST framework's routers, and the actions of the viewsets that are registered with them.

Routers may be nested. Inherited actions, `@action`, `@api_view` and basenames are read. An action that the
project does not define leads to the viewset.

Not resolved: a router's own `routes`, format suffixes, and the API's root view.

Tried on sissbruecker/linkding, babybuddy/babybuddy and wger-project/wger.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.django_routes import DjangoRoutes
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.frameworks.kit.python_views import (
    around,
    class_settings,
    defined_by,
    keep_setting,
    outside_names,
    own_family,
    own_method,
    router_named,
    setting,
    strings_in,
)
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.regexes import readable
from ix_hooks.graph.frameworks.routing.records import Action, Route
from ix_hooks.graph.languages.syntax import span, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Instance, TypeOf

_MODULES = rb"rest_framework"
_ROUTER = re.compile(rb"\b(\w*Router\w*)\(")
_REGISTER = re.compile(rb"\.(register)\(\s*(?:prefix=)?[rf]{0,2}[\"']")
_EXTEND = re.compile(rb"\.registry\.(extend)\(")
_ACTION = re.compile(rb"@(?:\w+\.)*(action|detail_route|list_route)\(")
_MAPPING = re.compile(rb"@\w+\.mapping\.(\w+)")
_SETTINGS = re.compile(rb"\n[ \t]+(queryset|lookup_field|lookup_url_kwarg|http_method_names)\b")
# Each with its method, whether it is of one object, and the mixin that brings it.
_STANDARD_ACTIONS = {
    "list": ("GET", False, "ListModelMixin"),
    "create": ("POST", False, "CreateModelMixin"),
    "retrieve": ("GET", True, "RetrieveModelMixin"),
    "update": ("PUT", True, "UpdateModelMixin"),
    "partial_update": ("PATCH", True, "UpdateModelMixin"),
    "destroy": ("DELETE", True, "DestroyModelMixin"),
}
# In a file's table: this and a class's key list its extra actions; this and a router's key are there if
# its paths end without a slash.
_EXTRA, _NO_SLASH = "extra actions @", "no trailing slash @"
# A method of the viewset, the method of the request, whether it is of one object, its path, and its name.
_Extra = tuple[str, str, bool, str, str]


class DjangoRest(DjangoRoutes):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        for call in reading.calls(_ROUTER):
            self._router(reading, call)
        for call in reading.calls(_REGISTER):
            self._register(reading, call)
        for call in reading.calls(_EXTEND):
            registries = [field(node, "object") for node in (call.receiver, *call.args) if node]
            if len(routers := [router_named(reading, node) for node in registries if node]) == 2:
                self.add_mount(facts, routers[0], routers[1])
        for call in reading.calls(_ACTION):
            _note_action(reading, call)
        for method in reading.find(_MAPPING):
            _note_mapping(reading, method)
        if b"ViewSet" in source or b"rest_framework" in source:
            for owner, name, value in class_settings(reading, _SETTINGS):
                model = re.findall(r"\b[A-Z]\w*", text(value).replace("get_user_model", "User"))[:1]
                keep_setting(
                    reading, owner, name, *(model if name == "queryset" else strings_in(reading, value))
                )

    def _router(self, reading: Reading, call: Call) -> None:
        variable = reading.definition(call.node.parent and field(call.node.parent, "left"))
        if not variable:
            return
        if text(call.keywords.get("trailing_slash")) == "False":
            reading.facts.names[_NO_SLASH + variable.key] = ("list",)
        if "Nested" in call.name and (prefix := _nested_prefix(reading, call)):
            self.add_router(reading.facts, variable.key, (prefix,))

    def _register(self, reading: Reading, call: Call) -> None:
        viewset = call.argument(1, "viewset")
        if not call.receiver or not viewset or not (router := router_named(reading, call.receiver)):
            return
        made = call.receiver.type == "identifier" and reading.assigned(call.receiver)
        if "router" not in f"{text(call.receiver)} {text(made or None).partition('(')[0]}".lower():
            return
        self.add_route(
            reading.facts,
            span(call.node),
            [],
            readable(reading.text(call.argument(0, "prefix"))),
            reading.expr(viewset),
            router=router,
            label=text(viewset),
            name=reading.literal(call.argument(2, "basename", "base_name")),
        )

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        view = resolver.instance_of(resolver.evaluate(path, route.handler))
        if not isinstance(view, Instance) or not _is_viewset(resolver, view):
            return []
        basename = route.name or "".join(setting(resolver, view, "queryset")).lower()
        keyword = setting(resolver, view, "lookup_url_kwarg") or setting(resolver, view, "lookup_field")
        lookup = f"<{''.join(keyword) or 'pk'}>"
        routers = self.routers(resolver, path, route.router) if isinstance(route.router, tuple) else []
        slash = "" if any(resolver.lookups.has(file, _NO_SLASH + key) for file, key in routers) else "/"
        allowed = setting(resolver, view, "http_method_names")
        actions = []
        for function, method, is_detail, url_path, url_name in _all_actions(resolver, view):
            if allowed and method.lower() not in allowed:
                continue
            suffix = "".join(f"/{part}" for part in (is_detail and lookup, url_path) if part) + slash
            if not route.url:
                suffix = suffix.removeprefix("/")
            handler = own_method(resolver, view, function) or TypeOf(view)
            actions.append(Action(method, suffix, handler, basename and f"{basename}-{url_name}"))
        return actions


def _nested_prefix(reading: Reading, call: Call) -> str:
    """Read what a router of drf-nested-routers puts before its paths."""
    parent, prefix = call.argument(0, "parent_router"), reading.literal(call.argument(1, "parent_prefix"))
    above = call_at(parent and reading.assigned(parent))
    start = _nested_prefix(reading, above) if above and "Nested" in above.name else ""
    return (
        f"{start}{prefix}/<{reading.literal(call.keywords.get('lookup')) or 'nested'}_pk>/" if prefix else ""
    )


def _decorated_method(reading: Reading, inside: Node) -> tuple[str, str]:
    """Give the key of the class, and the name of the method, that a decorator is on."""
    decorator = around(inside, "decorator")
    method = defined_by(reading, decorator and decorator.parent)
    return (method.key.rpartition(".")[0], method.name) if method else ("", "")


def _note_action(reading: Reading, call: Call) -> None:
    owner, function = _decorated_method(reading, call.node)
    if not owner:
        return
    is_detail = call.name == "detail_route" or text(call.argument(1, "detail")) == "True"
    url_path = function
    if given := call.argument(2, "url_path"):
        url_path = "".join(
            part if isinstance(part, str) else "<var>" for part in readable(reading.text(given))
        )
    url_name = reading.literal(call.argument(3, "url_name")) or function.replace("_", "-")
    listed = call.argument(0, "methods")
    methods = strings_in(reading, listed) or re.findall(r"\.([A-Z]+)\b", text(listed)) or ["GET"]
    for method in methods:
        reading.facts.append(_EXTRA + owner, (function, method.upper(), is_detail, url_path, url_name))


def _note_mapping(reading: Reading, method: Node) -> None:
    """Read `@password.mapping.delete`, which gives an action another method."""
    owner, function = _decorated_method(reading, method)
    mapped = text(method.parent).partition(".")[0]
    for extra in (reading.facts.names.get(_EXTRA + owner) or ())[1:]:
        if extra[0] == mapped:
            reading.facts.append(_EXTRA + owner, (function, text(method).upper(), *extra[2:]))
            return


def _is_viewset(resolver: Resolver, view: Instance) -> bool:
    names = (*outside_names(resolver, view), *(kin.key for kin in own_family(resolver, view)[1:]))
    return any("viewset" in name.lower() for name in names)


def _all_actions(resolver: Resolver, view: Instance) -> Iterator[_Extra]:
    bases = outside_names(resolver, view)
    is_read_only = any("ReadOnly" in base for base in bases)
    has_all = any(base.endswith("ModelViewSet") and "ReadOnly" not in base for base in bases)
    for function, (method, is_detail, mixin) in _STANDARD_ACTIONS.items():
        is_inherited = has_all or (is_read_only and method == "GET") or any(b.endswith(mixin) for b in bases)
        if is_inherited or own_method(resolver, view, function):
            yield function, method, is_detail, "", "detail" if is_detail else "list"
    hidden: set[str] = set()
    for kin in own_family(resolver, view):
        yield from (extra for extra in resolver.listed(kin.path, _EXTRA + kin.key) if extra[0] not in hidden)
        hidden.update(resolver.listed(kin.path, f"{kin.key}.*"))
