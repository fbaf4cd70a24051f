"""Reads expressions and statements. Types are values in Zig, so one walk serves both.

Pointers, optionals and error unions are looked through: each stands for what it holds.
"""

from collections import ChainMap
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, IMPORT, TYPE, VALUE, Expr, Facts, union
from ix_hooks.graph.languages.syntax import TOO_DEEP, line, text
from ix_hooks.graph.languages.zig.nodes import CONTAINERS, KEYWORD_VALUES, parts_of, word

OUTSIDE = ("foreign", "")
_WRAPPERS = frozenset(
    (
        "pointer_type",
        "nullable_type",
        "error_union_type",
        "try_expression",
        "comptime_expression",
        "parenthesized_expression",
        "null_coercion_expression",
        "dereference_expression",
        "unary_expression",
    )
)
_BRANCHING = frozenset(
    (
        "if_statement",
        "if_expression",
        "if_type_expression",
        "while_statement",
        "while_expression",
        "for_statement",
        "for_expression",
        "catch_expression",
        "else_clause",
        "errdefer_statement",
    )
)
_JUMPS = ("return_expression", "break_expression", "continue_expression", *KEYWORD_VALUES)


@dataclass
class Scope:
    container: str = ""
    owner: str = ""
    # What a name stands for, and whether a mention of it can lead to a symbol.
    names: ChainMap[str, tuple[Expr, bool]] = field(default_factory=ChainMap)
    in_function: bool = False
    result: Expr = None  # the function's return type
    returned: list[Expr] = field(default_factory=list)
    # For each labelled block around: the type that is expected of it, and the values that leave it.
    labels: dict[str, tuple[Expr, list[Expr]]] = field(default_factory=dict)

    def inner(self) -> "Scope":
        return replace(self, names=self.names.new_child())


