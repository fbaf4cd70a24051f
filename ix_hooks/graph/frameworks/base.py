"""What a framework may add to a language: facts, and the rules that evaluate them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ix_hooks.graph.facts import EVIDENCE, Expr, Facts, Param
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, External, Function, Instance, Value

# Among the watched calls, it stands for all that a class's body makes.
IN_CLASS_BODY = "in a class"


class Header(NamedTuple):
    """What is known of a function or method before its body is read."""

    key: str
    name: str
    class_key: str  # empty at top level
    line: int
    params: list[Param]  # without the receiver
    # As written, without the `@`: its own, and those of the classes around it.
    decorators: list[str]
    class_decorators: list[str]


class CallSite(NamedTuple):
    """A call with arguments, as its language has just read it."""

    name: str  # the callee's last
    callee: Expr
    args: tuple[Expr, ...]
    keywords: dict[str, Expr]
    node: Any  # of the whole call
    path: str
    owner: str  # the key of the definition around it


class Framework:
    """One instance serves every file, so it keeps no state.

    The expression `("pytest", "fixture", a, b)` is evaluated by `op_fixture(resolver, path, a, b)` of the
    framework whose row is named `pytest`. A rule must learn about other files only through the resolver and
    its `lookups`, which keeps linking incremental. Where the project does not use the framework, no rule
    runs, and its expressions are unknown.

    A reference whose expression is such a rule gets an edge `via` the framework. It is certain, unless the
    rule returns `values.likely(...)` or `values.guess(...)`. `resolver.peers` leads into other languages.
    """

    # The last names of the calls that `read_call` is shown, or `IN_CLASS_BODY`.
    watched_calls: frozenset[str] = frozenset()

    def __init__(self, name: str) -> None:
        self.name = name  # of its row

    def is_used_by(self, path: str, source: bytes) -> bool:
        """Tell whether a file that holds a trigger shows that the project uses the framework."""
        return True

    def needs_values(self, path: str, source: bytes) -> bool:
        """Tell whether `add_facts` reads `facts.values`. Python and Go ask; Ruby always keeps them."""
        return False

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        """Add to the facts of a file that its language has finished with."""

    def supply_parameters(self, header: Header, facts: Facts) -> dict[str, Expr]:
        """Say what the framework passes to a function that it calls, by parameter.

        This cannot wait for the end of the file, as the body's expressions are built from its parameters.
        Only Python's extractor asks, for functions that are not local and have parameters or decorators.
        """
        return {}

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        """Add facts about a call, while the expressions of its local values are at hand.

        It may return a rule for the call's value. Where that is unknown, the language's own value stands.
        Only Python's extractor asks.
        """
        return None


class Library(Framework):
    """A framework that explains values from the packages in its row, such as what an ORM's query returns.

    The language's resolver asks it wherever such a value would otherwise be opaque, so what it says reaches
    every expression. `OPAQUE` means that it has nothing to say, and None that the value is unknown.
    """

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        """Find a member of an outside value, or one that a class has from an outside base."""
        return OPAQUE

    def has_member(self, base: External, name: str) -> bool | None:
        """Tell whether a base has a member, which would hide that of a mixin behind it."""
        return None

    def call(self, resolver: Resolver, callee: str, path: str, args: Sequence[Expr]) -> Value:
        """Work out the result of an outside function, given by its full name."""
        return OPAQUE

    def imported(self, resolver: Resolver, name: str) -> Value:
        """Say what an imported name stands for, such as a proxy for the current user."""
        return OPAQUE

    def field(self, resolver: Resolver, owner: Instance, held: Value) -> Value:
        """Say what becomes of a value that is assigned in the body of a class with an outside base."""
        return held

    # Only inference asks these, so what follows from them is likely.

    def argument(self, resolver: Resolver, function: Function, name: str) -> Value:
        """Say what the library passes for a parameter that has no type."""
        return None

    def by_name(self, resolver: Resolver, name: str, member: str) -> Value:
        """Say what an unknown value is, going by its name and a member that is used on it."""
        return None


def evidence(resolver: Resolver, topic: str) -> list[tuple[str, tuple[Any, ...]]]:
    """List all that files have recorded on a topic, each item with its file."""
    files = resolver.lookups.providers(EVIDENCE + topic)
    return [(path, item) for path in files for item in resolver.listed(path, EVIDENCE + topic)]


def evidence_for(resolver: Resolver, asker: str, topic: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Yield the evidence that concerns a file. What a test does says nothing of the application."""
    for file in resolver.lookups.providers(EVIDENCE + topic):
        if layout.is_test(asker) or not layout.is_test(file):
            yield from ((file, item) for item in resolver.listed(file, EVIDENCE + topic))
