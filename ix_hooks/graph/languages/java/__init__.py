"""Java. `reading` turns a file into facts, `linking` resolves them, and `jdk` describes the library."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    from ix_hooks.graph.languages.java.reading.declarations import read_file  # loads the grammar

    read_file(source, facts)


def resolver(lookups: Lookups) -> Resolver:
    from ix_hooks.graph.languages.java.linking.rules import JavaResolver

    return JavaResolver(lookups)
