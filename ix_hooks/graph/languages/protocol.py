"""What a language's module provides."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

if TYPE_CHECKING:
    from ix_hooks.graph.verify.checker import Checker


class Language(Protocol):
    def extract(self, path: str, source: bytes, facts: Facts) -> None:
        """Add one file's facts. The source is UTF-8 with `\\n` line ends; no other file may be read."""

    def resolver(self, lookups: Lookups) -> Resolver: ...

    def checker_class(self) -> type[Checker]:
        """The rules by which `verify` judges a site. Only a language in `VERIFIED` needs them."""
