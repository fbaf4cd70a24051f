"""Java's types: ancestry, erasure, boxing and subtyping.

A class of the project or of the JDK is an Instance. An External is a primitive, an array, a wildcard, an
intersection, or a class that we know only by name. A question about types has three answers: None is "maybe".
"""

from collections.abc import Iterable, Sequence

from ix_hooks.graph.facts import Expr, Signature
from ix_hooks.graph.languages.java import jdk, table
from ix_hooks.graph.languages.java.table import ARRAY, INTERSECTION, LOWER_BOUND, PRIMITIVES, WILDCARD
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    Bindings,
    External,
    Function,
    Instance,
    TypeParam,
    Value,
    Variable,
    identity,
    substitute,
)


def library(name: str, *args: Value) -> Instance:
    return Instance(jdk.ROOT + name, jdk.KEY, args)


OBJECT, STRING = library("java.lang.Object"), library("java.lang.String")
ANY, VOID = External(WILDCARD), External("void")
_BOX_NAMES = {"char": "Character", "int": "Integer"}
_BOXES = {name: library(f"java.lang.{_BOX_NAMES.get(name, name.title())}") for name in PRIMITIVES}
_UNBOXED = {box.path: External(name) for name, box in _BOXES.items() if name != "void"}
NUMBERS = ("byte", "short", "int", "long", "float", "double")
_ARRAY_BASES = (OBJECT, library("java.lang.Cloneable"), library("java.io.Serializable"))
# Bounds can form a loop in code that does not compile.
_MAX_BOUNDS = 8


def in_library(path: str) -> bool:
    return path.startswith(jdk.ROOT)


def is_primitive(value: Value) -> bool:
    return isinstance(value, External) and value.name in PRIMITIVES


def inside(value: Value, name: str) -> tuple[Value, ...]:
    """What an array, a lower bound or an intersection holds, if the value is one."""
    return value.args if isinstance(value, External) and value.name == name else ()


def boxed(value: Value) -> Value:
    return _BOXES.get(value.name, value) if isinstance(value, External) else value


def unbounded(value: Value) -> Value:
    """The T of `? super T`: what may be passed in."""
    while held := inside(value, LOWER_BOUND):
        value = held[0]
    return value


