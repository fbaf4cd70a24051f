"""Python's assignments and imports: variables, fields, and what a module exports."""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import IMPORT, VALUE, WRITE, Expr, Facts, union
from ix_hooks.graph.languages.python.expressions import NULL
from ix_hooks.graph.languages.python.fields import Fields
from ix_hooks.graph.languages.python.inference.evidence import Evidence
from ix_hooks.graph.languages.python.scopes import CLASS, FUNCTION, MODULE
from ix_hooks.graph.languages.python.statements import Statements
from ix_hooks.graph.languages.python.targets import unpacked
from ix_hooks.graph.languages.syntax import children, line, span, text

# Keys in a module's table that no identifier can collide with.
STARS, EXPORTS = "import *", "__all__ names"
_CONTAINERS = ("list", "set", "dict", "deque", "OrderedDict")
_NONLOCAL = re.compile(rb"nonlocal ([\w, ]+)")


class Bindings(Statements):
    def __init__(self, facts: Facts, source: bytes, evidence: Evidence) -> None:
        super().__init__(facts, source, evidence)
        self.variables: dict[str, str] = {}
        self.fields = Fields(facts)
        # What functions assign to module variables, through `global`.
        self.global_values: dict[str, list[Expr]] = {}
        # By function and variable: the slot for what inner functions assign to it, through `nonlocal`.
        self.shared: dict[tuple[str, str], str] = {}

    def read_assignment(self, node: Node) -> Expr:
        target, right, owner = node.child(0), node.child_by_field_name("right"), self.owner
        assert target
        if node.child_count == 3 and right and self.scope.kind != MODULE:  # the usual case, kept short
            value = self.readers[right.kind_id](self, right)
            self.assign(target, value)
            return value
        type_node = node.child_by_field_name("type")
        is_variable = self.scope.kind == MODULE and target.type == "identifier"
        name = text(target) if is_variable else ""
        if name == "__all__":
            self._export(right, replace=True)
        elif is_variable:
            self.owner = self._variable(target, node) or owner
        if type_node and text(type_node).endswith("TypeAlias"):
            value, declared = self.annotation(right), None
        else:
            value, declared = self.value(right), self.annotation(type_node)
        if declared and text(type_node).rpartition(".")[2] not in ("Final", "ClassVar"):
            self._declare(target, ("instance", declared))
            self.write_keys(right, ("instance", declared))
        if right or self.scope.kind == MODULE:
            self.assign(target, value)
        elif target.type == "identifier":
            if self.scope.kind == CLASS:
                self._declare_field(target)
            self.scope.bind(text(target), self.keep(self.scope.declared.get(text(target))))
        elif target.type == "attribute" and self._is_receiver(target.children[0]):
            self.fields.declare(self.scope.class_key, text(target.children[-1]), target)
        self.owner = owner
        return value

    def read_augmented_assignment(self, node: Node) -> Expr:
        parts = node.named_children
        if self.scope.kind == MODULE and text(parts[0]) == "__all__":
            self._export(parts[-1], replace=False)
        self.modify(parts[0])
        added = self.value(parts[-1])
        if added and added[0] == "external" and len(added) > 2 and (container := self.peek(parts[0])):
            self.note_addition(parts[0], container, added)
        return None

    def run_expression_statement(self, node: Node) -> None:
        if self.scope.kind == MODULE and (node.text or b"").startswith(
            (b"__all__.extend", b"__all__.append")
        ):
            arguments = children(children(node)[0].child_by_field_name("arguments"))
            self._export(arguments[0] if arguments else None, replace=False)
        if node.child_count == 1 and (only := node.child(0)):
            self.readers[only.kind_id](self, only)
        else:
            self.values(node.named_children)

    def _export(self, node: Node | None, replace: bool) -> None:
        """Follow `__all__`. One that is computed is recorded as unknown."""
        earlier = ("list",) if replace else self.facts.names.get(EXPORTS)
        items = [node] if node and node.type == "string" else children(node)
        is_literal = node and node.type in ("string", "list", "tuple", "expression_list")
        if earlier and is_literal and all(item.type == "string" for item in items):
            self.facts.names[EXPORTS] = (*earlier, *(text(item).strip("'\"") for item in items))
        else:
            self.facts.names[EXPORTS] = None

    def _variable(self, target: Node, statement: Node) -> str:
        """The key of a module variable, defined by its first assignment unless the name is already bound."""
        name = text(target)
        if name not in self.variables and name not in self.scope.env and not name.startswith("__"):
            self.variables[name] = self.facts.define("", name, "variable", line(target), span(statement))
        return self.variables.get(name, "")

    def _declare(self, target: Node, declared: Expr) -> None:
        if target.type == "identifier":
            self.scope.declared[text(target)] = declared
            if self.scope.kind == CLASS:
                self.fields.annotate(self.scope.key, text(target), declared)
        elif target.type == "attribute" and self._is_receiver(target.named_children[0]):
            self.fields.annotate(self.scope.class_key, text(target.named_children[-1]), declared)

    def _declare_field(self, target: Node) -> None:
        name = self.word(target)
        self.fields.declare(self.scope.key, name, target)
        self.scope.fields.add(name)

    def _is_receiver(self, node: Node) -> bool:
        receiver = self.scope.receiver
        return bool(receiver) and node.type == "identifier" and self.scope.lookup(self.word(node)) == receiver

    def assign(self, target: Node, value: Expr) -> None:
        kind = target.type
        if kind == "identifier":
            if self.scope.kind == CLASS:
                self._declare_field(target)
            self._assign_name(self.word(target), value)
        elif kind == "attribute":
            self._assign_attribute(target, value)
        elif parts := unpacked(target, self.keep(value) if kind != "subscript" else None):
            for part, item in parts:
                if self.scope.kind == MODULE and part.type == "identifier" and _is_assigned(target):
                    self._variable(part, target)
                self.assign(part, item)
        elif kind == "subscript":
            self._assign_item(target, value)
        else:
            self.value(target)

    def _assign_item(self, target: Node, value: Expr) -> None:
        item = self.read_subscript(target, key_relation=WRITE)
        if item and item[0] == "inferred":
            item = item[1]
        if item and item[0] in ("index", "item", "keyed") and value:
            key = item[2] if item[0] == "index" else None
            self.note_addition(target.children[0], item[1], ("external", "dict", key, value))

    def _assign_name(self, name: str, value: Expr) -> None:
        scope = self.scope
        earlier = scope.env.get(name)
        is_definition = earlier and earlier[0] in ("function", "class") and not scope.is_local
        if is_definition and value and _wraps(value, earlier):
            if value[1] != ("global", "property"):
                return  # `f = decorate(f)`
            value = ("call", earlier)
        if declared := scope.declared.get(name):
            value = ("assigned", value, declared) if value and value != NULL else declared
        if scope.kind == FUNCTION and _is_empty_container(value):
            scope.containers[name] = f"{scope.key}@{name}@items"
            value = ("filled", value, scope.containers[name])
        if name in scope.nonlocals:
            self._assign_nonlocal(name, value)
        if name in scope.globals:
            self.global_values.setdefault(name, []).append(value)
        elif scope.kind == MODULE and name in self.variables:
            scope.bind(name, ("variable", self.variables[name], self.keep(value)))
        else:
            scope.bind(name, self.keep(value))

    def share_nonlocals(self, function: Node) -> None:
        """From an inner function's definition on, a variable may hold what that function assigns to it."""
        frame = self.scope.frame
        for listed in _NONLOCAL.findall(self.source, function.start_byte, function.end_byte):
            for name in listed.decode().replace(",", " ").split():
                if name in frame.env and name not in frame.nonlocals:
                    if (frame.key, name) not in self.shared:
                        self.shared[frame.key, name] = self.facts.slot(frame.key)
                        self.facts.names[self.shared[frame.key, name]] = NULL
                    frame.bind(name, union((frame.env[name], ("name", self.shared[frame.key, name]))))

    def _assign_nonlocal(self, name: str, value: Expr) -> None:
        scope = self.scope.parent
        while scope and (scope.key, name) not in self.shared:
            scope = scope.parent
        if scope:
            slot = self.shared[scope.key, name]
            self.facts.names[slot] = union((self.facts.names[slot], value))

    def _assign_attribute(self, target: Node, value: Expr) -> None:
        parts = target.named_children
        owner, name = self.value(parts[0]), self.word(parts[-1])
        if owner is None:
            return
        value, stored = self.keep(value), ("stored", owner, name)
        self.evidence.stores[owner, name, value] = None
        if self._is_receiver(parts[0]):
            self.fields.store(self.scope.class_key, name, target, self.owner, stored).values.append(value)
        else:
            self.refer(name, parts[-1], WRITE, stored)
        attribute = ("member", owner, name)
        self.scope.knows_attributes = True
        self.scope.bind(attribute, ("assigned", value, attribute))

    def modify(self, target: Node) -> None:
        if target.type == "subscript":
            self.read_subscript(target, key_relation=WRITE)
        elif target.type != "attribute":
            self.value(target)
        elif owner := self.value(target.children[0]):
            node = target.children[-1]
            name = self.word(node)
            self.refer(name, node, WRITE, ("stored", owner, name))
            self.refer(name, node, VALUE, ("unless_field", ("member", owner, name)))

    def run_import_statement(self, node: Node) -> None:
        for part in children(node):
            dotted = part.child_by_field_name("name") or part
            spec = "".join(text(dotted).split())
            self.refer(spec, dotted, IMPORT, ("module", spec))
            if alias := part.child_by_field_name("alias"):
                self._bind_import(text(alias), ("module", spec))
            else:
                top = spec.partition(".")[0]
                self._bind_import(top, ("module", spec) if top == spec else ("top_module", spec))

    def run_import_from_statement(self, node: Node) -> None:
        source, *names = children(node)
        spec = "".join(text(source).split())
        self.refer(spec, source, IMPORT, ("module", spec))
        for part in names:
            if part.type == "wildcard_import":
                self.facts.append(STARS, spec)
                for bound, value in list(self.scope.env.items()):
                    if isinstance(bound, str) and value and value[0] in ("function", "class", "overlaid"):
                        self.scope.bind(bound, ("overlaid", spec, bound, value))
            elif part.type in ("dotted_name", "aliased_import"):
                name = part.child_by_field_name("name") or part
                word = self.word(name)
                imported = ("imported", spec, word)
                self.refer(word, name, IMPORT, imported)
                self._bind_import(text(part.child_by_field_name("alias")) or word, imported)

    def run_future_import_statement(self, node: Node) -> None:
        pass

    def _bind_import(self, name: str, value: Expr) -> None:
        if name in self.scope.globals:
            self.global_values.setdefault(name, []).append(value)
        else:
            self.scope.bind(name, value)

    def export_globals(self, env: dict[object, Expr]) -> None:
        """Put the module's names in its table, once every function has been read."""
        names = self.facts.names
        names.update((name, value) for name, value in env.items() if isinstance(name, str))
        for name, values in self.global_values.items():
            own = names.get(name, NULL)
            if own and own[0] == "variable":
                names[name] = ("variable", own[1], union([own[2], *values]))
            else:
                names[name] = union([own, *values])


def _is_empty_container(value: Expr) -> bool:
    if not value:
        return False
    if value[0] == "external":
        return value[1] in ("list", "dict") and value[2:3] == (None,)
    if value[0] != "call" or not value[1] or value[1][0] not in ("global", "member"):
        return False
    name = value[1][-1]
    return name == "defaultdict" or (name in _CONTAINERS and len(value) == 2)


def _wraps(value: Expr, definition: Expr) -> bool:
    """Whether a value is what one call, or several nested ones, make of a definition."""
    args = value[2:] if value and value[0] == "call" else ()
    return definition in args or (bool(args) and _wraps(args[0], definition))


def _is_assigned(target: Node) -> bool:
    return target.parent is not None and target.parent.type == "assignment"
