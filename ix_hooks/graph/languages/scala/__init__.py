"""Scala."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    from ix_hooks.graph.languages.scala.declarations import read_file  # loads the grammar

    read_file(path, source, facts)


def resolver(lookups: Lookups) -> Resolver:
    from ix_hooks.graph.languages.scala.rules import ScalaRules

    return ScalaRules(lookups)
