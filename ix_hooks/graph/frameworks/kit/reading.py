"""Reads a file's syntax tree beside the facts that its language has already extracted.

A walk of the whole tree would cost as much again as the language's own. A pattern on the source finds the few
places that matter, and the tree then says what stands there.

A pattern is several times as fast if each of its alternatives begins with a plain character, since the engine
then skips to those. So `word(?<!\\wword)` stands for `\\bword`, and a name's end for the name.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from ix_hooks.graph.facts import Definition, Expr, Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at, call_named_by, field, words
from ix_hooks.graph.frameworks.kit.texts import Text
from ix_hooks.graph.languages.syntax import children, line, text

_STRINGS = words("""
    concatenated_string encapsed_string interpreted_string_literal raw_string_literal string
    string_literal template_string""")
_CONTENTS = words("""
    escape_sequence interpreted_string_literal_content raw_string_literal_content string_content
    string_fragment""")
_DELIMITERS = ("string_start", "string_end")
_WRAPPERS = words("""
    as_expression expression_list interpolation non_null_expression parenthesized_expression
    template_substitution""")
_BINARY = ("binary", "binary_expression", "binary_operator")
_PLAIN_NAMES = ("identifier", "variable_name", "shorthand_property_identifier")
_ASSIGNMENTS = words("""
    assignment assignment_expression assignment_statement const_spec short_var_declaration var_spec
    variable_declarator""")
_DECLARATIONS = words("""
    const_declaration export_statement expression_statement lexical_declaration local_variable_declaration
    var_declaration variable_declaration""")
_PLACEHOLDERS = {"%": r"%(?:\(\w+\))?[sdv]", "Sprintf": r"%[sdvq]", "format": r"\{[^{}]*\}|%[sd]"}
_MAX_DEPTH = 12


class Reading:
    def __init__(self, path: str, facts: Facts) -> None:
        self.path, self.facts = path, facts
        self.root: Node = facts.tree
        self._code = self.root.text or b""

    def find(self, pattern: re.Pattern[bytes]) -> Iterator[Node]:
        """Yield the smallest node around each match, or around its last group. Comments have none."""
        offset = self.root.start_byte
        for match in pattern.finditer(self._code):
            start, end = match.span(match.lastindex or 0)
            node = self.root.named_descendant_for_byte_range(offset + start, offset + end)
            if node and not node.is_extra:
                yield node

    def calls(self, pattern: re.Pattern[bytes]) -> Iterator[Call]:
        """Yield the calls whose last name a pattern finds."""
        for name in self.find(pattern):
            if call := call_named_by(name):
                yield call

    def expr(self, node: Node | None) -> Expr:
        """Give what the language made of a name, or of a dotted one. Most make nothing of a local."""
        if node is None:
            return None
        last = node
        while last.named_child_count:
            last = last.named_children[-1]
        found = self.namesakes(last)
        if len(found) > 1:  # as in `a.index, b.index`
            written = re.findall(r"\w+", text(node))
            return max(found, key=lambda expr: _likeness(repr(expr), written))
        return found[0] if found else None

    def namesakes(self, name: Node) -> list[Expr]:
        """List the references on a name's line that may be its own."""
        return self._references.get((text(name), line(name)), [])

    @cached_property
    def _references(self) -> dict[tuple[str, int], list[Expr]]:
        found: dict[tuple[str, int], list[Expr]] = {}
        for (name, _, expr), sites in self.facts.references.items():
            for number, _ in sites:
                found.setdefault((name, number), []).append(expr)
        return found

    def owner(self, node: Node) -> str:
        """Give the key of the definition around a node, which is empty at the top level."""
        return self._owners.get(line(node), "")

    @cached_property
    def _owners(self) -> dict[int, str]:
        """Give each line its innermost definition. Of two on the same lines, that is the first."""
        around = [each for each in reversed(self.facts.definitions) if each.kind != "field"]
        owners: dict[int, str] = {}
        for each in sorted(around, key=lambda each: (each.start, -each.end)):
            owners.update(dict.fromkeys(range(each.start, each.end + 1), each.key))
        return owners

    def definition(self, name: Node | None) -> Definition | None:
        """Find the definition that a name declares."""
        return self._definitions.get((text(name), line(name))) if name else None

    @cached_property
    def _definitions(self) -> dict[tuple[str, int], Definition]:
        return {(each.name, each.line): each for each in self.facts.definitions}

    def assigned(self, name: Node) -> Node | None:
        """Find the value last assigned to a plain name, in the statements above it in the blocks around."""
        place = name
        while not _declares_parameter(place, name) and (around := place.parent):
            # Not `prev_named_sibling`, which begins at the root for each step.
            start = place.start_byte
            for above in reversed(around.named_children):
                if above.start_byte < start and (value := _value_assigned(above, name)):
                    return value
            place = around
        return None

    def held(self, node: Node) -> Node | None:
        """Find the value of a plain name, or of a Python `self.name` that its class assigns exactly once."""
        if node.type in _PLAIN_NAMES:
            return self.assigned(node)
        if node.type != "attribute" or text(field(node, "object")) != "self":
            return None
        owner = node.parent
        while owner and owner.type != "class_definition":
            owner = owner.parent
        if not owner:
            return None
        if owner.id not in self._attributes:
            self._attributes[owner.id] = _assignments_in(owner)
        signs = self._attributes[owner.id].get(text(field(node, "attribute")), [])
        assignment = len(signs) == 1 and owner.named_descendant_for_byte_range(signs[0], signs[0] + 1)
        return field(assignment, "right") if assignment and assignment.type == "assignment" else None

    @cached_property
    def _attributes(self) -> dict[int, dict[str, list[int]]]:
        return {}

    def literal(self, node: Node | None) -> str | None:
        """Give the value of a string that is all there in the file."""
        parts = self.text(node)
        strings = [part for part in parts if isinstance(part, str)]
        return "".join(strings) if len(strings) == len(parts) else None

    def text(self, node: Node | None, depth: int = 0) -> Text:
        """Read an expression that builds a string, by interpolation, `+` or formatting."""
        if node is None or depth > _MAX_DEPTH:
            return (None,)
        if node.type in _CONTENTS:
            return (text(node),)
        if node.type in _STRINGS:
            return self._joined([part for part in children(node) if part.type not in _DELIMITERS], depth)
        if node.type in _WRAPPERS:
            return self._joined(children(node)[:1], depth)
        if node.type in _BINARY:
            return self._operation(node, depth)
        if call := call_at(node):
            return self._formatted(call, depth)
        if value := self.held(node):
            return self.text(value, depth + 1)
        if re.fullmatch(r"[\w.:\\]+", text(node)):
            return (self.expr(node),)
        return (None,)

    def _joined(self, nodes: list[Node], depth: int) -> Text:
        return tuple(part for node in nodes for part in self.text(node, depth + 1))

    def _operation(self, node: Node, depth: int) -> Text:
        operator, operands = text(node.child_by_field_name("operator")), children(node)
        if operator in ("+", "."):
            return self._joined(operands, depth)
        if operator == "%":
            return self._filled(operands[0], _PLACEHOLDERS["%"], [], depth)
        return (None,)

    def _formatted(self, call: Call, depth: int) -> Text:
        if call.name not in _PLACEHOLDERS:
            return (self.expr(call.node.child_by_field_name("function") or call.name_node),)
        if call.receiver and call.receiver.type in _STRINGS:
            return self._filled(call.receiver, _PLACEHOLDERS[call.name], call.args, depth)
        return self._filled(call.argument(0), _PLACEHOLDERS[call.name], call.args[1:], depth)

    def _filled(self, template: Node | None, placeholder: str, args: list[Node], depth: int) -> Text:
        parts: list[str | Expr] = []
        values = iter(args)
        for part in self.text(template, depth + 1):
            if not isinstance(part, str):
                parts.append(part)
                continue
            first, *rest = re.split(placeholder, part)
            parts.append(first)
            for piece in rest:
                parts += [*self.text(next(values, None), depth + 1), piece]
        return tuple(part for part in parts if part != "")


