"""What extraction learns from one file, in a form that knows no language.

An *expression* is a tuple whose first item names an operation, such as
`("member", ("global", "tax"), "rate")`. `None` means "nothing is known". `link/evaluator.py` explains the
operations, and a language may add its own. Expressions hold no line numbers, so that moving code does not
change them: a file is linked again only when an entry that it looked up compares unequal.
"""

import marshal
import re
import zlib
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

Expr = tuple[Any, ...] | None

CALL, DECORATOR, VALUE, TYPE, INHERITS, IMPORT = "call", "decorator", "value", "type", "inherits", "import"
# Of a field, by assignment or in the call or literal that makes its owner. To read one is a VALUE.
WRITE = "write"

# How a parameter is passed.
POSITIONAL, EITHER, KEYWORD, REST, KEYWORD_REST = "positional", "either", "keyword", "rest", "keyword-rest"
# Name, how it is passed, whether it may be left out, and an expression for its value inside the function.
Param = tuple[str, str, bool, Expr]

# Name as written, relation, and the expression that the name stands for.
Reference = tuple[str, str, Expr]

# This and a framework's name, in `Facts.provides`, say that the project uses the framework.
USES = "uses framework "
# This and a topic, in both `Facts.provides` and `Facts.names`, hold evidence for inference.
EVIDENCE = "?"


class Definition(NamedTuple):
    """A symbol that people can search for and that edges point to."""

    key: str  # unique in its file: the qualified name, then `#2` and so on for repeats
    name: str
    qualified: str
    kind: str  # class, interface, enum, type, function, method, variable, field, route
    line: int  # of its name
    start: int  # decorators included
    end: int
    # `constructor`, `local` (inside a function), `companion`, `partial` (of a type), `declaration` (a route
    # whose handler is another definition), or empty.
    role: str


class Signature(NamedTuple):
    """What other files may need to know about a class or function. Return types are in `names`."""

    type_params: tuple[str, ...] = ()
    bases: tuple[Expr, ...] = ()  # each evaluates to an instance of the base
    params: tuple[Param, ...] = ()  # without the receiver
    flags: tuple[str, ...] = ()  # the language's own


# As `Signature._make`, without a call of Python code for each of a project's functions.
_as_signature = partial(tuple.__new__, Signature)


class Table(NamedTuple):
    """The part of a file's facts that other files look things up in.

    Keys of `names`: `rate` (top level), `Basket.add` (a member), `Basket.*` (the names of a class's
    methods), `Basket.add()` (what a function returns), `Basket.add@1` (a local value), and whatever else a
    language needs. `signatures` is keyed by definition.
    """

    names: dict[str, Expr]
    signatures: dict[str, Signature]


class Region(NamedTuple):
    """A part of a file that is in another language, such as a page's `<style>`."""

    text: str
    line: int  # of the file, on which the text begins


