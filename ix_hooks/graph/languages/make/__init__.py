"""Makefiles."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.make.reader import MakeReader
from ix_hooks.graph.languages.make.rules import MakeResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    MakeReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return MakeResolver(lookups)
