"""When a TypeScript or JavaScript name is certainly not there, and which parameters a call has to fit.

Most edits raise no question, so the parts in `checking` that answer one are loaded when it comes up.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, Expr, Facts, Reference
from ix_hooks.graph.languages.syntax import children, line, text
from ix_hooks.graph.languages.typescript import keys
from ix_hooks.graph.languages.typescript.checking.calls import Calls, callee_in
from ix_hooks.graph.languages.typescript.checking.elements import ATTRIBUTES, HTML
from ix_hooks.graph.languages.typescript.checking.inheritance import global_names
from ix_hooks.graph.languages.typescript.checking.references import is_given, member_in
from ix_hooks.graph.languages.typescript.parsing import parse_tolerantly
from ix_hooks.graph.languages.typescript.rules import TypeScriptResolver
from ix_hooks.graph.link.values import (
    External,
    Foreign,
    Function,
    Instance,
    Missing,
    Module,
    Super,
    TypeOf,
    Value,
    Variable,
    options,
    upper_bound,
)
from ix_hooks.graph.verify.checker import Arguments, Callee, Checker, Parameters, ancestors, found_in, lacking
from ix_hooks.graph.verify.delta import Delta

if TYPE_CHECKING:
    from ix_hooks.graph.languages.typescript.checking.members import Lack, Members
    from ix_hooks.graph.languages.typescript.checking.undefined import Undefined

# The grammar reads `await f<T>()` as `(await f)<T>()`.
_WRAPPERS = ("non_null_expression", "parenthesized_expression", "await_expression")
_CALLS = ("call_expression", "new_expression")
_DECLARES = r"\b(?:var|let|const|function|class|interface|type|enum|namespace|infer|as)\s+"
_UNCOMPILED = (
    r"(?:^|/)(?:__\w*fixtures__|(?:__)?tests?(?:__)?/(?:.*/)?(?:fixtures?|cases|samples)|testdata)/"
    r"|(?:^|/)docs?/(?:.*/)?snippets/|\.d\.[cm]?ts$|\btest-d\b|dtslint"
    r"|(?:^|/)(?:dist|vendor|third[_-]party)/"
)


class TypeScriptChecker(Checker):
    language = "typescript"
    other_endings = (
        *keys.COMPONENTS,
        ".json",
        ".node",
        ".coffee",
        ".ts",
        ".tsx",
        ".js",
        ".jsx",
        ".mjs",
        ".cjs",
    )
    has_overloads = True
    export_names = ("default",)
    rules = ("checking.required:incomplete", "checking.implementations:unimplemented")
    resolver: TypeScriptResolver

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.world, self.resolver)

    @cached_property
    def members(self) -> "Members":
        from ix_hooks.graph.languages.typescript.checking.members import Members

        return Members(self, self.resolver)

    @cached_property
    def _undefined(self) -> "Undefined":
        from ix_hooks.graph.languages.typescript.checking.undefined import Undefined

        return Undefined(self, self.resolver)

    def parse(self, path: str, source: bytes) -> Node:
        return parse_tolerantly(path, source, Facts())[0]

    @staticmethod
    def reconstructed(delta: Delta) -> set[str]:
        members = (key.rpartition(".") for key in delta.lost | delta.added | delta.changed_signatures)
        return {owner for owner, _, name in members if name in ("constructor", keys.NEW)}

    def call_of(self, name: Node) -> Node | None:
        callee = name.parent if name.parent and name.parent.child_by_field_name("property") == name else name
        while callee.parent and callee.parent.type in _WRAPPERS:
            if callee.type == "await_expression":
                return None  # `(await f)()` calls what `f` yields
            callee = callee.parent
        call = callee.parent
        is_call = call and call.type in _CALLS
        return call if call and is_call and children(call)[0] == callee else None

    def arguments(self, call: Node) -> Arguments | None:
        listed = call.child_by_field_name("arguments")
        given = children(listed)
        is_plain = (not listed or listed.type == "arguments") and all(
            n.type != "spread_element" for n in given
        )
        return Arguments(len(given)) if is_plain else None

    def mentions(self, path: str, line: int, name: str) -> Iterator[Node]:
        """An attribute's name is in a template alone, so the whole program stands for it."""
        found = list(super().mentions(path, line, name))
        if not found and keys.is_component(path):
            found.append(self.tree(path))
        return iter(found)

    def is_excused(self, path: str, node: Node) -> bool:
        source = self.world.text(path)
        if "@ts-nocheck" in source[:2000] or found_in(r"\$ExpectError|\bexpectError\(", source):
            return True
        lines = source.split("\n") if found_in("@ts-", source) else []
        word = text(node)
        for parent, _ in ancestors(node):
            for at in (line(node), line(parent)):
                if re.search(r"@ts-(?:expect-error|ignore)", "".join(lines[max(0, at - 2) : at - 1])):
                    return True
            if parent.type.endswith(("_statement", "_declaration")):
                break
        if node.type in _CALLS:
            return self._is_unsure_of_callee(path, node)
        if node.parent is None:
            return False
        tries = [parent for parent, child in ancestors(node) if child == parent.child_by_field_name("body")]
        is_tried = any(parent.type == "try_statement" for parent in tries)
        if self.resolver.is_typed(path):
            return is_tried and node.type == "string_fragment" and f"require({text(node.parent)}" in source
        # JavaScript may try an import, and may test a name before it uses it.
        name = re.escape(word)
        probe = rf"\btypeof\s+[\w$.]*{name}\b|\.{name}\s*(?:\?|&&|\|\|)|\bif \(!?[\w$.]*\.{name}\)"
        if _is_in_import(node):
            probe += rf"|\b{name}\s*(?:\?|&&|\|\|)|\bif \(!?{name}\)"
        return (is_tried and _is_in_import(node)) or bool(re.search(probe, source))

    # What is not there.

    def meaning(self, path: str, expr: Expr) -> Value:
        """Where the linker finds a member unknown or a dependency's, see whether the project lacks it."""
        member = member_in(expr)
        found = self.resolver.denote(path, member or expr)
        if not member or not isinstance(found, Foreign | None):
            return found
        if lack := self._lack(path, expr):
            return lack.missing()
        if found is None and self.resolver.lookups.name(path, keys.FORMAT) == keys.COMMONJS:
            return self._undefined.imports.absent_from_commonjs(path, member[1], member[2])
        return found

    def _lack(self, path: str, expr: Expr) -> "Lack | None":
        member = member_in(expr)
        if not member or not (self.resolver.is_typed(path) or path.endswith(".vue")):
            return None
        is_tag_of_ours = is_given(expr) and _may_be_own_props(self.resolver.evaluate(path, member[1]))
        return self.members.lack(path, expr) if is_tag_of_ours or self.is_ours(path, member[1]) else None

    def is_ours(self, path: str, value: Expr) -> bool:
        """Tell, at little cost, whether a value may be of one of the project's types."""
        held = options(self.resolver.settle(self.resolver.evaluate(path, value)))
        kinds = [upper_bound(each) for each in held]
        return any(isinstance(each, Instance | TypeOf | Super) or _is_intersection(each) for each in kinds)

    def may_be_absent(self, expr: Expr, meaning: Value) -> bool:
        is_unbound = bool(expr and expr[0] in ("global", "in_template")) and isinstance(meaning, Foreign)
        is_unknown = bool(expr and expr[0] in ("member", "module")) and meaning is None
        if expr and expr[0] == "module" and isinstance(meaning, Foreign):  # an asset, or an alias's file
            is_unknown = "/" in expr[1]
        return is_unbound or is_unknown or isinstance(meaning, Missing)

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: Checker) -> bool:
        if expr and expr[0] == "module" and not isinstance(meaning, Missing):  # an alias, such as `@/cart`
            return isinstance(was, Module) and was.path not in self.world.paths
        if isinstance(meaning, Foreign):
            if isinstance(was, Variable) and expr and expr[0] == "in_template":
                # A prop, such as `name`. The template does not see the browser's globals.
                return self.world.is_sound(was.path) and self._is_undeclared(path, meaning.name)
            is_inner = isinstance(was, Function) and was.path == path
            is_own = is_inner or bool(expr and undone.resolver.lookups.has(path, expr[1]))
            return is_own and meaning.name not in global_names() and self._is_undeclared(path, meaning.name)
        if not isinstance(meaning, Missing):
            return bool(expr and self._has_left_object(path, expr[1], was))
        if "." not in meaning.name:
            return self.world.is_sound(meaning.path)
        if (lack := self._lack(path, expr)) and isinstance(undone, TypeScriptChecker):
            is_lost = self.members.lacks_below_outside(lack.shape, lack.name, undone.members)
            if is_lost and self.members.is_checked(path, expr, lack, was_there=True):
                return True
        is_plain = bool(expr and expr[0] not in ("property", "field"))
        return (
            is_plain
            and self.resolver.denote(path, member_in(expr) or expr) == meaning
            and self._has_left_class(path, meaning, undone)
        )

    def _has_left_class(self, path: str, meaning: Missing, undone: Checker) -> bool:
        owner, _, name = meaning.name.rpartition(".")
        receiver = Instance(meaning.path, owner)
        family = [kin for kin in self.resolver.lineage(receiver) if isinstance(kin, Instance)]
        if any(self._is_function(kin) for kin in family):
            return False  # its prototype can be given members under any alias
        # The member must have left this type. It is not enough that the receiver's type is another.
        routes = (
            undone.resolver.member(holder, n)
            for holder in (receiver, TypeOf(receiver))
            for n in (name, keys.TYPE + name)
        )
        if all(isinstance(found, Missing | None) for found in routes) or not all(
            self.world.is_sound(kin.path) for kin in family
        ):
            return False
        # The linker follows most ways to narrow a type, but not all of them.
        below = self.world.descendants(receiver)
        is_narrowed = found_in(
            r"\binstanceof\b|\bis[A-Z]\w*\(|\bassert\w*\(|['\"] in ", self.world.text(path)
        )
        is_doubtful = is_narrowed or not self.resolver.is_typed(path)
        return not (
            is_doubtful and any(not isinstance(self.resolver.member(kin, name), Missing) for kin in below)
        )

    def _is_function(self, kin: Instance) -> bool:
        name = re.escape(kin.key.rpartition(".")[2].partition("#")[0])
        return bool(found_in(rf"\bfunction\s+{name}\b|\b{name}\.prototype\b", self.world.text(kin.path)))

    def _is_undeclared(self, path: str, name: str) -> bool:
        """Whether a module no longer declares a name."""
        is_module = self.resolver.lookups.name(path, keys.FORMAT) in (keys.ES_MODULE, keys.COMMONJS)
        is_declared = re.search(rf"{_DECLARES}{re.escape(name)}\b", self.world.text(path))
        return is_module and bool(name) and not is_declared

    def _has_left_object(self, path: str, owner: Expr, was: Value) -> bool:
        """Whether a method was removed from an object literal that has nothing spread into it."""
        holder = self.resolver.evaluate(path, owner)
        if not (isinstance(holder, Instance) and isinstance(was, Function) and keys.is_anonymous(holder.key)):
            return False
        is_closed = (
            self.resolver.is_typed(path)
            and self.resolver.is_typed(holder.path)
            and not self.resolver.bases(holder)
        )
        is_named = not keys.is_anonymous(was.key) and was.path == holder.path
        word = re.escape(was.key.rpartition(".")[2])
        is_written = re.search(rf"(?<![.\w$]){word}\b", self.world.text(holder.path))
        return is_closed and is_named and not is_written

    # New code.

    def undefined(self, path: str, reference: Reference, meaning: Value) -> str:
        name, _, expr = reference
        if not expr or is_exempt(path):
            return ""
        if expr[0] == "module":
            return self._undefined.file(path, name)
        if expr[0] in ("global", "in_template"):
            is_unbound = isinstance(meaning, Foreign) and name not in global_names()
            return self._undefined.name(path, reference) if is_unbound else ""
        if not isinstance(meaning, Missing) or not meaning.name:
            return ""
        if "." not in meaning.name:
            return self._undefined.export(path, reference, meaning)
        lack = self._lack(path, expr)
        if not lack:
            return self._undefined.vue_member(path, reference, meaning) if path.endswith(".vue") else ""
        if self.members.is_certain(lack) and self.members.is_checked(path, expr, lack):
            return lacking(path, lack.missing())
        return ""

    def missing_import(self, path: str, reference: Reference, meaning: Value, homes: list[str]) -> str:
        name, _, expr = reference
        if isinstance(meaning, Foreign) and expr and expr[0] != "module":
            if written := self._undefined.import_line(path, name):
                return f"add `{written}`"
        elif isinstance(meaning, Missing) and self.defines(meaning.path, meaning.name):
            return "it is defined there, and not exported"
        elif member_in(expr):
            return ""
        return super().missing_import(path, reference, meaning, homes)

    def names_in_reach(self, path: str, reference: Reference, meaning: Value) -> set[str]:
        if not isinstance(meaning, Missing) or "." not in meaning.name:
            return self._undefined.names_in_reach(path, reference, meaning)
        if lack := self._lack(path, reference[2]):
            return set(lack.shape.names) | (ATTRIBUTES if HTML in lack.shape.outside else set())
        return super().names_in_reach(path, reference, meaning)

    # Signatures.

    def callee(self, path: str, name: str, expr: Expr) -> Callee | None:
        if not self.resolver.is_typed(path):  # JavaScript takes any number of arguments
            return None
        if expr and expr[0] == "asset":  # Vue gives a filter its first
            return None
        return callee_in(self.resolver, self.resolver.evaluate(path, expr), name)

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        return self.calls.signatures(callee)

    signatures_for_new_code = signatures

    def _is_unsure_of_callee(self, path: str, call: Node) -> bool:
        """Tell whether the linker may have approximated what a call calls."""
        function = children(call)[0]
        while function.type in _WRAPPERS:
            function = children(function)[0]
        word = function.child_by_field_name("property") or function
        subject, name = function.child_by_field_name("object"), text(word)
        for (other, relation, expr), places in self.world.references(path).items():
            if (other, relation) != (name, CALL) or all(at != line(word) for at, _ in places):
                continue
            callee = self.callee(path, name, expr)
            delta = self.changed.get(callee.path) if callee else None
            if not callee or (delta and callee.key.endswith(f".{name}") and _was_changed(delta, callee.key)):
                continue  # the change itself shows which method is meant
            if callee != callee_in(self.resolver, self.members.resolver.evaluate(path, expr), name):
                return True
            if subject and self.members.is_doubtful(path, subject, name):
                return True
        return False


def _was_changed(delta: Delta, key: str) -> bool:
    return key in delta.changed_signatures and key not in delta.added


def _is_intersection(value: Value) -> bool:
    return isinstance(value, External) and value.name == "&"


def _may_be_own_props(wanted: Value) -> bool:
    """A component of the project's may take no props, or just those of an element."""
    return wanted is None or (isinstance(wanted, External) and wanted.name.startswith("react."))


def _is_in_import(node: Node) -> bool:
    statements = (
        parent for parent, _ in ancestors(node) if parent.type.endswith(("_statement", "_declaration"))
    )
    return re.search(r"\b(?:require|import)\b", text(next(statements, None))) is not None


def is_exempt(path: str) -> bool:
    """Tell whether nobody compiles a file to see that it is sound, as with a test's input or a copy."""
    return re.search(_UNCOMPILED, path) is not None