def _assignments_in(owner: Node) -> dict[str, list[int]]:
    """Find the `=` of each assignment to an attribute of a Python class, by the attribute's name."""
    indent = (field(owner, "body") or owner).start_point[1]
    signs: dict[str, list[int]] = {}
    for found in re.finditer(
        rb"\n(?:[ \t]{%d}|[ \t]++(?:self|cls)\.)(\w+) \+?(=) " % indent, owner.text or b""
    ):
        signs.setdefault(found[1].decode(), []).append(owner.start_byte + found.start(2))
    return signs


def _likeness(expr: str, written: list[str]) -> tuple[int, int]:
    shared = sum(min(expr.count(repr(word)), written.count(word)) for word in set(written))
    return shared, -len(expr)


def _declares_parameter(function: Node, name: Node) -> bool:
    parameters = field(function, "parameters", "parameter")
    return parameters is not None and text(name) in re.findall(r"[\w$]+", text(parameters))


def _value_assigned(statement: Node, name: Node) -> Node | None:
    if statement.type in _DECLARATIONS:
        return next(filter(None, (_value_assigned(part, name) for part in children(statement))), None)
    if statement.type not in _ASSIGNMENTS or text(field(statement, "left", "name")) != text(name):
        return None
    value = field(statement, "right", "value")
    if value and value.type == "expression_list":
        return value.named_children[0]
    return value
