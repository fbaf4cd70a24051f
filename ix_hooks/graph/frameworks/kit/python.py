"""Small readers of Python's syntax, for the frameworks that find names in its strings."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import Definition, Expr, Facts
from ix_hooks.graph.languages.syntax import children, text

_SEQUENCES = ("list", "tuple", "set", "expression_list", "parenthesized_expression", "binary_operator")
_FAR = 1 << 20  # a column past the end of any line


def imports(source: bytes, modules: bytes) -> bool:
    """Tell whether a file imports a module that a pattern matches. A line break is sought faster than `^`."""
    return bool(re.search(rb"\n[ \t]*+(?:from|import) (?:%s)" % modules, b"\n" + source))


def string_in(node: Node | None) -> str:
    """Give the value of a plain string, and nothing for any other node."""
    if node is None or node.type != "string" or node.named_child_count != 3:
        return ""
    content = node.named_children[1]
    return text(content) if content.type == "string_content" else ""


def strings_in(node: Node | None) -> Iterator[Node]:
    """Yield a string, or those in lists and tuples of any depth."""
    if node and node.type in _SEQUENCES:
        for item in children(node):
            yield from strings_in(item)
    elif node and string_in(node):
        yield node


def assigned_field(value: Node) -> str:
    """Name the attribute that a class's body assigns a value to."""
    statement = value.parent
    if not statement or statement.type != "assignment":
        return ""
    around = statement.parent
    while around and around.type not in ("class_definition", "function_definition"):
        around = around.parent
    if not around or around.type != "class_definition":
        return ""
    return text(statement.child_by_field_name("left"))


def is_global(expr: Expr) -> bool:
    """Tell whether an expression is a module's name, or an attribute of one, and so no local value."""
    while expr and expr[0] == "member":
        expr = expr[1]
    return expr is not None and expr[0] in ("global", "imported", "module", "function", "variable")


def keys_in(node: Node | None) -> Iterator[Node]:
    """Yield the keys of a dictionary that are strings."""
    if node and node.type == "dictionary":
        for pair in children(node):
            yield from strings_in(pair.child_by_field_name("key"))


def value_of(facts: Facts, variable: Definition) -> Node | None:
    """Find the value in the statement that declares a field or a variable."""
    first, last = (variable.start - 1, 0), (variable.start - 1, _FAR)
    node: Node | None = facts.tree
    while node and node.type != "assignment":
        inside = (part for part in node.named_children if part.start_point < last and part.end_point > first)
        node = next(inside, None)
    return node.child_by_field_name("right") if node else None
