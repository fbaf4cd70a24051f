"""Chooses among overloads as section 15.12.2 of the language's specification does.

Where an argument's type is unknown, every overload that might be the compiler's choice is kept.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.java.linking.methods import Method, Methods
from ix_hooks.graph.languages.java.linking.types import (
    ANY,
    OBJECT,
    VOID,
    all_hold,
    boxed,
    inside,
    is_primitive,
    unbounded,
)
from ix_hooks.graph.link.values import NULL, External, Instance, TypeParam, Value, substitute


class Lambda(NamedTuple):
    path: str
    # An expression for each parameter whose type is written.
    params: tuple[Expr, ...]
    body: str
    result: Expr


class Reference(NamedTuple):
    """A method reference. Its receiver is None until it has been read."""

    path: str
    receiver: Expr
    name: str
    expected: Expr


Argument = Value | Lambda | Reference


class Candidate(NamedTuple):
    method: Method
    # 0 without boxing, 1 with it, 2 with the arguments spread over a variable-arity parameter.
    phase: int
    # The type that each argument has to fit, and whether it does.
    wanted: tuple[Value, ...]
    fits: tuple[bool | None, ...]

    @property
    def spread(self) -> bool:
        return self.phase == 2


class Overloads(Methods):
    def type_of(self, path: str, expr: Expr) -> Value:
        """An expression's type, or None if it is unknown or is no value."""
        value = self.evaluate(path, expr)
        return value if isinstance(value, Instance | External | TypeParam) or value == NULL else None

    def reference_fits(self, reference: Reference, function: Method) -> bool | None:
        raise NotImplementedError

    def explicit_result(self, argument: Lambda | Reference) -> tuple[bool, Value]:
        """Whether a function's result is independent of its context, and if so its type."""
        raise NotImplementedError

    def choose(self, methods: Sequence[Method], args: Sequence[Argument]) -> list[Candidate]:
        """The overloads that may be the one called."""
        possible: list[Candidate] = []
        for phase in range(3):
            tried = (self._try(method, phase, args) for method in methods)
            possible += filter(None, tried)
            if any(None not in candidate.fits for candidate in possible):
                break
        left = [one for one in possible if not any(self._beats(other, one, args) for other in possible)]
        # A method may be listed for several phases. Its first is the likeliest.
        return list({(c.method.path, c.method.key): c for c in reversed(left or possible)}.values())[::-1]

    def _try(self, method: Method, phase: int, args: Sequence[Argument]) -> Candidate | None:
        spread = phase == 2
        if not (method.is_varargs and method.takes(len(args)) if spread else len(method.params) == len(args)):
            return None
        wanted = tuple(self._loosened(method, at, spread) for at in range(len(args)))
        fits: list[bool | None] = []
        for arg, each in zip(args, wanted, strict=True):
            answer = self.fits(arg, each, phase > 0)
            if answer is False and _is_outer_variable(each, method):
                answer = False if self.fits(arg, self.upper(each), phase > 0) is False else None
            if answer is False:
                return None
            fits.append(answer)
        return Candidate(method, phase, wanted, tuple(fits))

    def _loosened(self, method: Method, position: int, spread: bool) -> Value:
        """A parameter's type, with the method's own variables free to be anything within their bounds."""
        wanted = unbounded(method.param(position, spread))
        if not method.variables:
            return wanted
        free = tuple((name, ANY) for name in method.variables)
        item, depth = wanted, 0
        while held := inside(item, table.ARRAY):
            item, depth = held[0], depth + 1
        if isinstance(item, TypeParam) and item.name in method.variables:
            item = self.upper(item, method.bindings)
        item = substitute(item, free)
        for _ in range(depth):
            item = External(table.ARRAY, (item,))
        return item

    def fits(self, given: Argument, wanted: Value, boxing: bool) -> bool | None:
        if isinstance(given, Lambda | Reference):
            return self._function_fits(given, wanted)
        if given is None:
            return True if boxing and wanted == OBJECT else None
        if boxing and wanted is not None and is_primitive(given) != is_primitive(wanted):
            given = boxed(given) if is_primitive(given) else self.unboxed(given)
        answer = self.is_subtype(given, wanted)
        return False if answer and self._arguments_clash(given, wanted) else answer

    def _arguments_clash(self, given: Value, wanted: Value) -> bool:
        """Whether a type's arguments cannot match, however the wildcards are read."""
        if not (isinstance(wanted, Instance) and wanted.args):
            return False
        view = self.seen_as(given, wanted)
        pairs = zip(view.args if isinstance(view, Instance) else (), wanted.args, strict=False)
        return any(self._are_unrelated(unbounded(ours), unbounded(theirs)) for ours, theirs in pairs)

    def _are_unrelated(self, one: Value, other: Value) -> bool:
        if not (isinstance(one, Instance) and isinstance(other, Instance)):
            return False
        return self.is_subtype(one, other) is False and self.is_subtype(other, one) is False

    def _function_fits(self, given: Lambda | Reference, wanted: Value) -> bool | None:
        function = self.function_type(wanted)
        if function is None:
            if isinstance(wanted, Instance):
                return (
                    None
                    if self.has_flag(wanted, table.INTERFACE) and self.has_unknown_base(wanted)
                    else False
                )
            return False if is_primitive(wanted) or inside(wanted, table.ARRAY) else None
        if isinstance(given, Reference):
            answer = self.reference_fits(given, function)
        else:
            ruled_out = table.RETURNS_VALUE if function.returns == VOID else table.RETURNS_NOTHING
            answer = len(given.params) == len(function.params) and given.body != ruled_out
            written = (self.evaluate(given.path, param) for param in given.params)
            answer = answer and not any(map(self._differ, written, function.params))
        if answer and function.returns != VOID:
            result = self.explicit_result(given)[1]
            if result == VOID or (self.fits(result, self.upper(function.returns), True) is False and result):
                return False
        return answer

    def _differ(self, one: Value, other: Value) -> bool:
        if one is None or other is None:
            return False
        return one != other if is_primitive(one) or is_primitive(other) else self._are_unrelated(one, other)

    def _beats(self, one: Candidate, other: Candidate, args: Sequence[Argument]) -> bool:
        """Whether `one` is chosen in every case in which `other` applies."""
        if one is other or one.phase > other.phase:
            return False
        for fits, ours, theirs in zip(one.fits, one.wanted, other.wanted, strict=True):
            if not fits and not (one.phase == other.phase and ours is not None and ours == theirs):
                return False
        if one.phase < other.phase:
            return True
        return bool(self._is_as_specific(one, other, args)) and not self._is_as_specific(other, one, args)

    def _is_as_specific(self, one: Candidate, other: Candidate, args: Sequence[Argument]) -> bool | None:
        count = max(len(args), len(one.method.params), len(other.method.params)) if one.spread else len(args)
        return all_hold(
            self._is_narrower(
                unbounded(one.method.param(at, one.spread)),
                self._loosened(other.method, at, one.spread),
                args[at] if at < len(args) else None,
            )
            for at in range(count)
        )

    def _is_narrower(self, ours: Value, theirs: Value, arg: Argument) -> bool | None:
        answer = self.is_subtype(ours, theirs)
        if answer or not isinstance(arg, Lambda | Reference) or self.is_subtype(theirs, ours):
            return answer
        first, second = self.function_type(ours), self.function_type(theirs)
        is_explicit, result = self.explicit_result(arg)
        if not (first and second and is_explicit):
            return answer
        if VOID in (first.returns, second.returns):
            return second.returns == VOID
        if is_primitive(first.returns) != is_primitive(second.returns):
            return None if result is None else is_primitive(first.returns) == is_primitive(result)
        return self.is_subtype(first.returns, second.returns)


def _is_outer_variable(value: Value, method: Method) -> bool:
    """Whether a type is a variable of a class around the method's own, which receivers do not carry."""
    if not isinstance(value, TypeParam):
        return False
    owner = value.name.rpartition("<")[0]
    return f"{method.path}\0{method.key}".rpartition(".")[0].startswith(f"{owner}.")
