"""C and C++. They are one language to the linker, because they include each other."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.c.declarations import Declarations
from ix_hooks.graph.languages.c.parsing import read
from ix_hooks.graph.languages.c.rules import CRules
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    root, directives = read(path, source, facts)
    reader = Declarations(path, facts)
    reader.directives(directives)
    reader.visit(root)


def resolver(lookups: Lookups) -> Resolver:
    return CRules(lookups)
