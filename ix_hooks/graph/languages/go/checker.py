"""When a name is certainly not there in Go, and which parameters a call has to fit.

It also checks an interface where a type is used as it, a value where a method needs a pointer, unkeyed
literals, the number of results, and an import that is left unused.

Not found: a new member of a struct that embeds a dependency's type, and new code in `testdata`.
"""

import re
from functools import cache
from posixpath import dirname

from tree_sitter import Node

from ix_hooks.graph import folders
from ix_hooks.graph.facts import IMPORT, Expr, Reference, unnumbered
from ix_hooks.graph.languages.go import builds, names
from ix_hooks.graph.languages.go.checking import advice
from ix_hooks.graph.languages.go.checking.imports import Imports
from ix_hooks.graph.languages.go.checking.unseen import Unseen
from ix_hooks.graph.languages.go.parsing import whole_tree
from ix_hooks.graph.languages.go.rules import GoResolver
from ix_hooks.graph.languages.syntax import children
from ix_hooks.graph.link.values import OPAQUE, Function, Instance, Missing, Module, TypeOf, Value, options
from ix_hooks.graph.verify.checker import Arguments, Callee, Checker, Parameters, found_in
from ix_hooks.graph.verify.world import World

# Folders that the go command passes over, or whose code is only there to be read.
_NOT_BUILT = re.compile(r"(?:^|/)(?:[_.][^/]*|test-?data|fixtures?|snippets|golden)/")
# The customary ways to switch a file off, besides `ignore`.
_NEVER = r"(?m)^//go:build\s+(?:none|never|disabled?|excluded?|skip|todo|broken|false)\b"
# The route of a call in a file that is not compiled.
_UNBUILT = "unbuilt"
# From this release of Go 1 on, a literal may set a field of an embedded struct.
_PROMOTED_KEYS = 27


