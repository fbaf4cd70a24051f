"""What inference asks about classes: which build on which, and which have some methods.

None of it depends on the values that flow, so all of a stack's inferrers share the answers.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ix_hooks.graph.facts import EVIDENCE
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.common.names import join
from ix_hooks.graph.languages.ruby import library
from ix_hooks.graph.languages.ruby.evidence import GENERATED, IN_TESTS, RUBY, last_name
from ix_hooks.graph.languages.ruby.rules import MODULE, STATIC, Ancestor, RubyRules
from ix_hooks.graph.link.values import (
    OPAQUE,
    SELF,
    External,
    Function,
    Instance,
    Missing,
    TypeOf,
    TypeParam,
    Union,
    Value,
    upper_bound,
)

Evidence = list[tuple[str, tuple[Any, ...]]]
# Takes the place of `SELF` in a value that has left its method: the class, or any that builds on it.
SOME = "Some"
# The module whose methods a class gains as its own when it includes the one around it, by convention.
CLASS_METHODS = "ClassMethods"
_MAX_HEIRS = 80

is_test = lru_cache(maxsize=4096)(layout.is_test)


class Kinship:
    """An *object* is an instance of one of the project's classes, or such a class itself."""

    def __init__(self, rules: RubyRules, evidence: Callable[[str], Evidence]) -> None:
        self.rules = rules
        self.remember = rules.lookups.remember
        self._evidence = evidence

    def evidence(self, topic: str, path: str) -> Evidence:
        """List the evidence that bears on a file. A test's counts only for tests."""
        if is_test(path):
            return self._evidence(topic) + self._evidence(IN_TESTS + topic)
        return self._evidence(topic)

    def named(self, path: str, full: str) -> Instance | None:
        """Find the statement that stands for a class, of all that open it."""
        found = self.rules.constant(path, full)
        return class_of(found) if isinstance(found, TypeOf) else None

    def family(self, cls: Instance) -> list[Instance]:
        return [kin for kin in self.rules.lineage(cls) if isinstance(kin, Instance)]

    def ancestors(self, receiver: Value) -> list[Ancestor]:
        cls = class_of(receiver)
        if cls is None:
            return []
        return self.rules.ancestors(cls, STATIC if isinstance(receiver, TypeOf) else "")

    def has_unseen_methods(self, receiver: Value) -> bool:
        """Tell whether a dependency's base may give a class any method, as a record's columns are given."""
        cls = class_of(receiver)
        return cls is not None and any(map(self._generates_methods, self.rules.lineage(cls)))

    def _generates_methods(self, base: Value) -> bool:
        if isinstance(base, Instance):  # a project that reopens it does not define it
            return self.rules.full_name(base) in library.RECORD_BASES
        return not (isinstance(base, External) and base.name in library.PLAIN_BASES)

    def is_a(self, cls: Instance, base: Instance) -> bool:
        names: set[str] = self.remember(("family", cls.path, cls.key), set(), self._family_names, cls)
        return self.rules.full_name(base) in names

    def _family_names(self, cls: Instance) -> set[str]:
        return set(map(self.rules.full_name, self.family(cls)))

    def are_related(self, one: Value, other: Value) -> bool:
        """Tell whether two objects may be the same one."""
        first, second = class_of(one), class_of(other)
        if first is None or second is None:
            return False
        return self.is_a(first, second) or self.is_a(second, first)

    # Heirs.

    def heirs(self, receiver: Value) -> list[Value]:
        """List the other objects that `self` may be: its subclasses, and whatever mixes it in."""
        cls = class_of(receiver)
        if cls is None:
            return []
        if not isinstance(receiver, TypeOf):
            return self.remember(("heirs", cls.path, cls.key), [], self._heirs, cls)
        if MODULE in self.rules.flags(cls):
            return []
        return [TypeOf(heir) for heir in self.heirs(cls) if not isinstance(heir, TypeOf)]

    def _heirs(self, cls: Instance) -> list[Value]:
        found = [(cls, False)]
        for base, is_static in found:
            for heir, extends in self._direct_heirs(base):
                if (heir, is_static or extends) not in found:
                    found.append((heir, is_static or extends))
            if len(found) > _MAX_HEIRS:
                return []
        return [as_object(heir, is_static) for heir, is_static in found[1:]]

    def _direct_heirs(self, cls: Instance) -> list[tuple[Instance, bool]]:
        """List the classes that name this one as a base, each with whether it gains class methods."""
        full = self.rules.full_name(cls)
        is_by_convention = last_name(full) == CLASS_METHODS
        wanted = [full, full.rpartition(".")[0]] if is_by_convention else [full]
        found = []
        for name in wanted:
            for path, (heir_name, how, written) in self.evidence(f"kin {last_name(name)}", cls.path):
                base = class_of(self.rules.evaluate(path, written))
                if base and self.rules.full_name(base) == name and (heir := self.named(path, heir_name)):
                    found.append((heir, how == "extend" or name != full))
        return found

    # Methods.

    def method(self, receiver: Value, name: str, is_super: bool = False) -> Value:
        """Find a method of an object, or else of the objects that it may stand for."""
        key = ("method", receiver, name, is_super)
        return self.remember(key, None, self._method, receiver, name, is_super)

    def _method(self, receiver: Value, name: str, is_super: bool) -> Value:
        found = self._own_method(receiver, name, is_super)
        if not (is_absent(found) and is_open(receiver)) or name in library.KERNEL_METHODS:
            return found
        if is_super:
            theirs = [self._next_method(heir, receiver, name) for heir in self.heirs(receiver)]
        else:
            theirs = [self._own_method(heir, name) for heir in self.heirs(receiver)]
        methods = {(m.path, m.key): m for m in reversed(theirs) if isinstance(m, Function)}
        return Union(tuple(methods.values())) if methods else found

    def _own_method(self, receiver: Value, name: str, is_super: bool = False) -> Value:
        found = self.rules.find(receiver, name, is_super)
        if isinstance(found, Union):
            known = [option for option in found.options if option]
            # Of conflicting definitions none is likely. An unknown mixin seldom hides a name that Ruby lacks.
            return known[0] if len(known) == 1 and name not in library.CORE_METHODS else None
        if is_absent(found) and isinstance(receiver, TypeOf) and not is_super:
            return self._class_method_of_mixin(receiver, name) or found
        return found

    def _class_method_of_mixin(self, receiver: TypeOf, name: str) -> Value:
        cls = class_of(receiver)
        for kin in self.family(cls)[1:] if cls else ():
            if module := self.named(kin.path, join(self.rules.full_name(kin), CLASS_METHODS)):
                found = self.rules.find(module, name)
                if isinstance(found, Function):
                    return self.rules.bind(found, ((SELF, receiver),))
        return None

    def _next_method(self, heir: Value, module: Value, name: str) -> Value:
        """Find what `super` in a module's method calls in a class that mixes it in."""
        own = class_of(module)
        if own is None:
            return None
        is_behind = False
        for kin, prefix in self.ancestors(heir):
            if not isinstance(kin, Instance):
                continue
            if is_behind and (found := self.rules.own_members(kin, prefix + name)):
                return self.rules.choose(found)
            is_behind = is_behind or self.rules.full_name(kin) == self.rules.full_name(own)
        return None

    def method_names(self, receiver: Value) -> list[str]:
        """Name the methods that an object has from the project."""
        names = []
        for kin, prefix in self.ancestors(receiver):
            if not isinstance(kin, Instance):
                continue
            for path in self.rules.parts(kin, ".*"):
                for name in self.rules.listed(path, f"={self.rules.full_name(kin)}.*"):
                    if name.startswith(STATIC) == bool(prefix):
                        names.append(name.removeprefix(prefix))
        return names

    def members(self, cls: Instance, name: str) -> Evidence:
        """List a member's entries in all the files that open a class, except in tests of it."""
        full = self.rules.full_name(cls)
        paths = self.rules.providers(f"{full}.{name}")
        if paths and self.rules.may_have_namesakes(full):
            paths = self.rules.parts(cls, f".{name}")
        if not is_test(cls.path):
            paths = [path for path in paths if not is_test(path)]
        return [(path, entry) for path in paths for entry in self.rules.listed(path, f"={full}.{name}")]

    def inherited_members(self, cls: Instance, name: str) -> Evidence:
        def collect() -> Evidence:
            return [entry for kin in self.family(cls) for entry in self.members(kin, name)]

        return self.remember(("members", cls.path, cls.key, name), [], collect)

    def generated(self, receiver: Value, name: str) -> Evidence:
        """List the expressions for what a generated method gives."""
        cls = class_of(receiver)
        if cls is None or not self.is_defined(name, cls.path):
            return []
        prefix = STATIC if isinstance(receiver, TypeOf) else ""
        return self.inherited_members(cls, prefix + name + GENERATED)

    def is_defined(self, name: str, path: str) -> bool:
        """Tell whether anything that a file may use has a method of a name."""
        providers = self.rules.lookups.providers
        if providers(f"{EVIDENCE}{RUBY}def {name}"):
            return True
        return is_test(path) and bool(providers(f"{EVIDENCE}{RUBY}{IN_TESTS}def {name}"))

    def is_unique(self, name: str, path: str) -> bool:
        return name not in library.CORE_METHODS and len(self.definers(path, name)) == 1

    def definers(self, path: str, name: str) -> dict[tuple[Any, ...], str]:
        """Map the classes that define a name, each with whether it is a class method, to their files."""

        def collect() -> dict[tuple[Any, ...], str]:
            return {definer: home for home, definer in self.evidence(f"def {name}", path)}

        return self.remember(("definers", name, is_test(path)), {}, collect)


def class_of(value: Value) -> Instance | None:
    """Give the class of an object, or the class that it is."""
    if isinstance(value, TypeOf):
        value = value.instance
    bound = upper_bound(value)
    return bound if isinstance(bound, Instance) else None


def as_object(cls: Instance, is_static: bool) -> Value:
    some = TypeParam(SOME, cls)
    return TypeOf(some) if is_static else some


def is_open(receiver: Value) -> bool:
    """Tell whether an object may be of a class that builds on the one that is known."""
    if isinstance(receiver, TypeOf):
        receiver = receiver.instance
    return isinstance(receiver, TypeParam)


def is_absent(method: Value) -> bool:
    return isinstance(method, Missing) or method == OPAQUE
