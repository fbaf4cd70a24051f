"""What a Python file leaves for inference. Each topic ends with the name by which it is found."""

import builtins
import sys
from typing import Any, NamedTuple

from ix_hooks.graph.facts import EVIDENCE, Expr, Facts, union

# The topics, with what each item holds.
CALLS = "call "  # a Call of that name
PASSES = "pass "  # where a function or class of that name is handed on: a callee, and a position or a name
SETS = "set "  # the owner of an attribute of that name, and what is assigned, unless that is a field's
ADDS = "add "  # a container of that name, and a container of what is put into it
SUBCLASSES = "subclass "  # the key of a class that has a base of that name
MEMBERS = "member "  # the key of a class that has a member of that name
# Tests have topics of their own, so that editing one relinks no file that has other evidence.
IN_TESTS = "test "
# In a test's table, the names of its classes' members, which no other file is told of.
TEST_MEMBERS = "@members"

_BUILTINS = frozenset(dir(builtins))
_UNINFORMATIVE = frozenset(("null", "foreign", "signature"))


class Call(NamedTuple):
    callee: Expr
    args: tuple[Expr, ...]
    keywords: tuple[tuple[str, Expr], ...]
    # The key of the function whose `*args` and `**kwargs` it hands on, or nothing.
    relays_args: str = ""
    relays_keywords: str = ""


# A `Call` as a plain tuple, which is cheaper to make, and all of that but its callee.
CallFields = tuple[Expr, tuple[Expr, ...], tuple[tuple[str, Expr], ...], str, str]
Given = tuple[tuple[Expr, ...], tuple[tuple[str, Expr], ...], str, str]


def handle(receiver: Expr) -> str:
    """Spell a receiver as the beginning of a key in the table, or as nothing if it has no such spelling."""
    match receiver:
        case ("name" | "self", str(key)):
            return key
        case ("param", key, name, _):
            return f"{key}@{name}"
        case ("member", owner, name):
            return (above := handle(owner)) and f"{above}.{name}"
        case ("index" | "item", container, *_):
            return (above := handle(container)) and f"{above}[]"
        case ("assigned", _, attribute):
            return handle(attribute)
    return ""


def uses_key(receiver: Expr) -> str:
    """Give the key of a receiver's entry: the name that it goes by, then the members that are used."""
    return (spelt := handle(receiver)) and f"{spelt}@uses"


def name_of(expr: Expr, names: dict[str, Expr]) -> str:
    """Find the name by which an expression is written, or that of the definition which it stands for."""
    match expr:
        case ("global", str(name)):
            bound = names.get(name)
            if bound and bound[0] == "imported":
                return str(bound[2])
            return name
        case ("member" | "imported" | "param", _, str(name), *_):
            return name
        case ("function" | "class" | "self" | "variable", str(key), *_):
            return own_name(key)
        case ("type_of" | "instance" | "index", inner, *_) | ("assigned", _, inner):
            return name_of(inner, names)
        case ("name", key):
            held = names.get(key)
            if held and held[0] != "name":
                return name_of(held, {})
    return ""


def own_name(key: str) -> str:
    return key.rpartition(".")[2].partition("#")[0]


