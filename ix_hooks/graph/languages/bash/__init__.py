"""Bash and other Bourne shells."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.bash.reader import BashReader
from ix_hooks.graph.languages.bash.rules import BashResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    BashReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return BashResolver(lookups)
