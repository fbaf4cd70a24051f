"""Infers a receiver that nothing is seen to flow to, from the members that are used on it and from its name.

One member's name alone is only a guess. It takes a second sign to make a class likely: another member that
it has too, or a receiver that is named after it, as `parser` is after `JSONParser`.
"""

import re
from functools import lru_cache

from ix_hooks.graph.facts import EVIDENCE, Expr
from ix_hooks.graph.languages.python import library
from ix_hooks.graph.languages.python.attributes import is_field
from ix_hooks.graph.languages.python.inference.arguments import Arguments
from ix_hooks.graph.languages.python.inference.evidence import MEMBERS, own_name, uses_key
from ix_hooks.graph.languages.python.inference.kin import OR_SUBCLASS
from ix_hooks.graph.link.values import External, Function, Instance, Missing, TypeParam, Union, Value, options

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Words that say how a thing is held or built, and not what it is.
_FILLERS = frozenset(("abstract", "base", "class", "cls", "impl", "instance", "mixin", "obj", "object"))
# The least that a word must have to be known at the end of a longer one, as `reader` is in `subreader`.
_SHORTEST_ENDING = 5
# How many related classes may fit equally well.
MAX_TIED = 3
# The signs, from the weakest.
_USED_ALIKE, _NAMED_ALIKE, _NAMED_AFTER = 1, 2, 3

Words = tuple[str, ...]


class Receivers(Arguments):
    def by_use(self, path: str, receiver: Expr) -> Value:
        """Find the classes that fit how a receiver is used and named. The value is always open."""
        key = uses_key(receiver)
        if not key or not self.lookups.has(path, key):  # as in every test, which notes no uses
            return None
        return self.plain.lookups.settle(("by use", path, key), self._by_use, path, key, receiver)

    def by_convention(self, path: str, receiver: Expr, member: str) -> Value:
        """Find what a library's users mean by a receiver's name, such as `request`."""
        libraries = self.libraries_in_use(path)
        if not libraries or member in library.common_members() - {"get"}:
            return None
        if any(isinstance(held, External) for held in options(self.plain.evaluate(path, receiver))):
            return None
        variable = self.listed(path, uses_key(receiver))[:1]
        for name in filter(None, (*variable, self._label(path, receiver))):
            for each in libraries:
                if usual := each.by_name(self.plain, name, member):
                    return usual
        return None

    def is_used_as_standard(self, path: str, receiver: Expr, name: str) -> bool:
        """Tell whether all the members that are used on a receiver are ones that standard types have."""
        common = library.common_members()
        if name not in common:
            return False
        return common.issuperset(self.listed(path, uses_key(receiver))[1:])

    def _by_use(self, path: str, key: str, receiver: Expr) -> Value:
        variable, *used = self.listed(path, key)
        if library.common_members().issuperset(used):
            return None
        labels = [words for label in (variable, self._label(path, receiver)) if (words := _words(label))]
        if len(used) < 2 and not labels:
            return None
        # Many functions name and use a receiver in just the same way.
        signs = (tuple(used), frozenset(labels))
        return self.plain.lookups.settle(("fitting", signs), self._fitting, *signs)

    def _fitting(self, used: tuple[str, ...], labels: frozenset[Words]) -> Value:
        distinctive = [name for name in used if name not in library.common_members()]
        candidates = [owner for name in self._rarest(distinctive) for owner in self._having(name)]
        scores = {owner: self._score(owner, used, labels) for owner in dict.fromkeys(candidates)}
        best = max(scores.values(), default=0)
        if not best:
            return None
        fitting = [owner for owner, score in scores.items() if score == best]
        topmost = self.topmost(fitting)
        if len(topmost) > 1 and not self._are_related(topmost):
            return None
        return Union((*(TypeParam(OR_SUBCLASS, owner) for owner in topmost), None))

    def _rarest(self, names: list[str]) -> list[str]:
        """Pick the two names that the fewest classes have, of those that are rare enough to follow."""
        providers, most = self.lookups.few_providers, self.MAX_WITNESSES
        counts = {name: len(providers(EVIDENCE + MEMBERS + name, most)) for name in names}
        return sorted((name for name in names if counts[name]), key=counts.__getitem__)[:2]

    def _having(self, name: str) -> list[Instance]:
        return self.plain.lookups.settle(("having", name), self._with_member, name)

    def _with_member(self, name: str) -> list[Instance]:
        return [Instance(path, key) for path, (key,) in self.evidence(MEMBERS + name)]

    def _are_related(self, classes: list[Instance]) -> bool:
        shared = set.intersection(*(set(self.family(each)) for each in classes))
        return bool(shared) and len(classes) <= MAX_TIED

    def _score(self, owner: Instance, used: tuple[str, ...], labels: frozenset[Words]) -> int:
        """Rate how well a class fits. It is not likely if that is 0."""
        names = self.plain.lookups.settle(("family names", owner.path, owner.key), self._family_names, owner)
        alike = [(label, name) for label in labels for name in names if _ends_alike(label, name)]
        is_alike = bool(alike)
        if len(used) < 2 and not is_alike:
            return 0
        own: dict[str, Value] = {}
        lacking = 0
        for name in used:
            if found := self._own(owner, name):
                own[name] = found
            elif not is_alike:
                return 0
            elif not self._may_have(owner, name):
                lacking += 1
        common = library.common_members()
        has_method = any(name not in common and not is_field(found) for name, found in own.items())
        if lacking * 2 < len(own):
            if any(label[-len(name) :] == name for label, name in alike):
                return _NAMED_AFTER
            if is_alike and has_method:
                return _NAMED_ALIKE
        # Fields have plainer names than methods do, so it takes more of them.
        if len(own) == len(used) and len(own) >= (2 if has_method else 3):
            return _USED_ALIKE
        return 0

    def _family_names(self, owner: Instance) -> list[Words]:
        return [words for kin in self.family(owner) if (words := _words(own_name(kin.key)))]

    def _own(self, owner: Instance, name: str) -> Value:
        """Find a member that the project gives a class."""
        for kin in self.family(owner):
            found = self.plain.own_member(kin, name)
            if not isinstance(found, Missing):
                return found
        return None

    def _may_have(self, owner: Instance, name: str) -> bool:
        """Tell whether a member may come from a subclass, from `__getattr__` or from a standard base."""
        if isinstance(self._own(owner, "__getattr__"), Function):
            return True
        if any(isinstance(kin, External) and self.outside_base_has(kin, name) for kin in self.lineage(owner)):
            return True
        return any(self.descends(other, owner) for other in self._having(name))

    def _label(self, path: str, receiver: Expr, depth: int = 4) -> str:
        """Name where a receiver came from: an attribute, a function, or a list in the singular."""
        match receiver:
            case _ if not depth:
                return ""
            case ("member" | "param", _, str(name), *_) | ("global", str(name)):
                return name
            case ("name", key):
                return self._label(path, self.lookups.name(path, key), depth - 1)
            case ("call", source, *_) | ("assigned", _, source):
                return self._label(path, source, depth - 1)
            case ("element" | "index" | "item", container, *_):
                plural = self._label(path, container, depth - 1)
                return plural[:-1] if plural.endswith("s") else ""
        return ""


@lru_cache(4096)
def _words(name: str) -> Words:
    words = [word.lower() for word in _WORD.findall(name)]
    return tuple(word.removesuffix("obj") for word in words if word not in _FILLERS)


def _ends_alike(label: Words, name: Words) -> bool:
    return label[-1] == name[-1] or (len(name[-1]) >= _SHORTEST_ENDING and label[-1].endswith(name[-1]))
