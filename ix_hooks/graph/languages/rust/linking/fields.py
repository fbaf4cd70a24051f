"""Finds fields: after a dot, behind each `Deref`, and in the expressions and patterns of structs."""

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.linking.library import if_outside
from ix_hooks.graph.languages.rust.linking.methods import MAX_DEREFS, MethodResolver
from ix_hooks.graph.link.values import (
    Instance,
    Module,
    Value,
    Variable,
    each,
    either,
    identity,
    options,
    parts,
    value_at,
)


class FieldResolver(MethodResolver):
    def meanings(self, path: str, expr: Expr, relation: str) -> list[Value]:
        """A use of a variant is a use of its enum too, which `Self::Flat` or a glob leaves unnamed."""
        found = super().meanings(path, expr, relation)
        enums = [
            Variable(meaning.path, variant[0], None)
            for meaning in found
            if isinstance(meaning, Variable) and (variant := as_variant(meaning))
        ]
        return [*found, *enums]

    def op_private(self, path: str, field: Expr) -> Value:
        """A field that only its own module and those below it can see."""
        return self.denote(path, field)

    def own_field(self, owner: Instance, variant: str, name: str) -> Value:
        return self.op_name(owner.path, names.field(owner.key, variant, name))

    def field_type(self, owner: Instance, variant: str, name: str) -> Value:
        return self.specialised(self.contents(self.own_field(owner, variant, name)), self.bindings_of(owner))

    def _declared_in(self, holders: list[tuple[Value, str]], name: str) -> Value:
        """The field in each type that `cfg` may choose. Those that lack it are not built with its users."""
        found = []
        for holder, variant in holders:
            if not isinstance(holder, Instance):
                found.append(if_outside(holder))
            elif field := self.own_field(holder, variant, name):
                found.append(field)
        return either(found) if found else None

    # After a dot.

    def op_field(self, path: str, owner: Expr, name: str) -> Value:
        """The value of `owner.name`."""

        def field(value: Value) -> Value:
            holder = self.holder(path, value, name)
            if isinstance(holder, Instance):
                return self.field_type(holder, "", name)
            if identity(holder) == names.TUPLE and name.isdecimal():
                return value_at(parts(holder), int(name))
            return if_outside(holder)

        return each(self.evaluate(path, owner), field)

    def op_field_of(self, path: str, owner: Expr, name: str) -> Value:
        """The definition that `owner.name` leads to."""

        holders = [self.holder(path, value, name) for value in options(self.evaluate(path, owner))]
        return self._declared_in([(holder, "") for holder in holders], name)

    def holder(self, path: str, value: Value, name: str) -> Value:
        """Dereference a value until it has a field that code in `path` can see, or can go no further."""
        for _ in range(MAX_DEREFS):
            if isinstance(value, Instance) and self._has_field(path, value, name):
                break
            if not self.can_dereference(value):
                break
            value = self.dereferenced(value)
        return value

    def _has_field(self, path: str, owner: Instance, name: str) -> bool:
        key = names.field(owner.key, "", name)
        entry = self.lookups.name(owner.path, key)
        if entry and entry[0] == "private" and owner.path != path and self.can_dereference(owner):
            return any(module.path == owner.path for module in self.ancestry(Module("", path)))
        return self.lookups.has(owner.path, key)

    # Between braces.

    def made_by(self, named: Value) -> tuple[Value, str]:
        """The type that a struct's or variant's name makes, and the variant."""
        if isinstance(named, Variable) and (variant := as_variant(named)):
            return Instance(named.path, variant[0]), variant[1]
        return self.instance_of(self.applied(named, ())), ""

    def op_field_in(self, path: str, maker: Expr, name: str) -> Value:
        """The definition that `name` leads to in `Maker { name: ... }`."""

        return self._declared_in([self.made_by(named) for named in options(self.denote(path, maker))], name)


def as_variant(meaning: Value) -> tuple[str, str] | None:
    """The key of a variant's enum, and its own name."""
    expr = meaning.expr if isinstance(meaning, Variable) else None
    return (expr[1], expr[2]) if expr and expr[0] == "variant" else None
