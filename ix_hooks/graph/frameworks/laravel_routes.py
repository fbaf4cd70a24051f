"""Laravel's routes. Groups are applied within each file, and a file is a router that others load.

A handler may be an array, a string, an invokable class or a closure. Resources and singletons have their
options. A file may be loaded by a provider, `bootstrap/app.php` or `require`.

Not resolved: the routes of packages and macros, such as `Auth::routes()`, attributes, Folio, domains, and a
loop over anything but a literal array.

All the rules for Laravel were tried on monicahq/monica, BookStackApp/BookStack, koel/koel and
pterodactyl/panel.
"""

import posixpath
import re
from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.graph.facts import EVIDENCE, VALUE, Expr, Facts
from ix_hooks.graph.folders import folders_above
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, words
from ix_hooks.graph.frameworks.kit.laravel_resources import routes_of_resource
from ix_hooks.graph.frameworks.kit.php import CLOSURES, PhpReading, calls_after, calls_before, items, taker_of
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.base import WebFramework, handled_inline
from ix_hooks.graph.frameworks.routing.records import Action, Route, Router
from ix_hooks.graph.languages.common.names import TYPES
from ix_hooks.graph.languages.syntax import children, line, span, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function, Module, TypeOf, Value, options

_VERBS = {
    **{verb: [verb] for verb in words("get post put patch delete options")},
    **{verb: ["GET"] for verb in words("view inertia livewire fallback")},
    **{verb: [] for verb in words("any match redirect permanentRedirect")},
}
_DECLARING = re.compile(rb"(?:::|->)\s*(%s)\(" % "|".join(sorted(_VERBS)).encode())
_RESOURCE = re.compile(rb"(?:::|->)\s*((?:apiR|r)esources?|(?:apiS|s)ingletons?)\(")
_LOADING = re.compile(rb"(?:::|->)\s*(group|loadRoutesFrom|withRouting)\(")
_REQUIRE = re.compile(rb"\b(?:require|include)(?:_once)?\b")
_ROUTER = re.compile(
    r"(?:\\?Illuminate\\Support\\Facades)?\\?Route|\$(?:\w+->)*router|\$this->app\['router'\]"
)
_OTHER_FACADE = re.compile(rb"(?m)^use (?!Illuminate|Route;)[\w\\]+\\Route;")
# The topic of which file loads which, and with what namespace for controllers.
_LOADS = "laravel loads"
_USUAL_NAMESPACE = "App.Http.Controllers"
_FILE: Expr = ("laravel_routes", "file", "", False)


class _Group(NamedTuple):
    prefix: Text = ()
    name: str = ""
    controller: str = ""
    namespace: str = ""


class _Handler(NamedTuple):
    controller: str  # with dots between its parts, and one before them unless a group's namespace applies
    method: str


