"""Rust."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

if TYPE_CHECKING:
    from ix_hooks.graph.verify.checker import Checker


def extract(path: str, source: bytes, facts: Facts) -> None:
    from ix_hooks.graph.languages.rust.reading import items, manifest, parsing

    if path.endswith(".rs"):
        items.Extractor(path, facts).statements(parsing.top_level(source, facts))
    else:
        manifest.extract(path, source, facts)


def resolver(lookups: Lookups) -> Resolver:
    from ix_hooks.graph.languages.rust.linking.rules import RustResolver

    return RustResolver(lookups)


def checker_class() -> type[Checker]:
    from ix_hooks.graph.languages.rust.checker import RustChecker

    return RustChecker
