"""TypeScript and JavaScript."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.typescript.configuration import extract_configuration
from ix_hooks.graph.languages.typescript.imports import Extractor
from ix_hooks.graph.languages.typescript.parsing import parse_tolerantly
from ix_hooks.graph.languages.typescript.rules import TypeScriptResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

if TYPE_CHECKING:
    from ix_hooks.graph.verify.checker import Checker


def extract(path: str, source: bytes, facts: Facts) -> None:
    if path.endswith(".json"):
        extract_configuration(path, source, facts)
        return
    root, source = parse_tolerantly(path, source, facts)
    Extractor(facts, path, source).module(root)


def resolver(lookups: Lookups) -> Resolver:
    return TypeScriptResolver(lookups)


def checker_class() -> type[Checker]:
    from ix_hooks.graph.languages.typescript.checker import TypeScriptChecker

    return TypeScriptChecker
