"""Reads names, and the lists of them in imports and exports."""

from tree_sitter import Node

from ix_hooks.graph.languages.syntax import children, text

# The two namespaces.
TERM, TYPE_LEVEL = "term", "type"
EVERYTHING = ".."
# Namespace (or `module`), qualifier, name, and the names in brackets after it.
Item = tuple[str, str, str, tuple[str, ...]]


def split(node: Node) -> tuple[str, Node]:
    """The qualifier and the bare name in `f`, `M.f`, `(M.+)` or a name in backticks."""
    while node.type in ("prefix_id", "infix_id", "field_name") and node.named_child_count:
        node = node.named_children[0]
    if node.type == "qualified" and (name := node.child_by_field_name("id")):
        return text(node.child_by_field_name("module")).removesuffix("."), name
    return "", node


def item(node: Node) -> Item:
    if node.type == "module_export":
        return "module", "", text(node.child_by_field_name("module")), ()
    field = node.child_by_field_name
    qualifier, name = split(field("variable") or field("type") or field("operator") or node)
    keyword = text(field("namespace"))
    is_type = keyword == "type" or (not keyword and name.type in ("name", "constructor_operator"))
    members = tuple(text(split(member)[1]) for member in children(field("children")))
    return TYPE_LEVEL if is_type or members else TERM, qualifier, text(name), members


def declared(node: Node) -> list[Node]:
    """The names that a signature, a binding, a clause or a constructor introduces."""
    if names := node.child_by_field_name("names"):
        return [split(name)[1] for name in children(names)]
    if name := node.child_by_field_name("name") or node.child_by_field_name("operator"):
        return [split(name)[1]]
    if node.type in ("function", "function_head_parens") and node.named_child_count:
        return declared(node.named_children[0])
    return declared(inner) if (inner := node.child_by_field_name("constructor")) else []


def parameters(clause: Node) -> list[Node]:
    """The patterns on the left of a clause, however its name is placed among them."""
    found: list[Node] = []
    for part in children(clause):
        if part.type == "function_head_parens":
            found += parameters(part)
        elif part.type == "infix":
            found += [side for side in children(part) if side != part.child_by_field_name("operator")]
        elif part.type == "patterns":
            found.append(part)
    return found
