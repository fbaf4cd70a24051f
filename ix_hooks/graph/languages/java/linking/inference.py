"""Infers a generic method's type arguments from its arguments, and from the type that is expected of it."""

from collections.abc import Sequence

from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.java.linking.methods import Method
from ix_hooks.graph.languages.java.linking.overloads import Argument, Lambda, Overloads, Reference
from ix_hooks.graph.languages.java.linking.types import ANY, OBJECT, VOID, boxed, inside, unbounded
from ix_hooks.graph.link.values import (
    NULL,
    Bindings,
    External,
    Instance,
    TypeParam,
    Value,
    parts,
    type_params_in,
)


class Constraints:
    """What is known so far of some type variables."""

    def __init__(self, variables: Sequence[str]) -> None:
        # The types that each must be able to hold, and types that it may be if nothing else says more.
        self.holds: dict[str, list[Value]] = {name: [] for name in variables}
        self.hints: dict[str, Value] = {}
        self.exact: dict[str, Value] = {}


class Inference(Overloads):
    def reference_type(self, reference: Reference) -> tuple[tuple[Value, ...], Value]:
        """The parameters, if they do not depend on the context, and the result of a method reference."""
        raise NotImplementedError

    def solve(self, method: Method, spread: bool, args: Sequence[Argument], expected: Value) -> Bindings:
        known = Constraints(method.variables)
        for position, arg in enumerate(args):
            wanted = unbounded(method.param(position, spread))
            if not known.holds.keys().isdisjoint(type_params_in(wanted)):
                if isinstance(arg, Lambda | Reference):
                    self._constrain_function(wanted, arg, known)
                elif arg is None and isinstance(wanted, TypeParam):
                    known.holds[wanted.name].append(None)
                else:
                    self._constrain(wanted, arg, known)
        self._expect(method.returns, expected, known)
        # In `<T, C extends List<T>>`, C says what T is.
        for name, held in known.holds.items():
            if held and isinstance(bound := self.bound(name), Instance) and bound.args:
                self._constrain(bound, held[0], known, is_hint=True)
        return tuple((name, self._solution(name, known)) for name in method.variables)

    def _solution(self, name: str, known: Constraints) -> Value:
        if name in known.exact:
            return known.exact[name]
        if held := known.holds[name]:
            return held[0] if len(held) == 1 else self.common_type(held)
        if name in known.hints:
            return known.hints[name]
        bound = self.erased(TypeParam(name))
        return bound if isinstance(bound, Instance) and bound != OBJECT else None

    def _constrain(self, wanted: Value, given: Value, known: Constraints, is_hint: bool = False) -> None:
        if given is None or given in (NULL, VOID):
            return
        if isinstance(wanted, TypeParam):
            if wanted.name in known.holds and is_hint:
                known.hints.setdefault(wanted.name, given)
            elif wanted.name in known.holds:
                known.holds[wanted.name].append(boxed(given))
        elif lower := inside(wanted, table.LOWER_BOUND):
            self._constrain(lower[0], unbounded(given), known, is_hint=True)
        elif isinstance(wanted, Instance | External) and wanted.args:
            view = self.seen_as(given, wanted)
            if isinstance(view, Instance | External):
                # A raw type says as little as a wildcard.
                for ours, theirs in zip(wanted.args, view.args or (ANY,) * len(wanted.args), strict=False):
                    self._constrain(ours, theirs, known, is_hint)

    def _constrain_function(self, wanted: Value, given: Lambda | Reference, known: Constraints) -> None:
        function = self.function_type(wanted)
        if function is None:
            return
        if isinstance(given, Lambda):
            params = tuple(self.evaluate(given.path, param) for param in given.params)
            result = self.type_of(given.path, given.result)
            # A written parameter type fixes a variable, unless `? super` leaves room.
            for ours, theirs in zip(function.params, params, strict=False):
                if theirs and isinstance(ours, TypeParam) and ours in parts(wanted):
                    known.exact[ours.name] = theirs
        else:
            params, result = self.reference_type(given)
        for ours, theirs in zip(function.params, params, strict=False):
            self._constrain(ours, boxed(theirs), known, is_hint=True)
        self._constrain(function.returns, result, known)

    def _expect(self, returns: Value, expected: Value, known: Constraints) -> None:
        expected = unbounded(expected)
        if isinstance(returns, TypeParam):
            if returns.name in known.holds and expected not in (None, ANY):
                known.hints[returns.name] = boxed(expected)
        elif isinstance(expected, Instance | External) and expected.args:
            view = self.seen_as(returns, expected)
            if isinstance(view, Instance | External):
                for ours, theirs in zip(view.args, expected.args, strict=False):
                    self._expect(ours, theirs, known)
