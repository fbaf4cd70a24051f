"""Alembic's migrations: each uses the revisions that it follows.

It reads `down_revision` and `depends_on`. Branch labels are not resolved.
"""

import posixpath

from ix_hooks.graph.facts import IMPORT, Facts
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.python import imports, string_in, strings_in, value_of
from ix_hooks.graph.languages.syntax import line
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Module, Value

_MODULES = rb"alembic\b"
_REVISION = "alembic revision "


class Alembic(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        for found in facts.definitions:
            if found.key == "revision":
                facts.provides.add(_REVISION + string_in(value_of(facts, found)))
            elif found.key in ("down_revision", "depends_on"):
                for string in strings_in(value_of(facts, found)):
                    name = string_in(string)
                    facts.refer(name, IMPORT, (self.name, "revision", name), line(string), found.key)

    def op_revision(self, resolver: Resolver, path: str, name: str) -> Value:
        files = resolver.lookups.providers(_REVISION + name)
        if len(files) > 1:
            files = [file for file in files if posixpath.dirname(file) == posixpath.dirname(path)]
        return Module(files[0].removesuffix(".py"), files[0]) if len(files) == 1 else None
