"""The Blade file, or Inertia's page, that a name such as `piers.roster` stands for.

It reads `view()`, a view factory's `make`, `@extends`, `@include` and the like, `<x-name>` and
`Inertia::render`. Blade's expressions, `package::view` and components with a class are not resolved.
"""

import posixpath
import re

from ix_hooks.graph.facts import IMPORT, Facts
from ix_hooks.graph.folders import folders_above
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit import blade
from ix_hooks.graph.frameworks.kit.calls import Call
from ix_hooks.graph.frameworks.kit.php import PhpReading
from ix_hooks.graph.languages.syntax import line, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import NULL, Module, Value

_RENDERING = re.compile(rb"\b(view|markdown|loadView|make|render|inertia)\(")
_DIRECTIVE = re.compile(
    r"""@(?:extends|include|includeIf|component|each)\s*\(\s*["']([\w./-]+)["']\s*[,)]"""
    r"""|@include(?:When|Unless)\s*\([^\n]*?,\s*["']([\w./-]+)["']\s*[,)]"""
)
_COMPONENT = re.compile(r"<x-(?!slot\b)([\w.-]+)(?![\w.:-])")
# The facade, the helper, or a factory that was injected.
_FACTORY = re.compile(r"(?i)\bviews?(?:_?factory|\(\))?$")
# Where each sort of name is looked for, below the application's folder.
_PLACES = {
    "view": ("resources/views/{}.blade.php", "resources/views/{}.php"),
    "component": ("resources/views/components/{}.blade.php", "resources/views/components/{}/index.blade.php"),
    "page": tuple(
        f"resources/js/{folder}/{{}}.{ending}"
        for folder in ("Pages", "pages")
        for ending in ("vue", "tsx", "jsx", "svelte")
    ),
}


class LaravelViews(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return b"Illuminate\\" in source or path.endswith(blade.ENDING)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if path.endswith(blade.ENDING):
            page = blade.without_comments(source)
            for sort, pattern in (("view", _DIRECTIVE), ("component", _COMPONENT)):
                for found in pattern.finditer(page):
                    name = found[found.lastindex or 0]
                    facts.refer(
                        name, IMPORT, (self.name, "file", sort, name), blade.line_at(page, found.start()), ""
                    )
            return
        reading = PhpReading(path, facts)
        for call in reading.calls(_RENDERING):
            node = call.argument(text(call.receiver).endswith("Route"), "view")
            if node and (sort := _sort(call)) and (name := reading.literal(node)):
                facts.refer(name, IMPORT, (self.name, "file", sort, name), line(node), reading.owner(node))

    def op_file(self, resolver: Resolver, path: str, sort: str, name: str) -> Value:
        for folder in folders_above(path):
            for place in _PLACES[sort]:
                file = posixpath.join(folder, place.format(name.replace(".", "/")))
                if resolver.lookups.exists(file):
                    return Module(name, file)
        return NULL


def _sort(call: Call) -> str:
    receiver = text(call.receiver).rpartition("\\")[2]
    if call.name == "inertia" or (receiver, call.name) == ("Inertia", "render"):
        return "page"
    if call.name == "make":
        return "view" if _FACTORY.search(receiver) else ""
    return "" if call.name == "render" else "view"
