"""Angular's templates, inline or in files of their own: what they use of their component and of others.

A template's expressions are TypeScript's. Each reference is wrapped in the rule `use`, which hands it to that
language's resolver, so all other rules here are only ever given that one.

Expressions in `template`, `templateUrl` and `host` lead to the component's members, and on through types,
signals, `async`, pipes and `$event`. Selectors lead to components and directives, attributes to inputs and
outputs, and pipes to `transform`. NgModules are not read, so where two classes have one selector the nearer
is likely.

Not resolved: an `ng-template`'s `let-` variables, what RxJS's `pipe`, a store or a form gives, selectors by
class or by plain HTML alone, and `hostDirectives`.

Tried on gothinkster/angular-realworld-example-app, paperless-ngx/paperless-ngx, jhipster/jhipster-sample-app
and spring-petclinic/spring-petclinic-angular.
"""

import re

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit import angular_classes as classes
from ix_hooks.graph.frameworks.kit.angular_classes import ClassReader, Selector
from ix_hooks.graph.frameworks.kit.angular_templates import (
    Element,
    Place,
    TemplateReader,
    is_template,
    may_select,
)
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.typescript import library
from ix_hooks.graph.languages.typescript.rules import TypeScriptResolver
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Foreign,
    Instance,
    Module,
    TypeOf,
    Value,
    Variable,
    each,
    either,
    guess,
    likely,
    options,
    upper_bound,
)

# The selectors of Angular's own libraries. A project's directive that shares one applies only in places.
_SHARED = re.compile(r"(?:ng|mat|cdk|form|router)[A-Z-]")


