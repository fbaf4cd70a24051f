"""Finds the names in expressions, patterns and types, and keeps track of the local ones that hide them."""

from collections import ChainMap
from dataclasses import dataclass, field

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, TYPE, VALUE, Expr, Facts
from ix_hooks.graph.languages.haskell.names import TERM, TYPE_LEVEL, declared, parameters, split
from ix_hooks.graph.languages.syntax import TOO_DEEP, children, line, span, text

_NAMES = frozenset(
    (
        "variable",
        "constructor",
        "name",
        "operator",
        "constructor_operator",
        "qualified",
        "prefix_id",
        "infix_id",
    )
)
# Operators that apply the function on their left, or on their right.
_APPLY_LEFT = frozenset(("$", "$!", "<$>", "<$!>", "=<<", ".", ">=>", "<=<", ">>>", "<<<"))
_APPLY_RIGHT = frozenset(("&", "<&>", ">>=", ".", ">=>", "<=<", ">>>", "<<<"))
_SEQUENCES = frozenset(("do", "qualifiers", "guards"))


@dataclass
class Scope:
    owner: str = ""
    # A local function's expression, or None for any other local name.
    names: ChainMap[str, Expr] = field(default_factory=ChainMap)
    # The constructors of the `C {..}` patterns around, whose fields are local names too.
    wildcards: tuple[Expr, ...] = ()

    def inner(self, owner: str = "") -> "Scope":
        return Scope(owner or self.owner, self.names.new_child(), self.wildcards)


