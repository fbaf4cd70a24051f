"""Go's templates: the templates, fields, methods, functions and routes that one uses.

Values are followed through `range`, `with`, `index` and variables. These give likely edges: a map's keys,
what a layout or a `dict` helper passes on, and a path or a route's name that is given to a function for URLs.
Of several types under one key, the only one that has the member is taken.

Not resolved: computed names, other delimiters, templates in strings, the fields of a value whose type is an
interface, and templ, Jet and Pongo2.

Tried, with `go_views`, on miniflux/v2, thomiceli/opengist, gogs/gogs, mtlynch/picoshare and gophish/gophish.
"""

import re
from typing import TYPE_CHECKING

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.go.templates import names
from ix_hooks.graph.frameworks.kit.go.templates.reader import TemplateReader
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.frameworks.routing import requests
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Function, Value, either, guess, likely, options

if TYPE_CHECKING:
    from ix_hooks.graph.frameworks.kit.go.templates.contexts import Contexts

# What Django, Jinja, Handlebars and Angular, which have the same braces, never write.
_SIGN = re.compile(
    rb"\{\{-?\s*(?:(?:\w+[ ]+)*\$?\.(?:[A-Za-z_]|\s*-?\}\})"
    rb"""|end\s*-?\}\}|(?:block|define|template)[ ]+["`])"""
)


class GoTemplates(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return path.endswith(names.ENDINGS) and b"{%" not in source and bool(_SIGN.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if self.is_used_by(path, source):
            TemplateReader.extract(path, source, facts)

    def op_template(self, resolver: Resolver, path: str, name: str) -> Value:
        """Find what `template` runs. A name that many pages define is left to each page's own `filling`."""
        found = names.named(resolver, path, name)
        return Function(*found) if found else NULL

    def op_filling(self, resolver: Resolver, path: str, key: str, name: str) -> Value:
        contexts = _contexts(resolver)
        return likely(Function(path, key)) if contexts and contexts.is_filling(path, name) else NULL

    def op_field(self, resolver: Resolver, path: str, term: Expr, is_call: bool) -> Value:
        contexts = _contexts(resolver)
        members = contexts.members(path, term) if contexts else []
        if not members:
            return None
        wanted = [each for each in members if isinstance(each.value, Function) == is_call]
        found = either(each.value for each in wanted)
        return found if all(each.is_proven for each in wanted) else likely(found)

    def op_function(self, resolver: Resolver, path: str, name: str) -> Value:
        contexts = _contexts(resolver)
        found = contexts.functions(path, name) if contexts else []
        functions = either(each for each in found if isinstance(each, Function))
        if len(found) == 1:
            return functions
        return guess(functions)

    def op_url(self, resolver: Resolver, path: str, method: str, url: Text) -> Value:
        """Find the route at a path that a function is given. A script may send a link by any method."""
        found = requests.handlers_at(resolver, path, method, url)
        if found == NULL and method == "GET":
            found = requests.handlers_at(resolver, path, "", url)
        return likely(found) if all(options(found)) else found

    def op_route(self, resolver: Resolver, path: str, name: str) -> Value:
        return likely(requests.handlers_named(resolver, path, "", name, "go"))


def _contexts(resolver: Resolver) -> "Contexts | None":
    """Load Go's resolver only where Go renders templates. Those of a site generator have no code here."""
    if not resolver.lookups.uses_framework("go_views"):
        return None
    from ix_hooks.graph.frameworks.kit.go.templates.contexts import Contexts

    return Contexts(resolver)
