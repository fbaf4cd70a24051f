"""Duck typing: what a value may be, given the methods that are called on it."""

from collections.abc import Iterable, Sequence
from typing import Any

from ix_hooks.graph.languages.ruby import library
from ix_hooks.graph.languages.ruby.kinship import Kinship, as_object, class_of, is_test
from ix_hooks.graph.languages.ruby.rules import MODULE
from ix_hooks.graph.link.values import Function, Instance, TypeOf, Value, Variable, options

_LEAST_NAMES = 2
# Among the sources of an object's methods, a base from outside the project.
_OUTSIDE = ()


class Ducks(Kinship):
    def responds(self, receiver: Value, names: Sequence[str]) -> bool:
        return all(self._responds(receiver, name) for name in names)

    def _responds(self, receiver: Value, name: str) -> bool:
        found = self.method(receiver, name)
        if any(isinstance(option, Function | Variable | None) for option in options(found)):
            return True
        if self.generated(receiver, name.removesuffix("=")):
            return True
        if name in library.CORE_METHODS:
            return _OUTSIDE in self._sources(receiver)
        return self.has_unseen_methods(receiver)

    def most_general(self, path: str, receiver: Value, names: Sequence[str]) -> Value:
        """Find the highest superclass that has as many of some methods as an object has."""
        if isinstance(receiver, TypeOf):
            return receiver
        lacking = self._lacking(path, receiver, names)
        for kin, _ in reversed(self.ancestors(receiver)):
            if kin == class_of(receiver):
                break
            is_class = isinstance(kin, Instance) and MODULE not in self.rules.flags(kin)
            if is_class and self._lacking(path, kin, names) == lacking:
                return kin
        return receiver

    def duck(self, path: str, names: tuple[str, ...]) -> Value:
        """Find the one class, with its heirs, that has the methods that are called on a value.

        One name proves nothing: the value may be a dependency's, or its methods may be generated.
        """
        if len(_telling(names)) < _LEAST_NAMES:
            return None
        return self.remember(("duck", names, is_test(path)), None, self._duck, path, names)

    def _duck(self, path: str, names: tuple[str, ...]) -> Value:
        fitting: list[Value] = []
        doubtful: list[Value] = []
        for candidate in self._candidates(path, names):
            lacking = self._lacking(path, candidate, names)
            if not lacking:
                fitting.append(candidate)
            elif self.has_unseen_methods(candidate):
                is_evident = len(_telling(name for name in names if name not in lacking)) >= _LEAST_NAMES
                (fitting if is_evident else doubtful).append(candidate)
            elif not _telling(lacking):
                heirs = map(_exactly, self.heirs(candidate))
                fitting += [heir for heir in heirs if not self._lacking(path, heir, lacking)]
        for candidate in fitting:
            base = class_of(candidate)
            if (
                base
                and all(self._builds_on(other, candidate) for other in fitting)
                and all(self.are_related(other, candidate) for other in doubtful)
            ):
                return as_object(base, isinstance(candidate, TypeOf))
        return None

    def _candidates(self, path: str, names: tuple[str, ...]) -> list[Value]:
        found: dict[Value, None] = {}
        for name in names:
            if name not in library.CORE_METHODS:
                for (full, is_static), home in self.definers(path, name).items():
                    # What a Rake task defines is its own.
                    if full and home.endswith(".rb") and (cls := self.named(home, full)):
                        found[TypeOf(cls) if is_static else cls] = None
        return list(found)

    def _lacking(self, path: str, receiver: Value, names: Sequence[str]) -> list[str]:
        """List the names that an object has no method for. It is far cheaper than to look each one up."""
        sources = self._sources(receiver)
        lacking = [name for name in names if sources.isdisjoint(self.definers(path, name))]
        if _OUTSIDE in sources:
            return [name for name in lacking if name not in library.CORE_METHODS]
        return lacking

    def _sources(self, receiver: Value) -> set[tuple[Any, ...]]:
        def collect() -> set[tuple[Any, ...]]:
            return {
                (self.rules.full_name(kin), bool(prefix)) if isinstance(kin, Instance) else _OUTSIDE
                for kin, prefix in self.ancestors(receiver)
            }

        return self.remember(("sources", receiver), set(), collect)

    def _builds_on(self, one: Value, other: Value) -> bool:
        cls, base = class_of(one), class_of(other)
        return bool(cls and base and type(one) is type(other) and self.is_a(cls, base))


def _telling(names: Iterable[str]) -> set[str]:
    """Keep the names that Ruby's own classes lack. An attribute's reader and writer count once."""
    return {name.removesuffix("=") for name in names if name not in library.CORE_METHODS}


def _exactly(receiver: Value) -> Value:
    cls = class_of(receiver)
    return TypeOf(cls) if isinstance(receiver, TypeOf) else cls
