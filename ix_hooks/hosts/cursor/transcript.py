"""Reads Cursor's transcripts, in the form that its users report: messages and tool calls, with no results.

A row is `{"role": "user", "message": {"content": [...]}}`. None has a directory, and few have a time.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ix_hooks import hosts
from ix_hooks.core.ids import mark_of
from ix_hooks.core.platform import shell_is_powershell
from ix_hooks.events.event import EDIT, READ, SHELL
from ix_hooks.events.payload import Table, blocks_of, string_of, table_of, tables_of, text_in
from ix_hooks.events.transcript import CLOSED_TODO, Step, Todo, Turn, edited_symbols, secrets_in
from ix_hooks.hosts.cursor.payloads import TOOLS, path_in
from ix_hooks.hosts.cursor.recording import identity_of
from ix_hooks.hosts.prompts import is_from_user
from ix_hooks.hosts.transcript_rows import MAX_ROW, first_row, oldest_first, report_broken, rows

_FOLDER = "agent-transcripts"
_QUERY = re.compile(r"<user_query>(.*)</user_query>", re.DOTALL)
# What the host itself puts in a message of the user's, such as `<attached_files>`.
_HOST_BLOCK = re.compile(r"\s*<(\w+_\w+|timestamp)>.*?</\1>", re.DOTALL)
_TIME = re.compile(r"<timestamp>\w+, ([^<(]+) \(UTC(?:([+-]\d\d?)(?::(\d\d))?)?\)</timestamp>")
_HIDDEN_THOUGHT = "[REDACTED]"


class CursorTurn(Turn):
    """A turn that is known by its identity alone, since the record and the transcript differ in its time."""

    def key(self) -> str:
        return self.digest()

    def digest(self) -> str:
        return mark_of(self.identity) if self.identity else super().digest()


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """Read the turns from an offset. Those before it are read too, for their private text and identities."""
    session = Path(path).stem
    turn = CursorTurn(session=session)
    identities: list[str] = []
    secrets: list[str] = []
    broken: list[int] = []
    with open(path, "rb") as file:
        for start, row in rows(file, broken):
            role, message = row.get("role"), table_of(row, "message") or row
            if role == "assistant":
                _add_answer(turn, message)
            elif role == "user" and (typed := _typed(text_in(message))):
                if identities and turn.offset >= offset:
                    yield turn.finish(secrets, is_over=True)
                secrets += secrets_in(typed)
                identities.append(identity_of(session, typed, identities))
                turn = CursorTurn(session=session, identity=identities[-1], offset=start)
                turn.time = turn.ended = _time(text_in(message))
                if is_from_user(typed):
                    turn.prompt = typed
                else:
                    turn.command = typed
    report_broken(path, broken)
    yield turn.finish(secrets, is_over=False)


def _typed(text: str) -> str:
    if query := _QUERY.search(text):
        return query[1].strip()
    while block := _HOST_BLOCK.match(text):
        text = text[block.end() :]
    return text.strip()


def _time(text: str) -> float:
    """Read a stamp such as `Monday, Sep 14, 2026, 3:45 PM (UTC+2)`, as the end of its minute."""
    if stamp := _TIME.search(text):
        zone = f"{int(stamp[2] or 0):+03d}{stamp[3] or '00'}"
        with suppress(ValueError):
            return datetime.strptime(f"{stamp[1]} {zone}", "%b %d, %Y, %I:%M %p %z").timestamp() + 59
    return 0.0


def _add_answer(turn: Turn, message: Table) -> None:
    for block in blocks_of(message):
        text = string_of(block, "text").strip().removesuffix(_HIDDEN_THOUGHT).strip()
        if block.get("type") == "tool_use":
            turn.reply_to_remark()
            _add_call(turn, string_of(block, "name"), table_of(block, "input"))
        elif block.get("type") == "text" and text:
            turn.reply_to_remark()
            turn.reply = text


def _add_call(turn: Turn, tool: str, given: Table) -> None:
    """Add a call. A command's ending is not written, so only ours count: one may have erased something."""
    turn.tools.add(tool)
    if tool == "TodoWrite":
        _add_todos(turn, given)
    elif "ix-hooks" in (command := string_of(given, "command")):
        turn.steps.append(Step(SHELL, command, is_powershell=shell_is_powershell()))
    elif TOOLS.get(tool) in (EDIT, READ) and (path := path_in(given)):
        old, new = string_of(given, "old_string"), string_of(given, "new_string")
        symbols = edited_symbols("", old, new)
        turn.steps.append(Step(TOOLS[tool], path=path, symbols=symbols, replacement=(old, new)))


def _add_todos(turn: Turn, given: Table) -> None:
    if not given.get("merge"):
        turn.replace_todos([])
    for entry in tables_of(given, "todos"):
        text, status = string_of(entry, "content"), string_of(entry, "status")
        turn.todos.append(Todo(str(entry.get("id") or text), text, status not in CLOSED_TODO))


def start_directory(path: str) -> str | None:
    """Return an empty directory for a file of Cursor's, since it names none, and None for any other."""
    row = first_row(path, MAX_ROW)
    if row.get("role") in ("user", "assistant") and "type" not in row:
        return ""
    return None


def all_transcripts() -> list[Path]:
    """List the conversations, each a file or in a folder of its own. Subagents' are further down."""
    projects = Path(hosts.load("cursor").home(), "projects")
    files = [*projects.glob(f"*/{_FOLDER}/*.jsonl"), *projects.glob(f"*/{_FOLDER}/*/*.jsonl")]
    return oldest_first(files)


def is_filed_under(transcript: Path, directory: str) -> bool:
    projects = (folder.parent.name for folder in transcript.parents if folder.name == _FOLDER)
    return _slug(directory) in map(_slug, projects)


def _slug(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower()).strip("-")
