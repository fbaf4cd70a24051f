"""Python's fields: the attributes that a class declares, and those that its methods assign.

Those of dataclasses, attrs, `NamedTuple`, `TypedDict`, Pydantic and Django models count, and so do enum
members. Names like `__slots__` do not. A site has one of three relations:

- `value`: `pet.nick`, the name in its class's body, `getattr` or `hasattr` with a literal name, a keyword in
  a class pattern, and a `TypedDict`'s `["key"]` and `.get("key")`.
- `write`: assignment, `+=`, `del`, `setattr` with a literal name, a keyword of a generated constructor or of
  `replace`, and a key of a literal that is declared or returned as a `TypedDict`. On a property it leads to
  the setter.
- `call`: `self.callback()`, beside the edge to what the field holds.

A field that a subclass declares again overrides the base's. One that its methods only assign leads to the
base's, and also to a field of the subclass if the base is in another file.
"""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.graph.facts import WRITE, Expr, Facts, union
from ix_hooks.graph.languages.python.expressions import NULL
from ix_hooks.graph.languages.syntax import line, span

# The operations that give a field its value: of one that is annotated, set in the class, or set by methods.
DECLARED, IN_CLASS, IN_METHODS = "declared", "class_field", "field"
# The operation of a call whose value a framework gives. As a field, it has that type whatever is assigned.
EXPLAINED = "explained"
# This follows a class's key in the table, for the list of its fields' names.
FIELDS = " fields"
_CONSTRUCTORS = (".__init__", ".__new__", ".__post_init__", ".__attrs_post_init__", ".setUp")


def is_explained(field: Expr, entry: Callable[[str], Expr]) -> bool:
    """Tell whether a class's body gives a field a value that a framework explains, such as a relation."""
    match field:
        case (operation, _, _, ("name", key)) if operation == IN_CLASS:
            value = entry(key)
            return value is not None and value[0] == EXPLAINED
    return False


class Store(NamedTuple):
    """A place where a method assigns to an attribute of its receiver."""

    line: int
    span: tuple[int, int]
    method: str
    target: Expr


class Field:
    def __init__(self) -> None:
        # The line of its first declaration in the class's body, and the lines of that statement.
        self.declaration: tuple[int, tuple[int, int]] | None = None
        self.annotation: Expr = None
        self.stores: list[Store] = []
        self.values: list[Expr] = []


class Fields:
    """Collects a file's fields. They are defined last, so that none takes the key of a method below it."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._fields: dict[tuple[str, str], Field] = {}

    def of(self, owner: str, name: str) -> Field:
        field = self._fields.get((owner, name))
        if field is None:
            field = self._fields[owner, name] = Field()
        return field

    def declare(self, owner: str, name: str, target: Node) -> None:
        field = self.of(owner, name)
        if field.declaration is None:
            field.declaration = line(target), span(target.parent or target)

    def annotate(self, owner: str, name: str, annotation: Expr) -> None:
        field = self.of(owner, name)
        field.annotation = field.annotation or annotation

    def store(self, owner: str, name: str, target: Node, method: str, expr: Expr) -> Field:
        field = self.of(owner, name)
        field.stores.append(Store(line(target.children[-1]), span(target.parent or target), method, expr))
        return field

    def export(self) -> None:
        """Define the fields, put them in the table, and leave a reference for each store."""
        local = {definition.key for definition in self._facts.definitions if definition.role == "local"}
        taken = {definition.key for definition in self._facts.definitions}
        for (owner, name), field in self._fields.items():
            value = self._value(owner, name, field)
            is_special = name.startswith("__") and name.endswith("__")
            key = ""
            if value and not is_special and f"{owner}.{name}" not in taken:
                key = self._define(owner, name, field, "local" if owner in local else "")
            if value:
                self._facts.names[f"{owner}.{name}"] = ("variable", key, value)
            for store in field.stores:
                self._facts.refer(name, WRITE, store.target, store.line, store.method)

    def _value(self, owner: str, name: str, field: Field) -> Expr:
        """Say what a field holds, or nothing if it is a method. An annotation beats what is assigned."""
        own = self._facts.names.get(f"{owner}.{name}", ("variable", "", NULL))
        if not own or own[:2] != ("variable", ""):
            return None
        if field.annotation:
            return (DECLARED, field.annotation)
        if field.values and not is_explained(own[2], self._facts.names.get):
            return (IN_METHODS, owner, name, union([own[2], *field.values]))
        value: Expr = own[2]
        return value

    def _define(self, owner: str, name: str, field: Field, role: str) -> str:
        """Define a field where the class declares it, else where a constructor or method first sets it."""
        place = field.declaration
        if place is None:
            if not field.stores or self._is_inherited(owner, name, {owner}):
                return ""
            first = min(
                field.stores, key=lambda store: (not store.method.endswith(_CONSTRUCTORS), store.line)
            )
            place = first.line, first.span
            field.stores.remove(first)
            if self._facts.signatures[owner].bases:
                self._facts.refer(name, WRITE, ("inherited_store", owner, name), first.line, first.method)
        self._facts.append(owner + FIELDS, name)
        return self._facts.define(owner, name, "field", *place, role)

    def _is_inherited(self, owner: str, name: str, seen: set[str]) -> bool:
        """Tell whether a base in this file has the attribute, as a field or a property."""
        names = self._facts.names
        for base in self._facts.signatures[owner].bases:
            named = base[1] if base else None
            if named and named[0] == "global":
                named = names.get(named[1])
            if not named or named[0] != "class" or named[1] in seen:
                continue
            member = names.get(f"{named[1]}.{name}")
            if member and member[0] != "variable":
                continue
            if member or (named[1], name) in self._fields:
                return True
            if self._is_inherited(named[1], name, seen | {named[1]}):
                return True
        return False
