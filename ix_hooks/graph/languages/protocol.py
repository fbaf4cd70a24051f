"""What a language's module provides."""

from typing import Protocol

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


class Language(Protocol):
    def extract(self, path: str, source: bytes, facts: Facts) -> None:
        """Add one file's facts. The source is UTF-8 with `\\n` line ends; no other file may be read."""

    def resolver(self, lookups: Lookups) -> Resolver: ...
