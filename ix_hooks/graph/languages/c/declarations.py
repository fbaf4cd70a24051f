"""Reads namespaces and types."""

from tree_sitter import Node

from ix_hooks.graph.facts import IMPORT, INHERITS, Expr, Facts, Signature
from ix_hooks.graph.languages.c.expressions import NAMES, pointer
from ix_hooks.graph.languages.c.names import (
    ALIAS,
    DIRECTIVES,
    ENUM,
    SCOPED,
    SIZED,
    SPECIALIZED,
)
from ix_hooks.graph.languages.c.parsing import (
    bare,
    declarator,
    has_word,
    qualified,
    read,
)
from ix_hooks.graph.languages.c.variables import Variables
from ix_hooks.graph.languages.common.names import ANY, BLOCK, CLASS, NAMESPACE, TYPES, instance, join
from ix_hooks.graph.languages.syntax import children, text

_TAGGED = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
_CONTAINERS = ("translation_unit", "declaration_list", "field_declaration_list", "template_declaration")


def extract(path: str, source: bytes, facts: Facts) -> None:
    parsed = read(path, source, facts)
    reader = Declarations(path, facts, parsed.detached)
    reader.directives(parsed.directives)
    reader.decorations(parsed.decorations)
    reader.visit(parsed.root)


def _dotted(node: Node | None) -> str:
    return "".join(text(node).replace("inline ", "").split()).replace("::", ".")


def _enum_flags(node: Node) -> tuple[str, ...]:
    if node.type != "enum_specifier":
        return ()
    if has_word(node, "class", "struct"):
        return ENUM, SCOPED
    return (ENUM, SIZED) if node.child_by_field_name("base") else (ENUM,)


