"""Chooses among overloads as C++ does, by how well each argument converts to its parameter.

A type may be unknown, so a fit is a range of ranks. An overload is dropped only if it cannot be called, or if
another is better whatever the unknown types are.
"""

from typing import NamedTuple

from ix_hooks.graph.facts import REST
from ix_hooks.graph.languages.c.names import (
    ARRAY,
    CONST,
    CONSTRAINED,
    ENUM,
    EXPLICIT,
    LVALUE,
    POINTER,
    RVALUE,
    SCOPED,
    STATIC,
    ZERO,
    Prototype,
)
from ix_hooks.graph.languages.c.types import (
    CONTAINERS,
    NUMBERS,
    SMALL,
    SMART_POINTERS,
    STRINGS,
    Types,
    name_of,
    plain,
    pointed_at,
)
from ix_hooks.graph.languages.common.names import words
from ix_hooks.graph.link.values import (
    SELF,
    External,
    Function,
    Instance,
    TypeParam,
    Union,
    Value,
    identity,
    parts,
    substitute,
    type_params_in,
)

# Ranks, best first. A conversion to a base adds the number of steps to it.
BOUND, EXACT, QUALIFIED, PROMOTED, CONVERTED, ERASED, BY_USER, ELLIPSIS, NEVER = 0, 1, 2, 3, 4, 50, 60, 70, 99


class Fit(NamedTuple):
    best: int
    worst: int


class Argument(NamedTuple):
    value: Value
    category: str  # LVALUE, RVALUE, or empty if unknown


class Parameter(NamedTuple):
    value: Value
    spelt: str  # as in the function's signature, so with any `&`


class Candidate(NamedTuple):
    meaning: Value
    parameters: list[Parameter]
    fits: list[Fit]
    is_template: bool


_UNKNOWN, _NO, _MAYBE_BY_USER = Fit(EXACT, NEVER), Fit(NEVER, NEVER), Fit(BY_USER, NEVER)
_POINTERS = (POINTER, ARRAY)
_BUILT_IN = (*_POINTERS, "void", "nullptr_t", "va_list", "FILE")
_STREAMS = words(
    "istream ostream iostream ifstream ofstream fstream istringstream ostringstream stringstream"
)
_CLASSES = CONTAINERS | SMART_POINTERS | _STREAMS


def _is(rank: int) -> Fit:
    return Fit(rank, rank)


def is_whole(value: Value) -> bool:
    """Tell whether a type is known in all its parts."""
    if isinstance(value, Union):  # an alias that conditionals define in several ways
        return any(value.options)
    return value is not None and value != External("") and all(map(is_whole, parts(value)))


def _beats(one: Candidate, other: Candidate) -> bool:
    is_better = other.is_template and not one.is_template
    for index, (ours, theirs) in enumerate(zip(one.fits, other.fits, strict=True)):
        if one.parameters[index] == other.parameters[index]:
            continue
        if ours.worst == NEVER or ours.worst > theirs.best:
            return False
        # An exact match is better than one with another type, or the two would be one function.
        is_exact = ours.worst <= EXACT < theirs.worst and not (one.is_template or other.is_template)
        is_better = is_better or is_exact or ours.worst < theirs.best
    return is_better


def _bare_type_param(parameter: Parameter) -> str:
    """Name the `T` of a parameter that is `T` or `const T&`, and so takes anything as it is."""
    value = parameter.value
    if isinstance(value, External) and value.name == CONST:
        value = value.args[0]
    elif parameter.spelt.endswith("&"):
        return ""
    return value.name if isinstance(value, TypeParam) else ""


def _number_fit(given: str, wanted: str) -> Fit:
    ranks = []
    for one in NUMBERS[given]:
        for other in NUMBERS[wanted]:
            if one == other:
                ranks.append(EXACT)
            elif (one in SMALL and other == "int") or (one, other) == ("float", "double"):
                ranks.append(PROMOTED)
            else:
                ranks.append(CONVERTED)
    return Fit(min(ranks), max(ranks))


