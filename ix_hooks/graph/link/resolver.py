"""Evaluates expressions across files. Each language subclasses `Resolver` with its own rules.

An expression `("member", a, b)` is evaluated by the method `op_member(path, a, b)`, where `path` is the
file that the expression came from. A language adds an operation by adding such a method.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from ix_hooks.graph.facts import CALL, DECORATOR, INHERITS, REST, Expr
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    SELF,
    Bindings,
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
    Variable,
    each,
    either,
    guess,
    is_oversized,
    options,
    substitute,
    type_params_in,
    upper_bound,
)

# A definition's file and key.
Symbol = tuple[str, str]
_FLAT = frozenset((type(None), Function, Variable, Module, Foreign, Missing))
_INDIRECT = frozenset((Union, Variable))
_WITHOUT_MEMBERS = frozenset((type(None), Missing))


class Peers:
    """The resolvers of other languages, for a rule that crosses into one, as from a template to its view.

    They record their lookups with those of the file in hand, so linking stays incremental.
    """

    def resolver(self, language: str) -> "Resolver":
        raise NotImplementedError

    def inferrer(self, language: str) -> "Resolver":
        """Give the language's top inferrer, or its resolver if it has none. What it finds is only likely."""
        raise NotImplementedError


_NO_PEERS = Peers()


