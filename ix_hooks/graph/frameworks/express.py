"""The routes of Express, and of Koa's router, Fastify and Hono, which are written much alike.

A router may be in a variable, a field, a parameter or a factory, in any module. Prefixes come from `use`,
`route`, `register`, koa-mount and Fastify's autoload. Arrays of paths, loops over a literal array, and
wrapped, bound or inline handlers are read. An `all` before other handlers in a chain is a guard, and no
route.

Not resolved: a regular expression without `$`, and a computed method. Routers that the project's own code
loads from a folder or an unknown list lack their prefix.

Express was tried on louislam/uptime-kuma, hagopj13/node-express-boilerplate, sct/overseerr,
advplyr/audiobookshelf, Mintplex-Labs/anything-llm and sahat/hackathon-starter, Koa on outline/outline,
Fastify on fastify/demo, and Hono on no real application.
"""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph import folders
from ix_hooks.graph.facts import EVIDENCE, Expr, Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, field
from ix_hooks.graph.frameworks.kit.script_handlers import handler_in
from ix_hooks.graph.frameworks.kit.script_routers import METHODS, Routers, parameter_of, routers_named
from ix_hooks.graph.frameworks.kit.scripts import FUNCTIONS, GIVEN_URL, NAMES, STRINGS, Script, written
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing.base import WebFramework, handled_inline
from ix_hooks.graph.frameworks.routing.records import ANY, Action, Route, Router
from ix_hooks.graph.frameworks.routing.requests import definitions_in
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import children, line, span, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function

_IMPORT = re.compile(
    rb"""(?:from\s+|require\()["'](?:express|express-promise-router|fastify|koa|koa-router|@koa/router|hono|polka)["']"""
)
_SIGN = re.compile(rb"(?i)\b(?:app|server|fastify|express|hono|koa)\b|route|\(\s*_?req(?:uest)?\b")
_CALL = re.compile(
    rb"\.\s*(all|del|delete|get|head|options|patch|post|put|use|route|register|prefix|basePath)[<(]"
)
_PASSED = re.compile(rb"[(,]\s*((?:this\.)?\w*(?:[aA]pp|[rR]outer|api|[fF]astify))(?=\s*[,)])")
_WITH_PREFIX = re.compile(rb"(Router)(?:<[^()]*>)?\(\s*\{")
_REQUEST = re.compile(
    r"(?:async\s*)?(?:function\s*\w*)?\(\s*_?(?:req|request)\b[^,]*,\s*_?(?:res|response|reply)\b"
)
_AUTOLOADED = "fastify folder"
_VERBS = {"all": ANY, "del": "DELETE"}


