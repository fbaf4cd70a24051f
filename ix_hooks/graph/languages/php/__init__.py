"""PHP."""

import tree_sitter_php
from tree_sitter import Language, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.php.declarations import PhpReader
from ix_hooks.graph.languages.php.rules import PhpRules
from ix_hooks.graph.languages.syntax import parse
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

_PARSER = Parser(Language(tree_sitter_php.language_php()))


def extract(path: str, source: bytes, facts: Facts) -> None:
    PhpReader(path, facts).visit(parse(_PARSER, source, facts))


def resolver(lookups: Lookups) -> Resolver:
    return PhpRules(lookups)
