"""What each language says about a site. Every answer may be "there is no telling", which means silence.

So nothing is reported where:

- the receiver's type is unknown, or the call has `*args`, `**kwargs` or a spread;
- the callee has an overload that fits, or a decorator that may change it;
- the method is abstract, and a subclass's version fits the call;
- the name may still be provided: by an import, a base class, a subclass, `__getattr__`, a metaclass, an
  assignment from outside, `globals()`, a generator, an ignored file, a dependency, or a runtime's own global;
- the code expects the failure, as with `except ImportError`, `pytest.raises(TypeError)`, `hasattr`, `# type:
  ignore` or `@ts-expect-error`;
- the caller's file or the callee's does not parse.

Under a base class from a dependency, a removed member is reported where the graph had proved the site, unless
it looks like an override. To try a checker for false breaks, run `verify` on a sound project against an empty
commit, which makes all of it new.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tree_sitter import Node

from ix_hooks.core.text import count
from ix_hooks.graph import languages
from ix_hooks.graph.facts import (
    EITHER,
    KEYWORD,
    KEYWORD_REST,
    POSITIONAL,
    REST,
    Expr,
    Param,
    Reference,
    unnumbered,
    unpack_table,
)
from ix_hooks.graph.link.values import Function, Instance, Missing, TypeOf, Value, Variable, options
from ix_hooks.graph.verify.delta import Delta
from ix_hooks.graph.verify.world import World

# Name, how it is passed, and whether it may be left out.
Parameters = tuple[tuple[str, str, bool], ...]


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[str, ...] = ()


class Callee(NamedTuple):
    """A function, or with `is_class` a class that is constructed."""

    path: str
    key: str
    is_class: bool = False
    # How it is reached, in the language's own terms.
    route: str = ""


class Checker:
    """One language's view of one world."""

    language = ""
    # Whether a callee's several signatures are overloads, and not those of its subclasses.
    has_overloads = False
    # The endings of files that are not indexed, and that an import may mean all the same.
    other_endings: tuple[str, ...] = ()
    # Further checks, as `module:function` in the language's folder. Each takes the Judge and yields findings.
    # They run after every edit, so each first asks the deltas whether it has anything to do.
    rules: tuple[str, ...] = ()
    # Whether an import of what is not there is an error by itself, and not only once the name is used.
    resolves_imports = True
    # The names under which a file may export a definition, besides the definition's own.
    export_names: tuple[str, ...] = ()

    def __init__(self, world: World) -> None:
        self.world = world
        self.resolver = world.resolver(self.language)
        # Gives the checker at the base. A function, since an ordinary edit needs none.
        self.at_base: Callable[[], Checker] = lambda: self
        # The files that the change touches, if this is the checker of the present.
        self.changed: Mapping[str, Delta] = {}
        self._trees: dict[str, tuple[Node, list[bytes]]] = {}

    # The rules that a language plugs in.

    def parse(self, path: str, source: bytes) -> Node:
        raise NotImplementedError

    def is_well_formed(self, before: str, after: str) -> bool:
        """Tell whether the language accepts a changed file that the grammar accepts."""
        return True

    @staticmethod
    def reconstructed(delta: Delta) -> set[str]:
        """Name the classes of a changed file that may now be constructed differently."""
        return set()

    @staticmethod
    def entries_of_changed(delta: Delta) -> set[str]:
        """Name the entries by which calls find a changed signature, where one that misfits has no edge."""
        return set()

    def meaning(self, path: str, expr: Expr) -> Value:
        return self.resolver.denote(path, expr)

    def may_be_absent(self, expr: Expr, meaning: Value) -> bool:
        """Tell whether this is how a name looks when the project does not define it."""
        return isinstance(meaning, Missing)

    def is_gone(self, path: str, expr: Expr, meaning: Value, was: Value, undone: "Checker") -> bool:
        """Tell whether nothing else can provide a name that would mean `was` with the removals undone."""
        return True

    def callee(self, path: str, name: str, expr: Expr) -> Callee | None:
        raise NotImplementedError

    def signatures(self, callee: Callee) -> list[Parameters] | None:
        """Give every list of parameters that a call may fit."""
        raise NotImplementedError

    def decided_by(self, callee: Callee) -> list[Value] | None:
        """List the definitions that alone decide a callee's signatures, if that is quick to tell."""
        return None

    def call_of(self, name: Node) -> Node | None:
        """Find the call whose callee ends in this name."""
        raise NotImplementedError

    def may_be_call(self, call: Node, expr: Expr) -> bool:
        """Tell whether a reference may come from this call, where a line has several of its name."""
        return True

    def arguments(self, call: Node) -> Arguments | None:
        raise NotImplementedError

    def is_excused(self, path: str, node: Node) -> bool:
        """Tell whether the code around a site expects it to fail, or tests for that first."""
        return False

    # The rules for new code, where no earlier definition shows what a name should mean.

    def undefined(self, path: str, reference: Reference, meaning: Value) -> str:
        """Say what is lacking, if nothing at all can provide a name that `may_be_absent`."""
        return ""

    def callee_of_new_code(self, path: str, name: str, expr: Expr) -> Callee | None:
        return self.callee(path, name, expr)

    def signatures_for_new_code(self, callee: Callee) -> list[Parameters] | None:
        """Give every list of parameters that a call may fit, though it never has."""
        return None

    def may_fit_another(self, callee: Callee, given: Arguments) -> bool:
        """Tell whether an override, or whatever else may run in a callee's place, takes the arguments.

        It is asked only of a call that misfits, so it may take its time.
        """
        return False

    def missing_import(self, path: str, reference: Reference, meaning: Value, homes: list[str]) -> str:
        """Say how to reach a name that the files `homes` define at their top level."""
        is_member = isinstance(meaning, Missing) and "." in meaning.name
        if is_member or not homes:
            return ""
        return f"it is defined in {' and '.join(homes[:2])}"

    def names_in_reach(self, path: str, reference: Reference, meaning: Value) -> set[str]:
        """Collect the names that could stand in the place of one that is not there."""
        if not isinstance(meaning, Missing) or (meaning.path == path and "." not in meaning.name):
            return set(found_in(r"[A-Za-z_$][\w$]*", self.world.text(path)))
        owner = meaning.name.rpartition(".")[0]
        holders = [(meaning.path, "")]
        if owner:
            family = self.resolver.lineage(Instance(meaning.path, owner))
            holders = [(kin.path, kin.key) for kin in family if isinstance(kin, Instance)]
        names = set()
        for home, holder in holders:
            keys = (key.rpartition(".") for key in unpack_table(self.world.table(home)).names)
            names |= {name for above, _, name in keys if above == holder and name.isidentifier()}
        return names

    # Shared by all languages.

    def defines(self, path: str, key: str) -> bool:
        """Tell whether a file has a definition of its own under a key, and not an import."""
        if not self.resolver.lookups.has(path, key):
            return False
        return any(place_of(each)[0] == path for each in options(self.resolver.op_name(path, key)))

    def tree(self, path: str) -> Node:
        if path not in self._trees:
            root = self.parse(path, self.world.text(path).encode())
            # What was parsed has the file's lines, but not always its columns.
            row, column = root.start_point
            parsed = b"\n" * row + b" " * column + (root.text or b"")
            self._trees[path] = root, parsed.split(b"\n")
        return self._trees[path][0]

    def mentions(self, path: str, line: int, name: str) -> Iterator[Node]:
        """Yield the smallest node around each place where a line spells a name."""
        root, word = self.tree(path), name.encode()
        written = b"".join(self._trees[path][1][line - 1 : line])
        column = written.find(word)
        while column >= 0 and word:
            if node := root.descendant_for_point_range((line - 1, column), (line - 1, column + len(word))):
                yield node
            column = written.find(word, column + len(word))

    def parameters(self, path: str, key: str) -> Parameters:
        return outline(self.resolver.lookups.signature(path, key).params)


