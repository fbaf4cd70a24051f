"""Evaluates Go's expressions."""

from collections.abc import Sequence

from ix_hooks.graph.facts import REST, Expr
from ix_hooks.graph.languages.go import library, names
from ix_hooks.graph.languages.go.interfaces import InterfaceResolver
from ix_hooks.graph.languages.go.library import CHANNEL, MAP, SLICE, TUPLE
from ix_hooks.graph.languages.go.members import type_param_name
from ix_hooks.graph.languages.go.packages import variants
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    Module,
    TypeOf,
    TypeParam,
    Value,
    Variable,
    each,
    identity,
    options,
    parts,
    substitute,
    type_params_in,
    value_at,
)


class GoResolver(InterfaceResolver):
    # Names.

    def op_member(self, path: str, owner: Expr, name: str) -> Value:
        return self.select(self.view(path), self.evaluate(path, owner), name)

    def op_variable(self, path: str, key: str, expr: Expr) -> Value:
        """`var Parse = parser.Parse` re-exports a function, unless the package assigns to the variable."""
        if key and expr and expr[0] in ("global", "member"):
            writers = self.lookups.providers(names.declared(self.scope_of(path), f"{key} assigned"))
            if any(writer == path or not writer.endswith("_test.go") for writer in writers):
                return Variable(path, key, ("typed", expr))
        return Variable(path, key, expr)

    def op_held(self, path: str, expr: Expr) -> Value:
        """A local variable that is assigned once, and so stands for its first value."""
        return self.evaluate(path, expr)

    def op_typed(self, path: str, expr: Expr) -> Value:
        """Some value of the same type: a variable that began as one function may now hold another."""
        return each(self.evaluate(path, expr), self._type_only)

    def _type_only(self, value: Value) -> Value:
        return self.signature(value) if isinstance(value, Function) else value

    def op_if(self, path: str, sort: str, expr: Expr) -> Value:
        """What a name means if that is of the given sort. `a[b](c)` does not show what `a` and `b` are."""
        found = self.denote(path, expr)
        if sort in ("field", "not field"):
            is_field = not self._is_of_package(path, expr)
            return found if is_field == (sort == "field") else OPAQUE
        meanings = options(found)
        return variants([meaning for meaning in meanings if self._sort(meaning) == sort])

    def _is_of_package(self, path: str, selector: Expr) -> bool:
        owners = options(self.denote(path, selector and selector[1]))
        return any(isinstance(owner, Module | Foreign) for owner in owners)

    def _sort(self, meaning: Value) -> str:
        if isinstance(meaning, Function):
            return "function"
        return "type" if isinstance(options(self.contents(meaning) or OPAQUE)[0], TypeOf) else "value"

    def op_key(self, path: str, literal: Expr, name: str) -> Value:
        """A name before a colon in the literal of a map or a slice, where it is an ordinary name."""
        core = self.core(self.evaluate(path, literal))
        is_container = isinstance(core, External) and core.name in (MAP, SLICE)
        return self.op_global(path, name) if is_container else OPAQUE

    def op_field_key(self, path: str, literal: Expr, name: str) -> Value:
        """A name before a colon in the literal of a struct."""
        value = self.evaluate(path, literal)
        if value is None:
            return None
        structs = [made for made in options(value) if self._is_struct(made)]
        return self.select(self.view(path), variants(structs), name) if structs else OPAQUE

    def _is_struct(self, value: Value) -> bool:
        return any(self.has_flag(core, names.STRUCT) for core in options(self.core(value)))

    # Generics.

    def op_param(self, path: str, key: str) -> Value:
        return TypeOf(TypeParam(type_param_name(path, key)))

    def op_receiver_param(self, path: str, receiver: Expr, position: int) -> Value:
        """A method may rename the type parameters of its receiver, but they are the same ones."""

        def param(named: Value) -> Value:
            declared = self.type_params(named) if isinstance(named, Instance) else ()
            return TypeOf(TypeParam(declared[position])) if position < len(declared) else None

        return each(self.op_instance(path, receiver), param)

    def op_index(self, path: str, operand: Expr, *subscripts: Expr) -> Value:
        """`operand[subscripts]`: an element, or a generic type or function given its arguments."""

        def type_args() -> tuple[Value, ...]:
            return tuple(self.op_instance(path, subscript) for subscript in subscripts)

        def indexed(value: Value) -> Value:
            if isinstance(value, Function | Variable) and (
                params := self.type_params_of(value.path, value.key)
            ):
                return self.contents(self.bind(value, tuple(zip(params, type_args(), strict=False))))
            if isinstance(value, Variable):
                return each(self.contents(value), indexed)
            if isinstance(value, Foreign) and value.name in library.ASSERTIONS:
                return FunctionType((), External(TUPLE, (*type_args(), library.BOOL)))
            if isinstance(value, TypeOf) or (isinstance(value, Foreign) and value.name):
                return self.apply(value, type_args())
            return self.ranged(value, 1)

        return each(self.denote(path, operand), indexed)

    # Containers and operators.

    def op_range(self, path: str, container: Expr, position: int) -> Value:
        """The first or second variable of a range clause."""
        return each(self.evaluate(path, container), lambda value: self.ranged(value, position))

    def ranged(self, value: Value, position: int) -> Value:
        def item(core: Value) -> Value:
            if isinstance(core, FunctionType):
                body = self.core(core.params[0]) if core.params else None
                return value_at(body.params, position) if isinstance(body, FunctionType) else None
            if not isinstance(core, External):
                return OPAQUE if isinstance(core, Foreign | TypeOf) else None
            if core.name in (SLICE, MAP, CHANNEL):
                return value_at((library.INT, *core.args) if core.name == SLICE else core.args, position)
            if core.name in library.BUILTIN_TYPES and core.name != "string":
                return value  # counting up to an integer keeps its type
            return None if core.args else OPAQUE

        return each(self.core(value), item)

    def op_result(self, path: str, call: Expr, position: int) -> Value:
        def result(value: Value) -> Value:
            if isinstance(value, External):
                return value_at(value.args, position) if value.name == TUPLE else OPAQUE
            return OPAQUE if isinstance(value, Foreign) else None

        return each(self.evaluate(path, call), result)

    def op_arithmetic(self, path: str, *operands: Expr) -> Value:
        """The operands have one type, except for untyped constants, which take that of the others."""
        result: Value = OPAQUE
        for operand in operands:
            value = self.evaluate(path, operand)
            if any(isinstance(option, Instance | TypeParam) for option in options(value)):
                return value
            result = result and value
        return result

    # Calls.

    def call(self, callee: Value, path: str, args: Sequence[Expr]) -> Value:
        match callee:
            case Function():
                result = substitute(self.returned(callee), callee.bindings)
                if type_params_in(result) and self.type_params_of(callee.path, callee.key):
                    return substitute(
                        self.returned(callee), tuple(self._inferred(callee, path, args).items())
                    )
                return result
            case Instance() | TypeParam() | External():
                return each(self.core(callee), _returns)
        return super().call(callee, path, args)

    def call_foreign(self, callee: Foreign, path: str, args: Sequence[Expr]) -> Value:
        name = callee.name.removeprefix("golang.org/x/exp/")
        if not args:
            return OPAQUE
        if name in ("new", "make"):
            made = self.op_typed(path, args[0])
            return each(made, lambda value: self.instance_of(value) or value)
        if name in ("min", "max"):
            return self.op_arithmetic(path, *args)
        if name in library.LIKE_FIRST:
            return self.op_typed(path, args[0])
        if name in library.WRAPPERS:
            return External(library.WRAPPERS[name], (self.op_typed(path, args[0]),))
        if name != callee.name and name in ("maps.Keys", "maps.Values"):  # these two return slices there
            return External(SLICE, (self.op_range(path, args[0], int(name == "maps.Values")),))
        if name in library.FROM_RANGE:
            return library.FROM_RANGE[name](self.op_range(path, args[0], 0), self.op_range(path, args[0], 1))
        # A generic function of a dependency may hand back what it is given, so its result is not known.
        is_standard = name.partition("/")[0].partition(".")[0] in library.STANDARD or "." not in name
        return OPAQUE if is_standard or not self._mentions_project(path, args) else None

    def _mentions_project(self, path: str, args: Sequence[Expr]) -> bool:
        pending = [self.op_typed(path, arg) for arg in args]
        while pending:
            if isinstance(value := pending.pop(), Instance):
                return True
            pending += parts(value)
        return False

    def _inferred(self, function: Function, path: str, args: Sequence[Expr]) -> dict[str, Value]:
        """Every type argument of a call. Those that cannot be inferred are unknown."""
        params = self.lookups.signature(function.path, function.key).params
        is_spread = bool(args and args[-1] and args[-1][0] == "spread")
        given = [self.op_typed(path, arg) for arg in args]
        if len(given) == 1 and isinstance(given[0], External) and given[0].name == TUPLE:
            given = list(given[0].args)
        pairs = []
        for position, (_, passing, _, declared) in enumerate(params):
            wanted = self.evaluate(function.path, declared)
            if passing == REST and not is_spread:
                pairs += [(self.ranged(wanted, 1), value) for value in given[position:]]
            else:
                pairs.append((wanted, value_at(given, position)))
        found = dict(function.bindings)
        # A plain number may be an untyped constant, which gives way to any other argument.
        for wanted, value in sorted(pairs, key=lambda pair: isinstance(pair[1], External | Foreign)):
            self.unify(wanted, value, found)
        own = self.type_params_of(function.path, function.key)
        for name in own * 2:  # `S ~[]E` says what E is once S is known, and may be declared after it
            for term in self.flattened(self.constraint(TypeParam(name))):
                if isinstance(term, TypeParam) and term.name in found:  # `P *T`
                    found.setdefault(name, found[term.name])
                self.unify(term, found.get(name), found)
        return {name: found.get(name) for name in own}

    def op_spread(self, path: str, expr: Expr) -> Value:
        return self.evaluate(path, expr)

    def unify(self, wanted: Value, given: Value, found: dict[str, Value]) -> None:
        if given is None or not type_params_in(wanted):
            return
        if isinstance(wanted, TypeParam):
            found.setdefault(wanted.name, given)
            return
        if isinstance(wanted, Instance) and identity(wanted) != identity(given):
            self._unify_methods(wanted, given, found)
        if identity(wanted) != identity(given):
            wanted, given = self.core(wanted), self.core(given)
        if identity(wanted) == identity(given) or (
            isinstance(wanted, FunctionType) and isinstance(given, FunctionType)
        ):
            for inner, given_inner in zip(parts(wanted), parts(given), strict=False):
                if not isinstance(wanted, FunctionType) or len(parts(wanted)) == len(parts(given)):
                    self.unify(inner, given_inner, found)

    def _unify_methods(self, interface: Instance, given: Value, found: dict[str, Value]) -> None:
        """An argument passed as a generic interface tells its type arguments by what its methods return."""
        view = self.view(interface.path)
        is_interface = self.has_flag(interface, names.INTERFACE)
        for name in self.listed(interface.path, f"{interface.key}.*") if is_interface else ():
            wanted, offered = (self._type_only(self.select(view, side, name)) for side in (interface, given))
            for inner, given_inner in zip(parts(wanted), parts(offered), strict=False):
                if isinstance(inner, TypeParam | External):
                    self.unify(inner, given_inner, found)


def _returns(core: Value) -> Value:
    if isinstance(core, FunctionType):
        return core.returns
    return OPAQUE if isinstance(core, External) and not core.args else None