class Overloads(Types):
    def best(self, found: list[Value], arguments: list[Argument], is_const: bool | None) -> list[Value]:
        """Keep the overloads that may be called. `is_const` is about the receiver; None asks its binding."""
        functions = [value.function if isinstance(value, Prototype) else value for value in found]
        candidates = [
            self._candidate(meaning, function, arguments, is_const)
            for meaning, function in zip(found, functions, strict=True)
            if isinstance(function, Function)
        ]
        viable = [each for each in candidates if _NO not in each.fits]
        kept = [each for each in viable if not any(_beats(other, each) for other in viable)]
        dropped = [each.meaning for each in candidates if each not in kept]
        return [value for value in found if value not in dropped] if kept else found

    def _candidate(
        self, meaning: Value, function: Function, arguments: list[Argument], is_const: bool | None
    ) -> Candidate:
        signature = self.lookups.signature(function.path, function.key)
        parameters = self._parameters(function)
        parameters = (parameters + parameters[-1:] * len(arguments))[: len(arguments)]
        fits = [self._fit(*pair) for pair in zip(arguments, parameters, strict=False)]
        if signature.type_params and CONSTRAINED not in signature.flags:
            fits = self._deduced(function, arguments, parameters) or fits
        missing = len(arguments) - len(fits)  # a macro, or a function of C, is not chosen by its arguments
        parameters += [Parameter(None, "")] * missing
        fits += [_UNKNOWN] * missing
        parameter, fit = self._receiver_fit(function, is_const)
        return Candidate(meaning, [*parameters, parameter], [*fits, fit], bool(signature.type_params))

    def _deduced(
        self, function: Function, arguments: list[Argument], parameters: list[Parameter]
    ) -> list[Fit]:
        """Fit the arguments of a template whose type parameters all follow from them. Else it is empty."""
        deduced: dict[str, Value] = {}
        fits = []
        for argument, parameter in zip(arguments, parameters, strict=False):
            name = _bare_type_param(parameter)
            if not name:
                fits.append(self._fit(argument, parameter))
                continue
            given = plain(argument.value)[0]
            if name_of(given) == ZERO:
                given = External("int")
            is_same = name not in deduced or (deduced[name] == given and is_whole(given))
            fits.append(_is(EXACT) if is_same else _UNKNOWN)
            deduced[name] = given
        known = {*deduced, *dict(function.bindings)}
        return (
            fits if known.issuperset(self.lookups.signature(function.path, function.key).type_params) else []
        )

    def _parameters(self, function: Function) -> list[Parameter]:
        signature = self.lookups.signature(function.path, function.key)
        spellings = self.flags_of(function)[0][1:].rpartition(")")[0].split(";")
        found = []
        for index, (_, passing, _, expr) in enumerate(signature.params):
            value = substitute(self.evaluate(function.path, expr), function.bindings)
            if passing == REST:
                found.append(Parameter(None, "&&" if signature.type_params else "..."))
            else:
                found.append(Parameter(value, "".join(spellings[index : index + 1])))
        return found

    def _receiver_fit(self, function: Function, is_const: bool | None) -> tuple[Parameter, Fit]:
        receiver, flags = dict(function.bindings).get(SELF), self.flags_of(function)
        if receiver is None or STATIC in flags:
            return Parameter(None, STATIC), Fit(EXACT, BOUND)  # neither better nor worse than any other
        if is_const is None:
            is_const = plain(receiver)[1]
        if flags[0].endswith("const"):
            return Parameter(None, "const"), _is(EXACT)
        return Parameter(None, ""), _NO if is_const else _is(BOUND)

    # One argument.

    def _fit(self, argument: Argument, parameter: Parameter, may_convert: bool = True) -> Fit:
        if parameter.spelt == "...":
            return _is(ELLIPSIS)
        given, is_const = plain(argument.value)
        wanted, takes_const = plain(parameter.value)
        is_moved = parameter.spelt.endswith("&&")
        is_changed = parameter.spelt.endswith("&") and not is_moved and not takes_const
        if type_params_in(parameter.value) or wanted is None:
            fit = self._pattern_fit(given, wanted)
            return fit._replace(best=BOUND) if fit != _NO and (is_moved or is_changed) else fit
        fit = self._conversion(given, wanted, may_convert and not is_changed)
        if not (is_moved or is_changed) or fit == _NO:
            return fit
        if fit.worst > EXACT:
            if is_changed and (argument.category == RVALUE or is_const or _is_value_change(given, fit)):
                return _NO
            # What a conversion makes is an rvalue, which `&&` takes more readily than `const &`.
            return Fit(fit.best - 1, fit.worst - 1 if fit.worst == BY_USER else NEVER)
        if is_const or argument.category == (LVALUE if is_moved else RVALUE):
            return _NO
        return _is(BOUND) if argument.category else Fit(BOUND, NEVER)

    def _pattern_fit(self, given: Value, wanted: Value) -> Fit:
        """Fit an argument to a type such as `T*` or `vector<T>`, whose parameters are to be deduced."""
        if (
            name_of(given) in NUMBERS
            and name_of(given) != ZERO
            and name_of(wanted) in (*_POINTERS, *_CLASSES)
        ):
            return _NO
        return _UNKNOWN

    def _conversion(self, given: Value, wanted: Value, may_convert: bool) -> Fit:
        ours, theirs = name_of(given), name_of(wanted)
        if given == wanted and is_whole(given):
            return _is(EXACT)
        if ours in NUMBERS and theirs in NUMBERS:
            return _number_fit(ours, theirs)
        if ours in _POINTERS and theirs in _POINTERS:
            return self._pointer_fit(pointed_at(given), pointed_at(wanted))
        if not (self._is_known(given) and self._is_known(wanted)):
            return _UNKNOWN
        if ours in (ZERO, "nullptr_t") and theirs in _POINTERS:
            return _is(CONVERTED)
        if ours == "nullptr_t" and theirs in NUMBERS:  # `NULL` may be a number
            return _UNKNOWN
        if ours in _POINTERS and theirs == "bool":
            return _is(ERASED)
        if isinstance(given, Instance) and (fit := self._class_fit(given, wanted)):
            return fit
        if (ours and ours == theirs) or {ours, theirs} <= _STREAMS:
            return _UNKNOWN
        return self._user_fit(given, wanted) if may_convert else _NO

    def _is_known(self, value: Value) -> bool:
        """Another name from outside the project may be an alias of anything."""
        name = name_of(value)
        return isinstance(value, Instance) or name in NUMBERS or name in _CLASSES or name in _BUILT_IN

    def differ(self, one: Value, other: Value) -> bool:
        """Tell whether two types are sure to be different, whatever their type parameters stand for."""
        one, other = plain(one)[0], plain(other)[0]
        if not (self._is_known(one) and self._is_known(other)):
            return False
        if name_of(one) in NUMBERS and name_of(other) in NUMBERS:
            return _number_fit(name_of(one), name_of(other)).best != EXACT
        return identity(one) != identity(other)

    def _class_fit(self, given: Instance, wanted: Value) -> Fit | None:
        """Fit an enumerator to a number, or an object to a base. None if neither is in question."""
        flags = self.flags(given)
        if ENUM in flags and SCOPED not in flags and name_of(wanted) in NUMBERS:
            if name_of(wanted) == "int":
                return _is(PROMOTED) if flags == (ENUM,) else Fit(PROMOTED, CONVERTED)
            return _is(CONVERTED) if flags == (ENUM,) else Fit(PROMOTED, CONVERTED)
        family = self.lineage(given)
        for steps, kin in enumerate(family):
            if identity(kin) == identity(wanted):
                return _is(CONVERTED + steps) if steps and kin == wanted else _UNKNOWN
        if not all(isinstance(kin, Instance) for kin in family):
            return Fit(CONVERTED, NEVER)
        return None

    def _pointer_fit(self, source: Value, target: Value) -> Fit:
        (given, is_const), (wanted, takes_const) = plain(source), plain(target)
        if is_const and not takes_const and self._is_known(wanted):
            # Compilers still let a string literal lose its `const`.
            return Fit(ERASED, NEVER) if name_of(given) == name_of(wanted) == "char" else _NO
        if given == wanted and is_whole(given):
            return _is(EXACT if is_const == takes_const else QUALIFIED)
        if not (self._is_known(given) and self._is_known(wanted)):
            return _UNKNOWN
        if name_of(wanted) == "void":
            return _is(ERASED - 2 + takes_const)
        if name_of(given) in NUMBERS and name_of(wanted) in NUMBERS:
            is_alike = _number_fit(name_of(given), name_of(wanted)).best == EXACT
            return _UNKNOWN if is_alike else _NO
        if isinstance(given, Instance) and ENUM not in self.flags(given):
            fit = self._class_fit(given, wanted) or _NO
            if fit.best == fit.worst != NEVER:
                return _is(2 * fit.best - CONVERTED + (takes_const != is_const))
            return fit
        ours, theirs = name_of(given), name_of(wanted)
        return _UNKNOWN if (ours and ours == theirs) or {ours, theirs} <= _STREAMS else _NO

    def _user_fit(self, given: Value, wanted: Value) -> Fit:
        """Fit by a constructor of the parameter's class, or a conversion operator of the argument's."""
        if isinstance(given, Instance) and self._has_conversion(given):
            return _MAYBE_BY_USER
        ours, theirs = name_of(given), name_of(wanted)
        if theirs in STRINGS and name_of(plain(pointed_at(given))[0]) == "char" and ours in _POINTERS:
            return _is(BY_USER)
        if theirs in STRINGS:
            return _MAYBE_BY_USER if ours in (ZERO, "nullptr_t", "string", *_POINTERS) else _NO
        if theirs in SMART_POINTERS:
            return _MAYBE_BY_USER if ours in (ZERO, "nullptr_t", *SMART_POINTERS) else _NO
        if not isinstance(wanted, Instance):
            return _NO
        best = worst = NEVER
        for key in self.listed(wanted.path, f"={self.full_name(wanted)} made"):
            if not key:  # it inherits constructors
                return _MAYBE_BY_USER
            made = Function(wanted.path, key, self.bindings_of(wanted))
            if EXPLICIT not in self.flags(made) and self.accepts(made, ("",)):
                fit = self._fit(Argument(given, ""), self._parameters(made)[0], may_convert=False)
                best, worst = min(best, fit.best), min(worst, fit.worst)
        if worst < NEVER:
            return _is(BY_USER)
        return _MAYBE_BY_USER if best < NEVER else _NO

    def _has_conversion(self, instance: Instance) -> bool:
        family = [kin for kin in self.lineage(instance) if isinstance(kin, Instance)]
        names = [name for kin in family for name in self.listed(kin.path, f"={self.full_name(kin)}.*")]
        return any(name.startswith("operator ") for name in names)


def _is_value_change(given: Value, fit: Fit) -> bool:
    """Tell whether a number or a pointer must be converted, which leaves nothing for a `&` to refer to."""
    return isinstance(given, External) and fit.best > EXACT