@cache
def checker_for(language: str) -> type[Checker]:
    """Load a language's checker. Without one, it can be linked at two moments, but not judged."""
    spec = languages.BY_NAME[language]
    if spec.checker:
        checker: type[Checker] = spec.load(spec.checker)
        return checker
    return type("PlainChecker", (Checker,), {"language": language})


@lru_cache(maxsize=4096)
def found_in(pattern: str, text: str) -> frozenset[str]:
    """Find a pattern's matches, cached so that one pass over a file serves every name in it."""
    return frozenset(re.findall(pattern, text))


def place_of(meaning: Value) -> tuple[str, str]:
    """Give the file and key of a definition, or two empty strings for any other value."""
    if isinstance(meaning, TypeOf):
        meaning = meaning.instance
    if isinstance(meaning, Function | Variable | Instance):
        return meaning.path, meaning.key
    return "", ""


def lacking(path: str, meaning: Missing) -> str:
    """Word what a file wanted in vain."""
    owner, _, name = unnumbered(meaning.name).rpartition(".")
    if owner:
        return f"{owner} in {meaning.path} has no member {name}"
    if meaning.path == path:
        return f"{name} is not defined or imported"
    return f"{meaning.path} has no {name}"


def outline(params: Sequence[Param]) -> Parameters:
    return tuple(param[:3] for param in params)


def ancestors(node: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each node above one, with the child that leads down to it."""
    while parent := node.parent:
        yield parent, node
        node = parent


def misfit(params: Parameters, given: Arguments, was: Parameters = ()) -> str:
    """Say why arguments do not fit, as the end of a sentence about the callee. Empty if they do."""
    passing = {name: how for name, how, _ in params}
    kinds = {how for _, how, _ in params}
    slots = [param for param in params if param[1] in (POSITIONAL, EITHER)]
    if given.positional > len(slots) and REST not in kinds:
        for name, _, _ in was[len(slots) : given.positional]:
            if passing.get(name) == KEYWORD:
                return f"now takes {name} only by keyword"
        most = "at most " if any(optional for _, _, optional in slots) else ""
        noun = "positional argument" if given.keywords or KEYWORD in kinds else "argument"
        return f"now takes {most}{count(len(slots), noun)}, not {given.positional}"
    filled = [name for name, _, _ in slots[: given.positional]]
    for keyword in given.keywords:
        if passing.get(keyword) == EITHER and keyword in filled:
            return f"now gets {keyword} twice, by position and by keyword"
        if passing.get(keyword) == POSITIONAL and KEYWORD_REST not in kinds:
            return f"now takes {keyword} only by position"
        if passing.get(keyword) not in (EITHER, KEYWORD) and KEYWORD_REST not in kinds:
            return f"has no parameter {keyword}"
    unfilled = slots[given.positional :] + [param for param in params if param[1] == KEYWORD]
    missing = [
        name or "another argument"
        for name, how, optional in unfilled
        if not optional and (how == POSITIONAL or name not in given.keywords)
    ]
    if not missing:
        return ""
    # Arguments fill parameters from the left, but the one to add is the one that is new.
    added = [name for name, _, optional in params if not optional and all(name != old[0] for old in was)]
    has_lost_default = any(optional and name in missing for name, _, optional in was)
    if len(added) == len(missing) and all(added) and not has_lost_default:
        missing = added
    return f"now requires {', '.join(missing)}"
