"""Types, their bounds, and the `impl` blocks that apply to them.

A projection such as `T::Item` is `External("::Item", (T,))` until `T` is known, and `Item = X` among a
trait's arguments is `External("=Item", (X,))`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.linking import library
from ix_hooks.graph.languages.rust.linking.modules import ModuleResolver, short_name
from ix_hooks.graph.languages.rust.names import BOUNDS
from ix_hooks.graph.link.resolver import Symbol
from ix_hooks.graph.link.values import (
    OPAQUE,
    SELF,
    Bindings,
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
    identity,
    options,
    parts,
    substitute,
    type_params_in,
)

MAX_TRAITS = 40


class Impl(NamedTuple):
    path: str
    block: str
    subject: Value
    trait: Value
    is_inherent: bool


class TypeResolver(ModuleResolver):
    def op_param(self, path: str, name: str, bounds: str) -> Value:
        """Its bounds are worked out only when needed, since they may mention it."""
        return TypeOf(TypeParam(name, Variable(path, "", ("name", bounds))))

    def instance_of(self, type_value: Value) -> Value:
        if isinstance(type_value, Foreign):
            return External(library.type_name(type_value.name)) if type_value.name else OPAQUE
        return super().instance_of(type_value)

    def op_instance(self, path: str, type_expr: Expr) -> Value:
        return each(self.denote(path, type_expr), lambda named: self.instance_of(self.applied(named, ())))

    def op_apply(self, path: str, generic: Expr, *type_args: Expr) -> Value:
        args = tuple(self.evaluate(path, arg) for arg in type_args)
        return each(self.denote(path, generic), lambda named: self.applied(named, args))

    def applied(self, named: Value, args: tuple[Value, ...]) -> Value:
        match named:
            case Variable() if named.expr and named.expr[0] == "type_of":
                params = self.lookups.signature(named.path, named.key).type_params
                return self.specialised(self.contents(named), tuple(zip(params, args, strict=False)))
            case Function():
                params = self.lookups.signature(named.path, named.key).type_params
                given = tuple(pair for pair in zip(params, args, strict=False) if pair[1])
                return Function(named.path, named.key, (*given, *named.bindings))
            case External():  # a standard method, with its receiver
                return External(named.name, (*named.args, *args))
            case TypeOf(instance=Instance() as plain) if args:
                return TypeOf(Instance(plain.path, plain.key, args))
            case Foreign() if args and named.name in library.DESERIALIZERS:
                return FunctionType((), External("Result", args))
            case Foreign() if args and named.name.rpartition("::")[2][:1].isupper():
                return TypeOf(External(library.type_name(named.name), args))
        return named

    def specialised(self, declared: Value, bindings: Bindings) -> Value:
        """A declared type as its user sees it. A parameter that nothing is known of becomes unknown."""
        unknown = tuple((name, None) for name in type_params_in(declared))
        return self._projected(substitute(declared, (*bindings, *unknown))) if unknown else declared

    def _projected(self, value: Value) -> Value:
        match value:
            case External() if value.name.startswith("::"):
                return self.associated(self._projected(value.args[0]), value.name[2:])
            case External() if value.args:
                return External(value.name, tuple(map(self._projected, value.args)))
            case Instance() if value.args:
                return Instance(value.path, value.key, tuple(map(self._projected, value.args)))
        return value

    # Bounds.

    def is_abstract(self, value: Value) -> bool:
        """Whether a type is known only by its traits."""
        if isinstance(value, External):
            return value.name == BOUNDS or value.name.startswith("::")
        return isinstance(value, TypeParam) or self.has_flag(value, names.TRAIT)

    def traits(self, value: Value) -> list[Value]:
        """The traits that an abstract type is declared to have, and their supertraits."""
        return self.lookups.remember(("traits", value), [], self._traits, value)

    def _traits(self, value: Value) -> list[Value]:
        found: list[Value] = []
        pending = [value]
        for _ in range(MAX_TRAITS):
            if not pending:
                break
            match bound := pending.pop(0):
                case TypeParam():
                    pending.append(self.contents(bound.bound))
                case External() if bound.name == BOUNDS:
                    pending += bound.args
                case External() if bound.name.startswith("::"):
                    for trait in self.traits(bound.args[0]):
                        if isinstance(trait, Instance):
                            key = names.associated(trait.key, bound.name[2:])
                            if self.lookups.has(trait.path, key):
                                given = self.trait_bindings(trait, bound.args[0])
                                pending.append(self.specialised(self.op_name(trait.path, key), given))
                case Instance() if bound not in found:
                    found.append(bound)
                    given = self.trait_bindings(bound, value)
                    pending += [substitute(base, given) for base in self.bases(bound)]
                case _ if bound not in found:
                    found.append(bound)
        return found

    def trait_bindings(self, trait: Instance, subject: Value) -> Bindings:
        args = (arg for arg in trait.args if not (isinstance(arg, External) and arg.name.startswith("=")))
        return ((SELF, subject), *zip(self.type_params(trait), args, strict=False))

    def signature(self, value: Value) -> FunctionType | None:
        bounds = self.traits(value) if self.is_abstract(value) else [value]
        return next((bound for bound in bounds if isinstance(bound, FunctionType)), None)

    def associated(self, subject: Value, name: str, trait: Value = None) -> Value:
        """`<subject as trait>::name`."""
        key = ("associated", subject, name, trait)
        return self.lookups.remember(key, None, self._associated, subject, name, trait) if subject else None

    def _associated(self, subject: Value, name: str, trait: Value) -> Value:
        if self.is_abstract(subject):
            stated = (arg for bound in self.traits(subject) for arg in parts(bound))
            bound = next(
                (arg for arg in stated if isinstance(arg, External) and arg.name == f"={name}"), None
            )
            return bound.args[0] if bound else External(f"::{name}", (subject,))
        found = {
            self.specialised(self.op_name(impl.path, names.associated(impl.block, name)), bindings)
            for impl, bindings in self.impls(subject)
            if self.lookups.has(impl.path, names.associated(impl.block, name))
            and (trait is None or identity(trait) == identity(impl.trait))
        }
        return found.pop() if len(found) == 1 else None

    # `impl` blocks.

    def blocks(self, offered: str) -> list[Impl]:
        return self.lookups.remember(("blocks", offered), [], self._blocks, offered)

    def _blocks(self, offered: str) -> list[Impl]:
        found = []
        for path, block in self.offers(offered):
            _, subject, trait = self.lookups.name(path, names.header(block)) or (None, None, None)
            found += [
                Impl(path, block, option, implemented, trait is None)
                for option in options(self.evaluate(path, subject))
                for implemented in options(self.evaluate(path, trait))
            ]
        return found

    def impls(self, subject: Value) -> list[tuple[Impl, Bindings]]:
        """The blocks for a type, each with what the type says about the block's parameters."""
        return self.lookups.remember(("impls", subject), [], self._impls, subject)

    def _impls(self, subject: Value) -> list[tuple[Impl, Bindings]]:
        subject = _principal(subject)
        if isinstance(subject, Instance):
            name = short_name(subject)
        elif isinstance(subject, External):
            name = subject.name.replace(".", ":").rpartition(":")[2]
        else:
            return []
        found = []
        for impl in self.blocks(names.impls_for(name)):
            bindings: dict[str, Value] = {}
            declared = _principal(impl.subject)
            if identity(declared) == identity(subject) and fits(declared, subject, bindings):
                found.append((impl, tuple(bindings.items())))
        return found

    def dereferenced(self, value: Value) -> Value:
        """What a method call sees behind a value, if it sees through it."""
        if isinstance(value, External) and value.name in library.POINTERS:
            return value.args[0] if value.args else None
        if isinstance(value, External) and value.name in library.DEREFS:
            return External(library.DEREFS[value.name], value.args)
        return self.associated(value, "Target", External("Deref"))

    def can_dereference(self, value: Value) -> bool:
        if isinstance(value, External) and (value.name in library.POINTERS or value.name in library.DEREFS):
            return True
        return self.has_trait(value, "Deref") or self.has_trait(value, "DerefMut")

    def has_trait(self, value: Value, standard: str) -> bool:
        return any(identity(trait) == standard for trait in self.implemented(value))

    def implemented(self, value: Value) -> list[Value]:
        if self.is_abstract(value):
            return self.traits(value)
        return [impl.trait for impl, _ in self.impls(value) if not impl.is_inherent]

    def overrides(self, path: str, key: str) -> Iterator[tuple[Symbol, Symbol]]:
        """Found from the trait, because the type may be from outside the project."""
        trait = Instance(path, key)
        for impl in (
            self.blocks(names.impls_of(short_name(trait))) if self.has_flag(trait, names.TRAIT) else ()
        ):
            if identity(impl.trait) == identity(trait):
                for name in self.listed(impl.path, f"{impl.block}@members"):
                    yield from (
                        ((own.path, own.key), (base.path, base.key))
                        for own in options(self.op_name(impl.path, f"{impl.block}.{name}"))
                        for base in options(self.op_name(path, f"{key}.{name}"))
                        if isinstance(own, Function) and isinstance(base, Function)
                    )


def _principal(value: Value) -> Value:
    """The trait that a trait object's own `impl` blocks are found by."""
    is_object = isinstance(value, External) and value.name == BOUNDS and value.args
    return parts(value)[0] if is_object else value


def fits(declared: Value, given: Value, found: dict[str, Value]) -> bool:
    """Whether a type may be the declared one. Adds to `found` what that makes of the parameters."""
    if isinstance(declared, TypeParam):
        if given is not None:
            found.setdefault(declared.name, given)
        return True
    if any(side is None or isinstance(side, Foreign | Union) for side in (declared, given)):
        return True
    if isinstance(declared, External) and declared.name.startswith("::"):
        return True
    if isinstance(declared, FunctionType) and isinstance(given, FunctionType):
        return fits(declared.returns, given.returns, found)
    if identity(declared) != identity(given):
        return False
    results = [fits(inner, other, found) for inner, other in zip(parts(declared), parts(given), strict=False)]
    return all(results)
