"""Finds the frameworks of a file, and leads to their rules. `table` declares them."""

import re
from functools import cache, lru_cache, partial
from typing import Any

from ix_hooks.graph.frameworks.base import Framework, Library
from ix_hooks.graph.frameworks.kit.triggers import Triggers
from ix_hooks.graph.frameworks.table import FRAMEWORKS as FRAMEWORKS
from ix_hooks.graph.frameworks.table import Row
from ix_hooks.graph.languages import source_language
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.languages.spec import load
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Value

_BY_NAME = {row.name: row for row in FRAMEWORKS}


@lru_cache(maxsize=1)  # an extractor may ask before it reads a file, and `extract` asks afterwards
def triggered_by(language: str, path: str, source: bytes) -> dict[str, Framework]:
    """Find the frameworks that may have something to say about a file, by name."""
    if not _rows_of(language):
        return {}
    shown = _triggers_of(language).names_in(source)
    shown.update(name for name, paths in _paths_of(language) if paths.search(path))
    rows = [row for row in _rows_of(language) if row.name in shown]
    return {row.name: named(row.name) for row in rows if not row.only_tests or is_test(path)}


@cache
def _rows_of(language: str) -> list[Row]:
    return [row for row in FRAMEWORKS if language in row.languages]


@cache
def _triggers_of(language: str) -> Triggers:
    return Triggers((trigger, row.name) for row in _rows_of(language) for trigger in row.triggers)


@cache
def _paths_of(language: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(row.name, re.compile(row.paths)) for row in _rows_of(language) if row.paths]


def add_rules(language: str, resolver: Resolver) -> None:
    """Let a language's resolver evaluate its frameworks' expressions."""
    for row in FRAMEWORKS:
        evaluate = _evaluate if language in row.languages else _evaluate_by_peer
        resolver.operations[row.name] = partial(evaluate, row, resolver)
        resolver.frameworks.add(row.name)


def _evaluate_by_peer(row: Row, resolver: Resolver, path: str, *expression: Any) -> Value:
    """Evaluate what another language of the same file left in its table, as a page does for its styles."""
    return _evaluate(row, resolver.peers.resolver(language_for(row.name, path)), path, *expression)


def _evaluate(row: Row, resolver: Resolver, path: str, rule: str, *arguments: Any) -> Value:
    if not resolver.lookups.uses_framework(row.name):
        return None
    value: Value = getattr(named(row.name), f"op_{rule}")(resolver, path, *arguments)
    return value


@cache
def libraries(language: str) -> dict[str, list[str]]:
    """Name the libraries that explain each outside package. The empty name has all of them."""
    found: dict[str, list[str]] = {"": []}
    for row in _rows_of(language):
        if row.packages:
            for package in ("", *row.packages):
                found.setdefault(package, []).append(row.name)
    return found


def library(name: str) -> Library:
    found = named(name)
    assert isinstance(found, Library)
    return found


def language_for(name: str, path: str) -> str:
    """Say in which language a framework's expressions in a file are. It may be that of a region."""
    own, known = source_language(path), _BY_NAME[name].languages
    return own if own in known else known[0]


@cache
def named(name: str) -> Framework:
    framework: Framework = load(f"{__name__}.{name}:{_BY_NAME[name].class_name}")(name)
    return framework
