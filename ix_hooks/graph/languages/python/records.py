"""What a class's source says beyond its facts: its stubs, and the constructor that its fields make."""

import re
from functools import lru_cache

from tree_sitter import Node

from ix_hooks.graph.facts import EITHER, KEYWORD
from ix_hooks.graph.languages.python.parsing import PARSER
from ix_hooks.graph.languages.syntax import children, text
from ix_hooks.graph.verify.checker import Parameters

# Bases from the standard library that bring no constructor and no field.
EMPTY_BASES = ("Generic", "abc.ABC")


def class_node(root: Node, key: str) -> Node | None:
    """A class by its key, unless it lies inside a function or a condition."""
    found: Node | None = root
    for name in key.split("."):
        found = _classes(found).get(name) if found else None
    return found


# Each of these is asked again for every member of a class.
source_of = lru_cache(text)


@lru_cache
def _members(owner: Node | None) -> dict[str, Node]:
    """The first of each name, with its decorators."""
    members = reversed(children(owner and owner.child_by_field_name("body")))
    return {text(_undecorated(member).child_by_field_name("name")): member for member in members}


def _undecorated(node: Node) -> Node:
    return node.child_by_field_name("definition") or node


@lru_cache
def _classes(holder: Node) -> dict[str, Node]:
    statements = children(holder.child_by_field_name("body") or holder)
    definitions = map(_undecorated, statements)
    return {
        text(node.child_by_field_name("name")): node
        for node in definitions
        if node.type == "class_definition"
    }


def is_stub(root: Node, holder: str, name: str) -> bool:
    """Whether a method is abstract, or does nothing but raise NotImplementedError."""
    if not (member := _members(class_node(root, holder)).get(name)):
        return False
    last = "".join(map(text, children(_undecorated(member).child_by_field_name("body"))[-1:]))
    return "abstractmethod" in text(member) or last.startswith("raise NotImplementedError")


def changed(before: str, after: str) -> set[str]:
    """The top-level records whose fields differ between two texts of a file."""
    if "dataclass" not in after and "NamedTuple" not in after:
        return set()
    old, new = (_classes(PARSER.parse(each.encode()).root_node) for each in (before, after))
    return {name for name in old.keys() & new.keys() if constructor([old[name]]) != constructor([new[name]])}


def constructor(family: list[Node | None]) -> Parameters | None:
    """The parameters of the last class, which comes after its bases. None if anything is unusual."""
    fields: dict[str, tuple[str, str, bool]] = {}
    for node in family:
        if node is None:
            return None
        decorators = "".join(text(part) for part in children(node.parent) if part.type == "decorator")
        if "dataclass" not in decorators and "NamedTuple" not in text(
            node.child_by_field_name("superclasses")
        ):
            return None
        if re.search(r"\binit\s*=|\*\*|\bkw_only\s*=\s*+(?!True\b)", decorators):
            return None
        passing = KEYWORD if "kw_only" in decorators else EITHER
        for statement in children(node.child_by_field_name("body")):
            if statement.type.endswith(("if_statement", "try_statement")):
                return None
            field = children(statement)[0] if statement.type == "expression_statement" else statement
            if field.type != "assignment":
                continue
            name, declared, value = (
                text(field.child_by_field_name(part)) for part in ("left", "type", "right")
            )
            if not declared and name in fields:
                return None
            if declared.endswith("KW_ONLY"):
                passing = KEYWORD
            elif declared and "ClassVar" not in declared:
                is_field = re.match(r"(?:\w+\.)?field\(", value)
                if is_field and re.search(r"\binit\s*=\s*False\b", value):
                    fields.pop(name, None)
                elif is_field and re.search(r"\binit\s*=|\*\*|\bkw_only\s*=\s*+(?!True\b)", value):
                    return None
                else:
                    # A field that is declared again keeps the default that a base gave it.
                    is_optional = (
                        "default" in value
                        if is_field
                        else bool(value) or (name in fields and fields[name][2])
                    )
                    fields[name] = (
                        name,
                        KEYWORD if is_field and "kw_only" in value else passing,
                        is_optional,
                    )
    return tuple(fields.values())
