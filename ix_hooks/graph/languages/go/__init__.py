"""Go."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.go.builds import constraint_of
from ix_hooks.graph.languages.go.definitions import Extractor
from ix_hooks.graph.languages.go.modules import extract_configuration
from ix_hooks.graph.languages.go.parsing import declarations
from ix_hooks.graph.languages.go.rules import GoResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

if TYPE_CHECKING:
    from ix_hooks.graph.verify.checker import Checker


def extract(path: str, source: bytes, facts: Facts) -> None:
    if path.endswith(".go"):
        Extractor(path, facts).file(declarations(source, facts), constraint_of(path, source))
    else:
        extract_configuration(source, facts)


def resolver(lookups: Lookups) -> Resolver:
    return GoResolver(lookups)


def checker_class() -> type[Checker]:
    from ix_hooks.graph.languages.go.checker import GoChecker

    return GoChecker
