"""Zig."""

import re

import tree_sitter_zig
from tree_sitter import Language, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.common.repair import parse_repaired
from ix_hooks.graph.languages.zig.builds import read_build
from ix_hooks.graph.languages.zig.declarations import Extractor
from ix_hooks.graph.languages.zig.rules import ZigResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver

_PARSER = Parser(Language(tree_sitter_zig.language()))
_OPENING = re.compile(rb"\s*(?:(?:pub|export|inline|noinline) )*(?:fn|test|const|var) ")
_CLOSER = re.compile(rb"[)}]")
# The grammar wants a member in every container.
_EMPTY = re.compile(rb"(\b(?:struct|opaque|(?:enum|union)(?:\(\w+\))?) ?\{)(?=\s*\})")


def extract(path: str, source: bytes, facts: Facts) -> None:
    Extractor(facts).file(parse_repaired(_PARSER, _EMPTY.sub(rb"\1_", source), facts, _OPENING, _CLOSER))
    if path.rpartition("/")[2] == "build.zig":
        read_build(source.decode(), facts)


def resolver(lookups: Lookups) -> Resolver:
    return ZigResolver(lookups)