class LaravelRoutes(WebFramework):
    FAMILY = "laravel"

    def is_used_by(self, path: str, source: bytes) -> bool:
        is_routes_file = "routes/" in path.lower() and b"Route::" in source
        return b"Illuminate\\" in source or (is_routes_file and not _OTHER_FACADE.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if _OTHER_FACADE.search(source):
            return
        reading = PhpReading(path, facts)
        for call in reading.calls(_DECLARING):
            for place in reading.turns(call.node) if _is_on_router(call) else ():
                self._route(reading, call, place)
        for call in reading.calls(_RESOURCE):
            for place in reading.turns(call.node) if _is_on_router(call) else ():
                self._resources(reading, call, place)
        for call in reading.calls(_LOADING):
            self._loading(reading, call)
        for node in reading.find(_REQUIRE):
            if node.type.endswith("_expression"):
                self._load(reading, children(node)[0], _around(reading, node))

    def _route(self, reading: PhpReading, call: Call, place: Node) -> None:
        methods, arguments = _VERBS[call.name], [*call.args, *call.keywords.values()]
        if call.name == "match":
            methods, arguments = reading.strings(arguments[:1]), arguments[1:]
        if not arguments:
            return
        url: Text = ("{fallbackPlaceholder}",)
        if call.name != "fallback":
            url = reading.text(arguments.pop(0))
        action = reading.value(arguments[0]) if arguments else None
        given = reading.entries(action)
        group = _applied(reading, _group_of(reading, call), calls_after(call), {"as": given.get("as")})
        is_named = "as" in given or any(
            link.name in ("name", "as") for link in (*calls_before(call), *calls_after(call))
        )
        action = given.get("uses") or next((each for each in items(action) if each.type in CLOSURES), action)
        handler = None
        if call.name not in ("view", "inertia", "redirect", "permanentRedirect"):
            handler = _handler(reading, action, group)
        where = " ".join(
            text(link.node.child_by_field_name("arguments"))
            for link in calls_after(call)
            if link.name == "where"
        )
        owner = reading.owner(call.node)
        named = group._replace(name=group.name if is_named else "")
        key = self._add(
            reading, place, methods, url, named, handler, action, bool(re.search(r"\.[*+]", where))
        )
        if not handler and place == call.node:
            handled_inline(reading.facts, key, span(call.node), owner)

    def _resources(self, reading: PhpReading, call: Call, place: Node) -> None:
        listed: dict[str, Node | None] = dict(reading.entries(call.argument(0)))
        if not call.name.endswith("s"):
            listed = {reading.literal(call.argument(0)) or "": call.argument(1)}
        group, given = _group_of(reading, call), call.argument(1 if call.name.endswith("s") else 2)
        for written, node in listed.items():
            controller = _controller(reading, node, group)
            for action, methods, path, name in routes_of_resource(reading, call, written, given):
                if controller and (written or reading.literal(call.argument(0)) == ""):
                    named = group._replace(name=group.name + name)
                    self._add(reading, place, methods, (path,), named, _Handler(controller, action), node)

    def _add(
        self,
        reading: PhpReading,
        place: Node,
        methods: list[str],
        url: Text,
        group: _Group,
        handler: _Handler | None,
        named_at: Node | None,
        takes_rest: bool = False,
    ) -> str:
        expr = (self.name, "handler", *handler) if handler else None
        label = f"{handler.controller.rpartition('.')[2]}@{handler.method}" if handler else ""
        whole, facts = _joined(group.prefix, url), reading.facts
        key = self.add_route(
            facts,
            span(place),
            methods,
            whole,
            expr,
            router=_FILE,
            label=label,
            name=group.name,
            detail=takes_rest,
        )
        if handler:
            facts.refer(handler.method, VALUE, expr, line(named_at or place), key)
        return key

    def _loading(self, reading: PhpReading, call: Call) -> None:
        if call.name == "withRouting":
            prefix = reading.text(call.keywords["apiPrefix"]) if "apiPrefix" in call.keywords else ("api",)
            for files, group in (
                (call.argument(1, "web"), _Group()),
                (call.argument(2, "api"), _Group(prefix)),
            ):
                for file in (files, *items(files)):
                    self._load(reading, file, group)
        elif call.args and call.name == "loadRoutesFrom":
            self._load(reading, call.args[0], _around(reading, call.node))
        elif call.args and _is_on_router(call) and call.args[-1].type not in CLOSURES:
            for file in items(call.args[-1]) or call.args[-1:]:
                self._load(reading, file, _group_of(reading, call))

    def _load(self, reading: PhpReading, node: Node | None, group: _Group) -> None:
        if file := _file(reading, node):
            self.add_mount(reading.facts, _FILE, file, group.prefix, group.name)
            reading.facts.testify(_LOADS, file, group.namespace)

    # Linking.

    def op_file(self, resolver: Resolver, path: str, spec: str, is_beside: bool) -> Value:
        """Find a file beside this one, or below the nearest folder that has it. No name means this one."""
        if not spec:
            return Module(path, path)
        for folder in [posixpath.dirname(path)] if is_beside else folders_above(path):
            file = posixpath.normpath(posixpath.join(folder, spec))
            if resolver.lookups.exists(file):
                return Module(file, file)
        return None

    def op_handler(self, resolver: Resolver, path: str, controller: str, method: str) -> Value:
        names = [controller]
        if not controller.startswith("."):
            spaces = [*self._namespaces(resolver, path, ()), _USUAL_NAMESPACE, ""]
            names = [f"{space}.{controller}" for space in spaces]
        for name in names:
            named: Expr = ("full", name.strip("."), TYPES)
            found = resolver.denote(path, named)
            if any(isinstance(option, TypeOf) for option in options(found)):
                member = resolver.member(found, method)
                is_inherited_entry = method == "__invoke" and not any(
                    isinstance(o, Function) for o in options(member)
                )
                return found if is_inherited_entry else member
        return None

    def _loaders(self, resolver: Resolver, path: str) -> list[tuple[str, str]]:
        """List the files that load one, each with the namespace that it gives."""
        return [
            (loader, namespace)
            for loader in resolver.lookups.providers(EVIDENCE + _LOADS)
            for file, namespace in resolver.listed(loader, EVIDENCE + _LOADS)
            if resolver.denote(loader, file) == Module(path, path)
        ]

    def _namespaces(self, resolver: Resolver, path: str, below: tuple[str, ...]) -> list[str]:
        found = []
        for loader, own in self._loaders(resolver, path) if path not in below else ():
            outer = self._namespaces(resolver, loader, (*below, path)) or [""]
            found += [_within(space, own) for space in outer]
        return found

    def is_root(self, resolver: Resolver, router: Router) -> bool:
        return "routes/" not in router[0].lower() or router[0].endswith(("/web.php", "/api.php"))

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        found = super().actions(resolver, path, route)
        if path.endswith("routes/api.php") and not self._loaders(resolver, path):
            found = [action._replace(prefix="api") for action in found]
        if route.detail:
            found += [action._replace(suffix="{rest...}", name="", is_listed=False) for action in found]
        return found


def _is_on_router(call: Call) -> bool:
    return bool(_ROUTER.fullmatch(text(calls_before(call)[0].receiver)))


def _around(reading: PhpReading, node: Node) -> _Group:
    """Gather what the groups around a place give their routes."""
    place = node.parent
    while place:
        taker = taker_of(place) if place.type in CLOSURES else None
        if taker and taker.name == "group":
            return _group_of(reading, taker)
        place = place.parent
    return _Group()


def _group_of(reading: PhpReading, call: Call) -> _Group:
    """Gather what the groups around a call, the calls before it and a group's own array give."""
    given: dict[str, Node | None] = {}
    if call.name == "group" and len(call.args) > 1:
        array = reading.held(call.args[0]) or call.args[0]
        given = dict(reading.entries(array))
        given.pop("name", None)  # in an array it is `as`
    return _applied(reading, _around(reading, call.node), calls_before(call)[:-1], given)


def _applied(reading: PhpReading, group: _Group, calls: list[Call], given: dict[str, Node | None]) -> _Group:
    for key, value in (*((call.name, call.argument(0)) for call in calls), *given.items()):
        if value is None:
            continue
        if key == "prefix":
            group = group._replace(prefix=_joined(group.prefix, reading.text(value)))
        elif key in ("name", "as"):
            group = group._replace(name=group.name + (reading.literal(value) or ""))
        elif key == "controller":
            group = group._replace(controller=_controller(reading, value, group))
        elif key == "namespace":
            group = group._replace(namespace=_within(group.namespace, _dotted(reading.literal(value) or "")))
    return group


def _joined(prefix: Text, rest: Text) -> Text:
    """Join two paths. Laravel takes the slashes off both ends."""
    parts: list[str | Expr] = []
    for part in (*prefix, "/", *rest):
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            part = str(parts.pop()) + part
        parts.append(re.sub("//+", "/", part) if isinstance(part, str) else part)
    if isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip("/")
    return tuple(part for part in parts if part != "")


def _handler(reading: PhpReading, action: Node | None, group: _Group) -> _Handler | None:
    if action is None or action.type in CLOSURES:
        return None
    if pair := items(action):
        controller = reading.class_name(pair[0]) or _dotted(reading.literal(pair[0]) or "")
        method = reading.literal(pair[1]) if len(pair) > 1 else "__invoke"
        return _Handler(f".{controller}", method) if controller and method else None
    if action.type == "binary_expression" and (controller := reading.class_name(action.named_children[0])):
        return _Handler(f".{controller}", (reading.literal(action.named_children[-1]) or "").lstrip("@"))
    written = reading.literal(action) or ""
    if group.controller and written.isidentifier():
        return _Handler(group.controller, written)
    controller = _controller(reading, action, group)
    return _Handler(controller, written.partition("@")[2] or "__invoke") if controller else None


def _controller(reading: PhpReading, node: Node | None, group: _Group) -> str:
    if full := reading.class_name(node):
        return f".{full}"
    written = (reading.literal(node) or "").partition("@")[0]
    return written and _within(group.namespace, _dotted(written))


def _dotted(name: str) -> str:
    return re.sub(r"\\+", ".", name)


def _within(namespace: str, name: str) -> str:
    if name.startswith(".") or not namespace:
        return name
    return f"{namespace}.{name}".rstrip(".")


def _file(reading: PhpReading, node: Node | None) -> Expr:
    """Read the path of a file: from `__DIR__`, or from a folder above, as `base_path` gives one."""
    while node and node.type == "parenthesized_expression":
        node = next(iter(children(node)), None)
    if node is None:
        return None
    node = reading.held(node) or node
    call = call_at(node)
    end = reading.text(call.args[-1] if call and call.args else node)[-1:]
    if not end or not isinstance(end[0], str) or not end[0].endswith(".php"):
        return None
    spec = end[0].lstrip("/")
    if call and call.name == "app_path":
        spec = f"app/{spec}"
    return ("laravel_routes", "file", spec, text(node).startswith("__DIR__"))
