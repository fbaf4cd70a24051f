"""NestJS's controllers, under the application's prefix, their versions, and the paths of their modules.

The global prefix may have exclusions, or be a setting's default. Versions count where they are in the URI.

Not resolved: inherited methods, a project's own decorators, and whether a module is loaded.

Tried on brocoders/nestjs-boilerplate, ghostfolio/ghostfolio and docmost/docmost.
"""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import EVIDENCE, Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field
from ix_hooks.graph.frameworks.kit.scripts import Script, last_name, written
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text, spell
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.patterns import fits, patterns_of
from ix_hooks.graph.frameworks.routing.records import ANY, Action, Route
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import children, every, line, operator, span, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Instance

_CALLS = re.compile(rb"@(Controller|Module)\(|\.(setGlobalPrefix|enableVersioning)\(|RouterModule\.(\w+)\(")
_START = re.compile(rb"NestFactory\.create[<(]")
_SETTING = re.compile(rb"""\b(\w+Prefix):[^,\n]*["']([\w/-]+)["']""")
_VERBS = {name: name.upper() for name in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")}
_VERBS |= {"All": ANY, "Sse": "GET"}
# Topics of evidence.
_STARTS, _PREFIXES, _VERSIONING, _MODULE_PATHS = "nest start", "nest prefix", "nest versions", "nest paths"
_DEFAULT_OF = "nest setting "
# This and a module's key, in its file's table, list its controllers.
_CONTROLLERS = "controllers of @"
_NEUTRAL: Text = ()


class NestRoutes(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        script = Script(path, facts)
        for call in script.calls(_CALLS):
            if call.name == "Controller":
                self._add_controller(script, call)
            elif call.name == "Module":
                _add_module(script, call)
            elif not layout.is_test(path):
                _add_setup(script, call)
        if _START.search(source) and not layout.is_test(path):
            facts.testify(_STARTS)
        for name, default in _SETTING.findall(source):
            facts.testify(_DEFAULT_OF + name.decode(), default.decode())

    def _add_controller(self, script: Script, controller: Call) -> None:
        declared, given = _class_under(controller), controller.argument(0)
        owner = script.definition(field(declared, "name"))
        if not owner:
            return
        version = script.option(given, "version")
        if (options := script.held(given)) and options.type == "object":
            given = script.option(given, "path")
        for method, decorators in _methods_of(declared):
            handler = script.definition(field(method, "name"))
            own = next((call.argument(0) for call in decorators if call.name == "Version"), version)
            detail = (owner.key, _versions(script, own))
            for call in decorators:
                if handler and call.name in _VERBS:
                    lines, verbs = (line(call.node), span(call.node)[1]), [_VERBS[call.name]]
                    for url in _urls(script, given, call.argument(0)):
                        self.add_route(
                            script.facts, lines, verbs, url, ("function", handler.key), detail=detail
                        )

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        controller, versions = route.detail
        module = _module_paths(resolver).get(Instance(path, controller), "")
        url = self.join(module, spell(resolver, path, route.url))
        handler = resolver.denote(path, route.handler)
        return [
            Action(method, "", handler, "", prefix=self.join(self.join(prefix, version), module))
            for method in route.methods
            for prefix in [_global_prefix(resolver, path, method, url)]
            for version in _version_segments(resolver, path, versions)
        ]


def _class_under(decorator: Call) -> Node:
    around = decorator.node.parent and decorator.node.parent.parent
    return field(around or decorator.node, "declaration") or around or decorator.node


def _methods_of(declared: Node) -> Iterator[tuple[Node, list[Call]]]:
    """Yield a class's methods with their decorators, which stand before or inside them, by grammar."""
    pending: list[Node] = []
    for member in children(field(declared, "body")):
        if member.type == "decorator":
            pending.append(member)
            continue
        calls = [call_at(children(decorator)[0]) for decorator in (*pending, *every(member, "decorator"))]
        yield member, [call for call in calls if call]
        pending = []


def _urls(script: Script, prefixes: Node | None, paths: Node | None) -> Iterator[Text]:
    for prefix in [script.text(item) for item in script.items(prefixes)] or [()]:
        for path in [script.text(item) for item in script.items(paths)] or [()]:
            parts = [_without_slashes(part) for part in (prefix, path) if written(part).strip("/")]
            yield tuple(piece for part in parts for piece in ("/", *part)) or ("/",)


def _without_slashes(parts: Text) -> Text:
    first, *rest = parts
    parts = (first.lstrip("/") if isinstance(first, str) else first, *rest)
    *rest, last = parts
    return (*rest, last.rstrip("/") if isinstance(last, str) else last)


def _versions(script: Script, node: Node | None) -> tuple[Text, ...]:
    return tuple(
        _NEUTRAL if text(item) == "VERSION_NEUTRAL" else script.text(item) for item in script.items(node)
    )


def _add_module(script: Script, call: Call) -> None:
    module = script.definition(field(_class_under(call), "name"))
    controllers = script.items(script.option(call.argument(0), "controllers"))
    if module and controllers:
        script.facts.append(_CONTROLLERS + module.key, *map(script.expr, controllers))


def _add_setup(script: Script, call: Call) -> None:
    first = call.argument(0)
    if call.name == "setGlobalPrefix":
        excluded = tuple(
            (
                last_name(script.option(item, "method")) or "ALL",
                script.text(script.option(item, "path") or item),
            )
            for item in script.items(script.option(call.argument(1), "exclude"))
        )
        script.facts.testify(_PREFIXES, *_prefix_in(script, first), excluded)
    elif call.name != "enableVersioning":
        _add_module_paths(script, first, ())
    elif last_name(script.option(first, "type")) in ("", "URI"):
        given = script.option(first, "prefix")
        mark = (script.literal(given) or "") if given else "v"
        script.facts.testify(_VERSIONING, mark, _versions(script, script.option(first, "defaultVersion")))


def _prefix_in(script: Script, node: Node | None) -> tuple[Text, str]:
    """Read a prefix, or else its default. The second result names the setting that it is read from."""
    value = script.held(node)
    if value and value.type == "binary_expression" and operator(value) in ("||", "??"):
        return (None, *script.text(field(value, "right"))), ""
    call = call_at(value)
    if call and (key := script.literal(call.argument(0))):
        default = script.literal(call.argument(1)) or ""
        return (None, default), "" if default else key.rpartition(".")[2]
    return script.text(node), last_name(value) if value and value.type == "member_expression" else ""


def _add_module_paths(script: Script, entries: Node | None, above: Text) -> None:
    for entry in script.items(entries):
        given = script.option(entry, "path")
        prefix = (*above, "/", *script.text(given)) if given else above
        if module := script.option(entry, "module") if given else entry:
            script.facts.testify(_MODULE_PATHS, script.expr(module), prefix)
        _add_module_paths(script, script.option(entry, "children"), prefix)


def _module_paths(resolver: Resolver) -> dict[Any, str]:
    return resolver.lookups.settle(("nest module paths",), _find_module_paths, resolver)


def _find_module_paths(resolver: Resolver) -> dict[Any, str]:
    """Find the path that `RouterModule` gives to each controller."""
    found = {}
    for path in resolver.lookups.providers(EVIDENCE + _MODULE_PATHS):
        for expr, prefix in resolver.listed(path, EVIDENCE + _MODULE_PATHS):
            module = resolver.instance_of(resolver.evaluate(path, expr))
            if isinstance(module, Instance):
                for name in resolver.listed(module.path, _CONTROLLERS + module.key):
                    controller = resolver.instance_of(resolver.evaluate(module.path, name))
                    found[controller] = re.sub("/+", "/", spell(resolver, path, prefix))
    return found


def _setup(resolver: Resolver, path: str, topic: str) -> tuple[str, tuple[Any, ...]] | None:
    """Find a setting of the application that holds a file, which is the one that starts nearest to it."""
    files = resolver.lookups.providers(EVIDENCE + topic)
    if not files:
        return None
    nearest = max(files, key=lambda file: (shared_folders(path, file), -file.count("/")))
    starts = resolver.lookups.providers(EVIDENCE + _STARTS)
    if len(starts) > 1 and any(shared_folders(path, file) > shared_folders(path, nearest) for file in starts):
        return None
    return nearest, resolver.listed(nearest, EVIDENCE + topic)[0]


def _global_prefix(resolver: Resolver, path: str, method: str, url: str) -> str:
    setup = _setup(resolver, path, _PREFIXES)
    if not setup:
        return ""
    home, (given, setting, excluded) = setup
    segments = [segment for segment in url.split("/") if segment]
    for verb, parts in excluded:
        pattern = spell(resolver, home, parts).replace("{/*", "/{*").replace("(.*)", "*")
        is_excluded = any(fits(each.segments, segments) for each in patterns_of(pattern))
        if verb in ("ALL", method) and UNKNOWN not in pattern and is_excluded:
            return ""
    prefix = spell(resolver, home, given)
    if prefix == UNKNOWN and setting and (default := _setup(resolver, path, _DEFAULT_OF + setting)):
        prefix += default[1][0]
    return prefix


def _version_segments(resolver: Resolver, path: str, own: tuple[Text, ...]) -> list[str]:
    setup = _setup(resolver, path, _VERSIONING)
    if not setup:
        return [""]
    home, (mark, defaults) = setup
    versions = [spell(resolver, path if own else home, version) for version in own or defaults]
    return [version and mark + version for version in versions] or [""]
