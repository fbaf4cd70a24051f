"""Follows a term across files, to the routers or the functions that it stands for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ix_hooks.graph.frameworks.base import evidence_for
from ix_hooks.graph.frameworks.kit.go import terms
from ix_hooks.graph.frameworks.kit.go.terms import Term
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, spell
from ix_hooks.graph.languages.go.library import SLICE, TUPLE
from ix_hooks.graph.languages.go.names import INTERFACE
from ix_hooks.graph.languages.go.rules import GoResolver
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    External,
    Function,
    FunctionType,
    Instance,
    Value,
    Variable,
    options,
    value_at,
)

# The names under which a struct embeds a router.
_EMBEDDED = ("Handler", "Router", "Mux", "ServeMux", "Engine", "RouterGroup", "Echo", "Group", "App")
_REQUEST = re.compile(r"net/http\.(Request|ResponseWriter)$|(gin|echo|fiber)(/v\d+)?\.(Context|Ctx)$")
_HANDLER = re.compile(r"\.(Handler|HandlerFunc|Handle)$|^any$")
_MAX_STEPS = 14
_MAX_CALLS = 5
_MAX_INSTANCES = 300


class Source(NamedTuple):
    """What a value may be: a router, or else a handler."""

    router: tuple[str, str] | None = None
    library: str = ""
    handler: Value = None
    stripped: str = ""  # the prefix that is taken off a path on the way to it


class Flows:
    def __init__(self, resolver: Resolver) -> None:
        go = resolver.peers.resolver("go")
        assert isinstance(go, GoResolver)
        self.go = go
        self._active: list[tuple[str, Term]] = []

    def sources(self, path: str, term: Term) -> list[Source]:
        if term is None or term[0] == "text" or (path, term) in self._active:
            return []
        if len(self._active) > _MAX_STEPS:
            return []
        self._active.append((path, term))
        try:
            return list(dict.fromkeys(getattr(self, f"_{term[0]}")(path, *term[1:])))
        finally:
            self._active.pop()

    def routers(self, path: str, term: Term) -> list[Source]:
        return [source for source in self.sources(path, term) if source.router]

    def spell(self, path: str, term: Term | str) -> str:
        match term:
            case str():
                return term
            case ("text", *parts):
                return "".join(self.spell(path, part) for part in parts)
            case ("in", other, inner):
                return self.spell(other, inner)
            case ("named", expr):
                return spell(self.go, path, (expr,))
        return UNKNOWN

    def instances(self, path: str, url: Term, others: Sequence[Term], depth: int = 0) -> list[list[Term]]:
        """List a declaration's URL and other terms once for each call that its URL is passed in by."""
        for home, (_, name, key, _) in terms.parameters_in(path, url):
            found = []
            for arguments in self.calls(home, name, key) if depth < _MAX_CALLS else ():
                first, *rest = (terms.filled(path, term, (home, key), arguments) for term in (url, *others))
                found += self.instances(path, first, rest, depth + 1)
                if len(found) > _MAX_INSTANCES:
                    break
            if found:
                return found
        return [[url, *others]]

    def calls(self, path: str, name: str, key: str) -> list[list[Term]]:
        """List the arguments of a function's calls; failing those, of calls through an interface."""
        direct: list[list[Term]] = []
        indirect: list[list[Term]] = []
        for file, (callee, *given) in evidence_for(self.go, path, terms.PASSED + name):
            arguments: list[Term] = [("in", file, term) for term in given]
            if callee[0] == "inline":
                called: Sequence[Value] = [Function(file, callee[1])]
            else:
                called = options(self.go.denote(file, callee[1]))
            if any(isinstance(each, Function) and (each.path, each.key) == (path, key) for each in called):
                direct.append(arguments)
            elif "." in key and any(self._may_reach(each, Function(path, key)) for each in called):
                indirect.append(arguments)
        return direct or indirect

    def is_own_method(self, path: str, callee: Term) -> bool:
        """Tell whether a call is of a method that the project implements, and does not just forward."""
        called = self.go.denote(path, callee[1]) if callee and callee[0] == "named" else None
        if not isinstance(called, Function) or self._is_abstract(called):
            return False
        return not self.go.listed(called.path, terms.FORWARDS + called.key)

    def _is_abstract(self, method: Function) -> bool:
        return self.go.has_flag(Instance(method.path, method.key.rpartition(".")[0]), INTERFACE)

    def _may_reach(self, called: Value, method: Function) -> bool:
        if not isinstance(called, Function) or not self._is_abstract(called):
            return False
        return self._parameter_types(called) == self._parameter_types(method)

    # One method for each kind of term.

    def _made(self, path: str, key: str, library: str) -> list[Source]:
        return [Source((path, key), library)]

    def _in(self, path: str, other: str, term: Term) -> list[Source]:
        return self.sources(other, term)

    def _inline(self, path: str, key: str, owner: str) -> list[Source]:
        route = self.go.listed(path, terms.ROUTE_OF + key)
        return [Source(handler=Function(path, route[0] if route else owner))]

    def _relayed(self, path: str, inner: Term, literal: Term) -> list[Source]:
        return self._wrapped(path, [inner]) or self.sources(path, literal)

    def _stripped(self, path: str, prefix: Term, inner: Term) -> list[Source]:
        spelt = self.spell(path, prefix)
        return [
            each._replace(stripped=spelt.rstrip("/") + each.stripped) for each in self.sources(path, inner)
        ]

    def _chain(self, path: str, *links: Term) -> list[Source]:
        """Choose between gin's order, which ends with the handler, and echo's, which begins with it."""
        uses = self.go.lookups.uses_framework
        return self.sources(path, links[0] if uses("echo") and not uses("gin") else links[-1])

    def _parameter(self, path: str, name: str, key: str, position: int) -> list[Source]:
        given = [call[position] for call in self.calls(path, name, key) if position < len(call)]
        found = [source for term in given for source in self.sources(path, term)]
        return found or self._served_by(value_at(self._parameter_types(Function(path, key)), position))

    def _new(self, path: str, type_expr: Term) -> list[Source]:
        return self._served_by(self.go.op_instance(path, type_expr))

    def _named(self, path: str, expr: Term) -> list[Source]:
        found = []
        for value in options(self.go.denote(path, expr)):
            if isinstance(value, Function):
                found.append(Source(handler=Function(value.path, value.key)))
            elif isinstance(value, Variable):
                held = self.go.contents(value)
                found += self._stored(value) or self._served_by(held)
                if isinstance(held, Function | FunctionType) and not found:
                    found.append(Source(handler=held if isinstance(held, Function) else value))
        return found

    def _stored(self, variable: Variable) -> list[Source]:
        found = []
        for file, (place, term) in evidence_for(
            self.go, variable.path, terms.STORED + variable.key.rpartition(".")[2]
        ):
            target = self.go.denote(file, place)
            if isinstance(target, Variable) and (target.path, target.key) == (variable.path, variable.key):
                found += self.sources(file, term)
        return found

    def _served_by(self, value: Value) -> list[Source]:
        """Find what serves for a value of a type: a router that it holds, or else its `ServeHTTP`."""
        if not isinstance(value, Instance) or self.go.has_flag(value, INTERFACE):
            return []
        view = self.go.view(value.path)
        method = self.go.select(view, value, "ServeHTTP")
        if isinstance(method, Function):
            given = self.go.listed(method.path, terms.GIVES + method.key)
            routers = [source for term in given for source in self.routers(method.path, term)]
            return routers or [Source(handler=Function(method.path, method.key))]
        fields = [self.go.select(view, value, name) for name in _EMBEDDED]
        return [source for field in fields if isinstance(field, Variable) for source in self._stored(field)]

    def _method(self, path: str, receiver: Term, name: str) -> list[Source]:
        """Find a method of a parameter: that of what is passed for it, or else that of its own type."""
        assert receiver
        _, function, key, position = receiver
        given = [call[position] for call in self.calls(path, function, key) if position < len(call)]
        declared = value_at(self._parameter_types(Function(path, key)), position)
        for types in ([self._type(path, term) for term in given], [declared]):
            methods = [self.go.select(self.go.view(path), each, name) for each in types]
            if found := [Source(handler=method) for method in methods if isinstance(method, Function)]:
                return found
        return []

    def _type(self, path: str, term: Term) -> Value:
        match term:
            case ("in", other, inner):
                return self._type(other, inner)
            case ("new", expr):
                return self.go.op_instance(path, expr)
            case ("named", expr):
                return self.go.evaluate(path, expr)
            case ("parameter", _, key, position):
                return value_at(self._parameter_types(Function(path, key)), position)
            case ("converted", _, result):
                return self._type(path, result)
            case ("result", ("named", callee), *_):
                return _first(self.go.call(self.go.evaluate(path, callee), path, ()))
        return None

    def _converted(self, path: str, receiver: Term, result: Term) -> list[Source]:
        """Find the function that a method of its own type adapts, as in `Action(show).Handler()`."""
        functions = [
            source
            for source in self.sources(path, receiver)
            if isinstance(source.handler, Function) and not source.handler.key.endswith(".ServeHTTP")
        ]
        adapted = [source for source in functions if self._takes_request(source.handler)]
        return adapted or self.sources(path, result)

    def _result(self, path: str, callee: Term, *arguments: Term) -> list[Source]:
        """Find what a call gives: what it wraps, what it returns, or else the function that makes it."""
        called = self.go.denote(path, callee[1]) if callee and callee[0] == "named" else None
        functions = [each for each in options(called) if isinstance(each, Function)]
        if not functions:
            return self._wrapped(path, arguments) or self._adapted(path, arguments)
        found = [source for function in functions for source in self._given_by(function, path, arguments)]
        return [source for source in found if source.router] or found  # of a function's variants

    def _given_by(self, called: Function, path: str, arguments: Sequence[Term]) -> list[Source]:
        types = self._parameter_types(called)
        wrapped = [term for term, kind in zip(arguments, types, strict=False) if self._takes_handler(kind)]
        if found := self._wrapped(path, wrapped):
            return found
        if len(wrapped) == len(arguments) and (found := self._adapted(path, arguments)):
            return found
        factory = Source(handler=Function(called.path, called.key))
        given = [("in", path, term) for term in arguments]
        returned = [
            self.sources(called.path, terms.filled(called.path, term, (called.path, called.key), given))
            for term in self.go.listed(called.path, terms.GIVES + called.key)
        ]
        found = list(dict.fromkeys(source for each in returned for source in each))
        if routers := [source for source in found if source.router]:
            return routers
        if len(found) == 1 and self._takes_request(found[0].handler):
            return found
        result = _first(self.go.returned(called))
        if isinstance(self.go.core(result), FunctionType):
            return [factory]
        return self._served_by(result) or [factory]

    def _wrapped(self, path: str, arguments: Sequence[Term]) -> list[Source]:
        """Find the router or the handler among a wrapper's arguments, which may be middleware too."""
        found = [self.sources(path, term) for term in arguments]
        for sources in found:
            if any(source.router or self._is_handler(source.handler) for source in sources):
                return sources
        return []

    def _adapted(self, path: str, arguments: Sequence[Term]) -> list[Source]:
        """Find the function of any signature that is the only argument of an adapter."""
        if len(arguments) != 1 or not arguments[0] or arguments[0][0] != "named":
            return []
        found = self.sources(path, arguments[0])
        return [] if self._is_middleware(found) else found

    def _is_handler(self, value: Value) -> bool:
        if not isinstance(value, Function):
            return False
        if not self.go.lookups.has(value.path, value.key):  # a route that stands for a function literal
            return True
        result = self.go.returned(value)
        if _is_outside(result, _HANDLER):
            return not any(_is_outside(kind, _HANDLER) for kind in self._parameter_types(value))
        return self._takes_request(value)

    def _takes_request(self, value: Value) -> bool:
        kinds = self._parameter_types(value) if isinstance(value, Function) else []
        return any(_is_outside(kind, _REQUEST) or _is_own_context(kind) for kind in kinds)

    def _is_middleware(self, sources: list[Source]) -> bool:
        functions = [source.handler for source in sources if isinstance(source.handler, Function)]
        return any(_is_outside(kind, _HANDLER) for each in functions for kind in self._parameter_types(each))

    def _takes_handler(self, kind: Value) -> bool:
        core = self.go.core(kind)
        if isinstance(core, External) and core.name == SLICE:
            return self._takes_handler(core.argument(0))
        return isinstance(core, FunctionType) or _is_outside(core, _HANDLER)

    def _parameter_types(self, function: Function) -> list[Value]:
        params = self.go.lookups.signature(function.path, function.key).params
        return [self.go.evaluate(function.path, declared) for *_, declared in params]


def _first(result: Value) -> Value:
    return result.argument(0) if isinstance(result, External) and result.name == TUPLE else result


def _is_own_context(value: Value) -> bool:
    """Tell the type in which a project wraps its requests."""
    return isinstance(value, Instance) and value.key.endswith(("Context", "Ctx"))


def _is_outside(value: Value, name: re.Pattern[str]) -> bool:
    return isinstance(value, External) and bool(name.search(value.name))