class Facts:
    """One file's facts, and the means to collect them."""

    def __init__(self) -> None:
        self.definitions: list[Definition] = []
        self.names: dict[str, Expr] = {}
        self.signatures: dict[str, Signature] = {}
        # Equal references are linked once. Each site is a line and the key of the definition around it.
        self.references: dict[Reference, list[tuple[int, str]]] = {}
        # Project-wide names by which other files find this one, such as a Java class's full name.
        self.provides: set[str] = set()
        self.problem = ""
        # By language: the regions that the file's own extractor found, and then what was read in them.
        self.regions: dict[str, list[Region]] = {}
        self.embedded: dict[str, Facts] = {}
        # By language: the file's line for each line of a program that was put together from the file.
        self.real_lines: dict[str, list[int]] = {}
        # The root of the syntax tree, which frameworks read after the language has. It is not stored.
        self.tree: Any = None
        # The expression of each node of the tree, by its id, if a framework needs them. Nor are they stored.
        self.values: dict[int, Expr] = {}
        # What `frameworks/routing` declares.
        self.routes: list[tuple[Any, ...]] = []
        self._keys: dict[str, int] = {}
        self._slots: dict[str, dict[Expr, Expr]] = {}

    def define(
        self, parent: str, name: str, kind: str, line: int, span: tuple[int, int], role: str = ""
    ) -> str:
        """Add a definition inside the one whose key is `parent` (empty at top level), and return its key."""
        key = f"{parent}.{name}" if parent else name
        qualified = key
        if "#" in key:
            qualified = ".".join(part.partition("#")[0] or part for part in key.split("."))
        repeats = self._keys[key] = self._keys.get(key, 0) + 1
        if repeats > 1:
            key = f"{key}#{repeats}"
        elif kind == "method" and role != "constructor":
            self.append(f"{parent}.*", name)
        self.definitions.append(Definition(key, name, qualified, kind, line, span[0], span[1], role))
        return key

    def embed(self, language: str, text: str, line: int) -> None:
        """Leave a region to another language, which reads all of its regions as one source, afterwards."""
        self.regions.setdefault(language, []).append(Region(text, line))

    def embed_program(self, language: str, text: str, real_lines: list[int]) -> None:
        """Leave a whole program to another language. Several of its lines may stand on one of the file."""
        self.embed(language, text, 1)
        self.real_lines[language] = real_lines

    def renumber(self, real_lines: list[int]) -> None:
        """Move all that was found in an embedded program to the lines of its file."""

        def real(line: int) -> int:
            return real_lines[min(line, len(real_lines)) - 1]

        self.definitions = [
            each._replace(line=real(each.line), start=real(each.start), end=real(each.end))
            for each in self.definitions
        ]
        for sites in self.references.values():
            sites[:] = [(real(line), owner) for line, owner in sites]
        self.problem = re.sub(r"(?<=at line )\d+", lambda line: str(real(int(line[0]))), self.problem)

    def for_regions(self) -> "Facts":
        """Begin the facts of another language in this file.

        A file has one table, so the languages see each other's names. Their references stay apart, because
        each language links its own.
        """
        inner = Facts()
        inner.names, inner.signatures, inner.provides = self.names, self.signatures, self.provides
        inner._keys, inner._slots = self._keys, self._slots
        return inner

    def append(self, key: str, *items: object) -> None:
        """Add to the list under a key of `names`."""
        self.names[key] = (*(self.names.get(key) or ("list",)), *items)

    def testify(self, topic: str, *evidence: object) -> None:
        """Leave evidence that inference in any file can find by its topic, such as the calls of a name."""
        append_once(self.names, EVIDENCE + topic, evidence)
        self.provides.add(EVIDENCE + topic)

    def refer(self, name: str, relation: str, expr: Expr, line: int, owner: str) -> None:
        self.references.setdefault((name, relation, expr), []).append((line, owner))

    def retract(self, name: str, expr: Expr, owner: str) -> None:
        """Take back a definition's calls and mentions of a name."""
        for relation in (CALL, VALUE):
            sites = self.references.get((name, relation, expr))
            if sites:
                sites[:] = [site for site in sites if site[1] != owner]

    def slot(self, owner: str) -> str:
        """Reserve a new key in `names` for a local value, to be filled in by the caller."""
        slots = self._slots.setdefault(owner, {})
        key = f"{owner}@{len(slots)}"
        slots[("name", key)] = ("name", key)
        return key

    def keep(self, owner: str, expr: Expr) -> Expr:
        """Return a short expression that stands for a longer one, which is then evaluated only once."""
        if expr is None or expr[0] == "name":
            return expr
        slots = self._slots.setdefault(owner, {})
        short = slots.get(expr)
        if short is None:
            key = f"{owner}@{len(slots)}"
            self.names[key] = expr
            short = slots[expr] = ("name", key)
        return short


def append_once(names: dict[str, Expr], key: str, item: object) -> None:
    """Add to the list under a key of a table, unless the item is there."""
    listed = names.get(key) or ("list",)
    if item not in listed[1:]:
        names[key] = (*listed, item)


def unnumbered(key: str) -> str:
    """Spell a key as people would write it, without the `#2` of a repeated name."""
    return re.sub(r"#\d+", "", key)


def union(options: Iterable[Expr]) -> Expr:
    """Make an expression that is any one of several."""
    flat: dict[Expr, None] = {}
    for option in options:
        if option and option[0] == "union":
            flat.update(dict.fromkeys(option[1:]))
        else:
            flat[option] = None
    if len(flat) > 1:
        return ("union", *flat)
    return next(iter(flat), None)


def pack(value: Any) -> bytes:
    # Format 4 is read by every supported Python, and keeps shared tuples shared.
    return zlib.compress(marshal.dumps(value, 4), 1)


def unpack(blob: bytes) -> Any:
    return marshal.loads(zlib.decompress(blob))


def pack_table(facts: Facts) -> bytes:
    return pack((facts.names, {key: tuple(signature) for key, signature in facts.signatures.items()}))


def unpack_table(blob: bytes | None) -> Table:
    if not blob:  # the file is not there, or was skipped
        return Table({}, {})
    names, signatures = unpack(blob)
    return Table(names, dict(zip(signatures, map(_as_signature, signatures.values()), strict=True)))
