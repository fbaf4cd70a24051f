"""Java. `reading` turns a file into facts, `linking` resolves them, and `jdk` describes the library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

if TYPE_CHECKING:
    from ix_hooks.graph.verify.checker import Checker


def extract(path: str, source: bytes, facts: Facts) -> None:
    from ix_hooks.graph.languages.java.reading.declarations import read_file  # loads the grammar

    read_file(source, facts)


def resolver(lookups: Lookups) -> Resolver:
    from ix_hooks.graph.languages.java.linking.rules import JavaResolver

    return JavaResolver(lookups)


def checker_class() -> type[Checker]:
    from ix_hooks.graph.languages.java.checker import JavaChecker

    return JavaChecker
