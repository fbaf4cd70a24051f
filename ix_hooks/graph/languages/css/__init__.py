"""CSS."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.css.reader import CssReader
from ix_hooks.graph.languages.css.rules import CssResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    CssReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return CssResolver(lookups)