class GoChecker(Checker):
    language = "go"
    resolver: GoResolver
    rules = (
        "checking.handovers:bad_handovers",
        "checking.promoted:removed_members",
        "checking.unused:unused_imports",
    )

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._unseen = Unseen(world)
        self.imports = cache(lambda path: Imports(self.resolver, path, world.references(path)))

    def parse(self, path: str, source: bytes) -> Node:
        return whole_tree(source)

    def is_built(self, path: str) -> bool:
        """Tell whether a file is compiled as part of its package, so that all in it must be right."""
        if _NOT_BUILT.search(path) or self.resolver.view(path).build == builds.IGNORED:
            return False
        return not found_in(_NEVER, self.world.text(path))

    def is_certain(self, path: str, other: str) -> bool:
        """Tell whether what the graph holds of another file is what a file is compiled with."""
        return self.resolver.modules.is_built_from(dirname(path), dirname(other)) and self.world.is_sound(
            other
        )

    # Names.

    def meaning(self, path: str, expr: Expr) -> Value:
        """Be stricter than the linker, which takes the code to compile."""
        expr = _unsorted(expr)
        found = super().meaning(path, expr)
        match expr:
            case ("global", "true" | "false" | "nil" | "iota"):  # where the grammar expects a type
                return OPAQUE
            case ("global", name) if found == OPAQUE and not names.is_exported(name):
                return found if self.imports(path).may_be_package(name) else Missing(path, name)
            case ("member", ("global", _) as owner, name) if not names.is_exported(name):
                if isinstance(package := self.resolver.denote(path, owner), Module):
                    return Missing(package.path, name)
            case ("field_key", _, name) if found is not None:
                return self._lacking_key(path, expr, name, found) or found
        return found

    def _lacking_key(self, path: str, expr: Expr, name: str, found: Value) -> Missing | None:
        """A literal sets a struct's own fields, and not the methods or fields that a selector finds too."""
        made = self.receiver(path, expr)
        struct = self.resolver.underlying(made)
        if not isinstance(made, Instance) or not isinstance(struct, Instance):
            return None
        if isinstance(found, Missing) or self.resolver.lookups.has(
            struct.path, names.field(struct.key, name)
        ):
            return None
        manifest = folders.join(self.resolver.modules.root_of(dirname(path)) or "", "go.mod")
        releases = found_in(r"(?m)^go\s+1\.(\d+)", self.world.text(manifest))
        if any(int(release) >= _PROMOTED_KEYS for release in releases):
            return None
        return Missing(made.path, f"{made.key}.{name}")

    def receiver(self, path: str, expr: Expr) -> Value:
        """Work out whose member a selector, or a literal's key, names."""
        expr = _unsorted(expr)
        return self.resolver.evaluate(path, expr[1]) if expr and expr[0] in ("member", "field_key") else None

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: Checker) -> bool:
        return not isinstance(meaning, Missing) or self._is_lacking(path, meaning)

    def undefined(self, path: str, reference: Reference, meaning: Value) -> str:
        name, relation, expr = reference
        if not isinstance(meaning, Missing) or not self.is_built(path):
            return ""
        if relation == IMPORT:
            if self._unseen.may_be_package(meaning.path.rstrip("/")):
                return ""
            return f'"{name}" is no package of this module: there is no Go file in {meaning.path}'
        if not meaning.name or not self._is_lacking(path, meaning):
            return ""
        owner = unnumbered(meaning.name).rpartition(".")[0]
        if owner:
            kind = "field" if expr and expr[0] == "field_key" else "field or method"
            return f"{'a struct' if '@' in owner else owner} in {meaning.path} has no {kind} {name}"
        if meaning.path == path:
            return f"{name} is not defined or imported"
        package = self.resolver.listed(meaning.path, names.PACKAGE)[0]
        verb = "has" if names.is_exported(name) else "exports"
        return f"package {package} in {dirname(meaning.path) or '.'}/ {verb} no {name}"

    def _is_lacking(self, path: str, meaning: Missing) -> bool:
        """Tell whether nothing that is out of the graph's sight can provide a name."""
        owner, _, name = meaning.name.rpartition(".")
        if not name:
            return True
        if owner:
            return self.sees_members(path, Instance(meaning.path, owner), name)
        homes = [meaning.path]
        if meaning.path == path:
            if name.startswith(("_C", "_cgo")) or self.imports(path).may_be_package(name):
                return False
            dotted = (
                self.resolver.op_module(path, spec) for spec in self.resolver.listed(path, names.DOT_IMPORTS)
            )
            homes += [package.path for package in dotted if isinstance(package, Module)]
        return all(self._sees(path, home, name) and not self._is_in_other_build(home, name) for home in homes)

    def _sees(self, path: str, home: str, name: str) -> bool:
        return self.resolver.modules.is_built_from(
            dirname(path), dirname(home)
        ) and not self._unseen.may_declare(dirname(home), name)

    def _is_in_other_build(self, home: str, name: str) -> bool:
        """Which tags are set together is up to whoever builds, so a name under any of them may do."""
        files = self.resolver.lookups.providers(names.declared(self.resolver.scope_of(home), name))
        return any(self.resolver.view(file).build not in (None, builds.IGNORED) for file in files)

    def sees_members(self, path: str, owner: Instance, name: str) -> bool:
        """Tell whether every member of a name that a type may have, or embed, is in the graph."""
        return all(self._sees(path, holder.path, name) for holder in self._holders(path, owner))

    def _holders(self, path: str, owner: Instance) -> list[Instance]:
        """List a type and all of the project's that its members may come from."""
        resolver = self.resolver
        embedded = [each for level in resolver.levels(resolver.view(path), owner) for each in level]
        bodies = [part for each in embedded for part in resolver.flattened(each)]
        return [
            option
            for each in (*embedded, *bodies)
            for option in options(each)
            if isinstance(option, Instance)
        ]

    # Advice.

    def missing_import(self, path: str, reference: Reference, meaning: Value, homes: list[str]) -> str:
        name, relation, _ = reference
        if relation == IMPORT or not isinstance(meaning, Missing) or "." in meaning.name:
            return ""
        if meaning.path == path and name in self.imports(path).qualifiers:
            spec = advice.package_called(self.world, self.resolver, path, name, self._files_beside(path))
            if spec:
                return f"add import {spec}"
        for home in homes:
            if names.is_exported(name) and dirname(home) != dirname(meaning.path):
                package = self.resolver.listed(home, names.PACKAGE)[0]
                return f"there is {package}.{name} in {home}"
        return ""

    def names_in_reach(self, path: str, reference: Reference, meaning: Value) -> set[str]:
        if not isinstance(meaning, Missing):
            return set()
        if reference[1] == IMPORT:
            return advice.packages_like(self.world, self.resolver, meaning.path.rstrip("/"))
        if owner := meaning.name.rpartition(".")[0]:
            holders = self._holders(path, Instance(meaning.path, owner))
            members = (advice.members_of(self.world, each, self._files_beside(each.path)) for each in holders)
            return set().union(*members)
        declared = advice.declared_in(self.world, self._files_beside(meaning.path))
        if meaning.path == path:
            return declared | super().names_in_reach(path, reference, meaning)
        return set(filter(names.is_exported, declared))

    def _files_beside(self, path: str) -> list[str]:
        files = self._unseen.files_in(dirname(path))
        return [each for each in files if each.endswith(".go") and each in self.world.paths]

    # Calls.

    def call_of(self, name: Node) -> Node | None:
        callee = name.parent if name.parent and name.parent.child_by_field_name("field") == name else name
        call = callee.parent
        return call if call and call.type == "call_expression" and children(call)[0] == callee else None

    def arguments(self, call: Node) -> Arguments | None:
        given = children(call.child_by_field_name("arguments"))
        if any(node.type == "variadic_argument" for node in given):
            return None
        only = given[0] if len(given) == 1 else None
        while only and only.type == "parenthesized_expression":
            only = children(only)[0]
        # In `f(g())`, `g` may return several values. The grammar reads `g[T](x)` as a conversion.
        if only and only.type in ("call_expression", "type_conversion_expression"):
            return None
        return Arguments(len(given))

    def callee(self, path: str, name: str, expr: Expr) -> Callee | None:
        expr = _unsorted(expr)
        meaning = self.meaning(path, expr)
        if not isinstance(meaning, Function) or not self.is_proven(path, expr, meaning):
            return None
        # `T.Method(x)` passes the receiver, and a variable may hold either form of a method.
        if "." in meaning.key and isinstance(self.receiver(path, expr), TypeOf | None):
            return None
        return Callee(meaning.path, meaning.key, route="" if self.is_built(path) else _UNBUILT)

    def is_proven(self, path: str, expr: Expr, function: Function) -> bool:
        """Tell whether the function that the linker found is the one that the compiler will."""
        if not self.is_certain(path, function.path):
            return False
        owner, _, name = function.key.rpartition(".")
        receiver = self.receiver(path, expr)
        if isinstance(receiver, Instance) and receiver.key != owner:  # a method of its own would come first
            return self.sees_members(path, receiver, name)
        return True

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        if not self.world.has_signature(callee.path, callee.key):
            return None
        return [self.parameters(callee.path, callee.key)]

    def signatures_for_new_code(self, callee: Callee) -> list[Parameters] | None:
        return None if callee.route == _UNBUILT else self.signatures(callee)


def _unsorted(expr: Expr) -> Expr:
    """A reference without its condition on what sort of thing it names, which a removal would change."""
    return expr[2] if expr and expr[0] == "if" else expr