class Expressions:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def refer(self, node: Node, relation: str, scope: Scope, namespace: str = TERM) -> None:
        qualifier, name = split(node)
        word = text(name)
        expr: Expr = ("visible", qualifier, TYPE_LEVEL if name.type == "name" else namespace, word)
        if name.type == "name":
            relation = TYPE if relation in (CALL, VALUE) else relation
        elif not qualifier and word in scope.names:
            expr = scope.names[word]
        elif not qualifier and scope.wildcards and name.type == "variable":
            expr = ("unless_field", expr, word, *scope.wildcards)
        if expr:
            self.facts.refer(word, relation, expr, line(name), scope.owner)

    def types(self, node: Node | None, scope: Scope, relation: str = TYPE) -> None:
        pending = [node] if node else []
        while pending:
            node = pending.pop()
            if node.type not in _NAMES:
                pending += children(node)
            elif (kind := split(node)[1].type) != "variable":
                self.refer(node, relation, scope, TERM if kind == "constructor" else TYPE_LEVEL)

    def pattern(self, node: Node, scope: Scope) -> None:
        """Bind a pattern's variables in the scope."""
        pending = [node]
        while pending:
            node = pending.pop()
            part = node.child_by_field_name
            if node.type in _NAMES:
                name = split(node)[1]
                if name.type in ("variable", "operator"):
                    scope.names[text(name)] = None
                else:
                    self.refer(node, TYPE, scope)
            elif node.type == "view_pattern" and (view := part("expression")):
                self.visit(view, scope, CALL)
                pending += children(node)[1:]
            elif node.type in ("signature", "type_binder"):
                self.types(part("type"), scope)
                pending += node.children_by_field_name("pattern")
            elif node.type == "field_pattern" and (inner := part("pattern")):
                pending.append(inner)
            else:
                if node.type == "record" and (constructor := part("constructor")) and _has_wildcard(node):
                    qualifier, name = split(constructor)
                    scope.wildcards = (*scope.wildcards, (qualifier, text(name)))
                pending += reversed(children(node))

    def visit(self, node: Node, scope: Scope, relation: str = VALUE) -> None:
        """`relation` is CALL where the expression is applied, composed or run."""
        try:
            self._visit(node, scope, relation)
        except RecursionError:
            self.facts.problem = TOO_DEEP

    def _visit(self, node: Node, scope: Scope, relation: str) -> None:
        kind, part = node.type, node.child_by_field_name
        if kind in _NAMES:
            self.refer(node, relation, scope)
        elif kind == "apply":
            while node.type == "apply" and (function := node.child_by_field_name("function")):
                for argument in node.children_by_field_name("argument"):
                    self.visit(argument, scope)
                node = function
            if node.type != "apply":
                self.visit(node, scope, CALL)
        elif kind == "infix":
            self._operators(node, scope)
        elif kind in ("lambda", "alternative"):
            self.clause(node, [p for p in (part("patterns"), part("pattern")) if p], scope.inner())
        elif kind in _SEQUENCES:
            self._statements(children(node), scope.inner())
        elif kind == "list_comprehension":
            inner = scope.inner()
            for qualifiers in node.children_by_field_name("qualifiers"):
                self._statements(children(qualifiers), inner)
            self._body(node, inner)
        elif kind in ("let_in", "match"):
            inner = scope.inner()
            self.bindings(part("binds"), inner)
            self._statements(children(part("guards")), inner)
            self._body(node, inner)
        elif kind in ("signature", "type_application"):
            self.types(part("type"), scope)
            self._body(node, scope)
        elif kind == "proc" and (pattern := part("pattern")):
            self.pattern(pattern, scope := scope.inner())
            for command in children(node)[1:]:
                self.visit(command, scope)
        elif kind == "field_update" and part("expression"):
            self._body(node, scope)
        elif kind == "quoted_decls":
            self.bindings(node, scope.inner())
        elif kind not in ("field_name", "quoted_type", "quoted_pattern"):
            for child in children(node):
                is_built = kind == "record" and child == part("expression") and child.type != "variable"
                is_applied = (
                    is_built or kind == "quoter" or (kind.endswith("_section") and _is_operator(child))
                )
                self.visit(
                    child, scope, CALL if is_applied else relation if kind in ("parens", "exp") else VALUE
                )

    def _body(self, node: Node, scope: Scope, relation: str = VALUE) -> None:
        for expression in node.children_by_field_name("expression"):
            self.visit(expression, scope, relation)

    def _operators(self, node: Node, scope: Scope) -> None:
        """The grammar knows no precedence: it nests every chain to the right."""
        is_applied = False
        while node.type == "infix" and len(parts := children(node)) == 3:
            left, operator, node = parts
            self.visit(left, scope, CALL if is_applied or text(operator) in _APPLY_LEFT else VALUE)
            self.visit(operator, scope, CALL)
            is_applied = text(operator) in _APPLY_RIGHT
        for last in children(node) if node.type == "infix" else [node]:
            self.visit(last, scope, CALL if is_applied else VALUE)

    def _statements(self, statements: list[Node], scope: Scope) -> None:
        for statement in statements:
            if statement.type == "let":
                self.bindings(statement.child_by_field_name("binds"), scope)
            elif statement.type == "rec":
                for inner in children(statement):
                    for early in inner.children_by_field_name("pattern"):
                        self.pattern(early, scope)
                self._statements(children(statement), scope)
            elif pattern := statement.child_by_field_name("pattern"):
                self._body(statement, scope, CALL if statement.type == "bind" else VALUE)
                self.pattern(pattern, scope)
            else:
                self.visit(statement, scope, CALL if statement.type == "exp" else VALUE)

    def clause(self, node: Node, patterns: list[Node], scope: Scope) -> None:
        for pattern in patterns:
            self.pattern(pattern, scope)
        if binds := node.child_by_field_name("binds"):
            self.bindings(binds, scope := scope.inner())
        for match in node.children_by_field_name("match"):
            self.visit(match, scope)
        self._body(node, scope)

    def bindings(self, group: Node | None, scope: Scope) -> None:
        """The declarations of a `let` or a `where`, each of which sees all the others."""
        nodes = children(group)
        keys: dict[str, str] = {}
        for word, (name, clauses) in grouped(nodes).items():
            scope.names[word] = None
            if any(clause.type == "function" for clause in clauses):
                keys[word] = self.facts.define(
                    scope.owner, word, "function", line(name), extent(clauses), "local"
                )
                scope.names[word] = ("function", keys[word])
        for node in nodes:
            if node.type == "bind" and (pattern := node.child_by_field_name("pattern")):
                self.pattern(pattern, scope)
        self.bodies(nodes, keys, scope)

    def bodies(self, nodes: list[Node], keys: dict[str, str], scope: Scope) -> None:
        for node in nodes:
            if node.type == "signature":
                for name in declared(node):
                    self.types(node.child_by_field_name("type"), scope.inner(keys.get(text(name), "")))
            elif node.type in ("function", "bind"):
                owner = next((keys.get(text(name), "") for name in declared(node)), "")
                self.clause(node, parameters(node) if node.type == "function" else [], scope.inner(owner))


def grouped(nodes: list[Node]) -> dict[str, tuple[Node, list[Node]]]:
    """For each name among some declarations: where it is defined, and its signature and clauses."""
    found: dict[str, tuple[Node, list[Node]]] = {}
    for node in nodes:
        if node.type in ("signature", "function", "bind"):
            for name in declared(node):
                first, clauses = found.get(text(name), (name, []))
                clauses.append(node)
                is_apart = len(clauses) == 2 and extent(clauses)[0] > line(first)
                found[text(name)] = (name if is_apart else first, clauses)
    return found


def extent(clauses: list[Node]) -> tuple[int, int]:
    """The lines of a function's clauses, with its signature unless that stands apart from them."""
    if len(clauses) > 1 and clauses[0].type == "signature":
        after = clauses[0].next_named_sibling
        while after and after.type in ("comment", "haddock", "pragma"):
            after = after.next_named_sibling
        if after != clauses[1]:
            clauses = clauses[1:]
    return line(clauses[0]), span(clauses[-1])[1]


def _has_wildcard(record: Node) -> bool:
    return any(text(field) == ".." for field in record.children_by_field_name("field")[-1:])


def _is_operator(node: Node) -> bool:
    return node.type == "infix_id" or split(node)[1].type in ("operator", "constructor_operator")
