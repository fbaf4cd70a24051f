"""Resolves calls: the method, its result, and the types that it expects of lambdas."""

from collections.abc import Sequence
from typing import NamedTuple

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.java.linking.inference import Inference
from ix_hooks.graph.languages.java.linking.methods import Method
from ix_hooks.graph.languages.java.linking.overloads import Argument, Lambda, Reference
from ix_hooks.graph.languages.java.linking.types import OBJECT, inside, library, unbounded
from ix_hooks.graph.link.values import (
    OPAQUE,
    Bindings,
    External,
    Instance,
    Missing,
    TypeOf,
    TypeParam,
    Value,
    either,
    guess,
    is_oversized,
    parts,
    substitute,
)

Args = tuple[Expr, ...]


class Found(NamedTuple):
    """The methods that a name may mean, before or after the arguments have been considered."""

    methods: tuple[Method, ...] = ()
    owner: Value = None
    # False when something that we cannot see may be meant instead.
    is_proven: bool = True
    # What is meant when there are no methods.
    otherwise: Value = None

    @property
    def meaning(self) -> Value:
        if not self.methods:
            return self.otherwise
        found = either(method.symbol for method in self.methods)
        return found if found == OPAQUE or (self.is_proven and len(self.methods) == 1) else guess(found)


class Calls(Inference):
    def op_member(self, path: str, owner: Expr, name: str, args: Args = ()) -> Value:
        """The method that a call calls."""
        return self.resolve(path, owner, name, args).meaning

    def arguments(self, path: str, args: Args) -> list[Argument]:
        made: list[Argument] = []
        for arg in args:
            if arg and arg[0] in ("lambda", "reference"):
                made.append(Lambda(path, *arg[1:]) if arg[0] == "lambda" else Reference(path, *arg[1:]))
            else:
                made.append(self.type_of(path, arg))
        return made

    # Finding the method.

    def resolve(self, path: str, receiver: Expr, name: str, args: Args) -> Found:
        key = ("call", path, receiver, name, args)
        return self.lookups.remember(key, Found(), self._resolve, path, receiver, name, args)

    def _resolve(self, path: str, receiver: Expr, name: str, args: Args) -> Found:
        found = self.lookup(path, receiver, name)
        fitting = tuple(method for method in found.methods if method.takes(len(args)))
        is_closed = self.sees_all_of(found.owner)
        if not found.methods or (len(fitting) == 1 and is_closed):
            return found._replace(methods=fitting)
        chosen = self.choose(fitting, self.arguments(path, args))
        if chosen:
            return found._replace(methods=tuple(candidate.method for candidate in chosen))
        if not is_closed:
            return Found()
        # Nothing applies, so the call is broken, but it is still a caller of what it was meant for.
        return found._replace(methods=fitting or found.methods)

    def sees_all_of(self, owner: Value) -> bool:
        owner = self.upper(owner)
        if isinstance(owner, Instance):
            return self.is_closed(owner)
        return all(map(self.sees_all_of, inside(owner, table.INTERSECTION))) and not self._is_foreign(owner)

    def _is_foreign(self, owner: Value) -> bool:
        return isinstance(owner, External) and owner.name not in (table.ARRAY, table.INTERSECTION)

    def lookup(self, path: str, receiver: Expr, name: str) -> Found:
        if receiver and receiver[0] == "around":
            key = ("around", path, receiver[1], name)
            return self.lookups.remember(key, Found(), self._unqualified, path, receiver[1], name)
        holder = self.evaluate(path, receiver)
        owner = holder.instance if isinstance(holder, TypeOf) else holder
        methods = self.methods(owner, name)
        if not methods:
            # A type variable may be an outer class's, which a subclass has fixed.
            is_vague = isinstance(owner, TypeParam) or self.upper(owner) == OBJECT
            is_vague = is_vague or (isinstance(owner, External) and owner.name == table.INTERSECTION)
            return Found(otherwise=None if is_vague else self.absent(owner, name))
        if len(methods) > 1:
            is_heir = (
                isinstance(holder, TypeOf) or name == table.CONSTRUCTOR or self._is_own(path, receiver, owner)
            )
            methods = tuple(each for each in methods if self._is_accessible(each, path, is_heir)) or methods
        return Found(methods, owner)

    def _is_own(self, path: str, receiver: Expr, owner: Value) -> bool:
        """Whether a receiver may be of the calling class, whose protected members it can then use."""
        owner = self.upper(owner)
        if receiver and receiver[0] in ("super", "super_of"):
            return True
        family = self.ancestors(owner).values() if isinstance(owner, Instance) else ()
        return any(isinstance(kin, Instance) and kin.path == path for kin in family)

    def _is_accessible(self, method: Method, path: str, is_heir: bool) -> bool:
        if table.PUBLIC in method.flags or method.path == path:
            return True
        if table.PRIVATE in method.flags:
            return False
        is_near = self.package_of(method.path) == self.package_of(path)
        return is_near or (is_heir and table.PROTECTED in method.flags)

    def _unqualified(self, path: str, classes: tuple[str, ...], name: str) -> Found:
        """The innermost class with a method of the name hides all others, whatever their parameters."""
        is_proven = True
        for key in classes:
            this = self.op_this(path, key)
            if methods := self.methods(this, name):
                return Found(methods, this, is_proven)
            is_proven = is_proven and not self.has_unknown_base(this)
        # A compact source file has methods outside any class.
        if methods := self.declared(Instance(path, ""), name):
            return Found(methods, None, is_proven)
        for imported in (name, table.ON_DEMAND):
            holders = list(self.statically_imported(path, imported))
            static = {
                (method.path, method.key): method
                for holder in holders
                for method in self.methods(holder, name)
                if table.STATIC in method.flags and self._is_accessible(method, path, False)
            }
            unknown = [holder for holder in holders if not (holder and self.sees_all_of(holder))]
            if static:
                # Naming a method in an import shows that no base hides it.
                return Found(tuple(static.values()), next(iter(unknown), None), is_proven or imported == name)
            if unknown or (holders and imported == name):
                return Found(
                    otherwise=None if None in unknown else self.absent((unknown or holders)[0], name)
                )
        lacking = [self.absent(Instance(path, key), name) for key in classes]
        return Found(
            otherwise=lacking[0] if lacking and all(isinstance(x, Missing) for x in lacking) else OPAQUE
        )

    # Results.

    def op_result(
        self, path: str, receiver: Expr, name: str, args: Args, type_args: Args, expected: Value = None
    ) -> Value:
        found = self.resolve(path, receiver, name, args)
        if not found.methods or not found.is_proven:
            return None
        if name == "getClass" and not args:
            return library("java.lang.Class", self.erased(found.owner))
        if name == "clone" and inside(self.upper(found.owner), table.ARRAY):
            return found.owner
        results = {
            substitute(method.returns, self.instantiate(path, method, args, type_args, expected))
            for method in found.methods
        }
        result = results.pop()
        return None if results or is_oversized(result) else result

    def instantiate(
        self, path: str, method: Method, args: Args, type_args: Args, expected: Value
    ) -> Bindings:
        if not method.variables:
            return ()
        if len(type_args) == len(method.variables):
            return tuple(zip(method.variables, (self.evaluate(path, arg) for arg in type_args), strict=True))
        given = self.arguments(path, args)
        spread = self.is_spread(method, given)
        bindings = self.solve(method, spread, given, expected)
        # In `collect(toList())`, the inner call's type comes from what the outer one wants.
        vague = [at for at, arg in enumerate(given) if isinstance(arg, Instance) and _has_gaps(arg)]
        for at in vague:
            call = args[at]
            call = self.entry(path, call[1]) if call and call[0] == "name" else call
            if call and call[0] == "result":
                wanted = substitute(method.param(at, spread), bindings)
                key = ("expected", path, call, wanted)
                given[at] = self.lookups.remember(key, None, self.op_result, path, *call[1:], wanted)
        return self.solve(method, spread, given, expected) if vague else bindings

    def is_spread(self, method: Method, args: Sequence[Argument]) -> bool:
        if not method.is_varargs or len(args) != len(method.params):
            return method.is_varargs
        chosen = self.choose((method,), args)
        return isinstance(args[-1], Lambda | Reference) or not chosen or chosen[0].spread

    def op_diamond(self, path: str, made: Expr, args: Args, expected: Expr) -> Value:
        """The type of `new Box<>(...)`."""
        raw = self.evaluate(path, made)
        if not isinstance(raw, Instance):
            return raw
        this = self.op_this(raw.path, raw.key)
        chosen = self._constructors(path, made, args)
        default = Method(raw.path, "", (), self.variables_of(raw.path, raw.key), (), False, this)
        method = chosen[0] if len(chosen) == 1 else default
        return substitute(this, self.instantiate(path, method, args, (), self.evaluate(path, expected)))

    def _constructors(self, path: str, made: Expr, args: Args) -> list[Method]:
        """Those that may be called. For a type without arguments, they are generic methods."""
        owner = self.evaluate(path, made)
        if not isinstance(owner, Instance):
            return []
        methods = self.methods(owner, table.CONSTRUCTOR)
        if not owner.args:
            this, variables = self.op_this(owner.path, owner.key), self.variables_of(owner.path, owner.key)
            declared = self.declared(owner, table.CONSTRUCTOR)
            methods = tuple(
                each._replace(variables=variables + each.variables, returns=this) for each in declared
            )
        fitting = [method for method in methods if method.takes(len(args))]
        return (
            [c.method for c in self.choose(fitting, self.arguments(path, args))] if fitting[1:] else fitting
        )

    # What a call expects.

    def op_parameter(
        self, path: str, receiver: Expr, name: str, args: Args, type_args: Args, position: int, expected: Expr
    ) -> Value:
        """The type that a call wants for one argument, given the others."""
        methods: Sequence[Method]
        if name == table.CONSTRUCTOR:
            methods = self._constructors(path, receiver, args)
        else:
            found = self.resolve(path, receiver, name, args)
            methods = found.methods if found.is_proven else ()
        context = self.evaluate(path, expected) if any(method.variables for method in methods) else None
        choices = []
        for method in methods:
            declared = unbounded(method.param(position, method.is_varargs))
            choices.append(substitute(declared, self.instantiate(path, method, args, type_args, context)))
        # Overloads that differ only in what the function returns still agree on its parameters.
        functions = [self.function_type(choice) for choice in choices]
        agreed = {
            function.params if function else choice
            for function, choice in zip(functions, choices, strict=True)
        }
        return choices[0] if len(agreed) == 1 else None

    def op_lambda_param(self, path: str, expected: Expr, position: int) -> Value:
        function = self.function_type(self.evaluate(path, expected))
        return function and unbounded(function.param(position, False))

    def op_lambda_result(self, path: str, expected: Expr) -> Value:
        function = self.function_type(self.evaluate(path, expected))
        return function and function.returns


def _has_gaps(value: Value) -> bool:
    return value is None or any(map(_has_gaps, parts(value)))
