"""A conversation as turns, whichever host recorded it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from ix_hooks.core.ids import mark_of
from ix_hooks.core.markup import private_spans

if TYPE_CHECKING:
    from pathlib import Path  # slow to load, for the weekly digest

# Of a longer output, the beginning and the end are kept.
MAX_OUTPUT = 16_000
CLOSED_TODO = ("completed", "deleted", "cancelled")
_MAX_SECRETS = 200
# Actions beside the agent's finished calls: the user's words, the user's own command, and one left running.
SAID, USER_RAN, STARTED = "said", "user ran", "started"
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
    replacement: tuple[str, str] = ("", "")  # an edit's old and new text, if the host says
    output: str = ""
    failed: bool = False
    directory: str = ""  # where the shell was, if the host says
    call: str = ""  # the host's id for it, if it has one
    is_powershell: bool = False  # the command is PowerShell, and not a POSIX shell's


@dataclass
class Choice:
    """A question that the model put through the host's own tool, and what the person picked or typed."""

    question: str
    answer: str


@dataclass
class Todo:
    """An entry of the host's to-do list, or a change to one, which may leave its text or its state alone."""

    number: str
    text: str = ""
    is_open: bool | None = True


@dataclass
class Turn:
    """A prompt and all that followed it."""

    prompt: str = ""  # empty unless a person typed it for the model
    reply: str = ""  # what the model said after its last tool call
    session: str = ""
    identity: str = ""  # the host's own, if it has one
    directory: str = ""  # where the session was when it began
    time: float = 0.0
    ended: float = 0.0  # the time of its last message so far
    is_over: bool = False  # another has begun
    offset: int = 0  # where it begins in its file
    # Without those that were refused, interrupted or sent to the background.
    steps: list[Step] = field(default_factory=list)
    queued: list[str] = field(default_factory=list)  # what the person typed while the model was at work
    remarks: list[str] = field(default_factory=list)  # what the model said before its last tool call
    choices: list[Choice] = field(default_factory=list)
    tools: set[str] = field(default_factory=set)  # the host's names of all that were called
    command: str = ""  # the slash command that began it, as it was typed
    branch: str = ""  # at its last message, if the host says
    todos: list[Todo] = field(default_factory=list)  # its changes to the host's to-do list, in order
    replaces_todos: bool = False  # they begin with a whole new list
    compacted: float = 0.0  # the time of the last compaction during it
    asides: list[tuple[int, Step]] = field(default_factory=list)  # each with the number of steps before it
    _answer: str = field(default="", init=False, repr=False)  # see `keep_answer`

    def add_aside(self, step: Step) -> None:
        self.asides.append((len(self.steps), step))

    def add_queued(self, text: str) -> None:
        self.queued.append(text)
        self.add_aside(Step(SAID, output=text))

    def reply_to_remark(self) -> None:
        """Make a remark of what the model has said so far, since a tool call or more words follow it."""
        if self.reply:
            self.remarks.append(self.reply)
        self.reply = ""

    def keep_answer(self) -> None:
        """Keep the longest reply so far, when the host makes the model go on, as after a background job."""
        self._answer = max(self._answer, self.reply, key=len)

    def restore_answer(self) -> None:
        """Put the answer that was kept before a shorter reply, which must not take its place."""
        if len(self._answer) > len(self.reply):
            self.reply = f"{self._answer}\n\n{self.reply}".strip()
        self._answer = ""

    def finish(self, secrets: list[str], is_over: bool) -> Turn:
        """Make the turn ready to be learnt from, once its last message has been read."""
        self.restore_answer()
        self.mask(secrets)
        self.is_over = is_over
        return self

    def timeline(self) -> list[Step]:
        """Return the prompt, the steps and the asides, in the order in which they came."""
        steps = list(self.steps)
        for at, aside in reversed(self.asides):
            steps.insert(at, aside)
        if self.prompt:
            steps.insert(0, Step(SAID, output=self.prompt))
        return steps

    def key(self) -> str:
        """Return a checksum of the turn. It avoids the session's id, as a fork repeats its turns."""
        if not self.time:
            return self.digest()
        return mark_of(self.identity or self.session, self.time)

    def digest(self) -> str:
        """Return the checksum of its exchange, from the text before redaction, whose rules may change."""
        return mark_of(self.identity or self.session, self.time, self.prompt[:1000])

    def typed(self) -> str:
        return "\n\n".join(filter(None, (self.prompt, *self.queued)))

    def replace_todos(self, entries: list[tuple[str, str]]) -> None:
        """Take a whole to-do list, of texts with their status."""
        left = [text for text, status in entries if text and status not in CLOSED_TODO]
        self.todos = [Todo(str(number), text) for number, text in enumerate(left, 1)]
        self.replaces_todos = True

    def mask(self, secrets: list[str]) -> None:
        """Mask what was marked private, which may come back later in a reply, a command or an error."""
        self.reply = masked(self.reply, secrets)
        self.remarks = [masked(remark, secrets) for remark in self.remarks]
        for choice in self.choices:
            choice.question, choice.answer = masked(choice.question, secrets), masked(choice.answer, secrets)
        self.branch = masked(self.branch, secrets)
        for todo in self.todos:
            todo.text = masked(todo.text, secrets)
        for step in (*self.steps, *(aside for _, aside in self.asides)):
            step.path = masked(step.path, secrets)
            step.command, step.output = masked(step.command, secrets), masked(step.output, secrets)


class TranscriptFiles(Protocol):
    """A host's module that reads its transcript files."""

    def all_transcripts(self) -> list[Path]:
        """List the files that the host has kept, oldest first."""

    def start_directory(self, path: str) -> str | None:
        """Return where a transcript's session began, or None if it holds no conversation of this host's."""

    def is_filed_under(self, transcript: Path, directory: str) -> bool: ...

    def read_turns(self, path: str, offset: int) -> Iterator[Turn]:
        """Read a file, from an offset that an earlier turn gave."""


def secrets_in(text: str) -> list[str]:
    """List the private spans that are long enough to be known when they are repeated."""
    return [span for span in map(str.strip, private_spans(text)) if len(span) > 3][:_MAX_SECRETS]


def masked(text: str, secrets: list[str]) -> str:
    for secret in secrets[-_MAX_SECRETS:]:
        text = text.replace(secret, "…")
    return text


def bounded(output: str) -> str:
    if len(output) <= MAX_OUTPUT:
        return output
    quarter = MAX_OUTPUT // 4
    return f"{output[:quarter]}\n{output[-3 * quarter :]}"


def edited_symbols(original: str, old: str, new: str) -> tuple[str, ...]:
    """Name the definitions that a replacement holds, or else the one that it is indented under."""
    names = _DEFINITION.findall(f"{old}\n{new}")
    if not names and old and (at := original.find(old)) >= 0:
        line_start = original.rfind("\n", 0, at + len(old) - len(old.lstrip())) + 1
        if original[line_start : line_start + 1].isspace():
            names = _DEFINITION.findall(original[max(0, at - 20_000) : at])[-1:]
    return tuple(dict.fromkeys(names))[:3]
