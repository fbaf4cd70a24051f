"""Svelte's props, stores and reactive statements.

It reads `export let`, runes, `$:`, `$store`, blocks, snippets, `let:`, actions, transitions and bindings. A
SvelteKit page's `data` comes from the `load` functions.

Not resolved: dispatched events, contexts without a type, props given by a spread or as children, and `form`.

Tried on Xyphyn/photon, pocket-id/pocket-id, sveltejs/realworld and huggingface/chat-ui.
"""

import posixpath
import re
from functools import cached_property

from tree_sitter import Node

from ix_hooks.graph import facts as f
from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.languages.typescript import keys
from ix_hooks.graph.languages.typescript.components.markup.elements import Element, Part
from ix_hooks.graph.languages.typescript.components.template import TemplateReader
from ix_hooks.graph.languages.typescript.functions import bound_names
from ix_hooks.graph.languages.typescript.scopes import NULL, Frame, field, first_child, unwrapped
from ix_hooks.graph.languages.typescript.statements import declaration_in, declared_names

_RUNE = re.compile(
    rb"\$(?:bindable|derived|effect|host|inspect|props|state)(?:\.(?:by|id|pre|raw|root|snapshot))?[(<]"
)
_DECLARATIONS = ("lexical_declaration", "variable_declaration")


class SvelteReader(TemplateReader):
    def instance_script(self, statements: list[Node]) -> None:
        """What it exports are members of the component. A name that only `$:` assigns is declared by that."""
        self.frame.exports = self.key
        declared = {name for node in statements for name in declared_names(declaration_in(node))}
        self._reactive: set[str] = set()
        for assignment in filter(None, map(_reactive_assignment, statements)):
            names = set(bound_names(assignment.child_by_field_name("left")))
            self._reactive |= {name for name in names - declared - self.top.names.keys() if name[0] != "$"}
        for name in sorted(self._reactive):
            self.declare(name)
        self.statements(statements)
        self._type_page_data()

    def _type_page_data(self) -> None:
        """Give the prop `data` of a SvelteKit page or layout its value, if it has no type."""
        file = posixpath.basename(self.path)
        for entry, seen in self.fields.items() if file.startswith(("+page", "+layout")) else ():
            if (seen.owner, seen.name) == (self.key, "data") and self.names[entry] == field(None):
                self.names[entry] = field(("page_data", file.startswith("+layout")))

    def run_labeled_statement(self, node: Node) -> None:
        assignment = _reactive_assignment(node) if self.frame.exports == self.key else None
        target = assignment and assignment.child_by_field_name("left")
        names = set(bound_names(target))
        if not assignment or not target or not names or not names <= self._reactive:
            self.statements_inside(node, None)
            return
        self._reactive -= names
        frame, key = self.frame, ""
        if target.type == "identifier":
            key = self.define(target, node, "variable")
            self.frame = Frame(self.top, key, key, False)
        held = self.value(assignment.child_by_field_name("right"))
        self.frame = frame

        def bind(name: Node, part: Expr) -> None:
            self.bind(text(name), ("variable", key or self.define(name, node, "variable"), part))

        self.destructure(target, held, bind)

    # Props.

    @cached_property
    def _exported(self) -> str:
        return self.new_props()

    def run_export_statement(self, node: Node) -> None:
        declaration = node.child_by_field_name("declaration")
        if self.frame.exports != self.key:
            super().run_export_statement(node)
        elif declaration and declaration.type in _DECLARATIONS and declaration.children[0].type != "const":
            for declarator in children(declaration):
                self._export_prop(declarator)
        else:
            super().run_export_statement(node)
            for item in children(first_child(node)):  # `export { kind as class }`
                if item.type == "export_specifier" and (alias := item.child_by_field_name("alias")):
                    self.add_prop(self._exported, alias, item, self.resolve(text(first_child(item))))

    def _export_prop(self, declarator: Node) -> None:
        name, annotation = declarator.child_by_field_name("name"), declarator.child_by_field_name("type")
        declared = self.annotation(annotation) or self.documented_type(declarator)
        default = self.value(declarator.child_by_field_name("value"), declared)
        if self.is_typed and not annotation and default and default != NULL:
            declared = ("loose", default)
        if name and name.type == "identifier":
            self.bind(text(name), self.add_prop(self._exported, name, declarator, declared))
            if not declarator.child_by_field_name("value"):
                self.facts.append(self._exported + keys.REQUIRED, text(name))

    def holds_props(self, value: Node) -> bool:
        return value.type == "call_expression" and text(value.child_by_field_name("function")) == "$props"

    def props_type(self, value: Node, annotation: Node | None, pattern: Node) -> Expr:
        annotation = annotation or first_child(value.child_by_field_name("type_arguments"))
        if annotation:
            return self.add_props(self.annotation_for(self.key, annotation))
        return self.props_in(pattern)

    # Names.

    def _name(self, node: Node, relation: str) -> Expr:
        """Read `$cart` as the value of the store `cart`."""
        name = text(node)
        if name == "$$self":
            self.facts.refer(self.key, relation, ("class", self.key), line(node), self.frame.owner)
            return ("class", self.key)
        store = self.lookup(name[1:]) if name[:1] == "$" and not self.lookup(name) else None
        if not store or _RUNE.match(self.source, node.start_byte):
            return super()._name(node, relation)
        self.facts.refer(name[1:], f.VALUE, store.expr, line(node), self.frame.owner)
        return ("stored", store.expr)

    def assign_one(self, target: Node, held: Expr) -> None:
        if target.type == "identifier" and text(target)[:1] == "$" and not self.lookup(text(target)):
            self.value(target)
        else:
            super().assign_one(target, held)

    def template_ref(self, part: Part, component: Expr, element: Element) -> None:
        if target := self.node_of(part.code):
            self.assign_one(target, component and ("instance_of", component))


def _reactive_assignment(statement: Node) -> Node | None:
    if statement.type != "labeled_statement" or text(statement.child_by_field_name("label")) != "$":
        return None
    inner = unwrapped(first_child(statement.child_by_field_name("body")))
    return inner if inner and inner.type == "assignment_expression" else None
