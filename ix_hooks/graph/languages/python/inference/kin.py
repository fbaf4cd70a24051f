"""Finds subclasses, and merges the values that flow to one place."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, zip_longest
from operator import attrgetter
from typing import Any

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python import library
from ix_hooks.graph.languages.python.inference.evidence import IN_TESTS, SUBCLASSES, own_name
from ix_hooks.graph.languages.python.rules import PythonResolver
from ix_hooks.graph.link.inference import Inferrer
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    SELF,
    External,
    Foreign,
    Function,
    Instance,
    Missing,
    Module,
    TypeOf,
    TypeParam,
    Union,
    Value,
    each,
    is_oversized,
    options,
    upper_bound,
)

# The type parameter that stands for an instance of its bound or of any subclass.
OR_SUBCLASS = "Subclass"
# Past this many classes in one place, those of a family are replaced by their common ancestor.
MAX_APART = 6
# A place where more things meet is generic, and says nothing about any of them.
MAX_MERGED = 12
MAX_DESCENDANTS = 60
# Tests are large and show little, so fewer of them are read.
MAX_TEST_WITNESSES = 10
_SYMBOL = attrgetter("path", "key")
_SILENT = frozenset((type(None), Foreign, Missing))
_SEQUENCES = library.COLLECTIONS | {"tuple"}


class Kin(Inferrer, PythonResolver):
    """Among the options of an inferred value, `None` says that more may flow there than was seen."""

    def __init__(self, lookups: Lookups, below: Resolver) -> None:
        super().__init__(lookups, below)
        # What needs no inference is asked of the plain resolver, so that the layers share its work.
        self.plain: Resolver = below.plain if isinstance(below, Kin) else below
        # Tests are asked last, by the top layer, so that they never hide what the code itself shows.
        self.height: int = below.height + 1 if isinstance(below, Kin) else 1
        self.asks_tests = self.height == self.HOPS

    def read(self, path: str, expr: Expr, is_sample: bool = False) -> Value:
        """Evaluate evidence with the layer below. Of a test, only what it plainly makes is a sample."""
        if is_sample or self.below is self.plain:
            return unless_doubted(self.plain.evaluate(path, expr))
        return self.below.evaluate(path, expr)

    def lineage(self, instance: Instance) -> list[Value]:
        return self.plain.lineage(instance)

    def family(self, instance: Instance) -> list[Instance]:
        """List a class and those of its ancestors that are the project's own, without type arguments."""
        key = ("python family", instance.path, instance.key)
        return self.plain.lookups.settle(key, self._own_family, instance)

    def _own_family(self, instance: Instance) -> list[Instance]:
        lineage = self.lineage(Instance(instance.path, instance.key))
        return [Instance(kin.path, kin.key) for kin in lineage if isinstance(kin, Instance)]

    def descends(self, heir: Instance, base: Instance) -> bool:
        """Tell whether a class is another, or lies below it."""
        key = base.key
        return any(kin.key == key and kin.path == base.path for kin in self.family(heir))

    def topmost(self, classes: Collection[Instance]) -> list[Instance]:
        """Keep those of some classes that lie below none of the others."""
        among = {(each.path, each.key) for each in classes}
        return [each for each in classes if among.isdisjoint(map(_SYMBOL, self.family(each)[1:]))]

    def evidence_on(self, topic: str, name: str, in_tests: bool) -> list[tuple[str, tuple[Any, ...]]]:
        if not in_tests:
            return self.evidence(topic + name)
        return self.evidence_of_few(IN_TESTS + topic + name, MAX_TEST_WITNESSES)

    def subclasses(self, base: Instance, in_tests: bool = False) -> list[Instance]:
        key = ("python subclasses", base.path, base.key, in_tests)
        return self.plain.lookups.settle(key, self._subclasses, base, in_tests)

    def _subclasses(self, base: Instance, in_tests: bool) -> list[Instance]:
        evidence = self.evidence_on(SUBCLASSES, own_name(base.key), in_tests)
        named = [Instance(path, key) for path, (key,) in evidence]
        return [heir for heir in named if Instance(base.path, base.key) in self.family(heir)[1:]]

    def descendants(self, base: Instance) -> list[Instance]:
        """List the classes below one, nearest first. Those in tests count only if there are no others."""
        return self.plain.lookups.settle(("python descendants", base.path, base.key), self._descendants, base)

    def _descendants(self, base: Instance) -> list[Instance]:
        found = dict.fromkeys(self.subclasses(base) or self.subclasses(base, in_tests=True))
        pending = list(found)
        while pending and len(found) < MAX_DESCENDANTS:
            heirs = [heir for heir in self.subclasses(pending.pop(0)) if heir not in found]
            found.update(dict.fromkeys(heirs))
            pending += heirs
        return list(found)[:MAX_DESCENDANTS]

    def with_samples(self, value: Value, samples: list[Value]) -> Value:
        """Add what tests supply, which is only a sample. A fake stands for the class that it extends."""
        if not samples:
            return value
        return self.merge([value, None, *(each(sample, self._real) for sample in samples)])

    def _real(self, value: Value) -> Value:
        held = upper_bound(value)
        if isinstance(held, TypeOf):
            return each(self._real(held.instance), lambda instance: instance and TypeOf(instance))
        if isinstance(held, External):
            return External(held.name, tuple(self.with_samples(None, [arg]) for arg in held.args))
        if isinstance(held, Instance) and layout.is_test(held.path):
            real = [kin for kin in self.family(held) if not layout.is_test(kin.path)]
            return TypeParam(OR_SUBCLASS, real[-1 if len(self.bases(held)) > 1 else 0]) if real else None
        if isinstance(held, Function | Module) and layout.is_test(held.path):
            return None
        return value

    def merge(self, values: Iterable[Value]) -> Value:
        """Make one value of all that flows to a place. Unlike `either`, it generalises before it gives up."""
        flat = dict.fromkeys(map(_apart_from_receiver, chain.from_iterable(map(options, values))))
        if len(flat) > 1:
            merged = self._with_containers_joined(list(flat))
            is_open = None in flat
            merged = self._generalised(merged, False, 1 if is_open else MAX_APART)
            merged = self._generalised(merged, True, 1 if is_open else MAX_MERGED)
            flat = dict.fromkeys(merged)
        if len(flat) > MAX_MERGED:
            return None
        value = next(iter(flat)) if len(flat) == 1 else Union(tuple(flat))
        return None if is_oversized(value) else value

    def _with_containers_joined(self, values: list[Value]) -> list[Value]:
        others: list[Value] = []
        containers: dict[tuple[str, int], list[External]] = {}
        for value in values:
            if not isinstance(value, External):
                others.append(value)
            elif value.name in library.MAPPINGS:
                containers.setdefault(("dict", 0), []).append(value)
            elif value.name in library.COLLECTIONS:
                containers.setdefault(("list", 0), []).append(value)
            else:
                containers.setdefault((value.name, len(value.args)), []).append(value)
        for (name, _), alike in containers.items():
            columns = zip_longest(*(container.args for container in alike))
            others.append(External(name, tuple(map(self.merge, columns))))
        return others

    def _generalised(self, values: list[Value], of_classes: bool, limit: int) -> list[Value]:
        """Replace instances, or classes, by their common ancestors, if there are more than `limit`."""
        families: dict[Value, list[Instance]] = {}
        for value in values:
            if isinstance(value, TypeOf) == of_classes:
                instance = upper_bound(value.instance if isinstance(value, TypeOf) else value)
                if isinstance(instance, Instance):
                    families[value] = self.family(instance)
        if len(families) <= limit:
            return values
        while shared := _nearest_shared(list(families.values())):
            covered = [value for value, family in families.items() if shared in family]
            families = {value: family for value, family in families.items() if value not in covered}
            general = TypeParam(OR_SUBCLASS, shared)
            values = [value for value in values if value not in covered]
            values.append(TypeOf(general) if of_classes else general)
        return values


