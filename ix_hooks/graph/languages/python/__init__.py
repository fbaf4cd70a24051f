"""Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.python.definitions import Extractor
from ix_hooks.graph.languages.python.modules import extract_configuration, importable_name
from ix_hooks.graph.languages.python.parsing import parse_tolerantly
from ix_hooks.graph.languages.python.rules import PythonResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

if TYPE_CHECKING:
    from ix_hooks.graph.verify.checker import Checker


def extract(path: str, source: bytes, facts: Facts) -> None:
    if path.endswith((".toml", ".cfg")):
        extract_configuration(path, source, facts)
        return
    facts.provides.add(importable_name(path))
    root, parsed = parse_tolerantly(source, facts)
    Extractor(facts, parsed).module(root)


def resolver(lookups: Lookups) -> Resolver:
    return PythonResolver(lookups)


def checker_class() -> type[Checker]:
    from ix_hooks.graph.languages.python.checker import PythonChecker

    return PythonChecker
