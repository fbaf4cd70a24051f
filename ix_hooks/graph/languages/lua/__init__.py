"""Lua."""

import tree_sitter_lua
from tree_sitter import Language, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.lua.reader import Reader
from ix_hooks.graph.languages.lua.rules import LuaResolver
from ix_hooks.graph.languages.syntax import parse
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

_PARSER = Parser(Language(tree_sitter_lua.language()))


def extract(path: str, source: bytes, facts: Facts) -> None:
    Reader(facts).file(parse(_PARSER, source, facts))


def resolver(lookups: Lookups) -> Resolver:
    return LuaResolver(lookups)
