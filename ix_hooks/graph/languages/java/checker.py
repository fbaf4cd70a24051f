"""When a Java name is certainly absent or gone, and which parameters a call has to fit.

It also checks records, Lombok's accessors, builders and constructors, and an `@Override` that overrides
nothing.

Not found: what an unknown base or a wildcard import may give, generated classes, members of the JDK's types,
and lambdas. A whole package that has moved into a dependency is a false break.
"""

import re
from functools import cached_property
from typing import cast

from tree_sitter import Node

from ix_hooks.graph.facts import Expr, Reference
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.java.checking import sites, suggestions
from ix_hooks.graph.languages.java.checking.absences import Absences
from ix_hooks.graph.languages.java.checking.outsiders import Outsiders
from ix_hooks.graph.languages.java.checking.wants import METHOD, TYPE, Want, operation_of, unwrapped, want_of
from ix_hooks.graph.languages.java.linking.rules import JavaResolver
from ix_hooks.graph.languages.java.linking.types import in_library
from ix_hooks.graph.languages.java.reading.parsing import PARSER
from ix_hooks.graph.languages.syntax import children
from ix_hooks.graph.link.values import OPAQUE, External, Function, Instance, Missing, TypeOf, Value
from ix_hooks.graph.verify.checker import Arguments, Callee, Checker, Parameters, found_in, outline, place_of
from ix_hooks.graph.verify.delta import Delta

# The route of a call that may reach overloads which we do not see, but did reach the project's at the base.
_AS_AT_BASE = "as at the base"