def _nearest_shared(families: list[list[Instance]]) -> Instance | None:
    """Find the nearest ancestor of as many classes as any has below it, if that is more than one."""
    counts = Counter(kin for family in families for kin in family)
    return next((kin for kin, count in counts.most_common(1) if count > 1), None)


def _apart_from_receiver(value: Value) -> Value:
    """Free a value from the method that it came from, whose `self` is not that of the method it goes to."""
    if value is None:
        return None
    if isinstance(value, TypeParam) and value.name == SELF:
        return value.bound and TypeParam(OR_SUBCLASS, value.bound)
    if isinstance(value, TypeOf):
        return TypeOf(_apart_from_receiver(value.instance))
    if isinstance(value, Missing):
        return None
    if isinstance(value, Foreign) or (isinstance(value, External) and not _may_hold(value)):
        return OPAQUE
    return value


def _may_hold(value: External) -> bool:
    return bool(value.args) or value.name in _SEQUENCES or value.name in library.MAPPINGS


def unless_doubted(value: Value) -> Value:
    """Drop what the plain resolver only guesses. It may have a reason, such as a fallback for an import."""
    return value if all(options(value)) else None


def is_telling(value: Value) -> bool:
    """Tell whether a value is, or holds, something of the project's."""
    if type(value) is Union:
        return any(map(is_telling, value.options))
    if type(value) is External:
        return any(map(is_telling, value.args))
    return type(value) not in _SILENT
