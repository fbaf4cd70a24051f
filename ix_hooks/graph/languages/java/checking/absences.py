"""Decides whether nothing at all can provide a name that new code uses, and words that."""

import re
from collections.abc import Callable
from functools import cache

from ix_hooks.graph import facts
from ix_hooks.graph.facts import Expr, Reference
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.java.checking.generators import PLATFORMS, Generators, grep
from ix_hooks.graph.languages.java.checking.outsiders import Outsiders
from ix_hooks.graph.languages.java.checking.wants import METHOD, TYPE, VARIABLE, Want, unwrapped, want_of
from ix_hooks.graph.languages.java.linking.rules import JavaResolver
from ix_hooks.graph.link.values import External, Instance, Missing, Module, TypeOf, TypeParam
from ix_hooks.graph.verify.world import World

# Java files below these are data for a test or a generator, and need not compile.
_NOT_COMPILED = re.compile(r"(?i)(^|/)([\w-]*resources|test-?data|fixtures|snippets|[\w-]*templates?)/")
# In `java.lang` of other releases than that of our list.
_OTHER_RELEASES = ("Compiler", "LazyConstant", "STR", "StringTemplate")
# With these, Lombok lets a file call methods that their receivers do not have.
_LENDS_METHODS = r"@(?:[\w.]+\.)?(?:ExtensionMethod|Helper)\b"
_INFERRED = ("any_of", "component", "item", "lambda_param", "result", "value_of")
# How many of a package's files are searched for signs that it has classes elsewhere.
_MAX_WITNESSES = 25