def all_hold(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return False if False in seen else None if None in seen else True


def any_holds(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return True if True in seen else None if None in seen else False


class Types(Resolver):
    def entry(self, path: str, key: str) -> Expr:
        return jdk.table_of(path).names.get(key) if in_library(path) else self.lookups.name(path, key)

    def listed(self, path: str, key: str) -> tuple[str, ...]:
        return (self.entry(path, key) or ())[1:]

    def signature(self, path: str, key: str) -> Signature:
        return jdk.table_of(path).signatures[key] if in_library(path) else self.lookups.signature(path, key)

    def flags(self, symbol: Instance | Function | Variable) -> tuple[str, ...]:
        return self.signature(symbol.path, symbol.key).flags

    def op_jdk(self, path: str, name: str, *args: Expr) -> Value:
        return library(name, *(self.evaluate(path, arg) for arg in args))

    def op_type_variable(self, path: str, key: str) -> Value:
        # The name says where it is declared. Its bound is read on demand, as it often mentions the variable.
        return TypeParam(f"{path}\0{key}")

    def op_this(self, path: str, key: str) -> Instance:
        return Instance(path, key, tuple(map(TypeParam, self.variables_of(path, key))))

    def variables_of(self, path: str, key: str) -> tuple[str, ...]:
        return tuple(
            f"{path}\0{table.bound_key(key, name)}" for name in self.signature(path, key).type_params
        )

    def bound(self, variable: str) -> Value:
        path, _, key = variable.partition("\0")
        return self.lookups.remember(("bound", variable), None, self.evaluate, path, self.entry(path, key))

    def upper(self, value: Value, bindings: Bindings = ()) -> Value:
        """The type whose members a value has."""
        for _ in range(_MAX_BOUNDS):
            if not isinstance(value, TypeParam):
                is_wild = isinstance(value, External) and value.name in (WILDCARD, LOWER_BOUND)
                return OBJECT if is_wild else value
            value = substitute(self.bound(value.name), bindings)
        return None

    def unboxed(self, value: Value) -> Value:
        known = self.upper(value)
        return _UNBOXED.get(known.path, value) if isinstance(known, Instance) else value

    def erased(self, value: Value, bindings: Bindings = ()) -> Value:
        value = self.upper(unbounded(value), bindings)
        if isinstance(value, Instance):
            return Instance(value.path, value.key) if value.args else value
        if held := inside(value, ARRAY):
            return External(ARRAY, (self.erased(held[0], bindings),))
        if held := inside(value, INTERSECTION):
            return self.erased(held[0], bindings)
        # One file may know an outside class's package, and another only its simple name.
        return External(value.name.rpartition(".")[2]) if isinstance(value, External) else value

    # Ancestry.

    def bindings_of(self, instance: Instance) -> Bindings:
        """What a type says about its parameters. Of a raw type or a `?`, only the bound is known."""
        variables = self.variables_of(instance.path, instance.key)
        args = instance.args if len(instance.args) == len(variables) else (ANY,) * len(variables)
        return tuple(
            (name, self._at_least(name) if arg == ANY else arg)
            for name, arg in zip(variables, args, strict=True)
        )

    def _at_least(self, variable: str) -> Value:
        bound = self.upper(TypeParam(variable))
        if isinstance(bound, Instance):
            return ANY if bound == OBJECT else Instance(bound.path, bound.key)
        return bound

    def ancestors(self, instance: Instance) -> dict[object, Value]:
        """A class and its ancestors by identity, in its own type parameters: classes, then interfaces."""
        key = ("ancestors", instance.path, instance.key)
        return self.lookups.remember(key, {}, self._find_ancestors, instance.path, instance.key)

    def _find_ancestors(self, path: str, key: str) -> dict[object, Value]:
        this = self.op_this(path, key)
        found: dict[object, Value] = {}
        for written in self.signature(path, key).bases:
            base = self.evaluate(path, written)
            if not isinstance(base, Instance):
                found[identity(base)] = base
                continue
            bindings = self.bindings_of(base)
            for name, ancestor in self.ancestors(base).items():
                # Moved to the end, so that a type comes after all that extend it.
                found[name] = found.pop(name, None) or substitute(ancestor, bindings)
        found.pop(identity(this), None)
        if this != OBJECT:
            found[identity(OBJECT)] = found.pop(identity(OBJECT), OBJECT)
        if not self.has_flag(this, table.INTERFACE):
            found = dict(sorted(found.items(), key=lambda item: self.has_flag(item[1], table.INTERFACE)))
        return {identity(this): this, **found}

    def has_unknown_base(self, instance: Instance) -> bool:
        return not all(isinstance(kin, Instance) for kin in self.ancestors(instance).values())

    def seen_as(self, value: Value, wanted: Value) -> Value:
        """The ancestor of a value that is the class of `wanted`, with its type arguments."""
        value = self.upper(value)
        if isinstance(value, Instance):
            ancestor = self.ancestors(value).get(identity(wanted))
            if identity(value) == identity(wanted):
                return value
            return ancestor and substitute(ancestor, self.bindings_of(value))
        if parts := inside(value, INTERSECTION):
            return next(filter(None, (self.seen_as(part, wanted) for part in parts)), None)
        return value if identity(value) == identity(wanted) else None

    # Subtyping.

    def is_subtype(self, given: Value, wanted: Value) -> bool | None:
        """Whether one type extends or widens to another, whatever their type arguments."""
        if given is None or wanted is None:
            return None
        if given == wanted:
            return True
        if is_primitive(given) or is_primitive(wanted):
            return isinstance(given, External) and isinstance(wanted, External) and _widens(given, wanted)
        if given == NULL:
            return True
        if parts := inside(wanted, INTERSECTION):
            return all_hold(self.is_subtype(given, part) for part in parts)
        if isinstance(wanted, TypeParam):
            return self._extends_variable(given, wanted)
        given, wanted = self.upper(given), self.upper(wanted)
        if wanted == OBJECT:
            return True
        if parts := inside(given, INTERSECTION):
            return any_holds(self.is_subtype(part, wanted) for part in parts)
        if items := inside(given, ARRAY):
            if not (wanted_items := inside(wanted, ARRAY)):
                return wanted in _ARRAY_BASES
            if is_primitive(items[0]) or is_primitive(wanted_items[0]):
                return None if items[0] is None else items[0] == wanted_items[0]
            return self.is_subtype(items[0], wanted_items[0])
        if given is None:
            return None
        return not inside(wanted, ARRAY) and self._extends_class(given, wanted)

    def _extends_variable(self, given: Value, wanted: TypeParam) -> bool | None:
        for _ in range(_MAX_BOUNDS):
            if isinstance(given, TypeParam) and given != wanted:
                given = self.bound(given.name)
        return None if given is None or inside(given, INTERSECTION) else given in (wanted, ANY)

    def _extends_class(self, given: Value, wanted: Value) -> bool | None:
        if isinstance(given, Instance):
            family = self.ancestors(given)
            if identity(wanted) in family:
                return True
            return any_holds(
                self._extends_class(kin, wanted) for kin in family.values() if type(kin) is not Instance
            )
        if not isinstance(given, External):
            return None
        if isinstance(wanted, External):
            return True if self.erased(given) == self.erased(wanted) else None
        if self.has_flag(wanted, table.FINAL):
            return False
        # A dependency cannot extend the project's classes. A class that no import names may be generated.
        is_ours = isinstance(wanted, Instance) and not in_library(wanted.path)
        return False if is_ours and "." in given.name else None

    def common_type(self, values: Sequence[Value]) -> Value:
        """The least upper bound of reference types."""
        distinct = [value for value in dict.fromkeys(map(boxed, values)) if value != NULL]
        if len(distinct) < 2 or None in distinct:
            return None if None in distinct else next(iter(distinct), NULL)
        for value in distinct:
            if all(self.is_subtype(other, value) for other in distinct):
                return self._shared(value, distinct)
        first = self.upper(distinct[0])
        if not isinstance(first, Instance):
            return None
        shared: list[Value] = []
        for kin in self.ancestors(first).values():
            answer = all_hold(self.is_subtype(other, kin) for other in distinct[1:])
            if answer is None:
                return None
            if answer and not any(self.is_subtype(known, kin) for known in shared):
                shared.append(self._shared(self.seen_as(first, kin), distinct))
        shared = [kin for kin in shared if kin != OBJECT] or [OBJECT]
        return shared[0] if len(shared) == 1 else External(INTERSECTION, tuple(shared))

    def _shared(self, ancestor: Value, values: Sequence[Value]) -> Value:
        """An ancestor of several types, with the type arguments on which they agree."""
        if not isinstance(ancestor, Instance) or not ancestor.args:
            return ancestor
        views = [
            view.args for v in values if isinstance(view := self.seen_as(v, ancestor), Instance) and view.args
        ]
        columns = [set(column) - {None} for column in zip(*views, strict=False)]
        return Instance(ancestor.path, ancestor.key, tuple(c.pop() if len(c) == 1 else None for c in columns))


def _widens(given: External, wanted: External) -> bool:
    name = "short" if given.name == "char" else given.name
    return name in NUMBERS and wanted.name in NUMBERS[NUMBERS.index(name) + 1 :]
