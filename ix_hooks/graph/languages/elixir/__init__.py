"""Elixir."""

import re

import tree_sitter_elixir
from tree_sitter import Language, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.common.repair import parse_repaired
from ix_hooks.graph.languages.elixir.definitions import Extractor
from ix_hooks.graph.languages.elixir.rules import ElixirResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

_PARSER = Parser(Language(tree_sitter_elixir.language()))
_OPENING = re.compile(rb"\s*(?:def(?:p|macrop?|guardp?|delegate)?|test|setup) ")
_CLOSER = re.compile(rb"(?:end|rescue|catch|after|else)\b|[)\]}]")


def extract(path: str, source: bytes, facts: Facts) -> None:
    Extractor(facts).file(parse_repaired(_PARSER, source, facts, _OPENING, _CLOSER))


def resolver(lookups: Lookups) -> Resolver:
    return ElixirResolver(lookups)
