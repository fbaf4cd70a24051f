"""A call in any of the grammars, with its parts under one set of names."""

from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.graph.languages.syntax import children, text


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_CALLS = words("""
    annotation call call_expression function_call_expression member_call_expression method_invocation
    new_expression scoped_call_expression""")
# Grammars differ in what they call the parts of `receiver.name(...)`, and of `keyword=value`.
_CALLEE_FIELDS = ("function", "constructor")
_RECEIVER_FIELDS = ("object", "operand", "receiver", "scope")
_NAME_FIELDS = ("attribute", "property", "field", "method", "name")
_LABELLED = ("keyword_argument", "pair", "element_value_pair", "argument")


class Call(NamedTuple):
    node: Node
    name: str
    name_node: Node
    receiver: Node | None
    args: list[Node]
    keywords: dict[str, Node]

    def argument(self, position: int, *keywords: str) -> Node | None:
        """Find an argument that may be given by position or by keyword."""
        if position < len(self.args):
            return self.args[position]
        return next((self.keywords[keyword] for keyword in keywords if keyword in self.keywords), None)


def call_at(node: Node | None) -> Call | None:
    """Take a node as a call, a `new` or a Java annotation, if it is one."""
    if node is None or node.type not in _CALLS:
        return None
    callee = field(node, *_CALLEE_FIELDS) or node
    if callee.type == "await_expression":  # TypeScript's grammar reads `await f<T>()` as `(await f)<T>()`
        callee = callee.named_children[-1]
    name = field(callee, *_NAME_FIELDS) or callee
    args, keywords = [], {}
    for argument in children(node.child_by_field_name("arguments")):
        if argument.type in _LABELLED and (label := field(argument, "name", "key")):
            keywords[text(label).strip(":'\"")] = children(argument)[-1]
        elif argument.type == "argument":  # PHP wraps each
            args += children(argument)[-1:]
        else:
            args.append(argument)
    return Call(node, text(name), name, field(callee, *_RECEIVER_FIELDS), args, keywords)


def call_named_by(name: Node) -> Call | None:
    """Find the call whose callee ends in this name."""
    around = name.parent
    for _ in range(3):
        call = call_at(around)
        if call and call.name_node == name:
            return call
        around = around.parent if around else None
    return None


def field(node: Node, *names: str) -> Node | None:
    """Find the child under the first of some field names that a node has."""
    for name in names:
        if found := node.child_by_field_name(name):
            return found
    return None
