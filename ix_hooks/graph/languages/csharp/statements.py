"""Reads C#'s statements, and the local names that they bind."""

from tree_sitter import Node

from ix_hooks.graph.facts import VALUE, Expr
from ix_hooks.graph.languages.csharp.expressions import Expressions
from ix_hooks.graph.languages.csharp.types import built_in
from ix_hooks.graph.languages.syntax import child, children, every, text


class Statements(Expressions):
    def on_goto_statement(self, node: Node) -> None:
        """Its name is a label."""

    def on_block(self, node: Node) -> None:
        with self.block():
            self.statements(children(node))

    on_for_statement = on_using_statement = on_catch_clause = on_fixed_statement = on_block
    on_switch_body = on_query_expression = on_block

    def statements(self, nodes: list[Node]) -> None:
        self.visit_all(nodes)

    def on_variable_declaration(self, node: Node) -> None:
        declared = self.declared(node)
        for declarator in every(node, "variable_declarator"):
            name = declarator.child_by_field_name("name")
            values = [self.expecting(inner, declared) for inner in children(declarator) if inner != name]
            if name:
                self.field(name, declared or (values[-1] if values else None))

    def on_declaration_expression(self, node: Node) -> Expr:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        self.visit_all(inner for inner in children(node) if inner not in (name, written))
        declared = self.declared(node)
        if name:
            self.bind(self.word(name), declared)
        return declared

    on_catch_declaration = on_parameter = on_declaration_expression

    # Patterns.

    def on_is_pattern_expression(self, node: Node) -> Expr:
        self._pattern(node.child_by_field_name("pattern"), self.keep(self.part(node, "expression")))
        return built_in("Boolean")

    def on_switch_expression(self, node: Node) -> Expr:
        subject, values = self.keep(self.visit(node.children[0])), []
        for arm in every(node, "switch_expression_arm"):
            with self.block():
                self._pattern(next(iter(children(arm)), None), subject)
                values += self.visit_all(arm.children[1:])[-1:]
        return self.one_of(values)

    def _pattern(self, node: Node | None, subject: Expr) -> None:
        """Read a pattern. A name in it that has no type is the subject, or the property that it follows."""
        if node is None or node.type not in ("declaration_pattern", "recursive_pattern", "var_pattern"):
            self.visit(node)
            return
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        is_tested = node.type == "recursive_pattern" and subject
        value = self.keep(self.declared(node) or (("present", subject) if is_tested else subject))
        for inner in children(node):
            if inner.type == "property_pattern_clause":
                for parts in map(children, every(inner, "subpattern")):
                    is_named = value and len(parts) == 2 and parts[0].type == "identifier"
                    self._pattern(parts[-1], self.member(value, parts[0], VALUE) if is_named else None)
            elif inner not in (name, written):
                self.visit(inner)
        if name:
            self.bind(self.word(name), value)

    def on_declaration_pattern(self, node: Node) -> None:
        self._pattern(node, None)

    on_recursive_pattern = on_var_pattern = on_declaration_pattern

    # Queries and loops.

    def on_from_clause(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            items = self.visit(children(node)[-1])
            self.bind(self.word(name), self.declared(node) or ("element", items))

    def on_parenthesized_variable_designation(self, node: Node) -> None:
        self.take_apart(node, None)

    on_join_into_clause = on_parenthesized_variable_designation

    def on_let_clause(self, node: Node) -> None:
        name = child(node, "identifier")
        values = self.visit_all(inner for inner in children(node) if inner != name)
        self.bind(text(name), values[0] if values and node.type == "let_clause" else None)

    on_join_clause = on_let_clause

    def on_foreach_statement(self, node: Node) -> None:
        items, name = self.part(node, "right"), node.child_by_field_name("left")
        with self.block():
            if name and name.type == "identifier":
                self.bind(self.word(name), self.declared(node) or ("element", items))
            elif parts := child(name, "parenthesized_variable_designation"):
                self.take_apart(parts, ("element", items))
            else:
                self.visit(name)
            self.part(node, "body")