class JavaChecker(Checker):
    language = "java"
    has_overloads = True
    other_endings = (".kt", ".scala", ".groovy")
    rules = (
        "checking.hierarchy:unfit_classes",
        "checking.constructors:unfit_constants",
        "checking.constructors:unfit_patterns",
        "checking.unbound:unbound_names",
    )
    resolver: JavaResolver

    @property
    def before(self) -> "JavaChecker":
        return cast(JavaChecker, self.at_base())

    @cached_property
    def absences(self) -> Absences:
        return Absences(self.world, self.resolver, lambda: self.before.absences)

    @property
    def outsiders(self) -> Outsiders:
        return self.absences.outsiders

    # Syntax.

    def parse(self, path: str, source: bytes) -> Node:
        return PARSER.parse(source).root_node

    def call_of(self, name: Node) -> Node | None:
        return sites.call_of(name)

    def may_be_call(self, call: Node, expr: Expr) -> bool:
        if expr and expr[0] == "member":
            return call.type == "method_invocation" and self.arguments(call) == Arguments(len(expr[3]))
        return call.type != "method_invocation"

    def arguments(self, call: Node) -> Arguments | None:
        return Arguments(len(children(call.child_by_field_name("arguments"))))

    def is_excused(self, path: str, node: Node) -> bool:
        if node.type != "identifier" or not node.parent or sites.call_of(node):
            return False
        if node == node.parent.child_by_field_name("field"):
            return False
        return sites.may_be_package(node) or sites.may_be_pattern_variable(node)

    # Names.

    def meaning(self, path: str, expr: Expr) -> Value:
        """Find what a name means. It is Missing if we do not see it, whatever an unseen base may have."""
        if want := want_of(self.resolver, path, expr):
            if want.is_bare and self.outsiders.may_import(path, want):
                return None
            return want.missing(path)
        expr = unwrapped(expr)
        if expr and expr[0] in ("member", "referred"):
            found = self.resolver.lookup(path, expr[1], expr[2])
            # Which overload is meant does not matter. Nor does the field to which a generated getter leads.
            for method in found.methods if found.is_proven else ():
                if not in_library(method.path):
                    return Function(method.path, re.sub(r"#\w+$", "", method.key))
            return None
        return self.resolver.op_in_project(path, expr)

    def may_be_absent(self, expr: Expr, meaning: Value) -> bool:
        """A class that the project lacks is taken for a dependency's."""
        return isinstance(meaning, Missing) or (
            isinstance(meaning, TypeOf) and isinstance(meaning.instance, External)
        )

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: Checker) -> bool:
        home, key = place_of(was)
        outermost = key.partition(".")[0]
        is_deleted = isinstance(was, TypeOf) and home and not self.world.has_signature(home, outermost)
        if is_deleted and self.absences.may_outlive(home, outermost):
            return False
        if want := want_of(self.resolver, path, expr):
            return self._is_lost(path, want, was)
        if isinstance(meaning, Missing):
            return operation_of(expr) == "single_import"
        # The class is named in full, here or in an import.
        if not isinstance(meaning, TypeOf) or not isinstance(was, TypeOf) or not home:
            return False
        full = f"{self.before.resolver.package_of(home)}.{key}"
        return isinstance(meaning.instance, External) and meaning.instance.name == full

    def _is_lost(self, path: str, want: Want, was: Value) -> bool:
        if isinstance(was, TypeOf):
            want = want._replace(kinds=(TYPE,))
        if want.is_bare and self.outsiders.may_import(path, want):
            return False
        if isinstance(was, TypeOf):
            is_top_level = "." not in place_of(was)[1]
            return is_top_level or not any(
                self.outsiders.may_inherit(o, want.name, want.kinds) for o in want.owners
            )
        if want.is_bare and was == OPAQUE:  # whose import is gone, which `unbound_names` reports
            return False
        return not any(
            self.outsiders.is_veiled(owner)
            or self.outsiders.may_take_over(owner, want.name, want.kinds, self.before.outsiders)
            for owner in want.owners
        )

    def undefined(self, path: str, reference: Reference, meaning: Value) -> str:
        return self.absences.problem(path, reference)

    def missing_import(self, path: str, reference: Reference, meaning: Value, homes: list[str]) -> str:
        name = reference[0]
        classes = [f"{package}.{name}" for package in map(self.resolver.package_of, homes) if package]
        want = self.absences.want(path, reference)
        if want is None:
            return f"it is {classes[0]}" if classes else ""
        return suggestions.import_line(self.world, want, classes) if want.is_bare else ""

    def names_in_reach(self, path: str, reference: Reference, meaning: Value) -> set[str]:
        want = self.absences.want(path, reference)
        if want is None:
            return suggestions.classes_of(self.world, self.absences.qualified_name(path, reference[2])[0])
        names = set()
        for owner in want.owners:
            names |= suggestions.members_of(self.world, self.resolver, owner, want.kinds)
        if want.is_bare:
            words = found_in(
                r"\b[A-Za-z_]\w*(?=\()" if METHOD in want.kinds else r"\b\w+\b(?!\()", self.world.text(path)
            )
            names |= {word for word in words if word[0].isupper() == want.name[0].isupper()}
        if want.is_bare and TYPE in want.kinds:
            for package in self.outsiders.packages_in_reach(path):
                names |= suggestions.classes_of(self.world, package)
        return names

    # Calls.

    @staticmethod
    def reconstructed(delta: Delta) -> set[str]:
        members = [
            re.sub(r"#\w+$", "", key).rpartition(".")
            for key in delta.changed_signatures | delta.lost | delta.added
        ]
        return {
            owner
            for owner, _, name in members
            if name.startswith(table.CONSTRUCTOR) or name == owner.rpartition(".")[2]
        }

    def callee(self, path: str, name: str, expr: Expr) -> Callee | None:
        if expr and expr[0] == "member":
            return self._unfit_method(path, name, expr[1], expr[3])
        made = self.resolver.instance(self.resolver.denote(path, unwrapped(expr)))
        if not isinstance(made, Instance) or not self._is_certain(path, made):
            return None
        return Callee(made.path, made.key, True)

    def _is_certain(self, path: str, owner: Instance) -> bool:
        if in_library(owner.path) or self.absences.has_twin(path, owner):
            return False
        return self.absences.is_judged(path)

    def _unfit_method(self, path: str, name: str, receiver: Expr, args: tuple[Expr, ...]) -> Callee | None:
        """Find the method of a call whose number of arguments fits no overload that we see."""
        found = self.resolver.lookup(path, receiver, name)
        if not found.methods or any(method.takes(len(args)) for method in found.methods):
            return None
        owner = self.resolver.upper(found.owner)
        homes = {(method.path, method.key.rpartition(".")[0]) for method in found.methods}
        if found.owner is None and len(homes) == 1:  # imported statically
            owner = Instance(*homes.pop())
        if not isinstance(owner, Instance) or not self._is_certain(path, owner):
            return None
        if receiver and receiver[0] == "around" and self._may_be_hidden(path, name, receiver[1], owner):
            return None
        if self.absences.lends_methods(path):
            return None
        narrower = self.absences.narrower_types(path, receiver, owner)
        if any(method.takes(len(args)) for kin in narrower for method in self.resolver.methods(kin, name)):
            return None
        callee = Callee(owner.path, f"{owner.key}.{name}")
        if not self.outsiders.may_inherit(owner, name, (METHOD,)):
            return callee
        if self._was_proven(path, owner, name, args):
            return callee._replace(route=_AS_AT_BASE)
        return None

    def _may_be_hidden(self, path: str, name: str, classes: tuple[str, ...], owner: Instance) -> bool:
        """Tell whether a bare call may mean a method of a nearer class, or of another static import."""
        for key in classes:
            if (path, key) == (owner.path, owner.key):
                return False
            if self.outsiders.may_inherit(Instance(path, key), name, (METHOD,)):
                return True
        wildcards = self.resolver.statically_imported(path, table.ON_DEMAND)
        others = [holder for holder in wildcards if place_of(holder) != (owner.path, owner.key)]
        if any(self.resolver.methods(holder, name) for holder in others):
            return True
        return self.outsiders.may_import(path, Want(name, (METHOD,), (), True))

    def _was_proven(self, path: str, owner: Instance, name: str, args: tuple[Expr, ...]) -> bool:
        """Tell whether a call fitted a method at the base, for which no dependency's stands in."""
        family = self.resolver.ancestors(owner).values()
        if any(kin is None or place_of(kin)[0].endswith(".kt") for kin in family):
            return False
        earlier = self.before.resolver.methods(owner, name)
        fitting = self.before.resolver.choose(earlier, self.resolver.arguments(path, args))
        is_generated = any(table.IMPLICIT in each.method.flags for each in fitting)
        if not fitting or (is_generated and self.outsiders.is_veiled(owner)):
            return False
        return not self.outsiders.may_take_over(owner, name, (METHOD,), self.before.outsiders)

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        key, _, name = (callee.key, "", table.CONSTRUCTOR) if callee.is_class else callee.key.rpartition(".")
        owner = Instance(callee.path, key)
        if not self.world.has_signature(owner.path, key) or owner.path.endswith(".kt"):
            return None
        if callee.is_class and self.resolver.is_open(owner):
            return None
        methods = self.resolver.methods(owner, name)
        if not all(self.world.is_sound(method.path) for method in methods):
            return None
        found = [outline(self.resolver.signature(method.path, method.key).params) for method in methods]
        # What Lombok may or may not make a parameter can stand anywhere, and only their number counts.
        found = [tuple(sorted(params, key=lambda param: param[2])) for params in found]
        return found or ([()] if callee.is_class else None)

    def signatures_for_new_code(self, callee: Callee) -> list[Parameters] | None:
        return None if callee.route == _AS_AT_BASE else self.signatures(callee)
