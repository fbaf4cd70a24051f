"""Which parameters a Python call certainly has to fit."""

import re

from ix_hooks.graph.facts import POSITIONAL, REST, Expr
from ix_hooks.graph.languages.python.checking import bases, decorators, records
from ix_hooks.graph.languages.python.checking.definitions import definition_at, is_stub
from ix_hooks.graph.languages.python.checking.sources import Sources
from ix_hooks.graph.link.values import (
    External,
    Function,
    Instance,
    Missing,
    Module,
    Super,
    TypeOf,
    Value,
    options,
    upper_bound,
)
from ix_hooks.graph.verify.checker import Arguments, Callee, Parameters, found_in, misfit, place_of

_ASSIGNED = r"\.(\w+)\s*=(?!=)"
_SET_BY_STRING = r"""\bsetattr\((?=[^,]+,\s*["'](\w+)["'])"""
_REBINDINGS = (r"(?m)^[ \t]*(\w+)\s*=(?=[^\n]*\(\s*\1\b)", r"overload\s+(?:@.*\s+)*(?:async )?def (\w+)")
# How a callee is reached: on its class, so that a method is given its receiver; on something that may be a
# class or an instance; or on a receiver that may be of a subclass.
_UNBOUND, _UNSURE, _VIRTUAL = "unbound", "unsure", "virtual"
# Through `super()`. The key and the file of the class that calls it follow.
_SUPER = "super "
# Bases that bring no constructor and no field.
_EMPTY_BASES = ("Generic", "abc.ABC")
# They take any arguments by position, and none by keyword.
_PLAIN_ERRORS = ("Exception", "KeyError", "LookupError", "RuntimeError", "TypeError", "ValueError")
_MODELS = ("pydantic.BaseModel", "pydantic.main.BaseModel", "sqlmodel.SQLModel")


