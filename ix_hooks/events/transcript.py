"""A conversation as turns, whichever host recorded it."""

import re
from dataclasses import dataclass, field

# Of a longer output, the beginning and the end are kept.
MAX_OUTPUT = 16_000
_DEFINITION = re.compile(
    r"^[ \t]*(?:(?:export|default|async|pub|public|private|static) ){0,3}"
    r"(?:def|class|function|fn|func(?: \([^)\n]{0,80}\))?|interface|struct) (\w{1,60})",
    re.MULTILINE,
)


@dataclass
class Step:
    """A tool call with its result. It lives only while a transcript is read, and is never stored."""

    action: str  # SHELL, EDIT or READ
    command: str = ""
    path: str = ""
    symbols: tuple[str, ...] = ()  # the definitions that an edit touched
    creates: bool = False
    output: str = ""
    failed: bool = False


@dataclass
class Turn:
    """A prompt and all that followed it."""

    prompt: str = ""  # empty unless a person typed it for the model
    reply: str = ""  # what the model said after its last tool call
    session: str = ""
    identity: str = ""  # the host's own, if it has one
    directory: str = ""  # where the session was when it began
    time: float = 0.0
    is_over: bool = False  # another has begun
    offset: int = 0  # where it begins in its file
    steps: list[Step] = field(
        default_factory=list
    )  # but for those that were refused, interrupted or backgrounded


def bounded(output: str) -> str:
    quarter = MAX_OUTPUT // 4
    return output if len(output) <= MAX_OUTPUT else f"{output[:quarter]}\n{output[-3 * quarter :]}"


def edited_symbols(original: str, old: str, new: str) -> tuple[str, ...]:
    """The definitions that a replacement holds, or else the one above it. Only their names are kept."""
    names = _DEFINITION.findall(f"{old}\n{new}")
    if not names and old and (at := original.find(old)) >= 0:
        line = original[original.rfind("\n", 0, at + len(old) - len(old.lstrip())) + 1 :][:1]
        names = _DEFINITION.findall(original[max(0, at - 20_000) : at])[-1:] if line.isspace() else []
    return tuple(dict.fromkeys(names))[:3]