class Absences:
    def __init__(self, world: World, resolver: JavaResolver, at_base: Callable[[], "Absences"]) -> None:
        self._world, self._resolver, self._at_base = world, resolver, at_base
        self.outsiders = Outsiders(world, resolver)
        self.generators = Generators(world)
        self._references = cache(world.references)
        self.may_outlive = cache(self._may_outlive)
        self._lacks = cache(self._package_lacks)

    def problem(self, path: str, reference: Reference) -> str:
        if not self.is_judged(path):
            return ""
        if want := self.want(path, reference):
            if any(self.outsiders.may_inherit(owner, want.name, want.kinds) for owner in want.owners):
                return ""
            if want.is_bare:
                return f"{want.name} is not defined or imported" if self.is_unbound(path, want) else ""
            return self._member_problem(path, want, unwrapped(reference[2]))
        package, name = self.qualified_name(path, reference[2])
        if package and self._is_wrong_name(package, name):
            return f"package {package} has no {name}"
        return ""

    def is_judged(self, path: str) -> bool:
        """Tell whether a file is compiled, and with no imports but those that it shows."""
        folder = self._resolver.package_of(path).replace(".", "/")
        source_root = path.rpartition("/")[0].removesuffix(folder)
        is_compact = self._resolver.listed(path, table.method_names_key(""))
        return (
            not is_compact and not folder.startswith("java/") and not _NOT_COMPILED.search(f"{source_root}/")
        )

    def want(self, path: str, reference: Reference) -> Want | None:
        """Describe what is wanted. A name before a dot may be a type's, and surely is if it is spelt so."""
        name, _, expr = reference
        want = want_of(self._resolver, path, expr)
        if not want or not want.is_bare or want.kinds != (VARIABLE,) or not name[0].isupper():
            return want
        if (name, facts.TYPE, ("in_project", ("only_type", unwrapped(expr)))) not in self._references(path):
            return want
        if name.isupper() and name != "UUID":
            return want._replace(kinds=(VARIABLE, TYPE))
        return want._replace(kinds=(TYPE,))

    # Bare names.

    def is_unbound(self, path: str, want: Want) -> bool:
        """Tell whether no import and no package has a bare name."""
        if want.name in _OTHER_RELEASES or self.outsiders.may_import(path, want):
            return False
        # The grammar may read `(LIMIT) - 1` as a cast.
        classes = tuple(owner.key for owner in want.owners)
        if want.kinds == (TYPE,) and self._resolver.op_simple(path, want.name, classes, False, None):
            return False
        if TYPE in want.kinds:
            return all(self._lacks(package, want.name) for package in self.outsiders.packages_in_reach(path))
        return not self._may_be_added(path, want)

    # Members.

    def _member_problem(self, path: str, want: Want, expr: Expr) -> str:
        owner = want.owners[0]
        if self._may_be_added(path, want) or self.has_twin(path, owner):
            return ""
        if expr and expr[0] in ("member", "referred", "field"):
            for kin in self.narrower_types(path, expr[1], owner):
                if self._resolver.methods(kin, want.name) or self._resolver.field_of(kin, want.name):
                    return ""
        noun = {(METHOD,): "method", (TYPE,): "type", (VARIABLE,): "field", (): "constant"}.get(want.kinds)
        return f"{label_of(owner.key)} in {owner.path} has no {noun or 'member'} {want.name}"

    def _may_be_added(self, path: str, want: Want) -> bool:
        """Tell whether a compiler's plug-in may supply a member that its table does not list."""
        if "$" in want.name or want.name.endswith("BuilderImpl"):
            return True
        if METHOD in want.kinds and self.lends_methods(path):
            return True
        is_unlisted = VARIABLE in want.kinds or want.name == "self"
        if is_unlisted and any(map(self.is_lombok_builder, want.owners)):
            return True
        return self.generators.may_add_members()

    def lends_methods(self, path: str) -> bool:
        return bool(re.search(_LENDS_METHODS, self._world.text(path)))

    def is_lombok_builder(self, owner: Instance) -> bool:
        outer = Instance(owner.path, owner.key.rpartition(".")[0])
        return "Builder" in owner.key.rpartition(".")[2] and self._resolver.has_flag(outer, table.GENERATING)

    def has_twin(self, path: str, owner: Instance) -> bool:
        """Tell whether a file may be compiled with another class of the same full name."""
        full = f"{self._resolver.package_of(owner.path)}.{owner.key.partition('.')[0]}".lstrip(".")
        copies = self._world.providers(full)
        if path == owner.path or not copies:
            return False
        if len(copies) == 1 and not full.startswith(PLATFORMS):
            return False
        module = f"/{path}".rpartition("/src/")[0]
        return [copy for copy in copies if f"/{copy}".rpartition("/src/")[0] == module] != [owner.path]

    def narrower_types(self, path: str, receiver: Expr, owner: Instance) -> list[Instance]:
        """List the subclasses that javac may find for a receiver, where its type rests on inference."""
        written = self._resolver.entry(path, receiver[1]) if receiver and receiver[0] == "name" else receiver
        if not written or written[0] in ("around", "typed", "this", "super"):
            return []
        if written[0] in _INFERRED or isinstance(self._resolver.evaluate(path, written), TypeParam):
            return self._world.descendants(Instance(owner.path, owner.key))
        return []

    # The classes of packages.

    def qualified_name(self, path: str, expr: Expr) -> tuple[str, str]:
        """Give the package and name of a top-level class that is written in full, and is not found."""
        expr = unwrapped(expr)
        if not expr or expr[0] not in ("single_import", "qualified", "nested", "field"):
            return "", ""
        found = self._resolver.denote(path, expr)
        if isinstance(found, Missing) and expr[0] == "single_import":
            found = TypeOf(External(expr[1]))
        if isinstance(found, TypeOf) and isinstance(found.instance, External):
            package, _, name = found.instance.name.rpartition(".")
            if name[:1].isupper() and isinstance(self._resolver.op_qualified(path, package), Module):
                return package, name
        return "", ""

    def _is_wrong_name(self, package: str, name: str) -> bool:
        if self.outsiders.is_own_package(package):
            return self._lacks(package, name)
        # A package that we do not have is a dependency's, unless all points to a slip in naming ours.
        above = package
        while "." in above and not self.outsiders.is_own_package(above):
            above = above.rpartition(".")[0]
        if "." not in above:
            return False
        homes = [self._resolver.package_of(home) for home in self._world.may_define(name)]
        if not any(
            f"{home}.".startswith(f"{above}.") and self._world.providers(f"{home}.{name}") for home in homes
        ):
            return False
        if len(grep(self._world.root, "-h", "-F", "-e", f"{package}.")) > 1:
            return False
        return not self.generators.may_supply(above, name) and not self.generators.may_supply(package, name)

    def _package_lacks(self, package: str, name: str) -> bool:
        if self.generators.may_supply(package, name):
            return False
        users = grep(self._world.root, "-l", "-w", "-F", "-e", name)[:_MAX_WITNESSES]
        members = self._world.providers(table.PACKAGE + package)[:_MAX_WITNESSES]
        return not any(self._at_base().shows_shared(path, package) for path in sorted({*users, *members}))

    def _may_outlive(self, home: str, name: str) -> bool:
        """Tell whether a class may still be there without the file that it had at the base."""
        before = self._at_base()
        package = before._resolver.package_of(home)
        return before.generators.is_borrowed(package) or self.generators.may_replace(package, name)

    def shows_shared(self, path: str, package: str) -> bool:
        """Tell whether a file uses a class of a package that we cannot account for."""
        if path not in self._world.paths or not self._world.is_sound(path):
            return False
        is_inside = self._resolver.package_of(path) == package
        for reference in self._references(path):
            name, relation, expr = reference
            if relation == facts.IMPORT:
                is_used = package in str(expr) and self.qualified_name(path, expr)[0] == package
            else:
                is_used = is_inside and name[0].isupper() and self._is_from_own_package(path, reference)
            if is_used and not self.generators.may_supply(package, name):
                return True
        return False

    def _is_from_own_package(self, path: str, reference: Reference) -> bool:
        name, relation, _ = reference
        if relation == facts.VALUE or self._resolver.op_global(path, name) != TypeOf(External(name)):
            return False
        want = self.want(path, reference)
        if not want or not want.is_bare or want.kinds != (TYPE,) or self.outsiders.may_import(path, want):
            return False
        return not any(self.outsiders.may_inherit(owner, want.name, want.kinds) for owner in want.owners)


def label_of(key: str) -> str:
    """Name a class as people would. An anonymous one goes by its base, and an enum's body by its constant."""
    if anonymous := re.search(r"(\w+)#new\d+$", key):
        return f"the anonymous {anonymous[1]}"
    return re.sub(r"#\w+", "", key)
