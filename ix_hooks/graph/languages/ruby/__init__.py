"""Ruby."""

import tree_sitter_ruby
from tree_sitter import Language, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.ruby.declarations import RubyReader
from ix_hooks.graph.languages.ruby.rules import RubyRules
from ix_hooks.graph.languages.syntax import parse
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

_PARSER = Parser(Language(tree_sitter_ruby.language()))


def extract(path: str, source: bytes, facts: Facts) -> None:
    RubyReader(path, facts).visit(parse(_PARSER, source, facts))


def resolver(lookups: Lookups) -> Resolver:
    return RubyRules(lookups)
