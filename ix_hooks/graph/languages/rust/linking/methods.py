"""Finds methods and associated items: inherent ones, then those of traits, then behind each `Deref`.

A standard method is `External(".name", (receiver,))`, so that its result can be worked out.
"""

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.linking import library
from ix_hooks.graph.languages.rust.linking.modules import UNSEEN, best, seen, short_name
from ix_hooks.graph.languages.rust.linking.types import Impl, TypeResolver, fits
from ix_hooks.graph.link.values import (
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
    TypeOf,
    Value,
    each,
    either,
    guess,
    identity,
    options,
)

MAX_DEREFS = 8
QUALIFIED = "as"


class MethodResolver(TypeResolver):
    def op_member(self, path: str, owner: Expr, name: str, scope: str = "") -> Value:
        """`owner.name(...)`."""
        found = each(
            self.evaluate(path, owner), lambda each: self._remembered(each, name, Module(scope, path))
        )
        return best(options(found))

    def _remembered(self, receiver: Value, name: str, scope: Module) -> Value:
        key = ("method", scope.path, scope.name, receiver, name)
        return self.lookups.remember(key, None, self._method, receiver, name, scope)

    def _method(self, receiver: Value, name: str, scope: Module) -> Value:
        chain: list[Value] = []
        for _ in range(MAX_DEREFS):
            chain.append(receiver)
            if found := self._item(receiver, name, scope, is_call=True):
                return found
            if self._is_standard(receiver, name) or not self.can_dereference(receiver):
                break
            receiver = self.dereferenced(receiver)
        if library.is_method(name) and (
            self._is_standard(receiver, name) or not isinstance(receiver, Instance)
        ):
            # `Vec` has what a slice has, and more.
            owner = next((each for each in chain if identity(each) in library.DEREFS), receiver)
            return External(f".{name}", (owner,))
        return self._from_blanket(chain, name, scope) or self._absent(chain, name, scope)

    def _is_standard(self, receiver: Value, name: str) -> bool:
        """Whether the standard library gives a method to this very type, and not to what it points to."""
        if isinstance(receiver, External) and receiver.name in library.POINTERS:
            if receiver.name.endswith("Guard"):
                return name in ("deref", "deref_mut")
            return name in library.OF_POINTERS or (receiver.name == "Pin" and name in library.OF_PIN)
        if name in ("clone", "into", "try_into", "to_owned", "to_string", "eq", "cmp", "hash", "fmt"):
            return True
        return library.is_trait_method(name) and self.has_trait(receiver, library.ITERATOR)

    def _absent(self, chain: list[Value], name: str, scope: Module) -> Value:
        """Missing only if nothing that is out of sight could provide the name."""
        last = chain[-1]
        if last is None or any(self._may_be_standard(value, name) for value in chain):
            return last and OPAQUE
        if isinstance(last, External) and last.name.startswith("::"):  # `where T::Item: Trait` is not read
            return None
        named = (
            [trait for trait in self.traits(last) if isinstance(trait, Instance)][:1]
            if self.is_abstract(last)
            else [last]
        )
        if identity(last) in library.LISTED and not library.is_method(name):
            named = [each for each in chain if isinstance(each, Instance)][-1:]  # it dereferences to `last`
        if not named or not isinstance(home := named[0], Instance):
            return External(f".{name}", (last,))
        for value in chain:
            if any(self._may_provide(trait, value, scope) for trait in self.implemented(value)):
                return OPAQUE
            if self.has_flag(value, names.OPEN) or any(
                self.lookups.has(impl.path, names.unexpanded(impl.block))
                for impl, _ in self.impls(value)
                if not isinstance(impl.trait, Instance)
                or self.lookups.has(impl.trait.path, f"{impl.trait.key}.{name}")
            ):
                return None
        return Missing(home.path, f"{home.key}.{name}")

    def _may_be_standard(self, value: Value, name: str) -> bool:
        if not library.is_trait_method(name):
            return False
        return name in library.UNWRITTEN or any(self.has_trait(value, each) for each in library.RICH_TRAITS)

    def _may_provide(self, trait: Value, subject: Value, scope: Module) -> bool:
        """Whether a trait is unknown, or is a dependency's and can be used here. What it has is not known."""
        if not isinstance(trait, External):
            return not isinstance(trait, Instance | FunctionType)
        crate, _, name = trait.name.rpartition("::")
        if crate in ("", "serde"):  # their methods are listed
            return False
        if self.is_abstract(subject):
            return True
        found = (
            self.declared(around, names.TYPES, each)
            for each in (name, f"{name}Ext", "_")
            for around in self.scopes(scope)
        )
        return any(each == UNSEEN or not isinstance(each, Missing) for each in found)

    # One type.

    def _member_of(self, path: str, block: str, name: str, bindings: Bindings, is_call: bool) -> Value:
        if not self.lookups.has(path, f"{block}.{name}"):
            return None
        found = options(self.op_name(path, f"{block}.{name}"))
        usable = [
            self.bind(each, bindings) for each in found if not is_call or self.has_flag(each, names.RECEIVER)
        ]
        return either(usable) if usable else None

    def _provided(self, impl: Impl, bindings: Bindings, subject: Value, name: str, is_call: bool) -> Value:
        """A block's own item, or else the default of its trait."""
        found = self._member_of(impl.path, impl.block, name, bindings, is_call)
        if found or not isinstance(impl.trait, Instance):
            return found
        trait = self.specialised(impl.trait, bindings)
        assert isinstance(trait, Instance)
        default = self._member_of(trait.path, trait.key, name, self.trait_bindings(trait, subject), is_call)
        is_open = self.lookups.has(impl.path, names.unexpanded(impl.block))
        return guess(default) if default and is_open else default

    def candidates(self, subject: Value, name: str, is_call: bool) -> list[tuple[Impl, Value]]:
        offered = (
            (impl, self._provided(impl, given, subject, name, is_call)) for impl, given in self.impls(subject)
        )
        return [(impl, found) for impl, found in offered if found]

    def _item(self, subject: Value, name: str, scope: Module, is_call: bool) -> Value:
        offered = self.candidates(subject, name, is_call)
        if inherent := [pair for pair in offered if pair[0].is_inherent]:
            return one_of(inherent)
        for trait in self.traits(subject) if self.is_abstract(subject) else ():
            if isinstance(trait, Instance):
                bindings = self.trait_bindings(trait, subject)
                if found := self._member_of(trait.path, trait.key, name, bindings, is_call):
                    return found
        usable = [
            (impl, found)
            for impl, found in offered
            if not isinstance(impl.trait, Instance) or self.is_in_scope(impl.trait, scope)
        ]
        if isinstance(subject, External):
            # An outside trait for an outside type may be written in a crate that this one has never heard of.
            usable = [pair for pair in usable if isinstance(pair[0].trait, Instance)]
            # An outside type's own method would come first, and which it has is not known.
            is_pointer = subject.name in library.POINTERS
            may_have_it = "::" in subject.name or (library.is_method(name) and not is_pointer)
            return (guess(one_of(usable)) if may_have_it else one_of(usable)) if usable else None
        if not usable and (library.is_trait_method(name) or self.can_dereference(subject)):
            return None
        return one_of(usable or offered) if offered else None

    def _from_blanket(self, chain: list[Value], name: str, scope: Module) -> Value:
        """From `impl<T: Bound> Trait for T`. Since nothing else has the name, the bound is taken to hold."""
        offered = []
        for path, key in self.offers(names.traits_with(name)) if chain[-1] else ():
            trait = Instance(path, key)
            for impl in self.blocks(names.blankets_of(short_name(trait))):
                if identity(impl.trait) == identity(trait) and self.is_in_scope(trait, scope):
                    bindings: dict[str, Value] = {}
                    fits(impl.subject, chain[0], bindings)
                    offered.append(
                        (impl, self._provided(impl, tuple(bindings.items()), chain[0], name, False))
                    )
        if not offered:
            return None
        last = chain[-1]
        is_plain = (
            isinstance(last, Instance) or self.is_abstract(last) or "::" not in getattr(last, "name", "::")
        )
        return one_of(offered) if is_plain else guess(one_of(offered))

    # Paths.

    def op_qualified(self, path: str, subject: Expr, trait: Expr) -> Value:
        return External(QUALIFIED, (self.evaluate(path, subject), self.evaluate(path, trait)))

    def owners(self, path: str, owner: Expr) -> tuple[Value, ...]:
        return options(each(self.denote(path, owner), lambda named: self.applied(named, ())))

    def op_path(self, path: str, owner: Expr, space: str, name: str, scope: str) -> Value:
        found = seen(
            best(self._below(each, space, name, Module(scope, path)) for each in self.owners(path, owner))
        )
        # `str::len` is the primitive's, even where a module of that name is in scope.
        is_primitive = owner and owner[0] == "lexical" and owner[3].islower() and owner[3] in library.PRELUDE
        return OPAQUE if is_primitive and isinstance(found, Missing) else found

    def _below(self, owner: Value, space: str, name: str, scope: Module) -> Value:
        if isinstance(owner, External) and owner.name == QUALIFIED:
            return self._qualified(owner.args[0], owner.args[1], space, name)
        if not isinstance(owner, TypeOf | Foreign):
            return self.step(owner, space, name)
        subject = self.instance_of(owner)
        if variant := self.variant(subject, name):
            return variant
        if space == names.TYPES and isinstance(owner, TypeOf):
            if self.is_abstract(subject):  # its bounds may be what is being worked out
                return TypeOf(External(f"::{name}", (subject,)))
            found = self.associated(subject, name)
            if not found and isinstance(subject, Instance) and self.has_flag(subject, names.ENUM):
                return Missing(subject.path, f"{subject.key}.{name}")  # a variant with named fields
            return found and TypeOf(found)
        if isinstance(subject, Instance) and self.has_flag(subject, names.TRAIT):
            own = self._item(subject, name, scope, is_call=False)
            return each(own, _without_self) if own else self._absent([subject], name, scope)
        if space == names.VALUES and (found := self._item(subject, name, scope, is_call=False)):
            return found
        if isinstance(owner, Foreign):
            return self.step(owner, space, name)
        if name == "default" or (isinstance(subject, External) and name in library.CONSTRUCTORS):
            return External(".clone", (subject,))
        return self._from_blanket([subject], name, scope) or self._absent([subject], name, scope)

    def _qualified(self, subject: Value, trait: Value, space: str, name: str) -> Value:
        if space == names.TYPES:
            if self.is_abstract(subject):
                return TypeOf(External(f"::{name}", (subject,)))
            return each(self.associated(subject, name, trait), lambda found: found and TypeOf(found))
        offered = [
            (impl, found)
            for impl, found in self.candidates(subject, name, False)
            if impl.trait and fits(impl.trait, trait, {})
        ]
        if offered:
            return one_of(offered)
        if isinstance(trait, Instance):
            return self._member_of(trait.path, trait.key, name, self.trait_bindings(trait, subject), False)
        return OPAQUE

    def op_conversion(self, path: str, callee: Expr, argument: Expr) -> Value:
        """`Type::from(argument)`. Every type has more of these than are written, so the argument must fit."""
        found = self.denote(path, callee)
        if not callee or callee[0] != "path":
            return found
        subject = self.instance_of(self.owners(path, callee[1])[0])
        offered = self.candidates(subject, callee[3], False)
        if not offered or not all(isinstance(impl.trait, External) for impl, _ in offered):
            return found
        given = self.evaluate(path, argument)
        fitting = [(impl, f) for impl, f in offered if fits(_first_argument(impl.trait), given, {})]
        if not fitting:
            return OPAQUE
        is_known = isinstance(given, Instance | External) and not self.is_abstract(given)
        is_exact = is_known and all(identity(_first_argument(i.trait)) == identity(given) for i, _ in fitting)
        return (
            one_of(fitting)
            if is_exact
            else guess(one_of(fitting))
            if isinstance(subject, Instance)
            else OPAQUE
        )


def one_of(offered: list[tuple[Impl, Value]]) -> Value:
    """Blocks with the same header are `cfg` variants. Between others, there is no telling."""
    found = either(value for _, value in offered)
    targets = {(each.path, each.key) for each in options(found) if isinstance(each, Function)}
    headers = {(impl.subject, impl.trait) for impl, _ in offered}
    return found if len(headers) == 1 or len(targets) == 1 else guess(found)


def _first_argument(trait: Value) -> Value:
    return trait.args[0] if isinstance(trait, External) and trait.args else None


def _without_self(member: Value) -> Value:
    """`Trait::make()` does not say which type it is for."""
    if isinstance(member, Function):
        return Function(member.path, member.key, tuple(pair for pair in member.bindings if pair[0] != SELF))
    return member
