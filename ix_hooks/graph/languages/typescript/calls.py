"""Calls: choosing an overload, inferring type arguments, and the types that callbacks are given."""

from collections.abc import Sequence

from ix_hooks.graph.facts import REST, Expr
from ix_hooks.graph.languages.typescript import keys, library
from ix_hooks.graph.languages.typescript.members import Members, hidden
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    Bindings,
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
    each,
    either,
    identity,
    options,
    parts,
    substitute,
    upper_bound,
)

Callee = Function | FunctionType
_MAX_UNIFY_DEPTH = 5
_MAX_SIZE = 300


class Calls(Members):
    def signatures(self, value: Value, kind: str = keys.CALL) -> list[Callee]:
        """The ways to call a value, in the order in which they are tried."""
        value = self.settle(value)
        match value:
            case Function():
                declared = self.declared_type(value)
                if isinstance(declared, External) and declared.name == "react.FC" and declared.args:
                    return self.signatures(declared, kind)
                if isinstance(declared, Instance) and (through := self.signatures(declared, kind)):
                    return through
                listed = self.lookups.name(value.path, value.key + keys.OVERLOADS)
                return (
                    [Function(value.path, key, value.bindings) for key in listed[1:]] if listed else [value]
                )
            case FunctionType():
                return [value]
            case Instance():
                found = self.member(value, kind)
                return self.signatures(found) if isinstance(found, Function) else []
            case TypeOf():
                return self.signatures(value.instance, keys.NEW)
            case External("react.FC", (props,)):
                return [FunctionType((props,), OPAQUE)]
            case External(name, (held, *_)) if name in library.SIGNALS:
                return [FunctionType((), held)]
            case External("react.Context"):  # which is its own provider
                return self.signatures(self.member(value, "Provider"))
            case External("function" | "&") | Union():
                return [found for part in parts(value) for found in self.signatures(part, kind)]
            case Foreign() if value.name in (
                known := library.FUNCTIONS if kind == keys.CALL else library.CONSTRUCTORS
            ):
                return [known[value.name]]
        return []

    def declared_parameter(self, callee: Callee, position: int) -> Value:
        """A parameter's type, with its type parameters still in it."""
        if isinstance(callee, FunctionType):
            return callee.params[position] if position < len(callee.params) else None
        params = self.lookups.signature(callee.path, callee.key).params
        if not params or (position >= len(params) and params[-1][1] != REST):
            return None
        at = min(position, len(params) - 1)
        memo = ("js parameter", callee.path, callee.key, at)
        declared = self.lookups.remember(memo, None, self.evaluate, callee.path, params[at][3])
        return (
            self.index(declared, library.literal(str(position - at))) if params[at][1] == REST else declared
        )

    def parameter(self, callee: Callee, position: int, own: Bindings = ()) -> Value:
        return substitute(self.declared_parameter(callee, position), own + _bindings(callee))

    def result(self, callee: Callee, own: Bindings = ()) -> Value:
        declared = callee.returns if isinstance(callee, FunctionType) else self.returned(callee)
        return substitute(declared, own + _bindings(callee))

    def call(self, callee: Value, path: str, args: Sequence[Expr]) -> Value:
        return self._invoke(callee, path, (), args)

    def op_call(self, path: str, callee: Expr, *rest: Expr) -> Value:
        return self._invoke(self.evaluate(path, callee), path, rest[0] or (), rest[1:])

    def _invoke(self, callee: Value, path: str, type_args: Sequence[Expr], args: Sequence[Expr]) -> Value:
        callee = self.settle(callee)
        match callee:
            case Union():
                return each(callee, lambda option: self._invoke(option, path, type_args, args))
            case External("function.bind", (bound,)):
                return bound
            case External("function.call" | "function.apply", (applied,)):
                return self._invoke(applied, path, type_args, args[1:] if "call" in callee.name else ())
            case Foreign("Object.assign"):
                return External("&", tuple(self.evaluate(path, arg) for arg in args))
            case Foreign("Promise.all") if args:
                listed = self.evaluate(path, args[0])
                if isinstance(listed, External) and listed.name == "tuple":
                    return library.promise(External("tuple", tuple(map(self.awaited, listed.args))))
                return library.promise(library.array(self.awaited(self.element(listed))))
            case Foreign("react.lazy") if args:
                loaded = self.awaited(self.call(self.evaluate(path, args[0]), path, ()))
                return library.component(self.props_of(self.contents(self.member(loaded, "default"))))
            case Foreign(name) if name in library.INJECTORS and args:
                if type_args:
                    return self.evaluate(path, type_args[0])
                return self.instance_of(self.evaluate(path, args[0])) or OPAQUE
            case Foreign("Array.from") if len(args) > 1:
                return library.array(self.call(self.evaluate(path, args[1]), path, ()))
        chosen = self._choose(self.signatures(callee), path, args)
        if chosen is None:
            return OPAQUE if isinstance(callee, Foreign | External) else None
        found = self.result(chosen, self._solve(chosen, self._own(chosen), path, type_args, args))
        return None if _is_oversized(found) else found

    def props_of(self, component: Value) -> Value:
        if isinstance(component, TypeOf):
            return self.contents(self.member(component.instance, "props"))
        callees = self.signatures(component)
        return self.parameter(callees[0], 0) if callees else OPAQUE

    def op_new(self, path: str, callee: Expr, type_args: Sequence[Expr], *args: Expr) -> Value:
        def made(constructor: Value) -> Value:
            if isinstance(constructor, TypeOf) and isinstance(instance := constructor.instance, Instance):
                if not self.type_params(instance):
                    return instance
                chosen = self._choose(self._constructors(instance), path, args)
                own = self._solve(chosen or FunctionType((), None), instance, path, type_args, args)
                found = Instance(instance.path, instance.key, tuple(value for _, value in own))
                return None if _is_oversized(found) else found
            if isinstance(constructor, Function) and not self.is_typed(constructor.path):
                return Instance(constructor.path, constructor.key)
            if chosen := self._choose(self.signatures(constructor, keys.NEW), path, args):
                return self.result(chosen, self._solve(chosen, self._own(chosen), path, type_args, args))
            if not isinstance(constructor, Foreign):
                return None
            given = tuple(self.evaluate(path, arg) for arg in type_args)
            if constructor.name == "Map" and args and not given:
                entry = self.element(self.evaluate(path, args[0]))
                given = tuple(self.index(entry, library.literal(position)) for position in "01")
            return External(constructor.name, given)

        return each(self.settle(self.evaluate(path, callee)), made)

    def _constructors(self, instance: Instance) -> list[Callee]:
        """A class's constructors, in terms of its own type parameters."""
        return self.signatures(upper_bound(self.op_self(instance.path, instance.key)), keys.NEW)

    def _own(self, callee: Callee) -> Instance | None:
        """The declaration whose type parameters a call decides."""
        return Instance(callee.path, callee.key) if isinstance(callee, Function) else None

    def _choose(self, callees: list[Callee], path: str, args: Sequence[Expr]) -> Callee | None:
        if len(callees) < 2:
            return next(iter(callees), None)
        fitting = [callee for callee in callees if self._takes(callee, args)] or callees
        if len(fitting) > 1:
            given = [self.evaluate(path, arg) for arg in args]
            for callee in fitting:
                if all(self.fits(value, self.parameter(callee, at)) for at, value in enumerate(given)):
                    return callee
        return fitting[0]

    def _takes(self, callee: Callee, args: Sequence[Expr]) -> bool:
        if isinstance(callee, FunctionType):
            return True
        params = self.lookups.signature(callee.path, callee.key).params
        has_rest = bool(params) and params[-1][1] == REST
        if any(arg and arg[0] == "spread" for arg in args):
            return has_rest
        return sum(not param[2] for param in params) <= len(args) and (has_rest or len(args) <= len(params))

    def fits(self, given: Value, wanted: Value) -> bool:
        """Whether a value may be of a type. Only a plain mismatch says no."""
        given, wanted = self.settle(given), self.settle(wanted)
        if isinstance(given, Union):
            return not given.options or any(self.fits(option, wanted) for option in given.options)
        if isinstance(wanted, Union):
            return given is None or any(self.fits(given, option) for option in wanted.options)
        if library.literal_text(given) is not None and library.literal_text(wanted) is not None:
            return given == wanted
        one, other = self.category(given), self.category(wanted)
        if one == other == "class":
            return self.is_a(given, wanted)
        if other == "object":
            return one not in ("primitive", "function") and not self._lacks_required(given, wanted)
        return (
            not one or not other or one == other or (one, other) in (("class", "array"), ("object", "array"))
        )

    def _lacks_required(self, given: Value, wanted: Value) -> bool:
        if not isinstance(wanted, Instance) or not isinstance(given, Instance):
            return False
        required = self.lookups.listed(wanted.path, wanted.key + keys.REQUIRED)
        return any(isinstance(self.member(given, name), Missing) for name in required)

    def category(self, value: Value) -> str:
        """The broad kind of a value, or nothing if there is no telling."""
        if isinstance(value, Function | FunctionType | TypeOf):
            return "function"
        if isinstance(value, External):
            if value.name in library.PRIMITIVES:
                return "primitive"
            return "function" if value.name == "function" else "array" if value.name in library.ARRAYS else ""
        if not isinstance(value, Instance):
            return ""
        if self.signatures(value) or (
            isinstance(self.member(value, keys.NEW), Function) and self.is_structural(value)
        ):
            return "function"
        if library.STRING in self.lineage(value):  # an enum
            return "primitive"
        return "object" if self.is_structural(value) else "class"

    def _solve(
        self,
        callee: Callee,
        generic: Instance | None,
        path: str,
        type_args: Sequence[Expr],
        args: Sequence[Expr],
        context: tuple[Value, Expr] = (None, None),
    ) -> Bindings:
        """A value for each type parameter of a call. `context` is its result type and what that should be."""
        names = self.type_params(generic) if generic else (library.FREE,)
        if not names:
            return ()
        if type_args:
            given = [self.evaluate(path, arg) for arg in type_args]
            if generic:
                return self.with_defaults(generic.path, generic.key, given)
            return ((names[0], given[-1]),)  # `forwardRef` has its props last, and the others take only one
        # The names are made distinct from any that the receiver's own type arguments mention.
        fresh = tuple((name, TypeParam(f"?{name}")) for name in names)
        is_inherited = generic is not None and generic != self._own(callee)
        found: dict[str, Value] = {}
        for position, arg in sorted(
            enumerate(args), key=lambda item: bool(item[1] and item[1][0] == "lambda")
        ):
            if arg is not None and len(found) < len(names):
                if is_inherited:
                    wanted = substitute(self.parameter(callee, position), fresh)
                else:
                    wanted = self.parameter(callee, position, fresh)
                if _has_unknowns(wanted):
                    self._unify(wanted, self.evaluate(path, arg), found, 0)
        if context[1] and len(found) < len(names):
            self._unify(context[0] or self.result(callee, fresh), self.evaluate(path, context[1]), found, 0)
        solved: Bindings = ()
        for position, name in enumerate(names):
            value = found.get(f"?{name}")
            if value is None and generic:
                value = substitute(self.default(generic.path, generic.key, position), solved)
            solved += ((name, value),)
        return solved

    def _unify(self, wanted: Value, given: Value, found: dict[str, Value], depth: int) -> None:
        if given is None or given == NULL or depth > _MAX_UNIFY_DEPTH or not _has_unknowns(wanted):
            return
        if isinstance(wanted, TypeParam):
            found.setdefault(wanted.name, each(given, hidden))
        elif isinstance(wanted, External) and wanted.name in library.SELECTIONS:
            self._unify(wanted.argument(0), given, found, depth)
        elif isinstance(wanted, Union) or (isinstance(wanted, External) and wanted.name == "&"):
            # `T | T[]` given an array: the option with more structure is the one that is meant.
            for option in sorted(parts(wanted), key=lambda option: isinstance(option, TypeParam)):
                self._unify(option, given, found, depth)
        else:
            for option in options(self.settle(given)):
                for inner_wanted, inner_given in self._corresponding(wanted, option):
                    self._unify(inner_wanted, inner_given, found, depth + 1)

    def _corresponding(self, wanted: Value, given: Value) -> list[tuple[Value, Value]]:
        """The parts of a type, each with the part of a value that stands in its place."""
        if isinstance(wanted, External) and wanted.name in library.ITERABLES and wanted.name != "tuple":
            item = self.element(given)
            return [] if item == OPAQUE else [(wanted.argument(0), item)]
        if isinstance(wanted, External) and wanted.name == "Record":
            return [(wanted.argument(1), self.index(given, None))]
        if isinstance(wanted, Instance | External) and identity(wanted) != "function":
            for one in self.lineage(wanted) if isinstance(wanted, Instance) else [wanted]:
                for other in self.lineage(given) if isinstance(given, Instance) else [given]:
                    if parts(one) and _family(one) == _family(other):
                        return list(zip(parts(one), parts(other), strict=False))
        ours = self.signatures(wanted) or self.signatures(wanted, keys.NEW)
        if ours and isinstance(given, TypeOf):
            return [(self.result(ours[0]), given.instance)]
        if ours and (theirs := self.signatures(given)):
            own = self._solve(theirs[-1], self._own(theirs[-1]), "", (), ())
            pairs = [(self.parameter(ours[0], at), self.parameter(theirs[-1], at, own)) for at in range(2)]
            result = self.result(ours[0])
            return [(result, self.result(theirs[-1], own)), *pairs] if _has_unknowns(result) else pairs
        if isinstance(wanted, Instance) and isinstance(given, Instance) and keys.is_anonymous(given.key):
            names = self.lookups.listed(wanted.path, wanted.key + keys.FIELDS)
            present = [name for name in names if self.lookups.has(given.path, f"{given.key}.{name}")]
            return [(self._field(wanted, name), self._field(given, name)) for name in present]
        return []

    def _field(self, owner: Value, name: str) -> Value:
        return self.contents(self.member(owner, name))

    def op_expected(
        self,
        path: str,
        operation: str,
        callee: Expr,
        type_args: Sequence[Expr],
        context: Expr,
        position: int,
        *args: Expr,
    ) -> Value:
        """The type that a call wants for one of its arguments."""

        def wanted(target: Value) -> Value:
            made = target.instance if isinstance(target, TypeOf) else None
            kind = keys.NEW if operation == "new" else keys.CALL
            callees = (
                self._constructors(made) if isinstance(made, Instance) else self.signatures(target, kind)
            )
            if len(callees) > 1:
                callees = [c for c in callees if self._takes(c, args)] or callees
                callees = [c for c in callees if self._is_composite(self.parameter(c, position))] or callees
            chosen = self._choose(callees, path, args)
            if chosen is None:
                return None
            if isinstance(made, Instance):
                fresh = tuple(TypeParam(f"?{name}") for name in self.type_params(made))
                result = Instance(made.path, made.key, fresh)
                own = self._solve(chosen, made, path, type_args, args, (result, context))
                return substitute(self.parameter(chosen, position), own)
            own = self._solve(chosen, self._own(chosen), path, type_args, args, (None, context))
            return self.parameter(chosen, position, own)

        return each(self.settle(self.evaluate(path, callee)), wanted)

    def _is_composite(self, wanted: Value) -> bool:
        return any(self.category(option) != "primitive" for option in options(self.settle(wanted)))

    def op_parameter(self, path: str, context: Expr, position: int) -> Value:
        callees = self.signatures(self.evaluate(path, context))
        return either(self.parameter(callee, position) for callee in callees) if callees else None

    def op_result(self, path: str, context: Expr) -> Value:
        callees = self.signatures(self.evaluate(path, context))
        return self.result(callees[0]) if callees else None

    def op_receiver(self, path: str, context: Expr, otherwise: Expr) -> Value:
        """`this` in a function whose context may declare it."""
        for callee in self.signatures(self.evaluate(path, context)):
            if isinstance(callee, Function) and self.lookups.has(callee.path, callee.key + keys.RECEIVER):
                return substitute(self.op_name(callee.path, callee.key + keys.RECEIVER), callee.bindings)
        return self.evaluate(path, otherwise)

    def op_object_this(self, path: str, context: Expr, literal: Expr) -> Value:
        """`this` in an object literal is of the type that is wanted of the literal, if one is."""
        wanted = self.evaluate(path, context)
        return wanted if isinstance(wanted, Instance) else self.evaluate(path, literal)

    def op_applied(self, path: str, function: Expr) -> Value:
        """The `f` of `f.call()`, unless it is an object with a method of that name."""
        is_function = isinstance(self.evaluate(path, function), Function | TypeOf)
        return self.denote(path, function) if is_function else OPAQUE


def _bindings(callee: Callee) -> Bindings:
    return callee.bindings if isinstance(callee, Function) else ()


def _family(value: Value) -> object:
    name = identity(value)
    if name in library.OBSERVABLES:
        return "rxjs.Observable"
    return "Promise" if name in library.PROMISES else "Map" if name in library.MAPS else name


def _inside(value: Value) -> Sequence[Value]:
    return [known for _, known in value.bindings] if isinstance(value, Function) else parts(value)


def _has_unknowns(value: Value) -> bool:
    return value.name[:1] == "?" if isinstance(value, TypeParam) else any(map(_has_unknowns, _inside(value)))


def _is_oversized(value: Value) -> bool:
    pending = [value]
    for _ in range(_MAX_SIZE):
        if not pending:
            return False
        pending += _inside(pending.pop())
    return True
