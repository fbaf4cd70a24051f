"""Works out the types of Rust's expressions."""

from collections.abc import Sequence

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.linking import library
from ix_hooks.graph.languages.rust.linking.fields import FieldResolver
from ix_hooks.graph.languages.rust.linking.library import (
    COLLECTED,
    ITERATOR,
    ITERATORS,
    MAPS,
    SEQUENCES,
    if_outside,
)
from ix_hooks.graph.languages.rust.linking.methods import MAX_DEREFS
from ix_hooks.graph.languages.rust.linking.types import fits
from ix_hooks.graph.languages.rust.names import FUTURE, SLICE, TUPLE
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    TypeOf,
    TypeParam,
    Union,
    Value,
    Variable,
    each,
    guess,
    identity,
    options,
    parts,
    type_params_in,
    value_at,
)

_VARIANT = "variant "
# The standard variants: their enum, and which of its arguments they hold.
_HOLDERS = {"Some": ("Option", 0), "Ok": ("Result", 0), "Err": ("Result", 1), "Ready": ("Poll", 0)}


class RustResolver(FieldResolver):
    def op_through(self, path: str, macro: Expr, expr: Expr, position: int | None) -> Value:
        """A name in the arguments of a macro, which may do anything with it unless it takes expressions."""
        found = self.denote(path, expr)
        flags = (names.EVALUATES, names.evaluates(position))
        if all(
            any(self.has_flag(each, flag) for flag in flags) for each in options(self.denote(path, macro))
        ):
            return found
        return guess(found) if isinstance(found, Function | Variable | TypeOf | Union) else OPAQUE

    # Values.

    def op_value(self, path: str, expr: Expr) -> Value:
        def value(named: Value) -> Value:
            if isinstance(named, TypeOf) and self.has_flag(named.instance, names.UNIT):
                return named.instance
            if isinstance(named, Foreign) and named.name == "std::None":
                return External("Option")
            return named

        return each(self.evaluate(path, expr), value)

    def op_variant(self, path: str, key: str, name: str) -> Value:
        if not self.lookups.has(path, names.field(key, name, "0")):
            return Instance(path, key)
        return External(_VARIANT + name, (Instance(path, key),))

    def op_stated(self, path: str, stated: Expr, value: Expr) -> Value:
        """A declared type, with its `_` filled in from the value."""
        declared = self.evaluate(path, stated)
        if stated is None:
            return self.evaluate(path, value)
        return self._merged(declared, self.evaluate(path, value)) if _has_holes(declared) else declared

    def _merged(self, declared: Value, given: Value) -> Value:
        if isinstance(given, External) and given.name == COLLECTED and isinstance(declared, External):
            item = value_at(given.args, 0)
            if declared.name in ("Result", "Option"):
                given = External(declared.name, (External(COLLECTED, (value_at(parts(item), 0),)),))
            else:
                given = External(declared.name, parts(item) if declared.name in MAPS else (item,))
        if declared is None:
            return given
        if not isinstance(declared, External | Instance) or identity(declared) != identity(given):
            return declared
        count = max(len(declared.args), len(parts(given)))
        args = tuple(
            self._merged(value_at(declared.args, at), value_at(parts(given), at)) for at in range(count)
        )
        return (
            External(declared.name, args)
            if isinstance(declared, External)
            else Instance(declared.path, declared.key, args)
        )

    def op_branches(self, path: str, *branches: Expr) -> Value:
        """All have one type, so any that is known will do, and each may know some of its arguments."""
        values = [value for branch in branches if (value := self.evaluate(path, branch))]
        known = [value for value in values if not isinstance(value, Foreign | Function)]
        if not known:
            return OPAQUE if OPAQUE in values else None
        result: Value = None
        for value in known:
            if result and _conflict(result, value):  # they are coerced to a type that is not in sight
                return None
            result = self._merged(result, value)
        return result

    def op_computed(self, path: str, operand: Expr) -> Value:
        """The result of an operator. Each `impl` may have an `Output` of its own."""
        value = self.evaluate(path, operand)
        return OPAQUE if isinstance(value, External | Foreign) and not self.is_abstract(value) else None

    def op_pointee(self, path: str, operand: Expr) -> Value:
        def pointee(value: Value) -> Value:
            if isinstance(value, External) and (
                value.name == names.POINTER or value.name in library.POINTERS
            ):
                return value_at(value.args, 0)
            # The star may take off a reference, which is not tracked, or go through `Deref`.
            return None if not isinstance(value, External) and self.can_dereference(value) else value

        return each(self.evaluate(path, operand), pointee)

    def op_unwrapped(self, path: str, operand: Expr) -> Value:
        def unwrapped(value: Value) -> Value:
            if identity(value) in ("Option", "Result", "Poll"):
                return value_at(parts(value), 0)
            return OPAQUE if isinstance(value, Foreign) else None

        return each(self.evaluate(path, operand), unwrapped)

    def op_awaited(self, path: str, operand: Expr) -> Value:
        def awaited(value: Value) -> Value:
            while identity(value) in ("Pin", "Box"):
                value = value_at(parts(value), 0)
            if identity(value) == FUTURE:
                return value_at(parts(value), 0)
            is_ready = isinstance(value, Foreign) or identity(value) == "Guard"
            return value if is_ready else self.associated(value, "Output")

        return each(self.evaluate(path, operand), awaited)

    # Patterns and elements.

    def op_part(self, path: str, subject: Expr, maker: Expr, name: str) -> Value:
        """What a pattern takes out of a struct or a variant."""

        def part(named: Value, value: Value) -> Value:
            if isinstance(named, Foreign):
                kind, position = _HOLDERS.get(named.name.rpartition("::")[2], ("", 0))
                return (
                    value_at(parts(value), position)
                    if identity(value) == kind
                    else value and if_outside(value)
                )
            made, variant = self.made_by(named)
            made = value if identity(value) == identity(made) else made
            return self.field_type(made, variant, name) if isinstance(made, Instance) else None

        held = self.evaluate(path, subject)
        return each(self.denote(path, maker), lambda named: each(held, lambda value: part(named, value)))

    def element(self, container: Value) -> Value:
        for _ in range(MAX_DEREFS):
            kind = identity(container)
            if kind in MAPS:
                return External(TUPLE, parts(container)[:2])
            if kind in SEQUENCES or kind in ITERATORS or kind in ("Option", "Result", "Receiver"):
                return value_at(parts(container), 0)
            if kind not in library.POINTERS:
                break
            container = self.dereferenced(container)
        standard = External(ITERATOR if self.has_trait(container, ITERATOR) else "IntoIterator")
        return self.associated(container, "Item", standard) or if_outside(container)

    def op_index(self, path: str, container: Expr, subscript: Expr = None) -> Value:
        return each(
            self.evaluate(path, container), lambda value: self._indexed(value, self.evaluate(path, subscript))
        )

    def _indexed(self, value: Value, subscript: Value) -> Value:
        while identity(value) in library.POINTERS:
            value = self.dereferenced(value)
        if identity(value) in MAPS:
            return value_at(parts(value), 1)
        if identity(value) in SEQUENCES:
            return (
                External(SLICE, parts(value))
                if str(identity(subscript)).startswith("Range")
                else value_at(parts(value), 0)
            )
        return self.associated(value, "Output", External("Index")) or if_outside(value)

    # Calls.

    def op_build(self, path: str, maker: Expr, *fields: tuple[str, Expr]) -> Value:
        return each(self.denote(path, maker), lambda named: self._built(*self.made_by(named), path, fields))

    def _built(self, made: Value, variant: str, path: str, fields: Sequence[tuple[str, Expr]]) -> Value:
        if not isinstance(made, Instance) or made.args or not (params := self.type_params(made)):
            return made
        found: dict[str, Value] = {}
        for name, given in fields:
            self._learn(self.contents(self.own_field(made, variant, name)), path, given, found)
        return Instance(made.path, made.key, tuple(found.get(param) for param in params))

    def _learn(self, declared: Value, path: str, argument: Expr, found: dict[str, Value]) -> None:
        if not type_params_in(declared):
            return
        given = self.evaluate(path, argument)
        fits(declared, given, found)
        if isinstance(given, FunctionType | Function) and (wanted := self.signature(declared)):
            fits(wanted.returns, self.call(given, path, ()), found)

    def op_converted(self, path: str, callee: Expr, argument: Expr, name: str) -> Value:
        function = self.evaluate(path, callee)
        if isinstance(function, Function) or not callee or callee[0] != "path":
            return self.call(function, path, (argument,))
        made = self.instance_of(self.owners(path, callee[1])[0])
        if made is None or self.has_flag(made, names.TRAIT) or identity(made) in ("From", "TryFrom"):
            return None
        return made if name == "from" else External("Result", (made,))

    def call(self, callee: Value, path: str, args: Sequence[Expr]) -> Value:
        numbered = [(str(position), arg) for position, arg in enumerate(args)]
        match callee:
            case Function():
                return self._result(callee, path, args)
            case TypeOf():
                return self._built(callee.instance, "", path, numbered)
            case External() if callee.name.startswith(_VARIANT):
                return self._built(callee.args[0], callee.name.removeprefix(_VARIANT), path, numbered)
            case External() if callee.name.startswith("."):
                return self._standard_result(callee, path, args)
            case External() if callee.name in library.POINTERS:
                return self.call(self.dereferenced(callee), path, args)
            case External() | TypeParam():
                signature = self.signature(callee)
                return signature.returns if signature else None
        return super().call(callee, path, args)

    def _result(self, function: Function, path: str, args: Sequence[Expr]) -> Value:
        result, found = self.returned(function), dict(reversed(function.bindings))
        if any(found.get(name) is None for name in type_params_in(result)):
            found = {name: value for name, value in found.items() if value}
            params = self.lookups.signature(function.path, function.key).params
            # In `receiver.method(...)`, the first parameter has no argument.
            for param, arg in zip(params[max(0, len(params) - len(args)) :], args, strict=False):
                self._learn(self.evaluate(function.path, param[3]), path, arg, found)
        return self.specialised(result, tuple(found.items()))

    def call_foreign(self, callee: Foreign, path: str, args: Sequence[Expr]) -> Value:
        *before, name = callee.name.split("::")
        if before[:1] == ["std"]:
            if template := library.FUNCTIONS.get(name) or library.FUNCTIONS.get(f"{before[-1]}::{name}"):
                return self._filled(template, None, None, path, args)
            if name == "Err":
                return External("Result")
            if name in library.CONSTRUCTORS and before[-1] != "Default":
                return External(library.type_name("::".join(before)))
        # It may be generic, and hand back what it is given.
        return None if any(_mentions_project(self.evaluate(path, arg)) for arg in args) else OPAQUE

    def _as_standard(self, receiver: Value, method: str) -> Value:
        """One of the project's iterators has the methods of any other."""
        if method != "clone" and identity(receiver) not in ITERATORS:
            kinds = (ITERATOR, "DoubleEndedIterator", "ExactSizeIterator")
            wanted = (*kinds, "IntoIterator") if method == "into_iter" else kinds
            if any(self.has_trait(receiver, kind) for kind in wanted):
                return External(ITERATOR, (self.element(receiver),))
        return receiver

    def _standard_result(self, method: External, path: str, args: Sequence[Expr]) -> Value:
        name, stated = method.name[1:], value_at(method.args, 1)
        receiver = self._as_standard(method.args[0], name)
        template = library.result_of(receiver.name if isinstance(receiver, External) else "", name)
        if not template:
            return None if stated else if_outside(receiver)
        result = self._filled(template, receiver, stated, path, args)
        return self._merged(stated, result) if name == "collect" and stated else result

    def _filled(
        self, template: str, receiver: Value, stated: Value, path: str, args: Sequence[Expr]
    ) -> Value:
        def known(letter: str) -> Value:
            if letter == "R":
                return self.call(self.evaluate(path, args[-1]), path, ()) if args else None
            if letter in "AI":
                first = self.evaluate(path, args[0]) if args else None
                return first if letter == "A" else self._indexed(receiver, first)
            return {"Self": receiver, "X": stated}.get(letter, value_at(parts(receiver), int(letter == "U")))

        def change(sign: str, value: Value) -> Value:
            return each(value, self.element if sign == "@" else self.dereferenced)

        return library.filled(template, known, change)

    def op_expected(self, path: str, callee: Expr, argument: int, position: int) -> Value:
        """A parameter of a closure, as the function that it is passed to declares it."""

        def expected(function: Value) -> Value:
            if isinstance(function, External) and function.name.startswith("."):
                receiver = self._as_standard(function.args[0], function.name[1:])
                passed = (
                    library.closure_params(receiver, function.name[1:], argument)
                    if isinstance(receiver, External)
                    else ()
                )
                return value_at(passed, position) if passed else if_outside(receiver)
            if not isinstance(function, Function):
                return None
            params = self.lookups.signature(function.path, function.key).params
            is_bound = callee is not None and "member" in (callee[0], callee[0] == "apply" and callee[1][0])
            at = argument + is_bound
            wanted = self.signature(self.evaluate(function.path, params[at][3])) if at < len(params) else None
            return self.specialised(value_at(wanted.params, position), function.bindings) if wanted else None

        return each(self.evaluate(path, callee), expected)


def _has_holes(value: Value) -> bool:
    return value is None or any(map(_has_holes, parts(value)))


def _conflict(one: Value, other: Value) -> bool:
    if one is None or other is None:
        return False
    return identity(one) != identity(other) or any(map(_conflict, parts(one), parts(other)))


def _mentions_project(value: Value) -> bool:
    return isinstance(value, Instance | TypeParam | Function) or any(map(_mentions_project, parts(value)))