class Declarations(Variables):
    # Namespaces.

    def on_namespace_definition(self, node: Node) -> Expr:
        name, body = _dotted(node.child_by_field_name("name")), node.child_by_field_name("body")
        if not name:
            was_internal, self.is_internal = self.is_internal, True
            self.visit(body)
            self.is_internal = was_internal
            return None
        self.namespaces.update(name.split("."))
        if has_word(node, "inline"):
            self.declare(DIRECTIVES, ("space", self.scope.full, name))
        with self.namespace(name, nested=True):
            self.visit(body)
        return None

    def on_namespace_alias_definition(self, node: Node) -> Expr:
        name, target = text(node.child_by_field_name("name")), _dotted(node.named_children[-1])
        self._declare_type(name, ("space", self.scope.full, target))
        return None

    def on_using_declaration(self, node: Node) -> Expr:
        for target in children(node)[-1:]:
            *qualifiers, last = qualified(target)
            if has_word(node, "namespace"):
                self.namespaces.update(_dotted(target).split("."))
                space = ("space", self.scope.full, _dotted(target))
                if self.scope.kind == BLOCK:
                    self.import_all(space)
                else:
                    self.declare(DIRECTIVES, space)
            elif qualifiers and last and text(last) == text(bare(qualifiers[-1] or node)):
                self.append(f"={self.scope.full} made", "")  # the constructors of a base
            elif qualifiers and last:
                self.name(target, IMPORT, ANY)
                used = ("using", self.parts(qualifiers, "", TYPES), self.word(last))
                if self.scope.kind == BLOCK:
                    self.import_name(self.word(last), used)
                else:
                    self.declare(self.word(last), used, private=self.scope.kind == CLASS)
        return None

    # Types.

    def on_template_declaration(self, node: Node) -> Expr:
        types, values = self.scope.types, self.scope.values
        before = dict(types), dict(values)
        self.template = []
        for parameter in children(node.child_by_field_name("parameters")):
            if parameter.type == "template_template_parameter_declaration":
                parameter = parameter.named_children[-1]
            name = declarator(parameter.child_by_field_name("declarator")).name
            if "type_parameter" in parameter.type:
                name = next(iter(children(parameter)), None)
            self.template.append(word := text(name))
            types[word] = values[word] = ("type_param", word, None)
        self.visit_all(children(node)[1:])
        self.scope.types, self.scope.values = before
        self.template = []
        return None

    def on_class_specifier(self, node: Node, alias: Node | None = None) -> Expr:
        """`alias` is the name that a typedef gives to a type without one."""
        written, body = node.child_by_field_name("name") or alias, node.child_by_field_name("body")
        if written is None:
            return self._unnamed(node, body)
        if body is None:
            if node.parent and self._stands_alone(node.parent):
                self._forward(written)
                return None
            return self.type_of(written)
        *qualifiers, last = qualified(written)
        name, generics, self.template = bare(last or written), self.template, []
        word = self.word(name)
        with self.inside(qualifiers):
            key = self.define(name, node, "enum" if node.type == "enum_specifier" else "class")
            full = f"{self.path}:{key}.{word}" if self.scope.kind == BLOCK else join(self.scope.full, word)
            if name == last:
                self._declare_type(word, ("class", key))
                if not self.scope.is_local and not self.is_internal:
                    self.provide(f"type {full}")
            else:  # a specialization, which the template's name does not lead to
                pattern = self.visit_all(children(last and last.child_by_field_name("arguments")))
                self.declare(f"{word}{SPECIALIZED}", ("list", key, *map(instance, pattern)))
                full = join(self.scope.full, f"<{key}>.{word}")
            self.facts.names[f"{key}="] = ("full", full)
            self.facts.signatures[key] = Signature(tuple(generics), flags=_enum_flags(node))
            bases = self._bases(node, key)
            with self.reopen(full, key, ("class", key)) as scope:
                scope.owner = key
                scope.types[word] = ("class", key)
                self.facts.names[f"={full}:"] = ("list", *bases)
                self.visit(body)
            if node.type == "enum_specifier" and SCOPED not in _enum_flags(node):
                self._enumerators(body, instance(("class", key)))
        return ("class", key)

    on_struct_specifier = on_union_specifier = on_enum_specifier = on_class_specifier

    def _bases(self, node: Node, key: str) -> list[Expr]:
        written = [b for c in children(node) if c.type == "base_class_clause" for b in children(c)]
        with self.block() as scope:
            scope.owner = key
            return [instance(self.type_of(base, INHERITS)) for base in written if base.type in NAMES]

    def _unnamed(self, node: Node, body: Node | None) -> Expr:
        parent = node.parent or node
        if node.type == "enum_specifier" or (self.scope.kind == CLASS and self._stands_alone(parent)):
            self.visit(body)  # the members of an anonymous union are those of the class around it
            return None
        if not self.has_types or parent.type != "field_declaration":
            with self.block():
                self.visit(body)
            return None
        # The type of one field. It is no symbol, but its members lead on.
        key = self.facts.slot(self.scope.key)
        full = join(self.scope.full, f"<{key}>")
        self.facts.names[f"{key}="] = ("full", full)
        with self.reopen(full, self.scope.key, ("class", key)):
            self.visit(body)
        return ("class", key)

    def _stands_alone(self, parent: Node) -> bool:
        is_member = parent.type == "field_declaration" and not parent.child_by_field_name("declarator")
        return is_member or parent.type in _CONTAINERS

    def _forward(self, name: Node) -> None:
        if name.type == "type_identifier" and self.scope.kind != BLOCK:
            self._declare_type(text(name), ("class", self.promise(text(name))))

    def _declare_type(self, name: str, expr: Expr) -> None:
        self.declare(name, expr)
        if self.scope.kind == BLOCK:
            self.scope.types[name] = expr
        elif self.scope.kind == CLASS:
            self.provide(f"nested {name}")

    def on_enumerator(self, node: Node) -> Expr:
        self.part(node, "value")
        if self.scope.kind != NAMESPACE:
            is_named = ENUM in self.facts.signatures.get(self.scope.key, Signature()).flags
            value = ("mutable", instance(("class", self.scope.key))) if is_named else None
            self.declare(text(node.child_by_field_name("name")), ("variable", "", value), private=True)
        return None

    def _enumerators(self, body: Node, value: Expr) -> None:
        """Put the enumerators of a plain enum in the scope around it."""
        if self.has_types:
            for name in filter(None, (each.child_by_field_name("name") for each in children(body))):
                self.declare(text(name), ("variable", "", ("mutable", value)), self.scope.kind == CLASS)

    def on_type_definition(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        names = [declarator(each) for each in node.children_by_field_name("declarator")]
        plain = [each.name for each in names if each.name and not each.pointers and not each.function]
        same: Node | None = None  # `typedef struct a a` names one thing, not two
        if written and written.type in _TAGGED:
            tag = written.child_by_field_name("name")
            same = next((name for name in plain if tag is None or text(name) == text(tag)), None)
            if tag and not written.child_by_field_name("body") and (same or not self.scope.full):
                self._forward(tag)
            base = self.on_class_specifier(written, same)
        else:
            base = self.declared_type(node)
        for each in names:
            if each.name and each.name != same:
                self.value_of(each, None)
                self._alias(each.name, node, None if each.function else pointer(base, each.pointers))
        return None

    def on_alias_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            self._alias(name, node, self.part(node, "type"))
        return None

    def _alias(self, name: Node, node: Node, meaning: Expr) -> None:
        key = self.define(name, node, "type")
        self.facts.signatures[key] = Signature(flags=(ALIAS,))
        self._declare_type(self.word(name), ("variable", key, meaning))

    def on_friend_declaration(self, node: Node) -> Expr:
        """A friend that is defined here belongs to the namespace, but sees the class."""
        for inner in children(node):
            if inner.type == "function_definition":
                space = self.scope
                while space.parent and space.kind != NAMESPACE:
                    space = space.parent
                outer = self.scope
                scope = self.enter(NAMESPACE, None)
                scope.full, scope.key = space.full, space.key
                self.visit(inner)
                self.scope = outer
        return None
