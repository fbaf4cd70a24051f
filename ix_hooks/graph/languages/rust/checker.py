"""Which parameters a Rust call has to fit, and when a macro may be providing a name that seems gone."""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import POSITIONAL, Expr
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.linking.rules import RustResolver
from ix_hooks.graph.languages.rust.reading import parsing
from ix_hooks.graph.languages.rust.reading.macros import TRANSPARENT, invoked
from ix_hooks.graph.languages.syntax import children, text
from ix_hooks.graph.link.values import Function, Instance, Missing, Module, TypeOf, Value
from ix_hooks.graph.verify.checker import Arguments, Callee, Checker, Parameters, ancestors

_BY_PATH = "path"
_AROUND_NAME = {"field_expression": "field", "scoped_identifier": "name", "generic_function": "function"}
_CONDITION = re.compile(r"#!?\[\s*cfg\s*\((?!\s*test\s*\))")


class RustChecker(Checker):
    language = "rust"
    resolver: RustResolver

    def parse(self, path: str, source: bytes) -> Node:
        return parsing.PARSER.parse(source).root_node

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: Checker) -> bool:
        if not isinstance(meaning, Missing):
            return False
        *owner, name = meaning.name.split(".")
        is_member = bool(owner) and self.world.has_shape(meaning.path, ".".join(owner))
        spelt = (name, owner[-1]) if is_member else ()
        return not any(self.resolver.lookups.providers(names.in_macro(word)) for word in spelt)

    def is_excused(self, path: str, node: Node) -> bool:
        """Code that no crate includes is not compiled, and code under `cfg` or in a macro may not be."""
        if not self.resolver.is_target(self.resolver.ancestry(Module("", path))[-1].path):
            return True
        for parent, child in ancestors(node):
            is_argument = parent.type == "macro_invocation" and child.type == "token_tree"
            if is_argument and invoked(parent)[0] not in TRANSPARENT:
                return True
            before = child.prev_named_sibling
            while before and (before.is_extra or before.type == "attribute_item"):
                if _CONDITION.match(text(before)):
                    return True
                before = before.prev_named_sibling
        return False

    def call_of(self, name: Node) -> Node | None:
        if name.parent and name.parent.type == "token_tree":
            given = name.next_sibling
            return given if given and text(given).startswith("(") else None
        while (parent := name.parent) and parent.type in _AROUND_NAME:
            if parent.child_by_field_name(_AROUND_NAME[parent.type]) != name:
                return None
            name = parent
        is_call = parent and parent.type == "call_expression" and children(parent)[0] == name
        return parent if is_call else None

    def arguments(self, call: Node) -> Arguments | None:
        given: list[Node] | None = children(call.child_by_field_name("arguments"))
        if call.type == "token_tree":
            given = parsing.expressions(parsing.contents(call), 0)
        if given is None or any(node.type == "attribute_item" or text(node) == ".." for node in given):
            return None
        return Arguments(len(given))

    def callee(self, path: str, name: str, expr: Expr) -> Callee | None:
        meaning = self.meaning(path, expr)
        if isinstance(meaning, TypeOf) and isinstance(meaning.instance, Instance):
            return Callee(meaning.instance.path, meaning.instance.key, is_class=True)
        if not isinstance(meaning, Function) or not expr or expr[0] == "through":
            return None
        return Callee(meaning.path, meaning.key, route="" if expr[0] == "member" else _BY_PATH)

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        shape = self.resolver.lookups.shape(callee.path, callee.key)
        if not self.world.has_shape(callee.path, callee.key) or names.OPEN in shape.flags:
            return None
        if callee.is_class and not shape.params:
            return None
        takes_receiver = callee.route == _BY_PATH and names.RECEIVER in shape.flags
        receiver: Parameters = (("self", POSITIONAL, False),) if takes_receiver else ()
        return [receiver + self.parameters(callee.path, callee.key)]