class Evidence:
    """Collects what a file shows. It is sorted into topics last, once the module's names are known."""

    def __init__(self, facts: Facts, is_test: bool) -> None:
        self._facts = facts
        self.is_test = is_test
        self.calls: dict[CallFields, None] = {}
        self.stores: dict[tuple[Expr, str, Expr], None] = {}
        self.additions: dict[tuple[Expr, Expr], None] = {}
        # By receiver: the variable that holds it, if one does, and the members that are used on it.
        self.variables: dict[Expr, str] = {}
        self.uses: dict[Expr, dict[str, None]] = {}
        self._topics: dict[str, dict[tuple[Any, ...], None]] = {}

    def export(self) -> None:
        for call in self.calls:
            self._export_call(call)
        for owner, name, value in self.stores:
            self._export_store(owner, name, value)
        for container, added in self.additions:
            if self.is_informative(added) and (name := name_of(container, self._facts.names)):
                self._add(ADDS, name, container, added)
        self._export_classes()
        self._export_uses()
        # This is `Facts.testify`, without its search for repeats.
        for topic, items in self._topics.items():
            self._facts.names[EVIDENCE + topic] = ("list", *items)
            self._facts.provides.add(EVIDENCE + topic)

    def _add(self, topic: str, name: str, *item: object) -> None:
        if self.is_test:
            topic = IN_TESTS + topic
        self._topics.setdefault(topic + name, {})[item] = None

    def is_informative(self, expr: Expr, depth: int = 4) -> bool:
        """Tell whether a value may be, or hold, one of the project's. In a test, it must name a class."""
        if not expr or not depth or expr[0] in _UNINFORMATIVE:
            return False
        if expr[0] == "name":
            return self.is_informative(self._facts.names.get(expr[1]), depth - 1)
        if expr[0] in ("external", "union", "inferred"):
            inside = expr[2:] if expr[0] == "external" else expr[1:]
            return bool(inside) and any(self.is_informative(part, depth - 1) for part in inside)
        if not self.is_test:
            return True
        named = expr[1] if expr[0] == "call" else expr
        name = name_of(named, self._facts.names)
        return (
            name[:1].isupper() and not name.isupper() and named[0] != "self" and not self._is_standard(named)
        )

    def _is_standard(self, expr: Expr) -> bool:
        """Tell whether an expression names a built-in, or something in the standard library."""
        while expr and expr[0] == "member":
            expr = expr[1]
        if not expr or expr[0] != "global":
            return bool(expr and expr[0] == "external")
        bound = self._facts.names.get(expr[1])
        if bound is None:
            return expr[1] in _BUILTINS
        is_import = bound[0] in ("imported", "module", "top_module")
        return is_import and bound[1].partition(".")[0] in sys.stdlib_module_names

    def _export_call(self, call: CallFields) -> None:
        callee, args, keywords, relays_args, relays_keywords = call
        given: list[tuple[int | str, Expr]] = [*enumerate(args), *keywords]
        informative = [(where, value) for where, value in given if self.is_informative(value)]
        if not (informative or relays_args or relays_keywords) or self._is_standard(callee):
            return
        for name in self._called_names(callee):
            self._add(CALLS, name, *call)
        if not self.is_test:
            for where, value in informative:
                self._export_passed(value, callee, where)

    def _called_names(self, callee: Expr) -> list[str]:
        """Name a callee. A constructor goes by its class, and `super().__init__` by the caller's bases."""
        names = self._facts.names
        match callee:
            case ("member", ("super", key), "__init__"):
                written = [name_of(base, names) for base in self._facts.signatures[key].bases]
            case ("member", owner, "__init__" | "__class__"):
                written = [name_of(owner, names)]
            case _:
                written = [name_of(callee, names)]
        return [name for name in written if name and not (self.is_test and name.startswith("assert"))]

    def _export_passed(self, value: Expr, callee: Expr, where: int | str) -> None:
        names = self._facts.names
        match value:
            case ("member", ("self", key), name):
                bound = names.get(f"{key}.{name}")
            case ("global", name):
                bound = names.get(name)
            case _:
                bound = value
        is_definition = bound and bound[0] in ("function", "class", "imported")
        if is_definition and not self.is_test and not self._is_standard(value):
            self._add(PASSES, name_of(bound, names), callee, where)

    def _export_store(self, owner: Expr, name: str, value: Expr) -> None:
        if not self.is_informative(value):
            return
        if value and value[0] == "name":
            self._export_passed(self._facts.names.get(value[1]), None, name)
        # What a class without bases gives itself is in its own table, where its subclasses find it too.
        if not owner or owner[0] != "self":
            self._add(SETS, name, owner, value)
        elif self._facts.signatures[owner[1]].bases:
            self._add(SETS, name, owner, None)

    def _export_classes(self) -> None:
        facts = self._facts
        classes = {definition.key for definition in facts.definitions if definition.kind == "class"}
        members: list[tuple[str, str]] = []
        for definition in facts.definitions:
            owner = definition.key.rpartition(".")[0]
            if definition.kind == "class" and definition.key in facts.signatures:
                bases = facts.signatures[definition.key].bases
                # A test's class is of interest only where it brings a mixin and a class together.
                for base in bases if len(bases) > 1 or not self.is_test else ():
                    if base and not self._is_standard(base[1]) and (name := name_of(base, facts.names)):
                        self._add(SUBCLASSES, name, definition.key)
            elif owner in classes and not definition.name.startswith("__"):
                members.append((definition.name, owner))
        if self.is_test:
            facts.names[TEST_MEMBERS] = ("list", *{name: None for name, _ in members})
            return
        for name, owner in members:
            self._add(MEMBERS, name, owner)

    def _export_uses(self) -> None:
        names = self._facts.names
        for receiver, members in self.uses.items():
            if key := uses_key(receiver):
                _, variable, *earlier = names.get(key) or ("list", self.variables.get(receiver, ""))
                names[key] = ("list", variable, *sorted({*earlier, *members}))

    def add_locally(self, key: str, added: Expr) -> None:
        """Note what is put into a container that a local variable holds."""
        self._facts.names[key] = union((self._facts.names.get(key) or ("null",), added))
