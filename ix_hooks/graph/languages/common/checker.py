"""When a definition is certainly gone, for the languages of this kit.

A dependency or a generator may supply any name here, so of new code only the arguments are judged.
A use is reported only if the graph proves that it leads to what the change took away, and nothing suggests
that another has taken over.

Not found: a call that another overload fits by count, a new call of any overloaded method, and callers in
another language.
"""

import re
from functools import cache, cached_property
from typing import Self, cast

from ix_hooks.graph.facts import Expr, Signature, unnumbered, unpack_table
from ix_hooks.graph.languages.common.rules import Rules
from ix_hooks.graph.link.values import Foreign, Function, Instance, Missing, TypeOf, Union, Value
from ix_hooks.graph.verify.checker import Callee, Checker, Parameters, place_of
from ix_hooks.graph.verify.delta import GONE, Delta
from ix_hooks.graph.verify.world import World


class KitChecker(Checker):
    resolver: Rules

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.signatures_in = cache(lambda path: unpack_table(world.table(path)).signatures)

    @cached_property
    def before(self) -> Self:
        return cast(Self, self.at_base())

    # The rules that a language plugs in.

    def may_inherit(self, owner: Instance, name: str, was: Value) -> bool:
        """Tell whether a type may have a member, though the project no longer declares one for it."""
        raise NotImplementedError

    def may_be_supplied(self, path: str, expr: Expr, full: str, was: Value) -> bool:
        """Tell whether a dependency may have what a namespace has lost."""
        raise NotImplementedError

    # Removals.

    def may_be_absent(self, expr: Expr, meaning: Value) -> bool:
        """What the project lacks is taken for a dependency's."""
        return isinstance(meaning, Missing | Foreign)

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: Checker) -> bool:
        home = place_of(was)[0]
        if isinstance(was, Union) or home not in self.changed:
            return False
        lost = self._lost_as(home, expr, was)
        return bool(lost) and not any(self._may_remain(path, expr, full, was) for full in lost)

    def _lost_as(self, home: str, expr: Expr, was: Value) -> list[str]:
        """List the full names by which a file declared something, and no longer does."""
        return [
            key[1:]
            for key in self.changed[home].lost
            if key.startswith("=") and self._is_entry_of(key, home, expr, was)
        ]

    def _is_entry_of(self, entry: str, home: str, expr: Expr, was: Value) -> bool:
        key = place_of(was)[1]
        if not key:  # a field is no symbol, so only the site says its name
            return _spells(expr, entry[1:].rpartition(".")[2])
        return _spells(self.before.resolver.listed(home, entry), key) and not entry.endswith((":", "*"))

    def _may_remain(self, path: str, expr: Expr, full: str, was: Value) -> bool:
        home, (above, _, name) = place_of(was)[0], full.rpartition(".")
        if self.resolver.providers(full):
            return True
        if not any(entry[0] == "class" for entry in self.before.resolver.listed(home, f"={above}")):
            return self._has_moved_out(home, above) or self.may_be_supplied(path, expr, full, was)
        # If the type is gone too, the sites that name it say so.
        owner = self._type_named(home, above)
        return owner is None or self._has_other_bases(owner) or self.may_inherit(owner, name, was)

    def _type_named(self, path: str, full: str) -> Instance | None:
        for found in self.resolver.entries([path, *self.resolver.providers(full)], full):
            if isinstance(found, TypeOf) and isinstance(found.instance, Instance):
                return found.instance
        return None

    def _has_moved_out(self, home: str, namespace: str) -> bool:
        """Tell whether a whole library has left the project, as it does to become a dependency."""
        if self.changed[home].after is not GONE or not namespace:
            return False
        homes = self.before.resolver.providers(f"{namespace}.")
        return len(homes) > 1 and not self.resolver.providers(f"{namespace}.")

    def _has_other_bases(self, owner: Instance) -> bool:
        """Tell whether a type has gained a base from outside, which may be why a member was taken out."""
        earlier = self.before._type_named(owner.path, self.resolver.full_name(owner))
        return earlier is None or not self.outside_family(owner) <= self.before.outside_family(earlier)

    def outside_family(self, owner: Instance) -> set[str]:
        """Name the ancestors that are not the project's, each as well as it can be."""
        return {
            repr(kin).partition(", ")[0]
            for kin in self.resolver.lineage(owner)
            if not isinstance(kin, Instance) or kin.path not in self.world.paths
        }

    # What the change did.

    def is_renamed(self, home: str, name: str) -> bool:
        """Tell whether a definition still stands where it did, and begins as it did, under a new name."""
        delta, lost = self.changed[home], _word_of(name)
        gained = {_word_of(key) for key in delta.added if key.startswith("=")}
        old, new = delta.before.text.split("\n"), delta.after.text.split("\n")
        for change in delta.differences:
            for offset in range(len(change.removed) if len(change.removed) == len(change.added) else 0):
                was, now = _head(old, change.start + offset), _head(new, change.new_start + offset)
                words = gained.intersection(re.findall(r"\w+", now)) if lost in was else set()
                if any(re.sub(rf"\b{word}\b", lost, now) == was for word in words):
                    return True
        return False

    def gained(self, path: str, pattern: str) -> set[str]:
        """Find the matches of a pattern that a file did not have at the base."""
        if path not in self.changed:
            return set()
        delta = self.changed[path]
        return set(re.findall(pattern, delta.after.text)) - set(re.findall(pattern, delta.before.text))

    # Calls.

    def signatures_for_new_code(self, callee: Callee) -> list[Parameters] | None:
        return self.signatures(callee)

    @staticmethod
    def entries_of_changed(delta: Delta) -> set[str]:
        if not delta.changed_signatures:
            return set()
        names = {unnumbered(key).rpartition(".")[2] for key in delta.changed_signatures}
        entries = unpack_table(delta.after.table).names
        return {key for key in entries if key[0] == "=" and key[1:].rpartition(".")[2].lstrip("+") in names}

    def overloads(self, function: Function) -> list[Signature]:
        """List the signatures of a file's functions that have this one's qualified name."""
        wanted = unnumbered(function.key)
        return [each for key, each in self.signatures_in(function.path).items() if unnumbered(key) == wanted]


def _spells(expr: object, word: str) -> bool:
    if isinstance(expr, tuple):
        return any(_spells(part, word) for part in expr)
    return expr == word


def _word_of(full: str) -> str:
    """Spell the last part of a full name as the source does, without an extension's or a generic's mark."""
    return full.rpartition(".")[2].lstrip("=+").partition("`")[0]


def _head(lines: list[str], at: int) -> str:
    """Give a line, and if a body follows, the beginning of that."""
    is_continued = (
        lines[at].rstrip().endswith(("{", "(", ",")) or "".join(lines[at + 1 : at + 2]).strip() == "{"
    )
    return "\n".join(lines[at : at + (3 if is_continued else 1)])
