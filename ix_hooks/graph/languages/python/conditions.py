"""Reads Python's conditions, and what each shows of a name where it holds and where it does not."""

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from ix_hooks.graph.facts import Expr, union
from ix_hooks.graph.languages.python.expressions import BOOL, Expressions
from ix_hooks.graph.languages.python.scopes import Env
from ix_hooks.graph.languages.syntax import children, text


class Conditions(Expressions):
    def read_boolean_operator(self, node: Node) -> Expr:
        return self.condition(node)[0]

    def read_conditional_expression(self, node: Node) -> Expr:
        parts = children(node)
        if len(parts) != 3:
            return None
        _, if_true, if_false = self.condition(parts[1])
        return union(
            self.given(known, self.value, part) for known, part in ((if_true, parts[0]), (if_false, parts[2]))
        )

    def condition(self, node: Node) -> tuple[Expr, Env, Env]:
        """Read a test. Returns its value, and what is known when it holds and when it does not."""
        kind = node.type
        if kind in ("parenthesized_expression", "not_operator") and (inner := children(node)):
            value, if_true, if_false = self.condition(inner[-1])
            return (BOOL, if_false, if_true) if kind == "not_operator" else (value, if_true, if_false)
        if kind == "boolean_operator":
            return self._boolean(node)
        value = self.value(node)
        if value and len(value) == 4 and value[:2] == ("call", ("global", "isinstance")) and kind == "call":
            subject = children(node.named_children[-1])[0]
            subject = subject.named_children[0] if subject.type == "named_expression" else subject
            if subject.type == "identifier" or (subject.type == "attribute" and value[2]):
                key = text(subject) if subject.type == "identifier" else self._attribute_key(value[2])
                return BOOL, {key: ("narrow", *value[2:])}, {key: ("exclude", *value[2:])}
        return value, {}, {}

    def _attribute_key(self, value: Expr) -> Expr:
        self.scope.knows_attributes = True
        known = (key for key, held in self.scope.env.items() if held is value and not isinstance(key, str))
        return next(known, value)

    def _boolean(self, node: Node) -> tuple[Expr, Env, Env]:
        parts = node.named_children
        is_and = text(node.child_by_field_name("operator")) == "and"
        left, left_true, left_false = self.condition(parts[0])
        right, right_true, right_false = self.given(
            left_true if is_and else left_false, self.condition, parts[-1]
        )
        if is_and:
            return right, left_true | right_true, {}
        both = {key: union((known, right_true[key])) for key, known in left_true.items() if key in right_true}
        return union((left, right)), both, left_false | right_false

    def given(self, known: Env, read: Callable[[Node], Any], node: Node) -> Any:
        """Read a node while some names stand for other values."""
        if not known:
            return read(node)
        env = self.scope.env
        hidden = {name: env[name] for name in known if name in env}
        env.update(known)
        try:
            return read(node)
        finally:
            for name in known:
                env.pop(name, None)
            env.update(hidden)