class Angular(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return not path.endswith(".html") and b"@angular/core" in source

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if self.is_used_by(path, source):
            ClassReader(path, facts).read()
        elif path.endswith(".html") and is_template(path, source):
            TemplateReader(source.decode(), facts, Place(("angular", "component"))).read()

    def op_use(self, resolver: Resolver, path: str, expr: Expr, relation: str) -> Value:
        typescript = resolver.peers.resolver("typescript")
        found = either(typescript.meanings(path, expr, relation))
        if isinstance(found, Foreign) and OPAQUE in options(typescript.receiver(path, expr)):
            return None  # what a library hands back may well be the project's
        if isinstance(found, Variable) and expr and expr[0] == "member" and "." not in found.key:
            return None  # in `{ id: FIRST }`, a use of `id` is none of the constant
        return each(found, _without_contents)

    def op_file(self, resolver: Resolver, path: str, file: str) -> Value:
        return Module(file, file) if resolver.lookups.exists(file) else OPAQUE

    def op_component(self, resolver: Resolver, path: str) -> Value:
        """Find the components whose template a file is."""
        entry, lookups = classes.RENDERS + path, resolver.lookups
        owners = [(file, key) for file in lookups.providers(entry) for key in lookups.listed(file, entry)]
        return either(resolver.op_self(*owner) for owner in owners) if owners else None

    def op_selected(self, resolver: Resolver, path: str, element: Element, word: str) -> Value:
        """Find the classes that one word of an element selects."""
        found = _selected(resolver, path, element, word)
        return each(found, lambda one: TypeOf(one) if isinstance(one, Instance) else one)

    def op_binding(self, resolver: Resolver, path: str, element: Element, direction: str, name: str) -> Value:
        """Find the inputs or outputs of a name, on all that an element selects."""
        found: list[Value] = []
        for word in _words_of(element):
            selected = _selected(resolver, path, element, word)
            members = [_bound(resolver, one, direction, name) for one in options(selected)]
            if any(members):
                doubts = [one for one in options(selected) if not isinstance(one, Instance)]
                found += [*filter(None, members), *doubts]
        return either(found) if found else OPAQUE

    def op_referenced(self, resolver: Resolver, path: str, element: Element, name: str) -> Value:
        """Say what a `#variable` holds: the element's component, or the directive exported as `name`."""
        for word in _words_of(element):
            for file, selector in _candidates(resolver, element, word):
                if name in selector.exported_as or (selector.is_component and not name):
                    selected = _selected(resolver, path, element, word)
                    if Instance(file, selector.key) in options(selected):
                        return selected if None in options(selected) else Instance(file, selector.key)
        return External("HTMLElement")

    def op_emitted(self, resolver: TypeScriptResolver, path: str, binding: Expr) -> Value:
        """Say what an output gives as `$event`."""
        output = resolver.evaluate(path, binding)
        return _inside(resolver, output) if isinstance(output, External) else None

    def op_pipe(self, resolver: Resolver, path: str, user: Expr, name: str) -> Value:
        return self.op_selected(resolver, path, (user, classes.PIPE + name, ()), classes.PIPE + name)

    def op_transform(self, resolver: Resolver, path: str, pipe: Expr) -> Value:
        def method(one: Value) -> Value:
            return resolver.member(one.instance, "transform") if isinstance(one, TypeOf) else one

        return each(resolver.evaluate(path, pipe), method)

    def op_piped(self, resolver: TypeScriptResolver, path: str, pipe: Expr, name: str, *args: Expr) -> Value:
        """Work out what a pipe gives."""
        transform = self.op_transform(resolver, path, pipe)
        if transform != OPAQUE:
            return resolver.call(transform, path, args)
        given = resolver.evaluate(path, args[0])
        if name in ("async", "ngrxPush", "push"):
            return each(resolver.settle(given), lambda source: _inside(resolver, source))
        if name == "keyvalue":
            return library.array(External(library.KEY_VALUE, (_values_in(resolver, given),)))
        return given if name == "slice" else None


def _without_contents(value: Value) -> Value:
    """Leave out what a variable holds, which only TypeScript's resolver could work out."""
    return Variable(value.path, value.key, None) if isinstance(value, Variable) else value


def _inside(resolver: Resolver, source: Value) -> Value:
    """Say what an observable, an output or a promise delivers."""
    for kin in resolver.lineage(source) if isinstance(source, Instance) else [source]:
        if isinstance(kin, External) and kin.name in library.OBSERVABLES | library.PROMISES:
            return kin.argument(0)
    return None


def _values_in(resolver: TypeScriptResolver, table: Value) -> Value:
    if isinstance(table, External) and table.name in library.MAPS:
        return table.argument(1)
    return resolver.index(table, None)


def _bound(resolver: Resolver, directive: Value, direction: str, name: str) -> Value:
    for kin in resolver.lineage(directive) if isinstance(directive, Instance) else ():
        if isinstance(kin, Instance):
            entry = classes.binding_key(kin.key, direction, name)
            if resolver.lookups.has(kin.path, entry):
                return resolver.op_name(kin.path, entry)
    return None


def _words_of(element: Element) -> list[str]:
    _, tag, attributes = element
    return [tag, *filter(may_select, dict(attributes))]


def _candidates(resolver: Resolver, element: Element, word: str) -> list[tuple[str, Selector]]:
    entry, lookups = classes.SELECTS + word, resolver.lookups
    _, tag, attributes = element
    files = lookups.providers(entry)
    listed = [(file, Selector(*one)) for file in files for one in lookups.listed(file, entry)]
    return [(file, selector) for file, selector in listed if selector.matches(tag, dict(attributes))]


def _selected(resolver: Resolver, path: str, element: Element, word: str) -> Value:
    """Find the directives that fit an element under one word, as instances, or else a dependency's."""
    fitting = [Instance(file, selector.key) for file, selector in _candidates(resolver, element, word)]
    if not fitting:
        return OPAQUE
    components = [upper_bound(one) for one in options(resolver.evaluate(path, element[0]))]
    if not isinstance(component := components[0], Instance):
        return None
    imported, is_all = _imported(resolver, component)
    if chosen := [one for one in fitting if one in imported]:
        return either(chosen)
    # A test's stand-ins have the selectors of the real ones.
    own = [one for one in fitting if one.path == component.path]
    fitting = own or [one for one in dict.fromkeys(fitting) if not layout.is_test(one.path)]
    if is_all or not fitting:
        return OPAQUE
    if len(fitting) == 1 and not _SHARED.match(word):
        return fitting[0]
    closeness = max(shared_folders(path, one.path) for one in fitting)
    nearest = [one for one in fitting if shared_folders(path, one.path) == closeness]
    return likely(nearest[0]) if len(nearest) == 1 else guess(either(nearest))


def _imported(resolver: Resolver, component: Instance) -> tuple[list[Value], bool]:
    """List what a standalone component imports, and tell whether no module of the project brings more."""
    lookups, entry = resolver.lookups, component.key + classes.IMPORTS
    found: list[Value] = [Instance(component.path, component.key)]
    is_all = lookups.has(component.path, entry)
    for expr in lookups.listed(component.path, entry):
        value = resolver.evaluate(component.path, expr)
        made = value.instance if isinstance(value, TypeOf) else None
        if isinstance(made, Instance) and lookups.has(made.path, made.key + classes.DECLARABLE):
            found.append(made)
        elif not isinstance(value, Foreign) or value == OPAQUE:
            is_all = False
    return found, is_all
