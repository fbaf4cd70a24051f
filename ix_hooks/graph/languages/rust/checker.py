"""Which parameters a Rust call has to fit, and when a macro may be providing a name that seems gone.

It also checks `mod` files, and literals and patterns that lack a field. A site under `#[cfg(...)]` counts
whichever features are on.

Not found: visibility, the rules of a macro, and a file that no crate includes. Nor is a name that a macro, an
unfamiliar derive, a dependency's glob or trait, or a `cfg` variant may provide.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Expr, Reference, unnumbered, unpack_table
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.checking.absence import FIELDS, Absence
from ix_hooks.graph.languages.rust.checking.unseen import Unseen
from ix_hooks.graph.languages.rust.linking import library
from ix_hooks.graph.languages.rust.linking.fields import as_variant
from ix_hooks.graph.languages.rust.linking.rules import RustResolver
from ix_hooks.graph.languages.rust.reading import parsing
from ix_hooks.graph.languages.rust.reading.macros import TRANSPARENT, invoked, only_selects, wrapped_items
from ix_hooks.graph.languages.syntax import children, text
from ix_hooks.graph.link.values import Function, Instance, Missing, Module, TypeOf, Value, Variable
from ix_hooks.graph.verify.checker import Arguments, Callee, Checker, Parameters, ancestors
from ix_hooks.graph.verify.world import World

_ON_RECEIVER = "receiver"
_AROUND_NAME = {"field_expression": "field", "scoped_identifier": "name", "generic_function": "function"}
# The customary ways to switch code off.
_NEVER = re.compile(r"#!?\[\s*cfg\s*\(\s*(?:any\(\s*\)|false|never|ignore|disabled|todo)\s*\)", re.IGNORECASE)


class RustChecker(Checker):
    language = "rust"
    resolver: RustResolver
    rules = ("checking.impls:misfit_impls", "checking.literals:incomplete_literals")

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.unseen = Unseen(world, self.resolver, self.tree)
        self._absence = Absence(self, self.resolver, self.unseen)

    def parse(self, path: str, source: bytes) -> Node:
        return parsing.PARSER.parse(source).root_node

    def meaning(self, path: str, expr: Expr) -> Value:
        return super().meaning(path, expr) or self._absence.lacking_part(path, expr)

    def undefined(self, path: str, reference: Reference, meaning: Value) -> str:
        return self._absence.problem(path, reference, meaning) if isinstance(meaning, Missing) else ""

    def missing_import(self, path: str, reference: Reference, meaning: Value, homes: list[str]) -> str:
        if reference[2] and reference[2][0] in (*FIELDS, "member"):
            return ""
        return super().missing_import(path, reference, meaning, homes)

    def defines(self, path: str, key: str) -> bool:
        return any(binding[0] != names.IMPORTED for binding in self.resolver.listed(path, key))

    def names_in_reach(self, path: str, reference: Reference, meaning: Value) -> set[str]:
        found = super().names_in_reach(path, reference, meaning)
        if not isinstance(meaning, Missing) or "." not in meaning.name:
            return found
        owner = meaning.name.rpartition(".")[0]
        if reference[2] and reference[2][0] in FIELDS:
            fields = (key.partition(":") for key in unpack_table(self.world.table(meaning.path)).names)
            return {
                rest.rpartition(".")[2]
                for key, _, rest in fields
                if rest and f"{owner}.".startswith(f"{key}.")
            }
        blocks = [impl for impl, _ in self.resolver.impls(Instance(meaning.path, owner))]
        return found.union(*(self.resolver.listed(each.path, f"{each.block}@members") for each in blocks))

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: Checker) -> bool:
        if not isinstance(meaning, Missing):
            return False
        *owner, name = meaning.name.split(".")
        home = was.instance if isinstance(was, TypeOf) else was
        key = home.key if isinstance(home, Function | Variable | Instance) and home.path == path else ""
        if expr and expr[0] == "lexical" and self.world.has_signature(path, key.rpartition(".")[0]):
            # In a function, a macro is read as an expression, though it may define an item.
            macros = re.findall(rf"(\w+)!\s*[([{{](?=[^;]*\b{re.escape(name)}\b)", self.world.text(path))
            return TRANSPARENT.issuperset(macros)
        if not owner or as_variant(was) or not self.world.has_signature(meaning.path, ".".join(owner)):
            return True
        macros = [macro for _, macro in self.resolver.offers(names.given_to_macros(owner[-1]))]
        # A macro that implements a standard trait does not spell the methods that come with it.
        return not (macros and library.is_trait_method(name)) and not self.resolver.may_define(macros, name)

    def is_excused(self, path: str, node: Node) -> bool:
        """Code that no crate includes is not compiled, and a macro may rewrite the items that it wraps."""
        if not self.resolver.is_target(self.resolver.ancestry(Module("", path))[-1].path):
            return True
        for parent, child in ancestors(node):
            is_argument = parent.type == "macro_invocation" and child.type == "token_tree"
            if is_argument and not only_selects(invoked(parent)[0]) and wrapped_items(parent):
                return True
        return any(_NEVER.match(attribute) for attribute in parsing.attributes_over(node))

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
        if isinstance(meaning, Variable) and (variant := as_variant(meaning)):
            return Callee(meaning.path, ".".join(variant), is_class=True)
        while expr and expr[0] == "through":
            expr = expr[2]
        if not isinstance(meaning, Function) or not expr:
            return None
        return Callee(meaning.path, meaning.key, route=_ON_RECEIVER if expr[0] == "member" else "")

    def signatures_for_new_code(self, callee: Callee) -> list[Parameters] | None:
        """A standard trait's method that takes `self` comes before a type's own that takes `&self`."""
        name = unnumbered(callee.key).rpartition(".")[2]
        if callee.route == _ON_RECEIVER and library.is_trait_method(name):
            return None
        return self.signatures(callee)

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        signature = self.resolver.lookups.signature(callee.path, callee.key)
        if not self.world.has_signature(callee.path, callee.key) or names.OPEN in signature.flags:
            return None
        if callee.is_class and not signature.params:
            return None
        is_bound = callee.route == _ON_RECEIVER and names.RECEIVER in signature.flags
        return [self.parameters(callee.path, callee.key)[is_bound:]]
