"""Hands each node of a syntax tree to the method that is named after its kind.

Tree-sitter's query files would not do: they cannot carry scopes or control flow, and a query is a further
pass that costs more than half as much as parsing. CSS, HTML, Make, SAS and XML are read by small scanners,
since they need only a few patterns, and must be read whatever template syntax they hold.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from tree_sitter import Language, Node

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.languages.syntax import TOO_DEEP

# Unbound methods, by the kind of node. Every kind has one.
Handlers = dict[Any, Callable[..., Expr]]


class Walker:
    """The base of an extractor. `on_call` reads a node of the kind `call`, and returns its value."""

    # The attributes that say where the walk is, which `guarded` puts back.
    POSITION: tuple[str, ...] = ()

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.on = self.handlers("on_", "look_through")

    @classmethod
    @cache
    def handlers(cls, prefix: str, default: str, grammar: Language | None = None) -> Handlers:
        """Collect the methods called `<prefix><kind>`. Other kinds get the method called `default`.

        A language whose statements, expressions and types are read differently has a prefix for each.
        Given a grammar, the keys are `Node.kind_id`, which spares making a string for every node.
        """
        fallback = getattr(cls, default)
        table: Handlers = defaultdict(lambda: fallback)
        for name in dir(cls):
            if name.startswith(prefix):
                kind = name.removeprefix(prefix)
                table[grammar.id_for_node_kind(kind, True) if grammar else kind] = getattr(cls, name)
        return table

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return None
        return self.on[node.type](self, node)

    def part(self, node: Node, field: str) -> Expr:
        return self.visit(node.child_by_field_name(field))

    def look_through(self, node: Node) -> Expr:
        """Read a node that has no method of its own."""
        for child in node.named_children:
            self.visit(child)
        return None

    def guarded(self, read: Callable[..., object], *arguments: Any) -> None:
        """Read something that may be nested too deeply, at no cost to what follows it."""
        position = [getattr(self, name) for name in self.POSITION]
        try:
            read(*arguments)
        except RecursionError:
            self.facts.problem = TOO_DEEP
            for name, value in zip(self.POSITION, position, strict=True):
                setattr(self, name, value)
