"""Django's URLconfs, and the functions and classes that they lead to.

It reads `path`, `re_path`, `url`, `include` with namespaces, `i18n_patterns` and the `get_urls` of admin
classes. A list may be added to, wrapped again, or returned by a function. A view may be wrapped, as by
`require_POST`, or be a feed. A class is listed once, and a request leads to its `get` or `post`.

Not resolved: patterns that a project's own function or a loop computes, an application's namespace where
`include` gives another, converters other than `int` and `path`, and which of two patterns that fit equally
comes first.

Tried on sissbruecker/linkding, healthchecks/healthchecks, babybuddy/babybuddy and wger-project/wger.
"""

import re

from ix_hooks.graph.facts import EVIDENCE, Expr, Facts, append_once
from ix_hooks.graph.frameworks.kit.calls import call_at
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.frameworks.kit.python_views import (
    around,
    defined_by,
    own_method,
    strings_in,
    view_in,
)
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.kit.urlconf import PATTERNS, UrlConf, mount_model_admins
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import ANY, METHODS, Action, Route, Router
from ix_hooks.graph.frameworks.routing.requests import definitions_in
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.syntax import text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Function, Instance, Module, TypeOf, Value, Variable, either, options

_MODULES = rb"(?:django\.(?:conf\.)?urls|django import urls|rest_framework)"
_DECLARES = re.compile(
    rb"""url(?:patterns|s\.(?:re_)?path\(|\((?<![\w.]url\())
    |path\((?:(?<![\w.]path\()|(?<=re_path\()(?<![\w.]re_path\())""",
    re.VERBOSE,
)
_ROOT_SETTING = re.compile(rb"""URLCONF ?= ?["'](\w[\w.]*)["']""")
# The modules that settings name as a root: a topic of evidence, and a key in the table of a test.
_ROOTS, _OWN_ROOTS = "django root", "@django roots"
_RESTRICTION = re.compile(rb"@(?:\w+\.)*(api_view|require_(?:GET|POST|safe|http_methods))\b")
_FIXED_METHODS = {
    "require_GET": ["GET"],
    "require_safe": ["GET"],
    "require_POST": ["POST"],
    "api_view": ["GET"],
}
# This and a function's key, in its file's table, list the only methods that it takes.
_TAKES = "takes methods @"


class DjangoRoutes(WebFramework):
    FAMILY = "django"

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        if _DECLARES.search(source):
            UrlConf(self, reading, reading.root).read()
        for name in _ROOT_SETTING.findall(source):
            if b"def test" in source:
                append_once(facts.names, _OWN_ROOTS, (name.decode(),))
            else:
                facts.testify(_ROOTS, name.decode())
        if b"def get_urls" in source:
            mount_model_admins(self, reading, source)
        for name in reading.find(_RESTRICTION):
            decorator = around(name, "decorator")
            if decorator and (view := defined_by(reading, decorator.parent)):
                call = call_at(decorator.named_children[0])
                given = call and call.argument(0, "http_method_names", "request_method_list")
                methods = strings_in(reading, given) if given else _FIXED_METHODS.get(text(name), [])
                facts.names[_TAKES + view.key] = ("list", *map(str.upper, methods))

    def join(self, prefix: str, rest: str) -> str:
        return prefix + rest

    def routers(self, resolver: Resolver, path: str, expr: Expr) -> list[Router]:
        """Take a module for its `urlpatterns`, and `x.urls` for the router `x` and its class's own lists."""
        found = options(resolver.denote(path, expr))
        if expr and expr[0] == "member" and expr[2] == "urls" and not isinstance(found[0], Module):
            found = options(resolver.denote(path, expr[1]))
            for held in options(resolver.evaluate(path, expr[1])):
                if isinstance(held, Instance):
                    found += (own_method(resolver, held, "get_urls"), resolver.member(held, "urls"))
        routers = []
        for value in found:
            if isinstance(value, Module) and value.path:
                listed = options(resolver.member(value, PATTERNS))
                routers += _symbols(listed) or [(value.path, PATTERNS)]
        return list(dict.fromkeys((*routers, *_symbols(found))))

    def is_root(self, resolver: Resolver, router: Router) -> bool:
        """Take any `urlpatterns` for a root, unless settings name others. Tests name their own."""
        path, key = router
        if key.rpartition(".")[2] != PATTERNS:
            return False
        roots = _roots_in_settings(resolver)
        return path in roots or layout.is_test(path) or not roots

    def is_for_test(self, resolver: Resolver, test: str, home: str) -> bool:
        """Keep a test to the URLconfs above and below it, and those that it or the settings name."""
        folder, other = test[: test.rfind("/") + 1], home[: home.rfind("/") + 1]
        if folder.startswith(other) or other.startswith(folder):
            return True
        return home in resolver.lookups.settle((_OWN_ROOTS, test), _roots_for_test, resolver, test)

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        if not route.label:
            return super().actions(resolver, path, route)
        view = view_in(resolver, path, route.handler)
        if isinstance(view, TypeOf) and isinstance(view.instance, Instance):
            return _class_actions(resolver, view.instance, route)
        if not definitions_in(view):  # a dependency's, for which the pattern stands
            view = Function(path, route.key)
        methods = resolver.listed(view.path, _TAKES + view.key) if isinstance(view, Function) else ()
        # A request by another method is refused by the view's own decorator, and so is a use of it too.
        refused = Action(ANY, "", view, route.name, is_listed=not methods)
        return [*(Action(method, "", view, route.name) for method in methods), refused]


def _roots_in_settings(resolver: Resolver) -> list[str]:
    files = resolver.lookups.providers(EVIDENCE + _ROOTS)
    return [root for file in files for root in _modules(resolver, file, EVIDENCE + _ROOTS)]


def _roots_for_test(resolver: Resolver, test: str) -> set[str]:
    return {*_roots_in_settings(resolver), *_modules(resolver, test, _OWN_ROOTS)}


def _modules(resolver: Resolver, path: str, key: str) -> list[str]:
    python = resolver.peers.resolver("python")
    named = [python.op_module(path, name) for (name,) in resolver.listed(path, key)]
    return [module.path for module in named if isinstance(module, Module)]


def _symbols(values: tuple[Value, ...]) -> list[Router]:
    return [
        (value.path, value.key) for value in values if isinstance(value, Variable | Function) and value.key
    ]


def _class_actions(resolver: Resolver, view: Instance, route: Route) -> list[Action]:
    """List a class once, and send each request on to the method that the project has for it."""
    if route.detail:
        return [
            Action(method.upper(), "", own_method(resolver, view, action) or TypeOf(view), route.name)
            for method, action in route.detail
        ]
    actions = [Action(ANY, "", TypeOf(view), route.name)]
    for method in METHODS:
        handler = own_method(resolver, view, method.lower())
        if isinstance(handler, Function):
            is_inherited = (handler.path, handler.key) != (view.path, f"{view.key}.{method.lower()}")
            reached = either((handler, TypeOf(view))) if is_inherited else handler
            actions.append(Action(method, "", reached, route.name, is_listed=False))
    return actions
