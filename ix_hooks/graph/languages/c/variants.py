"""Chooses among the definitions that conditionals, macros and systems set against each other.

No build is assumed, so a call leads to every definition that some build could give it.

- Several variants each get a guess: the branches of an `#if`, a macro that an `#if` redefines, or a function
  and a macro that replaces it.
- One is certain if the call's own `#if` lines rule out the others. So it is if the call's file is named for a
  system (`unix/`, `posix`, `win/`, `win32`), and the other variants for another.
- A macro that is always defined wins over a function of its name, except after `#undef` or in `(name)(...)`.
- A conditional stand-in is a guess. That is one with the name of a C or POSIX function, one under `#ifndef
  HAVE_X`, or a lower-case macro for one compiler or system.
"""

import re

from ix_hooks.graph.languages.c import conditions, library
from ix_hooks.graph.languages.c.conditions import CPLUSPLUS, Guard
from ix_hooks.graph.languages.c.names import GUARD, MACRO, Prototype, Site, is_c, is_header
from ix_hooks.graph.languages.c.units import Units
from ix_hooks.graph.link.values import Function, Instance, TypeOf, Value, Variable

Defined = Function | Variable | Instance
# Code under these terms makes up for something that other systems have.
_LACKS = re.compile(r"[!?]\(?\w*HA(?:VE|S)_\w+\)?")
_SYSTEM = re.compile(r"!?(?:\([!@(]*)?(?:_[A-Z_]|WIN32).*")


def _defined(value: Value) -> Defined | None:
    if isinstance(value, Prototype):
        return value.function
    if isinstance(value, TypeOf):
        value = value.instance
    if isinstance(value, Function | Variable | Instance) and value.key:
        return value
    return None


class Variants(Units):
    def in_force(self, path: str, name: str, found: list[Value], site: Site) -> list[Value]:
        """Keep what a call can reach in the builds that have it. Add None if the system's may be meant."""
        if site.skips_macros:
            found = [value for value in found if not self._is_macro(value)]
        if len(found) == 1 and not self._may_be_a_stand_in(name, found[0]):
            return found
        known = self._known(path, site.guard)
        possible = [value for value in found if not conditions.exclude(self._guard(path, value), known)]
        if not any(possible):
            return [*found, None] if found else []
        possible = self._expanded(path, name, possible, known)
        if len(possible) == 1 and self._is_stand_in(path, name, possible[0], known):
            return [*possible, None]
        return possible

    def _known(self, path: str, guard: Guard) -> set[str]:
        known = conditions.implied(guard) | set(conditions.of_path(path))
        if not is_header(path):
            known.add(f"!{CPLUSPLUS}" if is_c(path) else CPLUSPLUS)
        return known

    def _own_guard(self, symbol: Defined) -> Guard:
        return self.listed(symbol.path, symbol.key + GUARD)

    def _guard(self, path: str, value: Value) -> set[str]:
        """What must hold for a definition to be there, and for its file to be included or built."""
        symbol = _defined(value)
        if symbol is None:
            return set()
        guard = {*self._own_guard(symbol), *self.included_under(path).get(symbol.path, ())}
        if symbol.path not in self.unit(path):
            guard.update(conditions.of_path(symbol.path))
        return guard

    # Macros against functions, and against each other.

    def _is_macro(self, value: Value) -> bool:
        return isinstance(value, Function | Variable) and bool(value.key) and MACRO in self.flags(value)

    def _expanded(self, path: str, name: str, found: list[Value], known: set[str]) -> list[Value]:
        """A macro that is sure to be defined hides the functions of its name."""
        macros = [
            value for value in found if isinstance(value, Function | Variable) and self._is_macro(value)
        ]
        others = [value for value in found if value not in macros]
        if not macros or None in others:
            return found
        if others and all(self._renames(macro, name, other) for macro in macros for other in others):
            return others
        sure = [macro for macro in macros if self._guard(path, macro) <= known]
        if not sure:
            return found
        if own := [macro for macro in sure if macro.path == path]:  # it replaces what was included
            macros, sure = [macro for macro in macros if macro.path == path], own
        # Of one file's, a later one replaces an earlier. They are listed in the order of the file.
        earlier = macros[: macros.index(sure[-1])]
        return [macro for macro in macros if macro not in earlier or macro.path != sure[-1].path]

    def _renames(self, macro: Value, name: str, function: Value) -> bool:
        """`#define open shop_open` renames the definition too, so that the call still leads there."""
        if not (isinstance(macro, Variable) and isinstance(function, Function)):
            return False
        if macro.path not in self.unit(function.path):
            return False
        declared = [each for each in self.entries([macro.path], name) if isinstance(each, Function)]
        guard = self._own_guard(macro)
        return not any(conditions.exclude(guard, self._own_guard(each)) for each in (function, *declared))

    # What stands in for a function of the system.

    def _may_be_a_stand_in(self, name: str, value: Value) -> bool:
        symbol = _defined(value)
        if not isinstance(symbol, Function | Variable) or symbol.bindings:  # a member has its receiver bound
            return False
        return library.has(name) or bool(self._own_guard(symbol))

    def _is_stand_in(self, path: str, name: str, value: Value, known: set[str]) -> bool:
        symbol = _defined(value)
        if symbol is None or not self._may_be_a_stand_in(name, value):
            return False
        if library.has(name):
            return bool(self._guard(path, value) - known) or not self._is_declared(path, name, symbol, known)
        open_terms = set(self._own_guard(symbol)) - known
        if any(map(_LACKS.fullmatch, open_terms)):
            return True
        return self._is_macro(value) and name.islower() and any(map(_SYSTEM.fullmatch, open_terms))

    def _is_declared(self, path: str, name: str, symbol: Defined, known: set[str]) -> bool:
        """Tell whether every build of a file sees the project's own declaration of a global name."""
        unit = self.unit(path)
        declared = self.entries([home for home in self.providers(name) if home in unit], name)
        return symbol.path in unit or not declared or any(self._guard(path, d) <= known for d in declared)
