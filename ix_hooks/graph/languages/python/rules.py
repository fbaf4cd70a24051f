"""Python's rules for types, member lookup and calls."""

import sys
from collections.abc import Sequence
from functools import partial

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.python import library
from ix_hooks.graph.languages.python.outside import Outside
from ix_hooks.graph.link.resolver import Symbol
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    SELF,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    Missing,
    TypeOf,
    TypeParam,
    Union,
    Value,
    Variable,
    each,
    either,
    identity,
    options,
    substitute,
    type_params_in,
    upper_bound,
)

_WRAPPERS = ("Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "dataclasses.InitVar")
_OWN_MEMBERS = frozenset((Function, Variable, TypeOf, Union))


class PythonResolver(Outside):
    # Types.

    def instance_of(self, type_value: Value) -> Value:
        if isinstance(type_value, Foreign):
            name = library.canonical(type_value.name)
            return TypeParam(SELF) if name == "Self" else None if name == "Any" else External(name)
        if isinstance(type_value, External) and type_value.name in ("tuple", "Sequence"):
            return either(map(self.instance_of, type_value.args))  # as `isinstance` and `except` read one
        return super().instance_of(type_value)

    def op_index(self, path: str, owner: Expr, *indexes: Expr) -> Value:
        """A subscript: of a generic type, or of a container."""

        def indexed(value: Value) -> Value:
            if isinstance(value, Foreign):
                return self._standard_generic(library.canonical(value.name), path, indexes)
            if isinstance(value, TypeOf):
                if self._is_enum(value.instance):
                    return value.instance
                return self.apply(value, tuple(self.op_instance(path, index) for index in indexes))
            return self._special(value, "__getitem__")

        return each(self.evaluate(path, owner), indexed)

    def op_keyed(self, path: str, owner: Expr, key: str) -> Value:
        """A subscript with a string that may name a field of a TypedDict."""
        field = self.op_key(path, owner, key)
        if isinstance(field, Variable):
            return self.contents(field)
        return self.op_index(path, owner, ("external", "str"))

    def _standard_generic(self, name: str, path: str, indexes: Sequence[Expr]) -> Value:
        if name == "Callable":
            listed = indexes[0][2:] if indexes[0] and indexes[0][:2] == ("external", "tuple") else ()
            params = tuple(self.op_instance(path, param) for param in listed)
            return TypeOf(FunctionType(params, self.op_instance(path, indexes[-1])))
        args = tuple(self.op_instance(path, index) for index in indexes)
        if name in _WRAPPERS:
            return TypeOf(either(args))
        if name == "type":
            return TypeOf(each(either(args), lambda instance: instance and TypeOf(instance)))
        if name == "tuple" and len(indexes) == 2 and indexes[1] is None:
            return TypeOf(External("Sequence", args[:1]))
        return TypeOf(External(name, args))

    def op_operator(self, path: str, left: Expr, operator: str, right: Expr) -> Value:
        def result(value: Value) -> Value:
            if operator == "or" and isinstance(value, TypeOf | Foreign):
                return either((value, self.evaluate(path, right)))
            if isinstance(value, External) and not self.library_items(value):
                return value if value.name in ("list", "Sequence", "str", "set", "dict") else None
            return self._special(value, f"__{operator}__")

        value = self.evaluate(path, left)
        return self.evaluate(path, right) if value == NULL else each(value, result)

    def op_assigned(self, path: str, value: Expr, declared: Expr) -> Value:
        """A declared variable after an assignment, which narrows it to the value's type if that is known."""
        held = self.evaluate(path, value)
        is_generic = isinstance(held, Instance) and self.type_params(held)
        if _is_ours(held) and not is_generic:
            return held
        wanted = self.evaluate(path, declared)
        if isinstance(held, External):
            outside = [option for option in options(wanted) if isinstance(option, External)]
            same = [option for option in outside if option.name == held.name]
            return (
                either(same or outside)
                if outside
                else held
                if held.name in ("str", "list", "dict")
                else wanted
            )
        return held if wanted is None else wanted

    def op_of_receiver(self, path: str, returns: Expr, receiver: Expr) -> Value:
        """The return type of a method that is declared as `def copy(self: T) -> T`."""
        names = type_params_in(self.evaluate(path, receiver))[:1]
        declared = self.evaluate(path, receiver)
        if not isinstance(declared.instance if isinstance(declared, TypeOf) else declared, TypeParam):
            names = []
        return substitute(self.evaluate(path, returns), tuple((name, TypeParam(SELF)) for name in names))

    def type_params(self, instance: Instance) -> Sequence[str]:
        key = ("python type parameters", instance.path, instance.key)
        return super().type_params(instance) or self.lookups.remember(key, [], self._of_bases, instance)

    def _of_bases(self, instance: Instance) -> list[str]:
        bases = self.bases(instance)
        listed = [
            b for b in bases if isinstance(b, External) and b.name in ("Generic", "Protocol") and b.args
        ]
        return type_params_in(External("", tuple(listed or bases)))

    # Members.

    def bases(self, instance: Instance) -> list[Value]:
        # A mixin's base may be a real class for type checkers, and `object` when it runs.
        plain = External("object")
        bases = (either(o for o in options(upper_bound(b)) if o != plain) for b in super().bases(instance))
        return [b if isinstance(b, Instance | External) else None for b in bases if b != NULL]

    def linearize(self, lineages: list[list[Value]]) -> list[Value]:
        """The C3 order. A hierarchy that has none cannot run, and is searched depth first."""
        if len(lineages) == 1:
            return lineages[0]
        known = {identity(base): base for lineage in reversed(lineages) for base in lineage}
        rows = [[identity(base) for base in row] for row in (*lineages, [row[0] for row in lineages])]
        order = []
        while rows := [row for row in rows if row]:
            heads = [row[0] for row in rows if not any(row[0] in other[1:] for other in rows)]
            head = heads[0] if heads else rows[0][0]
            order.append(known[head])
            rows = [[base for base in row if base != head] for row in rows]
        return order

    def outside_base_has(self, base: Value, name: str) -> bool | None:
        if not isinstance(base, External):
            return None
        members = library.members_of(base.name)
        if members is None:
            return self.library_base_has(base, name)
        return name in members

    def external_member(self, receiver: External, name: str) -> Value:
        found = self.library_member(receiver, receiver, name)
        if found is OPAQUE:
            return library.member(receiver, name)
        return found

    def inherited(self, instance: Instance, name: str, receiver: Value, skip: int = 0) -> Value:
        if name == "__class__":
            return TypeOf(receiver)
        if name in ("__new__", "_replace", "_make"):
            own = super().inherited(instance, name, receiver, skip)
            return own if isinstance(own, Function) else FunctionType((), receiver)
        found = super().inherited(instance, name, receiver, skip)
        if type(found) not in _OWN_MEMBERS and (bases := self.library_bases(instance)):
            return self.from_library_bases(bases, receiver, name, found)
        if not isinstance(found, Missing):
            return found
        if name.startswith("__") and name.endswith("__"):
            return OPAQUE
        return None if isinstance(super().inherited(instance, "__getattr__", receiver), Function) else found

    def static_member(self, owner: TypeOf, name: str) -> Value:
        found, instance = self.member(owner.instance, name), upper_bound(owner.instance)
        if isinstance(found, Missing) and isinstance(instance, Instance):
            key = ("python metaclass", instance.path, instance.key)
            above = self.member(self.lookups.remember(key, None, self._metaclass, instance), name)
            return above if isinstance(above, Function | Variable) else found
        return found

    def _metaclass(self, instance: Instance) -> Value:
        family = (kin for kin in self.lineage(instance) if isinstance(kin, Instance))
        return next(filter(None, (self.op_name(kin.path, f"{kin.key} metaclass") for kin in family)), None)

    def _methods(self, instance: Instance, name: str) -> list[Symbol]:
        # A name like `__check` is mangled with its class's, so it overrides nothing.
        return [] if name.startswith("__") and not name.endswith("__") else super()._methods(instance, name)

    def op_declared(self, path: str, declared: Expr) -> Value:
        return each(self.evaluate(path, declared), self._through_descriptor)

    def op_field(self, path: str, owner: str, name: str, assigned: Expr) -> Value:
        """A field without an annotation. It has the type that a base declares, if one does."""
        above = super().inherited(Instance(path, owner), name, self.op_self(path, owner), skip=1)
        held = self.evaluate(path, assigned)
        if not _is_ours(held) and isinstance(above, Variable) and self.has_fixed_type(above):
            return self.contents(above)
        return None if held == NULL else held

    def op_class_field(self, path: str, owner: str, name: str, assigned: Expr) -> Value:
        if self._is_enum(Instance(path, owner)):
            return Instance(path, owner)
        if assigned and self.lookups.name(path, assigned[1] if assigned[0] == "name" else "") == ("null",):
            return NULL
        held = each(self.op_field(path, owner, name, assigned), self._through_descriptor)
        held = self.library_field(Instance(path, owner), held)
        # A metaclass may put something else in its place, as those of ORMs do with their fields.
        family = [kin for kin in self.lineage(Instance(path, owner)) if isinstance(kin, Instance)]
        rewritten = any("metaclass" in self.flags(kin) for kin in family)
        return self.doubted(held) if rewritten and isinstance(held, Instance) else held

    def _through_descriptor(self, value: Value) -> Value:
        if isinstance(value, Instance) and isinstance(getter := self.member(value, "__get__"), Function):
            return self.call(getter, "", ())
        if isinstance(value, External) and value.name == "sqlalchemy.orm.Mapped":
            return value.argument(0)
        return value

    def _is_enum(self, instance: Value) -> bool:
        return any(base.name.startswith("enum.") for base in self._outside_bases(instance))

    def _outside_bases(self, instance: Value) -> list[External]:
        family = self.lineage(instance) if isinstance(instance, Instance) else []
        return [base for base in family if isinstance(base, External)]

    # Calls and containers.

    def call(self, callee: Value, path: str, args: Sequence[Expr]) -> Value:
        if callee is None:
            return None
        if isinstance(upper_bound(callee), Instance):
            method = self.member(callee, "__call__")
            return super().call(method, path, args) if isinstance(method, Function) else None
        if isinstance(callee, TypeParam):
            return self.call(callee.bound, path, args)
        if len(args) == 2 and isinstance(callee, FunctionType) and callee.params == library.TAKES_DEFAULT:
            default = self.evaluate(path, args[1])
            return either((callee.returns, default)) if _is_ours(default) else callee.returns
        made = callee.instance if isinstance(callee, TypeOf) else None
        if args and isinstance(made, Instance) and not made.args and (names := self.type_params(made)):
            constructor = self.member(made, "__init__")
            found = dict(self.infer(constructor, path, args)) if isinstance(constructor, Function) else {}
            return Instance(made.path, made.key, tuple(found.get(name) for name in names))
        return super().call(callee, path, args)

    def may_be_own(self, value: Value) -> bool:
        """Doubt all that a dependency offers or makes, such as a relation or a proxy for the current user."""
        if not isinstance(value, Foreign | External):
            return False
        package, dot, _ = value.name.partition(".")
        return not value.name or (bool(dot) and package not in sys.stdlib_module_names)

    def call_foreign(self, callee: Foreign, path: str, args: Sequence[Expr]) -> Value:
        name = library.canonical(callee.name)
        if name in ("cast", "object.__new__") and args:
            return self.op_instance(path, args[0])
        if name == "NewType" and len(args) == 2:
            return self.evaluate(path, args[1])
        if name == "functools.partial" and args:
            return FunctionType((), self.op_call(path, args[0]))
        if name == "property" and args:
            return self.op_call(path, args[0])
        if name in ("staticmethod", "classmethod") and args:
            return self.evaluate(path, args[0])
        if (result := self.library_call(name, path, args)) is not OPAQUE:
            return result
        lazy = [partial(self.evaluate, path, arg) for arg in args]
        return library.call(name, lazy, lambda container: each(container, self.element))

    def unify(self, wanted: Value, given: Value, found: dict[str, Value]) -> None:
        if isinstance(wanted, External) and wanted.name in library.COLLECTIONS and wanted.args:
            super().unify(wanted.args[0], each(given, self.element), found)
        else:
            super().unify(wanted, given, found)

    def _special(self, value: Value, name: str) -> Value:
        """The result of a special method, which syntax calls."""
        return self.call(self.contents(self.member(value, name)), "", ())

    def element(self, container: Value) -> Value:
        holder = upper_bound(container)
        if items := self.library_items(container):
            return items.argument(0)
        if isinstance(holder, External):
            return library.element(holder)
        if isinstance(holder, TypeOf) and self._is_enum(holder.instance):
            return holder.instance
        if not isinstance(holder, Instance):
            return OPAQUE if isinstance(holder, Foreign) else None
        for start, step in (("__iter__", "__next__"), ("__aiter__", "__anext__")):
            if isinstance(self.member(container, start), Function):
                iterator = self._special(container, start)
                return (
                    library.element(iterator)
                    if isinstance(iterator, External)
                    else self._special(iterator, step)
                )
        if isinstance(self.member(container, "__next__"), Function):
            return self._special(container, "__next__")
        return next(
            (
                library.element(base)
                for base in self._outside_bases(holder)
                if base.args and base.name not in ("Generic", "Protocol")
            ),
            None,
        )

    def op_item(self, path: str, container: Expr, position: int) -> Value:
        """An item by position, from a subscript or from unpacking."""

        def item(value: Value) -> Value:
            holder = upper_bound(value)
            if isinstance(holder, External) and holder.name == "tuple":
                return holder.args[position] if -len(holder.args) <= position < len(holder.args) else None
            if isinstance(holder, Instance) and External("NamedTuple") in self._outside_bases(holder):
                fields = self.lookups.listed(holder.path, f"{holder.key}.field order")
                in_range = -len(fields) <= position < len(fields)
                return self.contents(self.member(value, fields[position])) if in_range else None
            if isinstance(self.member(value, "__getitem__"), Function | FunctionType):
                return self._special(value, "__getitem__")
            return self.element(value)

        return each(self.evaluate(path, container), item)

    def op_slice(self, path: str, container: Expr) -> Value:
        def sliced(value: Value) -> Value:
            if isinstance(value, External):
                return External("Sequence", (library.element(value),)) if value.name == "tuple" else value
            if self.library_items(value):
                return value
            return self._special(value, "__getitem__")

        return each(self.evaluate(path, container), sliced)

    def op_enter(self, path: str, manager: Expr) -> Value:
        def entered(value: Value) -> Value:
            is_async = isinstance(self.member(value, "__aenter__"), Function)
            return self._special(value, "__aenter__" if is_async else "__enter__")

        return each(self.evaluate(path, manager), entered)

    def op_await(self, path: str, awaitable: Expr) -> Value:
        """A coroutine stands for its result, so only an annotated awaitable needs unwrapping."""

        def result(value: Value) -> Value:
            waits = ("Awaitable", "Coroutine", "asyncio.Task", "asyncio.Future")
            return (
                value.args[-1]
                if isinstance(value, External) and value.name in waits and value.args
                else value
            )

        return each(self.evaluate(path, awaitable), result)


def _is_ours(value: Value) -> bool:
    """Whether a value is known to be of the project's own making."""
    return value != NULL and all(
        isinstance(o, Instance | TypeOf | Function | TypeParam) for o in options(value)
    )
