"""Astro's props: `Astro.props`, whose type is the frontmatter's `Props`.

Markup inside expressions, other frameworks' components and the browser's scripts are read. Content
collections, `Astro.glob` and the props that `getStaticPaths` gives are not. Tried on onwidget/astrowind.
"""

from tree_sitter import Node

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.syntax import children, text
from ix_hooks.graph.languages.typescript import keys
from ix_hooks.graph.languages.typescript.components.template import TemplateReader
from ix_hooks.graph.languages.typescript.scopes import first_child

_ASTRO = ("global", "Astro")
_PROPS = keys.TYPE + "Props"


class AstroReader(TemplateReader):
    def instance_script(self, statements: list[Node]) -> None:
        self.statements(statements)
        if declared := self._declared_props():
            self.add_props(declared)

    def _declared_props(self) -> Expr:
        return ("type", self.resolve(_PROPS)) if self.lookup(_PROPS) else None

    def member(self, owner: Expr, name: str) -> Expr:
        if owner == _ASTRO and name == "props":
            return self._declared_props()
        if owner == _ASTRO and name == "self":
            return ("class", self.key)
        return super().member(owner, name)

    def _member(self, node: Node, relation: str) -> Expr:
        if text(node) == "Astro.props":  # which is no use of the type's name
            return self._declared_props()
        return super()._member(node, relation)

    def holds_props(self, value: Node) -> bool:
        return text(first_child(value) if value.type == "as_expression" else value) == "Astro.props"

    def props_type(self, value: Node, annotation: Node | None, pattern: Node) -> Expr:
        if value.type == "as_expression":
            annotation = children(value)[-1]
        declared = self.annotation_for(self.key, annotation)
        if self.lookup(_PROPS):
            return declared or self._declared_props()
        return self.add_props(declared) if annotation else self.props_in(pattern)
