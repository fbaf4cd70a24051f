"""Reads nodes, and smooths over the grammar's oddities."""

from tree_sitter import Node

from ix_hooks.graph.languages.syntax import text

CONTAINERS = (
    "struct_declaration",
    "enum_declaration",
    "union_declaration",
    "opaque_declaration",
    "error_set_declaration",
)
# The grammar gives these expressions no named node.
KEYWORD_VALUES = ("null", "undefined", "unreachable")


def parts_of(node: Node | None) -> list[Node]:
    found = node.children if node else []
    return [part for part in found if (part.is_named and not part.is_extra) or part.type in KEYWORD_VALUES]


def word(node: Node | None) -> str:
    """An identifier, without the quotes of `@"name"`."""
    written = text(node)
    return written[2:-1] if written.startswith('@"') else written


def declared_name(node: Node) -> Node | None:
    if node.type == "variable_declaration":
        return next((part for part in parts_of(node)[:1] if part.type == "identifier"), None)
    return node.child_by_field_name("name") if node.type == "function_declaration" else None


def origin(node: Node) -> str:
    """The first word of a path such as `a.b` or `@import("a").b`. Nothing for any other expression."""
    while node.type == "field_expression" and (holder := node.child_by_field_name("object")):
        node = holder
    if node.type == "builtin_function":
        return name if (name := text(node.named_children[0])) in ("@import", "@This") else ""
    return text(node) if node.type == "identifier" else ""