class Resolver:
    def __init__(self, lookups: Lookups) -> None:
        self.lookups = lookups
        self.operations: dict[str, Callable[..., Value]] = {
            name[3:]: getattr(self, name) for name in dir(self) if name.startswith("op_")
        }
        # The operations that lead to a framework's rules, each of which has its framework's name.
        self.frameworks: set[str] = set()
        self.peers: Peers = _NO_PEERS

    # The rules that a language plugs in. Any other method may be overridden too.

    def find_module(self, path: str, spec: str) -> Value:
        """Find what an import in `path` refers to: a Module, Foreign, Missing or unknown."""
        raise NotImplementedError

    def module_member(self, module: Module, name: str) -> Value:
        raise NotImplementedError

    def unbound_name(self, path: str, name: str) -> Value:
        """Find a name that the file does not bind: in a star import, the package, or the language."""
        raise NotImplementedError

    def linearize(self, lineages: list[list[Value]]) -> list[Value]:
        """Order the ancestors for member lookup, given each base's own order. By default, depth first."""
        return list({identity(base): base for lineage in lineages for base in lineage}.values())

    def external_member(self, receiver: External, name: str) -> Value:
        """Find a member of an outside type. It matters where it hands back a project's value."""
        return OPAQUE

    def outside_base_has(self, base: Value, name: str) -> bool | None:
        """Tell whether a base from outside the project has a member. None when there is no telling."""
        return None

    def may_be_own(self, value: Value) -> bool:
        """Tell whether a value from outside may yet be the project's, as a model from an ORM is."""
        return value == OPAQUE

    def call_foreign(self, callee: Foreign, path: str, args: Sequence[Expr]) -> Value:
        return OPAQUE

    def element(self, container: Value) -> Value:
        """Say what iterating over one value (never a union) yields."""
        return None

    def has_libraries(self, path: str) -> bool:
        """Tell whether a framework explains any outside values, as `frameworks.base.Library` does."""
        return False

    def library_behind(self, path: str, expr: Expr) -> str:
        """Name the framework that gave a reference's receiver its type, if one did."""
        return ""

    # Evaluation.

    def listed(self, path: str, key: str) -> tuple[Any, ...]:
        return self.lookups.listed(path, key)

    def flags(self, symbol: Instance | Function | Variable) -> tuple[str, ...]:
        return self.lookups.signature(symbol.path, symbol.key).flags

    def has_flag(self, value: Value, flag: str) -> bool:
        return isinstance(value, Instance | Function) and flag in self.flags(value)

    def denote(self, path: str, expr: Expr) -> Value:
        """Find what an expression names, which may be a variable."""
        return None if expr is None else self.operations[expr[0]](path, *expr[1:])

    def meanings(self, path: str, expr: Expr, relation: str) -> list[Value]:
        """List all that a reference may stand for. With `None` among them, the others are not proven."""
        denoted = self.denote(path, expr)
        if type(denoted) not in _INDIRECT:
            return [denoted]
        meanings = list(options(denoted))
        if relation in (CALL, DECORATOR, INHERITS):
            # To call a variable that holds a definition is to call that definition.
            for variable in [meaning for meaning in meanings if isinstance(meaning, Variable)]:
                held = options(self.contents(variable))
                if any(isinstance(option, Function | TypeOf) for option in held):
                    meanings += held
        return meanings

    def receiver(self, path: str, expr: Expr) -> Value:
        """Work out whose member an expression names. It is null if there is no such operand."""
        match expr:
            case ("member", (operation, *_) as owner, *_) if operation in self.operations:
                return self.evaluate(path, tuple(owner))
        return NULL

    def evaluate(self, path: str, expr: Expr) -> Value:
        """Work out an expression's value."""
        if expr is None:
            return None
        value = self.operations[expr[0]](path, *expr[1:])
        if type(value) is Variable or type(value) is Union:
            return self.contents(value)
        return value

    def contents(self, value: Value) -> Value:
        if type(value) is Variable:
            held = self.lookups.remember(("held", value.path, value.expr), NULL, self._held, value)
            return substitute(held, value.bindings)
        if type(value) is Union and Variable in map(type, value.options):
            return each(value, self.contents)
        return value

    def _held(self, variable: Variable) -> Value:
        return self.evaluate(variable.path, variable.expr)

    def op_name(self, path: str, key: str) -> Value:
        """Read an entry of the file's own table."""
        return self.lookups.remember((path, key), NULL, self._table_entry, path, key)

    def _table_entry(self, path: str, key: str) -> Value:
        value = self.denote(path, self.lookups.name(path, key))
        if type(value) not in _FLAT and is_oversized(value):
            return None
        return value

    def op_global(self, path: str, name: str) -> Value:
        """Find a name that no enclosing function binds."""
        return self.lookups.remember(("global", path, name), None, self._global, path, name)

    def _global(self, path: str, name: str) -> Value:
        if self.lookups.has(path, name):
            return self._table_entry(path, name)
        return self.unbound_name(path, name)

    def op_module(self, path: str, spec: str) -> Value:
        return self.lookups.remember(("module", path, spec), None, self.find_module, path, spec)

    def op_class(self, path: str, key: str) -> Value:
        return _class_named(path, key)

    def op_function(self, path: str, key: str) -> Value:
        return Function(path, key)

    def op_variable(self, path: str, key: str, expr: Expr) -> Value:
        """Make the variable that is the symbol `key`; or, with an empty key, a field."""
        return Variable(path, key, expr)

    def op_self(self, path: str, key: str) -> Value:
        """Make the receiver inside a method of the class `key`."""
        return _receiver_in(path, key)

    def op_super(self, path: str, key: str) -> Value:
        return Super(Instance(path, key), self.op_self(path, key))

    def op_null(self, path: str) -> Value:
        return NULL

    def op_foreign(self, path: str, name: str) -> Value:
        return Foreign(name)

    def op_external(self, path: str, name: str, *args: Expr) -> Value:
        """Make a value of a built-in type, such as `("external", "list", element)`."""
        return External(name, args and tuple([self.evaluate(path, arg) for arg in args]))

    def op_signature(self, path: str, returns: Expr, *params: Expr) -> Value:
        return FunctionType(
            tuple(self.evaluate(path, param) for param in params), self.evaluate(path, returns)
        )

    def op_type_param(self, path: str, name: str, bound: Expr) -> Value:
        """Take a type parameter as a type. `bound` evaluates to an instance."""
        return TypeOf(TypeParam(name, self.evaluate(path, bound)))

    def op_union(self, path: str, *choices: Expr) -> Value:
        return either(self.denote(path, choice) for choice in choices)

    def op_instance(self, path: str, type_expr: Expr) -> Value:
        """Make a value of a type, as an annotation declares one."""
        return self.instance_of(self.evaluate(path, type_expr))

    def op_type_of(self, path: str, instance: Expr) -> Value:
        return each(self.evaluate(path, instance), lambda value: TypeOf(value) if value else None)

    def op_apply(self, path: str, generic: Expr, *type_args: Expr) -> Value:
        """Give a generic type its arguments, all of them types."""
        return self.apply(self.evaluate(path, generic), tuple(self.op_instance(path, t) for t in type_args))

    def op_member(self, path: str, owner: Expr, name: str) -> Value:
        return self.member(self.evaluate(path, owner), name)

    def op_call(self, path: str, callee: Expr, *args: Expr) -> Value:
        return self.call(self.evaluate(path, callee), path, args)

    def op_element(self, path: str, container: Expr) -> Value:
        return each(self.evaluate(path, container), self.element)

    def op_narrow(self, path: str, subject: Expr, type_expr: Expr) -> Value:
        """Narrow the subject, where a test has shown it to be of a type."""
        held = options(self.evaluate(path, subject))

        def narrowed(wanted: Value) -> Value:
            fitting = [option for option in held if self.is_a(option, wanted)]
            return either(fitting) if fitting else wanted

        return each(self.op_instance(path, type_expr), narrowed)

    def op_exclude(self, path: str, subject: Expr, type_expr: Expr) -> Value:
        """Narrow the subject, where a test has shown it not to be of a type."""
        unwanted = options(self.op_instance(path, type_expr))
        held = options(self.evaluate(path, subject))
        return either(option for option in held if not any(self.is_a(option, other) for other in unwanted))

    # Types.

    def instance_of(self, type_value: Value) -> Value:
        match type_value:
            case TypeOf():
                return type_value.instance
            case Foreign():
                return External(type_value.name)
            case Union():
                return each(type_value, self.instance_of)
        return None

    def apply(self, generic: Value, args: tuple[Value, ...]) -> Value:
        instance = self.instance_of(generic)
        if isinstance(instance, Instance) and not instance.args:
            return TypeOf(Instance(instance.path, instance.key, args))
        if isinstance(instance, External) and not instance.args:
            return TypeOf(External(instance.name, args))
        bindings = tuple(zip(type_params_in(instance), args, strict=False))  # a generic alias
        return TypeOf(substitute(instance, bindings)) if instance else None

    def type_params(self, instance: Instance) -> Sequence[str]:
        return self.lookups.signature(instance.path, instance.key).type_params

    def bindings_of(self, instance: Instance) -> Bindings:
        return tuple(zip(self.type_params(instance), instance.args, strict=False)) if instance.args else ()

    def bases(self, instance: Instance) -> list[Value]:
        signature = self.lookups.signature(instance.path, instance.key)
        return [self.evaluate(instance.path, base) for base in signature.bases]

    def lineage(self, instance: Instance) -> list[Value]:
        """List a type and its ancestors in the order of member lookup, with type arguments filled in."""
        key = ("lineage", instance.path, instance.key)
        ancestors: list[Value] = self.lookups.remember(key, [], self._ancestors, instance)
        if bindings := self.bindings_of(instance):
            ancestors = [substitute(ancestor, bindings) for ancestor in ancestors]
        return [instance, *ancestors]

    def _ancestors(self, instance: Instance) -> list[Value]:
        return self.linearize([self._family(base) for base in self.bases(instance)])

    def _family(self, value: Value) -> list[Value]:
        return self.lineage(value) if isinstance(value, Instance) else [value]

    def is_a(self, value: Value, wanted: Value) -> bool:
        family = self._family(upper_bound(value))
        return wanted is not None and identity(wanted) in map(identity, family)

    # Members.

    def member(self, owner: Value, name: str) -> Value:
        """Find `owner.name`."""
        holder = owner and upper_bound(owner)
        if type(holder) is Instance:
            return self.inherited(holder, name, owner)
        if type(holder) in _WITHOUT_MEMBERS:
            return None
        match holder:
            case TypeOf():
                return self.static_member(holder, name)
            case Module():
                key = ("in module", holder.name, holder.path, name)
                return self.lookups.remember(key, NULL, self.module_member, holder, name)
            case Foreign():
                return Foreign(f"{holder.name}.{name}") if holder.name else OPAQUE
            case External():
                return self.external_member(holder, name)
            case Union():
                found = options(each(holder, lambda option: self.member(option, name)))
                # Code that uses a member has ruled out the options that lack it.
                return either([option for option in found if not isinstance(option, Missing)] or found)
            case Super():
                return self.inherited(holder.after, name, holder.receiver, skip=1)
        return None

    def static_member(self, owner: TypeOf, name: str) -> Value:
        return self.member(owner.instance, name)

    def own_member(self, instance: Instance, name: str) -> Value:
        """Find a member that the type itself declares, or Missing."""
        key = f"{instance.key}.{name}"
        if self.lookups.has(instance.path, key):
            return self.op_name(instance.path, key)
        return Missing(instance.path, key)

    def inherited(self, instance: Instance, name: str, receiver: Value, skip: int = 0) -> Value:
        key = ("inherited", instance.path, instance.key, instance.args, name, skip)
        owner, found = self.lookups.remember(key, (None, NULL), self._search, instance, name, skip)
        if owner is None:
            return found
        return self.bind(found, ((SELF, receiver), *self.bindings_of(owner)))

    def _search(self, instance: Instance, name: str, skip: int) -> tuple[Instance | None, Value]:
        doubt: list[Value] = []
        for ancestor in self.lineage(instance)[skip:]:
            if isinstance(ancestor, Instance):
                found = self.own_member(ancestor, name)
                if not isinstance(found, Missing):
                    return ancestor, guess(found) if doubt else found
            elif (has := self.outside_base_has(ancestor, name)) is None:
                doubt.append(ancestor)
            elif has:
                return None, self.member(ancestor, name)
        if not doubt:
            return None, Missing(instance.path, f"{instance.key}.{name}")
        if all(isinstance(base, External) for base in doubt):
            return None, self.member(doubt[0], name)
        return None, None

    def bind(self, member: Value, bindings: Bindings) -> Value:
        if isinstance(member, Function):
            return Function(member.path, member.key, bindings)
        if isinstance(member, Variable):
            return Variable(member.path, member.key, member.expr, bindings)
        if isinstance(member, Union):
            return each(member, lambda option: self.bind(option, bindings))
        return member

    # Calls.

    def call(self, callee: Value, path: str, args: Sequence[Expr]) -> Value:
        """Work out the result of a call. The arguments are evaluated only if it depends on them."""
        match callee:
            case None:
                return None
            case Function():
                result = substitute(self.returned(callee), callee.bindings)
                if args and set(type_params_in(result)) - {SELF}:
                    return substitute(result, self.infer(callee, path, args))
                return result
            case TypeOf():
                return callee.instance
            case FunctionType():
                return callee.returns
            case Foreign():
                return self.call_foreign(callee, path, args)
            case Union():
                return each(callee, lambda option: self.call(option, path, args))
        return None

    def returned(self, function: Function) -> Value:
        return self.contents(self.op_name(function.path, f"{function.key}()"))

    def infer(self, function: Function, path: str, args: Sequence[Expr]) -> Bindings:
        """Find what the positional arguments of a call say about the function's type parameters."""
        found: dict[str, Value] = {}
        params = self.lookups.signature(function.path, function.key).params
        for (_, passing, _, declared), arg in zip(params, args, strict=False):
            if passing == REST:
                break
            wanted = substitute(self.evaluate(function.path, declared), function.bindings)
            if type_params_in(wanted):
                self.unify(wanted, self.evaluate(path, arg), found)
        return tuple(found.items())

    def unify(self, wanted: Value, given: Value, found: dict[str, Value]) -> None:
        """Match a declared type against a value, and add to `found` what its type parameters must be."""
        if given is None or given == NULL:
            return
        if isinstance(wanted, TypeParam):
            if wanted.name != SELF:
                found.setdefault(wanted.name, given)
        elif isinstance(wanted, Union):
            # `T | list[T]` given a list: the option with more structure is the one that is meant.
            for option in sorted(wanted.options, key=lambda option: isinstance(option, TypeParam)):
                self.unify(option, given, found)
        elif isinstance(wanted, TypeOf):
            self.unify(wanted.instance, self.instance_of(given), found)
        elif isinstance(wanted, FunctionType):
            self.unify(wanted.returns, self.call(given, "", ()), found)
        elif isinstance(wanted, Instance | External):
            for kin in self._family(upper_bound(given)):
                if isinstance(kin, Instance | External) and identity(kin) == identity(wanted):
                    for wanted_arg, given_arg in zip(wanted.args, kin.args, strict=False):
                        self.unify(wanted_arg, given_arg, found)

    # Overrides.

    def overrides(self, path: str, key: str) -> Iterator[tuple[Symbol, Symbol]]:
        """Pair each method of the class `key` with the others whose calls may reach it."""
        family = [kin for kin in self.lineage(Instance(path, key)) if isinstance(kin, Instance)]
        if len(family) < 2:
            return
        winners: dict[str, Instance] = {}
        inherits_several = len(self.lookups.signature(path, key).bases) > 1
        for kin in family:
            names = self.lookups.listed(kin.path, f"{kin.key}.*")
            if not inherits_several and kin is not family[0]:
                names = tuple(winners.keys() & names)
            for name in names:
                winner = winners.setdefault(name, kin)
                # A mixin's method also overrides those of the bases that this class puts behind it.
                if winner is not kin and (winner is family[0] or inherits_several):
                    yield from product(self._methods(winner, name), self._methods(kin, name))

    def outside_bases(self, path: str, key: str) -> list[str]:
        """Name the ancestors of a type that are not the project's. An unknown one has the empty name."""
        ancestors = self.lineage(Instance(path, key))
        return [getattr(base, "name", "") for base in ancestors if not isinstance(base, Instance)]

    def _methods(self, instance: Instance, name: str) -> list[Symbol]:
        found = options(self.own_member(instance, name))
        return [(o.path, o.key) for o in found if isinstance(o, Function | Variable) and o.key]


@lru_cache(256)
def _class_named(path: str, key: str) -> Value:
    return TypeOf(Instance(path, key))


@lru_cache(256)
def _receiver_in(path: str, key: str) -> Value:
    return TypeParam(SELF, Instance(path, key))


def identity(value: Value) -> object:
    """Return what makes two types the same, whatever their arguments."""
    if isinstance(value, Instance):
        return value.path, value.key
    return value.name if isinstance(value, External) else value
