"""Finds members, the results of calls, and overrides. Each language subclasses `Resolver` with its own rules.

It builds on `evaluator.py`, which says how an expression is evaluated, and on `types.py`.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from ix_hooks.graph.facts import REST, Expr
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.types import Types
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
    identity,
    options,
    substitute,
    type_params_in,
    upper_bound,
)

# A definition's file and key.
Symbol = tuple[str, str]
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


class Resolver(Types):
    def __init__(self, lookups: Lookups) -> None:
        super().__init__(lookups)
        # The operations that lead to a framework's rules, each of which has its framework's name.
        self.frameworks: set[str] = set()
        self.peers: Peers = _NO_PEERS

    # The rules that a language plugs in. Any other method may be overridden too.

    def module_member(self, module: Module, name: str) -> Value:
        raise NotImplementedError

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

    # Operations.

    def op_member(self, path: str, owner: Expr, name: str) -> Value:
        return self.member(self.evaluate(path, owner), name)

    def op_call(self, path: str, callee: Expr, *args: Expr) -> Value:
        return self.call(self.evaluate(path, callee), path, args)

    def op_element(self, path: str, container: Expr) -> Value:
        return each(self.evaluate(path, container), self.element)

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
