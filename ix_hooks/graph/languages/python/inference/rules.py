"""Which of Python's open references get likely edges, and to what."""

from collections.abc import Sequence
from typing import Any

from ix_hooks.graph.facts import CALL, DECORATOR, EVIDENCE, Expr, Reference
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python import library
from ix_hooks.graph.languages.python.attributes import is_field
from ix_hooks.graph.languages.python.inference.evidence import MEMBERS, TEST_MEMBERS, own_name
from ix_hooks.graph.languages.python.inference.kin import OR_SUBCLASS, is_telling, unless_doubted
from ix_hooks.graph.languages.python.inference.stores import SET_ELSEWHERE, Stores
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    Foreign,
    Function,
    FunctionType,
    Instance,
    Missing,
    TypeOf,
    TypeParam,
    Union,
    Value,
    Variable,
    options,
    parts,
    upper_bound,
)

# The operations of references that are worth inferring, when they are not called.
_ON_RECEIVERS = frozenset(("member", "probed", "stored"))
_ONLY_FOREIGN = {Foreign}
_GAPS = frozenset((type(None), Missing, FunctionType))
_CALLING = (CALL, DECORATOR)
# With more targets than this, the method that they override is one too.
MAX_EXACT = 3
MAX_CANDIDATES = 150
# How far a receiver is followed when it is used as a string or a list would be.
SHALLOW_HOPS = 2


