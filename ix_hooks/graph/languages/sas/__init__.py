"""SAS, as far as its macro language goes."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.sas.reader import SasReader
from ix_hooks.graph.languages.sas.rules import SasResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    SasReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return SasResolver(lookups)
