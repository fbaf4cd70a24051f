"""Django's templates, and Jinja's, which are written alike. `kit/jinja` has a worked example.

A page with such a tag is itself the sign of use, since the templates may be kept apart from any Python.

A template's code is the function `template NAME`. It uses the files in `extends`, `include`, `import`, `from`
and `static`, the classes of the sheets that those bring, macros, and the routes in `url` and `url_for`.
Methods, properties and fields are followed through `for`, `with`, `set` and `include`. An edge is likely if
it comes from inference, from a variable's name and members, or from there being only one method with a name
of several words.

Not resolved: computed names, `.txt` templates, the keys of dictionaries, what a parent's loop gives a block,
and widgets' contexts.

The rules for templates, views and tags were tried on sissbruecker/linkding, healthchecks/healthchecks,
babybuddy/babybuddy and miguelgrinberg/microblog.
"""

import re

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.jinja import files, records
from ix_hooks.graph.frameworks.kit.jinja.libraries import registered
from ix_hooks.graph.frameworks.kit.jinja.reader import TemplateReader
from ix_hooks.graph.frameworks.routing import requests
from ix_hooks.graph.frameworks.routing.endpoints import filed_under
from ix_hooks.graph.frameworks.routing.patterns import words_of
from ix_hooks.graph.frameworks.routing.records import BY_NAME
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    Function,
    Module,
    Value,
    Variable,
    either,
    likely,
    options,
)

# Go, Handlebars and Angular print with the same braces.
_ANOTHER_LANGUAGE = re.compile(
    rb"""\{\{-?\s*(?:[.$#/>]|end\s*-?\}\}|(?:define|range|template) )|\s(?:\*ng\w+|[(\[][\w.]+[)\]])=["']"""
)


class DjangoTemplates(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        if b"{%" in source or b"url_for" in source:
            return True
        return files.is_in_template_folder(path) and not _ANOTHER_LANGUAGE.search(source)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if self.is_used_by(path, source):
            TemplateReader.extract(path, source, facts)

    def op_served(self, resolver: Resolver, path: str, folder: str, name: str) -> Value:
        return files.served(files.markup_resolver(resolver), path, folder, name)

    def op_themed(self, resolver: Resolver, path: str, folder: str, name: str) -> Value:
        """Find a template whose name a function is given, which may put another in its place."""
        return likely(self.op_served(resolver, path, folder, name))

    def op_symbol(self, resolver: Resolver, path: str, file: Expr) -> Value:
        return files.symbol_of(resolver, resolver.denote(path, file))

    def op_member(
        self, resolver: Resolver, path: str, term: tuple[str, Expr, str, str], is_call: bool
    ) -> Value:
        """Find the methods, or else the fields and properties, that an attribute names."""
        if not resolver.lookups.uses_framework(records.RENDERING):
            return None
        # It loads Python's inference, which a site without Python never needs.
        from ix_hooks.graph.frameworks.kit.jinja.values import Values

        found = options(Values(resolver, infers=False).member(path, *term[1:]))
        is_proven = all(found) and bool(_definitions(found))
        if not is_proven:
            found = options(Values(resolver, infers=True).member(path, *term[1:]))
        if not _definitions(found):
            return None
        wanted = either(each for each in _definitions(found) if isinstance(each, Function) == is_call)
        return wanted if is_proven else likely(wanted)

    def op_library(self, resolver: Resolver, path: str, topic: str, name: str) -> Value:
        return _callable(registered(resolver.peers.resolver("python"), path, topic, name))

    def op_function(self, resolver: Resolver, path: str, name: str) -> Value:
        """Find what a plain name calls: a macro of the template, or one of Jinja's globals."""
        if resolver.lookups.has(path, records.MACRO + name):
            return resolver.op_name(path, records.MACRO + name)
        return self.op_library(resolver, path, records.GLOBAL, name)

    def op_macro(self, resolver: Resolver, path: str, file: Expr, name: str) -> Value:
        def macro(home: Value) -> Value:
            if isinstance(home, Module) and resolver.lookups.has(home.path, records.MACRO + name):
                return resolver.op_name(home.path, records.MACRO + name)
            return None if isinstance(home, Module) else home

        return either(map(macro, options(resolver.denote(path, file))))

    def op_route(
        self, resolver: Resolver, path: str, families: tuple[str, ...], method: str, name: str
    ) -> Value:
        """Find a named route. A script may send a link or a form by another method than the markup's."""
        if name.startswith("."):
            return _in_some_blueprint(resolver, path, method, name)
        for wanted in dict.fromkeys((method, "")):
            for family in families:
                if (found := requests.handlers_named(resolver, path, wanted, name, family)) != NULL:
                    return found
        return NULL


def _definitions(values: tuple[Value, ...]) -> list[Value]:
    return [value for value in values if isinstance(value, Function | Variable) and value.key]


def _callable(value: Value) -> Value:
    """Drop a variable, whose contents only Python's resolver could follow."""
    return either(None if isinstance(each, Variable) else each for each in options(value))


def _in_some_blueprint(resolver: Resolver, path: str, method: str, name: str) -> Value:
    """Find Flask's `.name`, which is in the blueprint of whichever view renders the template."""
    filed = filed_under(resolver, BY_NAME + "".join(words_of(name)[:1]))
    names = {endpoint.name for endpoint in filed if f".{endpoint.name}".endswith(name)}
    if len(names) != 1:
        return NULL
    return likely(requests.handlers_named(resolver, path, method, names.pop(), "flask"))
