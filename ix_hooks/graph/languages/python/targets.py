"""The left side of an assignment, a loop or a parameter."""

from tree_sitter import Node

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.syntax import children, text

SPLATS = ("list_splat", "dictionary_splat", "list_splat_pattern", "dictionary_splat_pattern")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "parenthesized_expression")


def unpacked(target: Node, value: Expr) -> list[tuple[Node, Expr]]:
    """The parts of a target such as `a, (b, c)`, each with its share of the value."""
    parts = children(target)
    if target.type in SPLATS:
        return [(part, ("external", "list")) for part in parts]
    if target.type not in _PATTERNS:
        return []
    if len(parts) == 1 and target.child_count == 3 and target.children[0].type == "(":
        return [(parts[0], value)]
    star = next((index for index, part in enumerate(parts) if part.type in SPLATS), len(parts))
    return [
        (part, value and ("item", value, i if i < star else i - len(parts))) for i, part in enumerate(parts)
    ]


def bound_names(target: Node) -> list[str]:
    """The plain names that a target or a parameter binds."""
    if target.type == "identifier":
        return [text(target)]
    if target.type in (
        "default_parameter",
        "typed_parameter",
        "typed_default_parameter",
        "as_pattern_target",
    ):
        return bound_names(target.named_children[0])
    return [name for part, _ in unpacked(target, None) for name in bound_names(part)]