class Expressions:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def declaration(self, node: Node, scope: Scope) -> Expr:
        """Read a container, a local variable or a function."""
        raise NotImplementedError

    def visit(self, node: Node | None, scope: Scope, relation: str = VALUE, expected: Expr = None) -> Expr:
        """Record the references in a node, and return its value. `expected` is the type that it must have."""
        try:
            return self._visit(node, scope, relation, expected) if node else None
        except RecursionError:
            self.facts.problem = TOO_DEEP
            return None

    def refer(self, name: Node, relation: str, expr: Expr, scope: Scope) -> None:
        site = expr if relation == CALL and expr and expr[0] == "member" else ("symbol", expr)
        self.facts.refer(word(name), relation, site, line(name), scope.owner)

    def _visit(self, node: Node, scope: Scope, relation: str, expected: Expr) -> Expr:
        kind, parts = node.type, parts_of(node)
        if kind == "identifier":
            expr, is_shared = scope.names.get(word(node), (OUTSIDE, False))
            if is_shared:
                self.refer(node, relation, expr, scope)
            return expr
        if kind == "field_expression":
            return self._member(node, scope, relation, expected)
        if kind in CONTAINERS or kind in ("variable_declaration", "function_declaration"):
            return self.declaration(node, scope)
        if kind in _BRANCHING:
            return self._branches(node, scope, expected)
        if not parts:
            return OUTSIDE if kind in ("builtin_type", "integer") else ("null",) if kind in _JUMPS else None
        if kind in _WRAPPERS:
            return [self.visit(part, scope, relation, expected) for part in parts][-1]
        match kind:
            case "call_expression":
                callee = self.visit(parts[0], scope, CALL, expected)
                arguments = [self.visit(part, scope) for part in parts[1:]]
                # Only the standard library's generic types are given their arguments.
                needed = 2 if "HashMap" in text(parts[0].child_by_field_name("member") or parts[0]) else 1
                return self._extend("call", callee, tuple(arguments[:needed]), scope)
            case "builtin_function":
                return self._builtin(text(parts[0]), parts_of(parts[-1]), scope)
            case "slice_type" | "array_type":
                return ("slice", [self.visit(part, scope, relation) for part in parts][-1])
            case "struct_initializer":
                built = self.visit(parts[0], scope, CALL if parts[0].type != "array_type" else TYPE)
                self.visit(parts[-1], scope, expected=built)
                return ("instance", built)
            case "anonymous_struct_initializer":
                return self.visit(parts[-1], scope, expected=expected)
            case "assignment_expression" if expected and parts[0].type == "field_expression":
                wanted: Expr = ("type_of", ("member", ("instance", expected), text(parts[0])[1:]))
                return self.visit(parts[-1], scope, expected=self.facts.keep(scope.owner, wanted))
            case "initializer_list":
                for part in parts:
                    self.visit(
                        part, scope, expected=expected if part.type == "assignment_expression" else None
                    )
                return None
            case "index_expression":
                values = [self.visit(part, scope) for part in parts]
                is_slice = any(".." in text(part) for part in parts[1:])
                return values[0] if is_slice else ("element", values[0])
            case "binary_expression" if text(node.child_by_field_name("operator")) == "orelse":
                self.visit(parts[-1], scope, expected=expected)
                return self.visit(parts[0], scope)
            case "switch_expression":
                return self._switch(parts, scope, expected)
            case "return_expression":
                scope.returned.append(self.visit(parts[0], scope, expected=scope.result))
                return ("null",)
            case "labeled_type_expression" if len(parts) == 2:
                results: list[Expr] = []
                labels = {**scope.labels, text(parts[0]).rstrip(": "): (expected, results)}
                self.visit(parts[1], replace(scope, labels=labels))
                return self.facts.keep(scope.owner, union(results))
            case "break_expression" if len(parts) == 2 and text(parts[0]).lstrip(": ") in scope.labels:
                wanted, results = scope.labels[text(parts[0]).lstrip(": ")]
                results.append(self.visit(parts[1], scope, expected=wanted))
                return ("null",)
            case "parameter":
                return self.visit(node.child_by_field_name("type"), scope, TYPE)
            case "block_label" | "break_label" | "error_type":
                return None
        inner = scope.inner() if kind == "block" else scope
        for part in parts:
            self.visit(part, inner)
        return ("null",) if kind in _JUMPS else OUTSIDE if kind == "string" else None

    def _extend(self, operation: str, subject: Expr, rest: tuple[object, ...], scope: Scope) -> Expr:
        """The grammar reads `[]a.B` as `([]a).B`, which this puts right."""
        if subject and subject[0] == "slice":
            return ("slice", self._extend(operation, subject[1], rest, scope))
        return (operation, self.facts.keep(scope.owner, subject), *rest)

    def _member(self, node: Node, scope: Scope, relation: str, expected: Expr) -> Expr:
        holder, name = node.child_by_field_name("object"), node.child_by_field_name("member")
        if name is None or not (holder or expected):
            return None
        # With nothing before the dot, as in `.init()`, the name belongs to the type that is expected.
        owner = self.visit(holder, scope, TYPE if relation == TYPE else VALUE) if holder else expected
        expr = self._extend("member", owner if holder else ("expected", owner), (word(name),), scope)
        site = expr
        while site and site[0] == "slice":
            site = site[1]
        self.refer(name, relation, site, scope)
        return expr

    def _builtin(self, name: str, arguments: list[Node], scope: Scope) -> Expr:
        values = [self.visit(argument, scope) for argument in arguments]
        if name == "@import" and arguments:
            spec = text(arguments[0])[1:-1]
            self.facts.refer(spec, IMPORT, ("module", spec), line(arguments[0]), scope.owner)
            return ("module", spec)
        if name == "@This":
            return ("class", scope.container)
        if name in ("@as", "@TypeOf") and values:
            return ("instance" if name == "@as" else "type_of", values[0])
        return OUTSIDE if name == "@cImport" else None

    def _bind(self, payload: Node, values: list[Expr], scope: Scope) -> None:
        for index, name in enumerate(parts_of(payload)):
            value = values[index] if index < len(values) else None
            scope.names[word(name)] = (self.facts.keep(scope.owner, value), False)

    def _branches(self, node: Node, scope: Scope, expected: Expr) -> Expr:
        """An `if`, a loop or a `catch`. A payload captures from the expressions before it."""
        is_loop, is_if = node.type.startswith("for"), node.type.startswith("if")
        captures = not node.type.startswith(("catch", "else", "errdefer"))
        inner = scope.inner()
        values: list[Expr] = []
        for part in node.children:
            if part.type == "else":
                inner, captures = scope.inner(), False
            elif part.type == "payload":
                held: list[Expr] = [("element", value) if is_loop else value for value in values]
                self._bind(part, held if captures else [OUTSIDE], inner)
            elif (
                (part.is_named or part.type in KEYWORD_VALUES)
                and not part.is_extra
                and part.type != "block_label"
            ):
                is_result = bool(values) == is_if and not is_loop
                values.append(self.visit(part, inner, expected=expected if is_result else None))
        if node.type == "catch_expression":
            return values[0] if values else None
        return self.facts.keep(scope.owner, union(values[1:])) if is_if else None

    def _switch(self, parts: list[Node], scope: Scope, expected: Expr) -> Expr:
        subject: Expr = None
        results: list[Expr] = []
        for case in parts:
            if case.type != "switch_case":
                subject = self.facts.keep(scope.owner, self.visit(case, scope))
                continue
            inner, steps = scope.inner(), parts_of(case)
            for step in steps[:-1]:
                if step.type == "payload":
                    tags = [text(tag) for tag in steps[:-2]]
                    fields = union(
                        ("member", subject, tag[1:]) if tag.startswith(".") else None for tag in tags
                    )
                    self._bind(step, [fields], inner)
                else:
                    self.visit(step, scope)
            results += [self.visit(step, inner, expected=expected) for step in steps[-1:]]
        return self.facts.keep(scope.owner, union(results))