class Signatures(Sources):
    def callee(self, path: str, name: str, expr: Expr) -> Callee | None:
        if expr and expr[0] in self.resolver.frameworks:  # which passes arguments of its own
            return None
        meaning = self.meaning(path, expr)
        if len({place_of(each) for each in options(meaning)}) == 1 and isinstance(
            options(meaning)[0], Function
        ):
            meaning = options(meaning)[0]  # one method, bound to any of several receivers
        made = upper_bound(meaning.instance) if isinstance(meaning, TypeOf) else None
        if isinstance(made, Instance):
            return Callee(made.path, made.key, True, "" if name == made.key.rpartition(".")[2] else _VIRTUAL)
        if not isinstance(meaning, Function) or not expr:
            return None
        owner = self.resolver.evaluate(path, expr[1]) if expr[0] == "member" else Module("")
        holder, _, own_name = meaning.key.rpartition(".")
        is_method = self.resolver.lookups.has(meaning.path, f"{holder}.{own_name.partition('#')[0]}")
        # Once a function is stored in a class, or a method in a variable, we cannot tell what is bound to it.
        if isinstance(owner, Module):
            return None if is_method else Callee(meaning.path, meaning.key)
        if not is_method or name != own_name.partition("#")[0] or name == "__new__":
            return None
        if isinstance(owner, Super):
            return Callee(meaning.path, meaning.key, False, f"{_SUPER}{owner.after.key} {owner.after.path}")
        if not any(isinstance(upper_bound(option), TypeOf) for option in options(owner)):
            return Callee(meaning.path, meaning.key, False, _VIRTUAL)
        # A field that holds a class is often given an instance later, and a metaclass's methods are bound.
        named = self.meaning(path, expr[1])
        is_named = isinstance(named, TypeOf) and expr[1][0] != "call" and isinstance(named.instance, Instance)
        is_own = isinstance(named, TypeOf) and self.resolver.is_a(
            named.instance, Instance(meaning.path, holder)
        )
        return Callee(meaning.path, meaning.key, False, _UNBOUND if is_named and is_own else _UNSURE)

    def _is_redirected(self, callee: Callee) -> bool:
        """Tell whether a subclass puts another class next in line, so that `super()` means that."""
        key, _, path = callee.route.removeprefix(_SUPER).partition(" ")
        instance, name = Instance(path, key), callee.key.rpartition(".")[2].partition("#")[0]

        def following(heir: Instance) -> object:
            family = [(kin.path, kin.key) for kin in self.resolver.lineage(heir) if isinstance(kin, Instance)]
            later = family[family.index((instance.path, instance.key)) + 1 :]
            return next((kin for kin in later if self.resolver.lookups.has(kin[0], f"{kin[1]}.{name}")), None)

        return any(following(kin) != following(instance) for kin in self.world.descendants(instance))

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        if callee.route.startswith(_SUPER) and self._is_redirected(callee):
            return None
        if callee.is_class:
            made = Instance(callee.path, callee.key)
            found = [
                self._of_class(each)
                for each in (made, *(self.world.descendants(made) if callee.route else ()))
            ]
        else:
            found = [self._of_method(callee), *self._of_implementations(callee)]
        return None if None in found else list(dict.fromkeys(each for each in found if each is not None))

    def signatures_for_new_code(self, callee: Callee) -> list[Parameters] | None:
        """Give the callee's own signature. Most calls fit that, and then no subclass is looked for."""
        own = (
            self._of_class(Instance(callee.path, callee.key)) if callee.is_class else self._of_method(callee)
        )
        return None if own is None else [own]

    def decided_by(self, callee: Callee) -> list[Value] | None:
        if callee.route:  # by which an override may run in its place
            return None
        if callee.is_class:
            return list(self.resolver.lineage(Instance(callee.path, callee.key)))
        return [Function(callee.path, callee.key)]

    def may_fit_another(self, callee: Callee, given: Arguments) -> bool:
        known = self.signatures(callee)
        if not known:
            return True
        found: list[Parameters | None] = [*known]
        if callee.route == _VIRTUAL and callee.is_class:
            if self.awaits_subclass(Instance(callee.path, callee.key)):
                return True
        elif callee.route == _VIRTUAL:
            found += self._of_overrides(callee)
        return any(params is None or not misfit(params, given) for params in found)

    def _of_method(self, callee: Callee) -> Parameters | None:
        params = self._of_function(callee.path, callee.key)
        flags = self.resolver.lookups.signature(callee.path, callee.key).flags
        is_implicit = callee.key.endswith(("__init_subclass__", "__class_getitem__"))
        if params is None or is_implicit or "staticmethod" in flags or "classmethod" in flags:
            return params
        if callee.route == _UNBOUND:
            return (("self", POSITIONAL, False), *params)
        return None if callee.route == _UNSURE else params

    def _of_implementations(self, callee: Callee) -> list[Parameters | None]:
        """A method that is only there to be overridden is never the one that runs."""
        if callee.route != _VIRTUAL or not is_stub(definition_at(self.tree(callee.path), callee.key)):
            return []
        return self._of_overrides(callee)

    def _of_overrides(self, callee: Callee) -> list[Parameters | None]:
        holder, _, name = callee.key.rpartition(".")
        below = self.world.descendants(Instance(callee.path, holder))
        found = [self.resolver.member(kin, name.partition("#")[0]) for kin in below]
        # That some other subclass lists an unknown base first is no sign of an override.
        found = [f for f in found if set(map(place_of, filter(None, options(f)))) != {callee[:2]}]
        return [self._of_function(f.path, f.key) if isinstance(f, Function) else None for f in found]

    def _of_function(self, path: str, key: str) -> Parameters | None:
        name, text = key.rpartition(".")[2].partition("#")[0], self.world.text(path)
        # The linker sees through `f = decorate(f)`, and passes over overloads.
        is_rebound = any(name in found_in(pattern, text) for pattern in _REBINDINGS)
        is_known = name in found_in(r"\bdef\s+(?=(\w+))", text) and not is_rebound
        holder = key.rpartition(".")[0]
        is_defined = self.resolver.lookups.has(path, re.sub(r"#\d+$", "", key)) or (
            holder
            and not self.resolver.lookups.signature(path, holder).bases
            and not self.class_node(Instance(path, holder))
        )
        if not is_known or not is_defined or not self.keeps_parameters(path, key):
            return None
        return None if self._is_patched(path, name) else self.parameters(path, key)

    def _is_patched(self, path: str, name: str) -> bool:
        """Tell whether a file assigns an attribute of this name, and not only in a docstring or a comment."""
        text = self.world.text(path)
        if name in found_in(_SET_BY_STRING, text):
            return True
        if name not in found_in(_ASSIGNED, text):
            return False
        assignments = (each for each in re.finditer(_ASSIGNED, text) if each[1] == name)
        lines = (text.count("\n", 0, each.start()) + 1 for each in assignments)
        return any(node.type == "identifier" for line in lines for node in self.mentions(path, line, name))

    def record_kind(self, instance: Instance) -> str:
        """Say which kind of constructor is made from a class's fields, if any is."""
        applied = self.decorators(instance.path, instance.key)
        if decorators.DATACLASS in applied:
            return records.DATACLASS
        if not decorators.ATTRS.isdisjoint(applied):
            return records.ATTRS
        if External("NamedTuple") in self.resolver.bases(instance):
            return records.NAMED_TUPLE
        if any(
            bases.is_a(base, "pydantic.BaseModel")
            for base in self.outside_family(instance)
            if base.startswith(("pydantic", "sqlmodel"))
        ):
            return records.PYDANTIC
        return records.PLAIN

    def drops_keywords(self, made: Instance) -> bool:
        """Tell whether a constructor accepts a keyword that names no field, and does nothing with it."""
        return records.DROPPED in (self._of_class(made) or ())

    def _of_class(self, made: Instance) -> Parameters | None:
        if not self.resolver.lookups.has(made.path, made.key.partition(".")[0].partition("#")[0]):
            return None
        if any(
            not base or base.startswith("enum.") or base.endswith("Choices")
            for base in self.outside_family(made)
        ):
            return None
        if not all(map(self._is_made_as_written, self.own_family(made))):
            return None
        family = self.resolver.lineage(made)
        for position, base in enumerate(family):
            if isinstance(base, Instance):
                own = self.resolver.own_member(base, "__init__")
                if not isinstance(own, Missing):
                    return self._of_function(own.path, own.key) if isinstance(own, Function) else None
                if self.record_kind(base) not in (records.PLAIN, records.PYDANTIC):
                    return self._of_record(family[position:])
            elif isinstance(base, External) and base.name in _MODELS:
                return self._of_record(family)
            elif all(
                isinstance(later, External) and later.name in _PLAIN_ERRORS for later in family[position:]
            ):
                return (("args", REST, True),)
            elif not (isinstance(base, External) and base.name in _EMPTY_BASES):
                return None
        return ()

    def _is_made_as_written(self, kin: Instance) -> bool:
        is_rebound = kin.key in found_in(r"(?m)^[ \t]*([\w.]+)\s*=[^\n]*\(", self.world.text(kin.path))
        return (
            not is_rebound and self.keeps_parameters(kin.path, kin.key) and not self.declares(kin, "__new__")
        )

    def _of_record(self, family: list[Value]) -> Parameters | None:
        """Give the constructor that is made from the fields of a class and its bases."""
        classes = []
        for kin in reversed(family):
            if isinstance(kin, Instance) and (node := self.class_node(kin)):
                classes.append((self.record_kind(kin), node))
            elif not isinstance(kin, External) or not (kin.name in _MODELS or bases.standard_class(kin.name)):
                return None
        return records.constructor(classes)