class PythonInferrer(Stores):
    HOPS = 3

    def likely_meanings(self, path: str, reference: Reference, proven: list[Value]) -> list[Value]:
        _, relation, expr = reference
        if not expr or not self._is_open(path, expr, relation, proven):
            return []
        if self.height > SHALLOW_HOPS and expr[0] == "member" and self.is_used_as_standard(path, *expr[1:]):
            assert isinstance(self.below, Inferrer)
            return self.below.likely_meanings(path, reference, proven)
        inferred = self.meanings(path, expr, relation)
        if not any(inferred):
            return []
        if relation in _CALLING:
            inferred += self._called_instances(inferred)
        if not all(inferred) or len(inferred) > MAX_EXACT:
            inferred += [self._first_declared(found) for found in inferred]
        if layout.is_test(path):
            return inferred
        return [found for found in inferred if not _is_in_test(found)]

    def _is_open(self, path: str, expr: tuple[Any, ...], relation: str, proven: list[Value]) -> bool:
        """Tell whether a reference may have a target to infer. Most end here, which keeps inference cheap."""
        if set(map(type, proven)) == _ONLY_FOREIGN:
            return False
        if expr[0] in self.frameworks:
            return not any(proven)  # what a rule only guesses stays a guess
        if expr[0] not in _ON_RECEIVERS:
            return relation in _CALLING
        if relation == CALL:
            for found in proven:
                if type(found) is Variable and not found.key:
                    return True
        if self.lookups.is_provided(EVIDENCE + MEMBERS + expr[2]):
            return True
        return expr[2] in self.listed(path, TEST_MEMBERS)

    def _called_instances(self, meanings: list[Value]) -> list[Value]:
        held = [option for meaning in meanings for option in options(self.contents(meaning))]
        instances = [option for option in held if isinstance(upper_bound(option), Instance)]
        return [self.plain.member(instance, "__call__") for instance in instances]

    def _first_declared(self, member: Value) -> Value:
        """Find the method that one overrides. Where more may flow than was seen, that stands for the rest."""
        if not isinstance(member, Function | Variable) or is_field(member) or "." not in member.key:
            return None
        owner = Instance(member.path, member.key.rpartition(".")[0])
        for kin in reversed(self.family(owner)[1:]):
            above = self.plain.own_member(kin, own_name(member.key))
            if isinstance(above, Function | Variable) and not is_field(above):
                return above
        return None

    # What the plain resolver doubts for a reason of its own stays a guess.

    def op_module(self, path: str, spec: str) -> Value:
        return unless_doubted(self.plain.op_module(path, spec))

    def op_global(self, path: str, name: str) -> Value:
        return unless_doubted(self.plain.op_global(path, name))

    def op_imported(self, path: str, spec: str, name: str) -> Value:
        return unless_doubted(self.plain.denote(path, ("imported", spec, name)))

    def doubted(self, value: Value) -> Value:
        return None

    # Values.

    def op_name(self, path: str, key: str) -> Value:
        proven = self.plain.op_name(path, key)
        if proven is None or _has_gap(proven):
            return super().op_name(path, key)
        return proven

    def op_inferred(self, path: str, proven: Expr, inferred: Expr) -> Value:
        value = self.evaluate(path, inferred)
        if proven is None or is_telling(value):
            return value
        return self.evaluate(path, proven)

    def op_operator(self, path: str, left: Expr, operator: str, right: Expr) -> Value:
        """Leave operators alone. Their operands are mostly strings and numbers, and costly to follow."""
        return self.plain.denote(path, ("operator", left, operator, right))

    def op_any_of(self, path: str, *choices: Expr) -> Value:
        """Merge the items of a literal that has too many for a union. A table of functions keeps them all."""
        values = dict.fromkeys(
            option for choice in choices for option in options(self.evaluate(path, choice))
        )
        if all(isinstance(value, Function | None) for value in values):
            return Union(tuple(values))
        return self.merge(values)

    def op_member(self, path: str, owner: Expr, name: str) -> Value:
        is_far = self.height > SHALLOW_HOPS and name not in library.HANDING_OUT
        if is_far and self.is_used_as_standard(path, owner, name):
            return self.below.op_member(path, owner, name)
        receiver = self.evaluate(path, owner)
        if type(receiver) is Function:
            return super().op_member(path, owner, name)
        found = self.member(receiver, name)
        if is_telling(found):
            return found
        is_open = receiver is None or receiver == NULL or not all(options(receiver))
        if is_open and (used := self.member(self.by_use(path, owner), name)):
            return used
        if not is_telling(receiver) and (usual := self.by_convention(path, owner, name)):
            conventional = self.member(usual, name)
            if conventional != OPAQUE:
                return conventional
        return found

    def inherited(self, instance: Instance, name: str, receiver: Value, skip: int = 0) -> Value:
        """Where a class lacks a member, look in the classes that extend it or mix it in."""
        found = self.plain.inherited(instance, name, receiver, skip)
        if not isinstance(found, Missing) or not isinstance(receiver, TypeParam):
            return found
        key = ("below", instance.path, instance.key, name, skip)
        return self.plain.lookups.settle(key, self._from_below, instance, name, skip)

    def static_member(self, owner: TypeOf, name: str) -> Value:
        found = self.plain.static_member(owner, name)
        if isinstance(found, Missing):
            return self.member(owner.instance, name)
        return found

    def _from_below(self, instance: Instance, name: str, skip: int) -> Value:
        owners: dict[Instance, None] = {}
        for heir in self.descendants(instance):
            family = self.family(heir)
            if skip:
                family = family[family.index(self.family(instance)[0]) + 1 :]
            having = [kin for kin in family if self.lookups.has(kin.path, f"{kin.key}.{name}")]
            owners.update(dict.fromkeys(having[:1]))
        if topmost := self.topmost(owners):
            found = [self.plain.member(TypeParam(OR_SUBCLASS, owner), name) for owner in topmost]
            return found[0] if len(found) == 1 else Union(tuple(found[:MAX_CANDIDATES]))
        return Variable(instance.path, "", (SET_ELSEWHERE, instance.key, name))

    def op_reflected(self, path: str, owner: Expr, prefix: str, suffix: str) -> Value:
        """Find the methods that `getattr` may be asked for, given how their name begins and ends."""
        found: dict[Value, None] = {}
        for receiver in options(self.evaluate(path, owner)):
            if isinstance(receiver, TypeOf):
                receiver = receiver.instance
            instance = upper_bound(receiver)
            if isinstance(instance, Instance):
                heirs = self.descendants(instance) if isinstance(receiver, TypeParam) else []
                found.update(dict.fromkeys(self._methods_like([instance, *heirs], prefix, suffix)))
        if not found or len(found) > MAX_CANDIDATES:
            return None
        return Union(tuple(found))

    def _methods_like(self, classes: list[Instance], prefix: str, suffix: str) -> list[Value]:
        found: list[Value] = []
        for instance in classes:
            names = [name for kin in self.family(instance) for name in self.listed(kin.path, f"{kin.key}.*")]
            for name in dict.fromkeys(names):
                if name.startswith(prefix) and name.removeprefix(prefix).endswith(suffix):
                    method = self.plain.member(instance, name)
                    if isinstance(method, Function):
                        found.append(Function(method.path, method.key))
        return found

    # Calls.

    def call(self, callee: Value, path: str, args: Sequence[Expr]) -> Value:
        if isinstance(callee, Union):
            return self.merge(self.call(option, path, args) for option in callee.options)
        if isinstance(callee, Function) and args and (result := self._from_arguments(callee, path, args)):
            return result
        return super().call(callee, path, args)

    def _from_arguments(self, function: Function, path: str, args: Sequence[Expr]) -> Value:
        """Work out a call of a function that returns an argument, or what calling one makes."""
        returned = self._unfolded(function.path, ("name", f"{function.key}()"))
        if returned and returned[0] == "refined":
            return self._narrowed(function, returned[1], path, args)
        source = returned
        if returned and returned[0] == "call":
            source = self._unfolded(function.path, returned[1])
        if not source or source[:2] != ("param", function.key):
            return None
        names = [param[0] for param in self.lookups.signature(function.path, function.key).params]
        for name, arg in zip(names, args, strict=False):
            if name == source[2]:
                given = self.evaluate(path, arg)
                result = given if source is returned else self.call(given, path, ())
                return result or Union((None,))
        return None

    def _narrowed(self, function: Function, declared: Expr, path: str, args: Sequence[Expr]) -> Value:
        """Take a function from a query to a query for a filter, unless its body shows another model."""
        if is_telling(self.plain.returned(function)):
            return None
        params = self.lookups.signature(function.path, function.key).params
        for (_, _, _, wanted), arg in zip(params, args, strict=False):
            if wanted == declared:
                return self.evaluate(path, arg)
        return None

    def _unfolded(self, path: str, expr: Expr) -> Expr:
        for _ in range(3):
            if expr and expr[0] == "name":
                expr = self.lookups.name(path, expr[1])
        return expr

    def returned(self, function: Function) -> Value:
        key = ("returned", function.path, function.key)
        return self.lookups.settle(key, self._returned, function.path, function.key)

    def _returned(self, path: str, key: str) -> Value:
        """Infer a result. A method that is there to be overridden returns what its overrides do."""
        nearer = self.below.returned(Function(path, key))
        if self.height == 1:
            nearer = unless_doubted(nearer)
        if _is_enough(nearer):
            return nearer
        owner, _, name = key.rpartition(".")
        if not owner or self.lookups.has(path, f"{key}()"):
            return self.read(path, ("name", f"{key}()"))
        members = [self.plain.own_member(heir, name) for heir in self.descendants(Instance(path, owner))]
        overrides = [found for found in members if isinstance(found, Function) and not _is_in_test(found)]
        results = [self.read(found.path, ("name", f"{found.key}()")) for found in overrides]
        return self.merge([None, *results])

    def call_foreign(self, callee: Foreign, path: str, args: Sequence[Expr]) -> Value:
        if args and library.canonical(callee.name) == "functools.partial":
            return self.evaluate(path, args[0])
        return super().call_foreign(callee, path, args)


def _is_enough(value: Value) -> bool:
    """Tell whether a nearer layer has found something, or has found that nothing else can come."""
    return is_telling(value) or not _has_gap(value)


def _has_gap(value: Value) -> bool:
    if type(value) in _GAPS or (type(value) is Union and not value.options):
        return True
    return any(map(_has_gap, parts(value)))


def _is_in_test(value: Value) -> bool:
    if isinstance(value, TypeOf):
        value = upper_bound(value.instance)
    return isinstance(value, Function | Variable | Instance) and layout.is_test(value.path)
