"""What an answer is to show, before any budget is applied."""

from dataclasses import dataclass, field

from ix_hooks.core.redact import redact
from ix_hooks.graph.query.symbols import Symbol


@dataclass(eq=False)
class Focus:
    """A definition, or a file, whose source is to be shown."""

    symbol: Symbol
    reason: str  # name, route, frame, words, path or test
    # Its claim on the budget. The main subject has 1.
    weight: float = 1
    # The lines that a stack frame or a call path points to.
    marks: set[int] = field(default_factory=set)
    has_namesakes: bool = False  # whether the name that was given may mean another definition

    @property
    def place(self) -> tuple[str, str]:
        return self.symbol.path, self.symbol.key


@dataclass
class Plan:
    kind: str  # names, route, trace, words, or a path that is no source
    foci: list[Focus] = field(default_factory=list)
    # What also matches, and is only named.
    others: list[Symbol] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The text whose words make a line or a member relevant.
    words: str = ""
    is_weak: bool = False
    # The most of the budget, times its weight, for a definition that was not asked for by name.
    share: float = 0.7

    def add(self, focus: Focus) -> None:
        """Add a focus. One that is there already keeps its place, and gains the marks."""
        for known in self.foci:
            if known.place == focus.place:
                known.marks |= focus.marks
                return
        self.foci.append(focus)


def title_of(symbol: Symbol) -> str:
    """Name a definition. Names are masked alone: in a line, what follows `resetPassword` looks secret."""
    return redact(symbol.qualified if symbol.key else symbol.name)


def encloses(outer: Symbol, inner: Symbol) -> bool:
    """Tell whether one definition's lines hold another's."""
    if outer.path != inner.path or outer.key == inner.key or not inner.key:
        return False
    return not outer.key or outer.start <= inner.start <= inner.end <= outer.end