class Express(WebFramework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_IMPORT.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if _SIGN.search(source):
            _Reader(self, Script(path, facts)).read()

    def routers(self, resolver: Resolver, path: str, expr: Expr) -> list[Router]:
        return list(dict.fromkeys(routers_named(resolver, path, expr)))

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        """Let the route stand for a handler that is no symbol, such as a wrapped function in an object."""
        named = definitions_in(resolver.denote(path, route.handler))
        handler = next((found for found in named if getattr(found, "key", "")), Function(path, route.key))
        is_plugin = isinstance(route.router, tuple) and str(route.router[1]).endswith("(0)")
        prefix = _folder_prefix(resolver, path) if is_plugin else ""
        return [Action(method, "", handler, "", prefix=prefix) for method in route.methods]

    def join(self, prefix: str, rest: str) -> str:
        """Add no slash for a route at its router's root."""
        if prefix and rest == "/":
            return prefix
        return super().join(prefix, rest)


def _folder_prefix(resolver: Resolver, path: str) -> str:
    for home in resolver.lookups.providers(EVIDENCE + _AUTOLOADED):
        for folder, prefix in resolver.listed(home, EVIDENCE + _AUTOLOADED):
            if path.startswith(f"{folder}/"):
                inner = posixpath.dirname(path).removeprefix(folder).replace("/_", "/:")
                return str(prefix.rstrip("/") + inner)
    return ""


def _is_middleware(call: Call) -> bool:
    """Tell the `all` of `route(path).all(guard).get(show)`, which only runs before the handlers after it."""
    following = call_at(call.node.parent and call.node.parent.parent)
    return call.name == "all" and following is not None and following.receiver == call.node


class _Reader:
    def __init__(self, framework: Express, script: Script) -> None:
        self._framework, self._script, self._facts = framework, script, script.facts
        self._routers = Routers(script)
        self._inline: list[tuple[str, tuple[int, int], str]] = []

    def read(self) -> None:
        for call in self._script.calls(_CALL):
            takes_request = call.args and _REQUEST.match(text(call.args[-1])[:120]) and call.name in METHODS
            is_mock = text(call.receiver) in ("rest", "http")
            if self._routers.is_router(call.receiver) or (takes_request and not is_mock):
                for args in self._script.each_round(call.args):
                    self._read_call(call._replace(args=args))
        for call in self._script.calls(_WITH_PREFIX):
            self._prefix(call.node, self._script.option(call.argument(0), "prefix"))
        for argument in self._script.find(_PASSED):
            self._passed(argument)
        self._routers.note_results()
        for key, lines, owner in self._inline:
            handled_inline(self._facts, key, lines, owner)

    def _read_call(self, call: Call) -> None:
        first, script = call.argument(0), self._script
        if call.name in METHODS:
            self._method(call)
        elif call.name in ("prefix", "basePath"):
            self._prefix(call.receiver, first)
        elif call.name == "register" and text(first).lower().endswith("autoload"):
            self._autoload(call.argument(1))
        elif call.name == "register":
            prefix = script.option(call.argument(1), "prefix")
            plugin = parameter_of(self._routers.function(first), 0)
            self._mount(call.receiver, plugin, script.text(prefix) if prefix else ())
        elif call.name == "use" or len(call.args) > 1:
            self._use(call)
        elif url := script.option(first, "url"):
            verbs = [script.literal(verb) or ANY for verb in script.items(script.option(first, "method"))]
            self._route(call, verbs, url, first)

    def _autoload(self, options: Node | None) -> None:
        """Note a folder whose plugins Fastify registers, each under the path of its own folder."""
        joined = call_at(self._script.held(self._script.option(options, "dir")))
        steps = [self._script.literal(step) for step in joined.args[1:]] if joined else []
        if steps and None not in steps:
            folder = folders.join(posixpath.dirname(self._script.path), "/".join(filter(None, steps)))
            prefix = self._script.literal(
                self._script.option(self._script.option(options, "options"), "prefix")
            )
            self._facts.testify(_AUTOLOADED, folder, prefix or "")

    def _method(self, call: Call) -> None:
        verbs, args = [_VERBS.get(call.name, call.name)], call.args
        link = call_at(call.receiver)
        while link and link.name in METHODS:
            link = call_at(link.receiver)
        if link and link.name == "route" and len(link.args) == 1 and args:
            if not _is_middleware(call):
                self._route(call, verbs, link.args[0], args[-1])
        elif len(args) > 2 and args[1].type in STRINGS:  # Koa's may have a name first
            self._route(call, verbs, args[1], args[-1])
        elif len(args) > 1:
            self._route(call, verbs, args[0], args[-1])

    def _route(self, call: Call, verbs: list[str], paths: Node, given: Node | None) -> None:
        handler = handler_in(self._script, given)
        if not handler or handler.type not in (*NAMES, *FUNCTIONS, "member_expression"):
            return
        lines, router = (line(call.name_node), span(call.node)[1]), self._routers.name(call.receiver)
        is_made_here = bool(self._routers.making(call.receiver))
        if layout.is_test(self._script.path) and not is_made_here and handler.type not in FUNCTIONS:
            return  # a test's `server.post(url, body)`
        owner = self._script.owner(call.name_node)
        for url in self._paths(paths):
            if is_made_here or written(url)[:1] in ("", "/", "*", "{", ":"):
                expr = self._script.expr(handler)
                key = self._framework.add_route(self._facts, lines, verbs, url, expr, router=router)
                self._inline.append((key, lines, owner))

    def _paths(self, node: Node) -> Iterator[Text]:
        for item in self._script.items(node):
            if item.type != "regex":
                yield tuple(None if part == GIVEN_URL else part for part in self._script.text(item))
            elif (pattern := text(field(item, "pattern"))).endswith("$"):
                plain = re.sub(r"\([^()]*\)[?*+]?", "{}", pattern.strip("^$").removesuffix("\\/?"))
                yield (plain.replace("\\", ""),)

    def _use(self, call: Call) -> None:
        prefixes: list[Text] = [()]
        args, inner = call.args, call_at(call.argument(0))
        if inner and inner.name == "mount":  # of koa-mount
            args = inner.args
        if len(args) > 1 and self._is_path(args[0]):
            prefixes, args = list(self._paths(args[0])), args[1:]
        for arg in args:
            for item in self._script.items(arg):
                for prefix in prefixes if item.type not in FUNCTIONS else ():
                    self._mount(call.receiver, self._routers.name(item), prefix)

    def _is_path(self, node: Node) -> bool:
        value = self._script.held(next(iter(self._script.items(node)), None))
        if not value or value.type in (*STRINGS, "binary_expression", "regex"):
            return True
        is_named = value.type in (*NAMES, "member_expression") or bool(call_at(value))
        return is_named and bool(
            re.search(r"(?i)path|prefix|url|base|root|endpoint", text(node)[:60].partition("(")[0])
        )

    def _mount(self, parent: Node | None, child: Expr, prefix: Text) -> None:
        if child:
            self._framework.add_mount(self._facts, self._routers.name(parent), child, prefix)

    def _prefix(self, router: Node | None, prefix: Node | None) -> None:
        name = self._routers.name(router)
        if prefix and name and name[0] == "variable":
            self._framework.add_router(self._facts, name[1], self._script.text(prefix))

    def _passed(self, argument: Node) -> None:
        """Mount the parameter of a function that is given a router."""
        listed = argument.parent
        call = call_at(listed.parent) if listed and listed.type == "arguments" else None
        if call and call.name != "use" and self._routers.is_router(argument):
            function = self._routers.function(field(call.node, "function", "constructor"))
            if function:
                self._mount(argument, parameter_of(function, children(listed).index(argument)), ())
