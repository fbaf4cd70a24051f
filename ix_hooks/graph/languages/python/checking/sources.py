"""What all parts of Python's checker ask about the project's text and its classes."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from ix_hooks.graph.facts import WRITE
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.languages.python.checking import decorators, wrappers
from ix_hooks.graph.languages.python.checking.definitions import class_at, definition_at, source_of
from ix_hooks.graph.languages.python.checking.informed import InformedResolver
from ix_hooks.graph.languages.python.parsing import PARSER
from ix_hooks.graph.languages.syntax import tree_of
from ix_hooks.graph.link.values import External, Foreign, Function, Instance, Module, Value, options
from ix_hooks.graph.verify.checker import Checker, found_in
from ix_hooks.graph.verify.world import World

# An assignment to an attribute: alone, annotated, among other targets, or by `with` or `for`.
_STORE = (
    r"(?m)\.{0}\s*=(?!=)|^[ \t]*[\w.]+\.{0}:[^=\n]+=|^[\w.*(\[\], \t]*\.{0}[,)][\w.*()\[\], ]* = "
    r"|\b(?:as|for) [\w.]+\.{0}\b"
)
_SIGN_OF_STORE = r"\.{0}\b(?!\()"
_MEANT_AS_BASE = r"Mixin|Mixins|MixIn|Base(?![a-z])|Abstract|Interface|Protocol|ABC"


class Sources(Checker):
    language = "python"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.resolver = InformedResolver(self.resolver)
        self.files_with = cache(lambda word: world.holding(word, ".py"))
        self.decorators = cache(self._decorators)

    def parse(self, path: str, source: bytes) -> Node:
        return tree_of(PARSER, source)

    # The project's text. It is searched only for a name that is about to be reported.

    def lines_matching(
        self, pattern: str, name: str, only_new: bool = False, sign: str = "", among: list[str] | None = None
    ) -> Iterator[tuple[str, int]]:
        """Yield each file and line at which a pattern ends. `{0}` in it stands for the name.

        `sign` is a quicker pattern that each such file has. A popular name is in thousands.
        `among` are the only files that can.
        """
        compiled, quick = (re.compile(each.replace("{0}", re.escape(name))) for each in (pattern, sign))
        if among is None:
            among = list(self.changed) if only_new else self.files_with(name)
        for path in among:
            text = self.world.text(path)
            if not quick.search(text):
                continue
            for match in compiled.finditer(text):
                line = text.count("\n", 0, match.end() - 1) + 1
                if not only_new or line in self.changed[path].new_lines:
                    yield path, line

    def assigned_on(
        self, name: str, only_new: bool = False, in_tests: bool = True, among: list[str] | None = None
    ) -> Iterator[Value]:
        """Yield the objects on which an attribute is assigned, but for those that define it as a field."""
        for path, line in self.lines_matching(_STORE, name, only_new, _SIGN_OF_STORE, among):
            if not in_tests and is_test(path):
                continue
            owners = [
                expr[1]
                for (word, relation, expr), places in self.world.references(path).items()
                if word == name and relation == WRITE and expr and expr[0] == "stored"
                if any(at == line for at, _ in places)
            ]
            for owner in owners:
                yield from options(self.resolver.evaluate(path, owner))
            written = self.world.text(path).split("\n")[line - 1]
            if not owners and not re.search(rf"(?<![\w.])(?:self|cls)\.{name}\b", written):
                yield None

    # Classes.

    def class_node(self, kin: Instance) -> Node | None:
        return class_at(self.tree(kin.path), kin.key)

    def class_source(self, kin: Instance) -> str:
        node = self.class_node(kin)
        return source_of(node) if node else self.world.text(kin.path)

    def own_family(self, instance: Instance) -> list[Instance]:
        return [
            Instance(kin.path, kin.key)
            for kin in self.resolver.lineage(instance)
            if isinstance(kin, Instance)
        ]

    def outside_family(self, instance: Instance) -> list[str]:
        """Name the ancestors from outside the project. An unknown one has the empty name."""
        return self.resolver.outside_bases(instance.path, instance.key)

    def declares(self, kin: Instance, name: str) -> bool:
        return self.resolver.lookups.has(kin.path, f"{kin.key}.{name}")

    def is_protocol(self, instance: Instance) -> bool:
        return any(
            isinstance(base, External) and base.name == "Protocol" for base in self.resolver.bases(instance)
        )

    def is_named_as_base(self, instance: Instance) -> bool:
        return bool(re.search(_MEANT_AS_BASE, instance.key.rpartition(".")[2]))

    def leaves(self, instance: Instance) -> list[Instance]:
        """List the classes without a subclass, of a class and those below it."""
        family = [instance, *self.world.descendants(instance)]
        parents = {above for kin in family for above in self.own_family(kin)[1:]}
        return [kin for kin in family if kin not in parents]

    def awaits_subclass(self, instance: Instance) -> bool:
        """Tell whether a class may be meant for subclasses that the project lacks, and that complete it."""
        return all(map(self._looks_unfinished, self.leaves(instance)))

    def _looks_unfinished(self, leaf: Instance) -> bool:
        name = leaf.key.rpartition(".")[2].partition("#")[0]
        if any(self.lines_matching(r"(?<!class )\b{0}\(", name)):
            return False
        if self.is_named_as_base(leaf) or re.search("abstract|NotImplementedError", self.class_source(leaf)):
            return True
        outside = set(self.outside_family(leaf)) - {"Generic", "abc.ABC", "Protocol"}
        is_made = any(
            self.declares(kin, "__init__") or self.resolver.flags(kin) for kin in self.own_family(leaf)
        )
        return not outside and not is_made and not name.startswith("Test")

    # Decorators.

    def _decorators(self, path: str, key: str) -> list[str]:
        """Give the full names of a definition's decorators and metaclass. An unknown one is empty."""
        text, names = self.world.text(path), []
        for flag in self.resolver.lookups.signature(path, key).flags:
            spellings = found_in(rf"(?m)^[ \t]*@((?:\w+\.)*{re.escape(flag)})\b(?!\.)", text)
            if flag == "metaclass":
                metaclass = self.resolver.op_name(path, f"{key} metaclass")
                names.append(metaclass.name if isinstance(metaclass, External) else "")
            elif spellings:
                names += [self._decorator_name(path, written) for written in spellings]
            elif not found_in(rf"\b{re.escape(flag)}\s*=", text):  # else it is a keyword among the bases
                names.append("")
        return names

    def _decorator_name(self, path: str, written: str) -> str:
        first, dot, rest = written.partition(".")
        found = self.resolver.op_global(path, first)
        if isinstance(found, Foreign):
            return decorators.canonical(found.name + dot + rest)
        for name in filter(None, rest.split(".")):
            found = self.resolver.member(found, name) if isinstance(found, Module) else None
        own = definition_at(self.tree(found.path), found.key) if isinstance(found, Function) else None
        return decorators.TRANSPARENT if own and wrappers.is_transparent(own) else ""

    def keeps_parameters(self, path: str, key: str) -> bool:
        """Tell whether a class or function is called as its source says."""
        return self.world.is_sound(path) and all(map(decorators.keeps_parameters, self.decorators(path, key)))

    def keeps_members(self, kin: Instance) -> bool:
        """Tell whether no decorator or metaclass may add to a class."""
        return all(map(decorators.keeps_members, self.decorators(kin.path, kin.key)))
