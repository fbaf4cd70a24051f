"""More of the rules, for typed languages whose library is not listed: containers are known by their names."""

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.common.names import (
    ANY,
    EVERY,
    FUNCTION,
    INDEXER,
    RECEIVING,
    TUPLE,
    Want,
)
from ix_hooks.graph.languages.common.overloads import OverloadRules, best, is_sure_to_fit
from ix_hooks.graph.link.values import (
    OPAQUE,
    SELF,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    Missing,
    Module,
    Super,
    TypeOf,
    TypeParam,
    Union,
    Value,
    each,
    identity,
    options,
    substitute,
    type_params_in,
    upper_bound,
)


class TypedRules(OverloadRules):
    # Outside types whose first argument is what they hold, and those that map a key to a value.
    sequences: frozenset[str] = frozenset()
    maps: frozenset[str] = frozenset()
    plain_sequence = "List"
    # Members of a sequence that give one element, and those that give a sequence of the same elements.
    picking: frozenset[str] = frozenset()
    keeping: frozenset[str] = frozenset()
    # The types that every value has.
    roots: frozenset[str] = frozenset()
    # Outside types that nothing derives from.
    closed: frozenset[str] = frozenset()
    # The method that the compiler gives to a class of data.
    copier = ""

    def members(self, path: str, owner: Value, name: str, want: Want) -> list[Value]:
        if isinstance(owner, TypeOf):
            owner = TypeOf(self.instance_of(owner))
        if isinstance(want, tuple) and isinstance(upper_bound(owner), Instance):  # overloads are slow to sift
            key = ("callable", owner, name, want)
            return list(self.lookups.remember(key, [], super().members, path, owner, name, want))
        return super().members(path, owner, name, want)

    def select(self, path: str, scope: str, owner: Value, name: str, want: Want) -> Value:
        found = super().select(path, scope, owner, name, want)
        return FunctionType((), owner) if name == self.copier and isinstance(found, Missing) else found

    def op_alike(self, path: str, *choices: Expr) -> Value:
        """The type of several values, if they all have the same."""
        values = {upper_bound(self.evaluate(path, choice)) for choice in choices}
        return values.pop() if len(values) == 1 else None

    # Overloads.

    def op_called(self, path: str, scope: str, name: str, labels: tuple[str, ...], *args: Expr) -> Value:
        """A bare name that is called, with the values of the arguments."""
        meant = self.op_lookup(path, scope, name, labels)
        if meant is not None and not isinstance(meant, Union):
            return meant
        return self._pick(path, self.outward(path, scope, name, labels, ""), labels, args) or meant

    def op_member(
        self, path: str, owner: Expr, name: str, want: Want = ANY, scope: str = "", *args: Expr
    ) -> Value:
        meant = super().op_member(path, owner, name, want, scope)
        if isinstance(meant, Function) and isinstance(want, tuple) and self.is_extended(path, name):
            candidates = self.extensions(path, scope, self.evaluate(path, owner), name, want)
            return self._or_extension(path, meant, candidates, want, args)
        if isinstance(want, str) or (meant is not None and not isinstance(meant, Union)):
            return meant
        receiver = self.evaluate(path, owner)
        if not isinstance(upper_bound(receiver), Instance | External | TypeOf | Module | Super | Foreign):
            return meant
        found = self.members(path, receiver, name, want) or self.extensions(path, scope, receiver, name, want)
        return self._pick(path, found, want, args) or meant

    def _or_extension(
        self,
        path: str,
        method: Function,
        candidates: list[Value],
        labels: tuple[str, ...],
        args: tuple[Expr, ...],
    ) -> Value:
        """A method wins over extensions only if it takes the arguments."""
        if not candidates or any(
            isinstance(v, Function) and (v.path, v.key) == (method.path, method.key) for v in candidates
        ):
            return method
        given = [self.evaluate(path, arg) for arg in args]
        if is_sure_to_fit(self, method, labels, given):
            return method
        if not best(self, [method], labels, given):
            return self._pick(path, candidates, labels, args) or self.choose(candidates)
        return self.choose([method, *candidates])

    def _pick(self, path: str, found: list[Value], labels: tuple[str, ...], args: tuple[Expr, ...]) -> Value:
        functions = [value for value in dict.fromkeys(found) if isinstance(value, Function)]
        if len(functions) < 2:
            return None
        given = [self.evaluate(path, arg) for arg in args]
        key = ("best", *functions, labels, *given)
        left: list[Value] = self.lookups.remember(key, [], best, self, functions, labels, given)
        return self.choose(left + [value for value in found if value not in functions]) if left else None

    # What calls give.

    def op_call(self, path: str, callee: Expr, *args: Expr) -> Value:
        candidates = options(self.evaluate(path, callee))
        # Whichever overload is meant, the result is known if they all agree on it.
        if len(candidates) > 2 and all(isinstance(c, Function) for c in candidates if c is not None):
            results = {self.gives(candidate) for candidate in candidates if candidate is not None}
            if len(results) == 1:
                return results.pop()
        return each(self.evaluate(path, callee), self.gives)

    def op_inferred(self, path: str, callee: Expr, labels: tuple[str, ...], argument: Expr) -> Value:
        """What a call with one argument gives."""
        function = self.evaluate(path, callee)
        if not isinstance(function, Function):
            return self.op_call(path, callee)
        own = self.lookups.signature(function.path, function.key).type_params
        if not own:
            return self.gives(function)
        found: dict[str, Value] = {}
        types = self.parameter_types(function)
        for place in self.places(function, labels):
            if place < len(types):
                self.unify(types[place], self.evaluate(path, argument), found)
        known = tuple((name, upper_bound(value)) for name, value in found.items() if name in own)
        return self.gives(Function(function.path, function.key, (*function.bindings, *known)))

    def gives(self, callee: Value) -> Value:
        if isinstance(callee, TypeOf):
            return self.instance_of(callee)
        if isinstance(callee, Foreign) and callee.name[:1].isupper():
            return External(callee.name)
        if isinstance(callee, External) and callee.name in (FUNCTION, RECEIVING):
            return callee.args[0]
        result = self.call(callee, "", ())
        return self._without_own(result, callee) if isinstance(callee, Function) else result

    def op_given(self, path: str, callee: Expr, *type_args: Expr) -> Value:
        """A generic function or type, with its type arguments written out."""
        arguments = tuple(self.op_instance(path, argument) for argument in type_args)

        def fill(value: Value) -> Value:
            if isinstance(value, Function):
                own = self.lookups.signature(value.path, value.key).type_params
                return Function(value.path, value.key, (*zip(own, arguments, strict=False), *value.bindings))
            is_type = isinstance(value, TypeOf) or (isinstance(value, Foreign) and value.name[:1].isupper())
            return self.apply(value, arguments) if is_type else value

        return each(self.evaluate(path, callee), fill)

    def callback(self, path: str, callee: Expr) -> External | None:
        """The type of a function's last parameter, if that is a function too."""
        function = self.evaluate(path, callee)
        last = self.last_parameter(function) if isinstance(function, Function) else None
        return last if isinstance(last, External) and last.name in (FUNCTION, RECEIVING) else None

    def last_parameter(self, function: Function) -> Value:
        types = self.parameter_types(function)
        return self._without_own(substitute(types[-1], function.bindings), function) if types else None

    def _without_own(self, value: Value, function: Function) -> Value:
        """What a function's own type parameters stand for is unknown, unless it was bound."""
        own = self.lookups.signature(function.path, function.key).type_params
        return substitute(value, tuple((name, None) for name in own))

    def op_parameter(self, path: str, callee: Expr, labels: tuple[str, ...], index: int) -> Value:
        """A value of the type that one of a call's arguments must have."""
        function = self.evaluate(path, callee)
        if not isinstance(function, Function):
            return None
        types, places = self.parameter_types(function), self.places(function, labels)
        if index >= len(places) or places[index] >= len(types):
            return None
        return self._without_own(substitute(types[places[index]], function.bindings), function)

    def op_passed(self, path: str, callee: Expr, index: int) -> Value:
        """A parameter of the lambda that is a call's last argument."""
        callback = self.callback(path, callee)
        params = callback.args[2 if callback.name == RECEIVING else 1 :] if callback else ()
        return params[index] if index < len(params) else None

    # Containers.

    def element(self, container: Value) -> Value:
        container = upper_bound(container)
        for kin in self.lineage(container) if isinstance(container, Instance) else [container]:
            if isinstance(kin, External) and kin.name in self.sequences and kin.args:
                return kin.args[0]
            if isinstance(kin, External) and kin.name in self.maps:
                return External("KeyValuePair", kin.args)
        return None

    def op_part(self, path: str, pair: Expr, index: int) -> Value:
        """One of the names that a tuple, or an entry of a map, is taken apart into."""
        value = self.evaluate(path, pair)
        is_tuple = isinstance(value, External) and value.name in (TUPLE, "Pair", "KeyValuePair")
        return (
            value.args[index]
            if isinstance(value, External) and is_tuple and index < len(value.args)
            else None
        )

    def op_indexed(self, path: str, container: Expr) -> Value:
        def held(value: Value) -> Value:
            if isinstance(upper_bound(value), Instance):
                found = [self.contents(m) for m in self.members(path, value, INDEXER, EVERY)]
                results = {self.gives(m) if isinstance(m, Function) else m for m in found}
                return results.pop() if len(results) == 1 else None
            if not isinstance(value, External):
                return None
            return value.args[1] if value.name in self.maps and len(value.args) == 2 else self.element(value)

        return each(self.evaluate(path, container), held)

    def external_member(self, receiver: External, name: str) -> Value:
        if receiver.name in self.maps and name.lower() == "values":
            return External(self.plain_sequence, receiver.args[1:])
        if receiver.name in self.sequences and receiver.args:
            if name in self.picking:
                return FunctionType((), receiver.args[0])
            if name in self.keeping:
                return FunctionType((), receiver)
        return OPAQUE

    def op_read(self, path: str, member: Expr) -> Value:
        """A member that is read without a call, as `items.first` is."""
        value = self.evaluate(path, member)
        return each(value, lambda option: option.returns if isinstance(option, FunctionType) else option)

    # Extensions.

    def extensions(self, path: str, scope: str, receiver: Value, name: str, want: Want) -> list[Value]:
        if isinstance(receiver, Foreign) and receiver.name[:1].isupper():
            return []  # an outside type, which is no value
        if not path or not self.is_extended(path, name):
            return []
        likely: list[Value] = []
        for around in self.scopes(path, scope):
            proven: list[tuple[int, Value]] = []
            for offer in self.lookups.remember(
                ("offers", path, around, name), [], self.offers, path, around, name
            ):
                if not isinstance(offer, FunctionType) or not self.fitting([offer.returns], want):
                    continue
                distance = self.distance(receiver, offer.params[0])
                if distance is None:
                    likely.append(offer.returns)
                elif distance >= 0:
                    proven.append((distance, self._applied_to(offer, receiver)))
            if proven:
                least = min(distance for distance, _ in proven)
                found = [value for distance, value in proven if distance == least]
                return [*found, *likely, None] if likely or self.may_have(receiver, name) else found
        return [*likely, None] if likely else []

    def offers(self, path: str, scope: str, name: str) -> list[Value]:
        """The extensions of a name that one scope puts in sight."""
        return self.in_scope(path, scope, f"+{name}", ANY)

    def _applied_to(self, offer: FunctionType, receiver: Value) -> Value:
        if not type_params_in(offer.params[0]):
            return offer.returns
        found: dict[str, Value] = {}
        self.unify(offer.params[0], receiver, found)
        return self.bind(offer.returns, (*found.items(), (SELF, receiver)))

    def distance(self, given: Value, wanted: Value) -> int | None:
        """How far above a value's type another is: -1 if it is not, and None if there is no telling."""
        given, is_generic = upper_bound(given), isinstance(wanted, TypeParam)
        wanted = upper_bound(wanted)
        if not isinstance(given, Instance | External):
            return -1 if isinstance(given, TypeOf | Module) else None
        if (wanted is None and is_generic) or (isinstance(wanted, External) and wanted.name in self.roots):
            return 1000
        family = self.lineage(given) if isinstance(given, Instance) else [given]
        for steps, kin in enumerate(family):
            if identity(kin) == identity(wanted):
                return steps if self._same_arguments(kin, wanted) else None
        if isinstance(wanted, Instance):
            return None if None in family or given == External("") else -1
        others = [kin for kin in family if not isinstance(kin, Instance)]
        if isinstance(wanted, External) and all(self.is_unrelated(kin, wanted) for kin in others):
            return -1
        return None

    def is_unrelated(self, given: Value, wanted: External) -> bool:
        return isinstance(given, External) and wanted.name in self.closed

    def _same_arguments(self, given: Value, wanted: Value) -> bool:
        if not isinstance(given, Instance | External) or not isinstance(wanted, Instance | External):
            return False
        exact = [(i, arg) for i, arg in enumerate(wanted.args) if isinstance(arg, Instance | External)]
        return all(i < len(given.args) and self.is_a(given.args[i], arg) for i, arg in exact)
