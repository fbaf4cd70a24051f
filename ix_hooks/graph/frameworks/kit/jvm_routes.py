"""What Spring and JAX-RS share: a method's annotation makes a route in each class that has or inherits it."""

import re
from typing import NamedTuple

from ix_hooks.graph.facts import CALL, Expr
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit.jvm_reading import Annotation, Declaration, JvmReading, is_concrete
from ix_hooks.graph.frameworks.kit.jvm_settings import joined, module_of, spelt
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text
from ix_hooks.graph.frameworks.routing import requests
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.frameworks.routing.records import Action, Route
from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.languages.syntax import line, span
from ix_hooks.graph.link.resolver import Resolver, Symbol
from ix_hooks.graph.link.values import NULL, Function, Instance, TypeOf, Value, options

_VARIABLE = re.compile(r"(?<!\$)\{(?:[^{}]|\{[^{}]*\})*\}")


class Holder(NamedTuple):
    """A class or an interface that may have routes."""

    is_concrete: bool = False
    is_marked: bool = False  # as one that the framework serves
    prefixes: tuple[Text, ...] = ()
    bases: tuple[Expr, ...] = ()


class AnnotatedRoutes(WebFramework):
    def roots(self, resolver: Resolver, served: Symbol, declaring: Symbol) -> list[str]:
        """List the whole prefixes under which a concrete class serves a route that it has or inherits."""
        raise NotImplementedError

    # Reading.

    def add_holder(
        self, reading: JvmReading, owner: Declaration, prefixes: list[Text], is_marked: bool = False
    ) -> None:
        bases = reading.bases(owner)
        holder = Holder(is_concrete(owner.node), is_marked, tuple(prefixes), tuple(bases.values()))
        reading.facts.names[f"{self.name} @{owner.key}"] = ("list", *holder)
        for name in bases:
            reading.facts.testify(f"{self.name} heir of {name}", owner.key)

    def add_mapping(
        self, reading: JvmReading, method: Declaration, annotation: Annotation, verbs: list[str], url: Text
    ) -> None:
        # Only linking can fill in a `${setting}`, so such a path joins the prefix.
        late = url if any(isinstance(part, str) and "$" in part for part in url) else ()
        handler, lines = ("function", method.key), span(annotation.node)
        self.add_route(reading.facts, lines, verbs, () if late else url, handler, detail=(method.key, late))
        reading.facts.names[f"{self.name} maps @{method.key}"] = None

    def add_client_call(
        self, reading: JvmReading, method: Declaration, annotation: Annotation, verb: str, *parts: Text
    ) -> None:
        """Make a method of a client's interface a caller of the route that its paths add up to."""
        url = tuple(piece for part in parts for piece in ("/", *with_unknown_variables(part)))
        name = re.sub("/+", "/", written(url)).rstrip("/") or "/"
        reading.facts.refer(name, CALL, (self.name, "client", verb, url), line(annotation.node), method.key)

    # Linking.

    def op_client(self, resolver: Resolver, path: str, verb: str, url: Text) -> Value:
        """Its base is a setting, so the edge is likely. A service does not call itself over the network."""
        whole = UNKNOWN + re.sub("/+", "/", spelt(resolver, path, url))
        found = requests.handlers_at(resolver, path, verb, (whole,))
        modules = {module_of(each.path) for each in options(found) if isinstance(each, Function)}
        if module_of(path) in modules and not re.search(r"src/\w*[tT]est", path):
            return NULL
        return found

    def actions(self, resolver: Resolver, path: str, route: Route) -> list[Action]:
        key, late = route.detail
        declaring = (path, key.rpartition(".")[0])
        rest = spelt(resolver, path, late)
        found = []
        for served in self.concrete_heirs(resolver, declaring):
            handler = self._handler(resolver, served, (path, key))
            for root in self.roots(resolver, served, declaring) if handler else ():
                prefix = joined(root, rest)
                found += [Action(verb, "", handler, "", prefix=prefix) for verb in route.methods]
        return found

    def _handler(self, resolver: Resolver, served: Symbol, method: Symbol) -> Function | None:
        """Find what runs for a method in a class. An override with its own mapping leaves nothing."""
        for path, key in self.lineage(resolver, served):
            if (path, key) == (method[0], method[1].rpartition(".")[0]):
                break
            own = in_language_of(resolver, path)
            pairs = own.lookups.settle(("overrides of", path, key), _overrides, own, path, key)
            if override := next((winner for winner, base in pairs if base == method), None):
                is_remapped = resolver.lookups.has(override[0], f"{self.name} maps @{override[1]}")
                return None if is_remapped else Function(*override)
        return Function(*method)

    def holder(self, resolver: Resolver, symbol: Symbol) -> Holder:
        return Holder(*resolver.lookups.listed(symbol[0], f"{self.name} @{symbol[1]}"))

    def lineage(self, resolver: Resolver, symbol: Symbol) -> list[Symbol]:
        """List a class and its ancestors in the project, the nearest first."""
        found = [symbol]
        for path, key in found:  # which grows
            bases = self.holder(resolver, (path, key)).bases
            named = [base for expr in bases for base in classes_named(resolver, path, expr)]
            found += [base for base in named if base not in found]
        return found

    def concrete_heirs(self, resolver: Resolver, symbol: Symbol) -> list[Symbol]:
        """List the classes that can be made and have a type's methods, itself included."""
        found = [symbol]
        for base in found:  # which grows
            for path, (key,) in evidence(resolver, f"{self.name} heir of {base[1].rpartition('.')[2]}"):
                if (path, key) not in found and base in self.lineage(resolver, (path, key)):
                    found.append((path, key))
        return [each for each in found if self.holder(resolver, each).is_concrete]

    def prefixes(self, resolver: Resolver, symbol: Symbol) -> list[str]:
        """List the paths that a class's annotation gives, or else that of its nearest ancestor with one."""
        for path, key in self.lineage(resolver, symbol):
            if own := self.holder(resolver, (path, key)).prefixes:
                return [spelt(in_language_of(resolver, path), path, prefix) for prefix in own]
        return []


def _overrides(resolver: Resolver, path: str, key: str) -> list[tuple[Symbol, Symbol]]:
    return list(resolver.overrides(path, key))


def in_language_of(resolver: Resolver, path: str) -> Resolver:
    return resolver.peers.resolver(spec_of(path).name)


def classes_named(resolver: Resolver, path: str, expr: Expr) -> list[Symbol]:
    named = in_language_of(resolver, path).denote(path, expr)
    if isinstance(named, TypeOf) and isinstance(named.instance, Instance):
        return [(named.instance.path, named.instance.key)]
    return []


def with_unknown_variables(url: Text) -> Text:
    """Take each `{id}` of a client's template for a value that is not known."""
    parts: list[str | Expr] = []
    for part in url:
        if isinstance(part, str):
            first, *rest = _VARIABLE.split(part)
            parts += [first, *(each for piece in rest for each in (None, piece))]
        else:
            parts.append(part)
    return tuple(part for part in parts if part != "")


def written(url: Text) -> str:
    """Name a request: by its URL up to the query, with `{}` for each part that is not literal."""
    whole = "".join(part if isinstance(part, str) else "{}" for part in url)
    return re.sub(r"\s", "", whole.partition("?")[0])
