"""Reads Claude Code's transcripts. Rows of a kind or shape that is not known are passed over."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from ix_hooks import hosts
from ix_hooks.events.event import EDIT, READ, SHELL
from ix_hooks.events.payload import blocks_of, string_of, table_of, tables_of, text_in
from ix_hooks.events.transcript import (
    CLOSED_TODO,
    STARTED,
    USER_RAN,
    Choice,
    Step,
    Todo,
    Turn,
    bounded,
    edited_symbols,
    secrets_in,
)
from ix_hooks.hosts.prompts import is_command, is_from_user, is_notification
from ix_hooks.hosts.transcript_rows import MAX_ROW, oldest_first, parsed, report_broken, rows_before, time_of

# How the host records a slash command, a `!` command, their output, and an interruption.
_NOT_TYPED = re.compile(r"\s*(?:<(?:command-|local-command-|bash-)|\[Request interrupted)")
_OWN_COMMAND = re.compile(r"\s*<bash-input>(.*)</bash-input>", re.DOTALL)
_CUT_SHORT = re.compile(r"\[Request interrupted|Command timed out after|\AExit code (?:130|137|143)\b")
_COMMAND = re.compile(
    r"<command-name>(/[^<\s]+)</command-name>(?:.*?<command-args>(.*)</command-args>)?", re.DOTALL
)
_CREATED = re.compile(r"Task #(\S+) created")
Row = dict[str, Any]


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """Read from an offset that an earlier turn gave. The last turn may grow, so it is read again."""
    reader = _Reader(Turn(session=Path(path).stem, offset=offset))
    broken: list[int] = []
    with open(path, "rb") as file:
        reader.secrets = _secrets_before(file, offset)
        file.seek(offset)
        for start, row in _rows(file, broken):
            if row["type"] == "user" and (prompt := _prompt(row)) is not None:
                yield reader.turn.finish(reader.secrets, is_over=True)
                session, directory = string_of(row, "sessionId") or Path(path).stem, string_of(row, "cwd")
                reader.turn = Turn(
                    prompt, "", session, string_of(row, "uuid"), directory, time_of(row), offset=start
                )
                reader.turn.command = _command(row)
            reader.take(row)
    report_broken(path, broken)
    yield reader.turn.finish(reader.secrets, is_over=False)


class _Reader:
    """Gathers rows into the turn at hand."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.secrets: list[str] = []
        self._calls: dict[str, Row] = {}
        self._message: object = None

    def take(self, row: Row) -> None:
        if row["type"] == "system" or row.get("isCompactSummary"):
            self.turn.compacted = max(self.turn.compacted, time_of(row))
        if row["type"] == "system":
            return
        self.secrets += secrets_in(_typed(row) or _command(row))
        self.turn.ended = max(self.turn.ended, time_of(row))
        if branch := string_of(row, "gitBranch"):
            self.turn.branch = "" if branch == "HEAD" else branch
        if row["type"] == "attachment":
            if queued := _typed(row):
                self.turn.add_queued(queued)
            return
        if row["type"] == "user" and (own := _OWN_COMMAND.match(text_in(row["message"]))):
            self.turn.add_aside(Step(USER_RAN, own[1]))
        blocks = blocks_of(row["message"])
        if row["type"] == "assistant" and not row.get("isApiErrorMessage"):
            # The host writes a row for each block of a message.
            is_same = self._message is not None and row["message"].get("id") == self._message
            self._message = row["message"].get("id")
            _add_reply(self.turn, blocks, is_same)
            calls = [block for block in blocks if block.get("type") == "tool_use"]
            self.turn.tools.update(string_of(call, "name") for call in calls)
            self._calls |= {string_of(call, "id"): call | {"cwd": row.get("cwd")} for call in calls}
        elif row["type"] == "user" and is_notification(text_in(row["message"])):
            self.turn.keep_answer()
        for result in (block for block in blocks if block.get("type") == "tool_result"):
            call = self._calls.pop(string_of(result, "tool_use_id"), None)
            if call and (step := _step(call, result, row)):
                self._add_step(step)
            elif call and call.get("name") == "AskUserQuestion":
                self._add_choices(row)
            elif call and result.get("is_error") is not True:
                _add_todos(self.turn, call, text_in(result))

    def _add_choices(self, row: Row) -> None:
        for choice in _choices(row):
            self.turn.choices.append(choice)
            self.secrets += secrets_in(choice.answer)

    def _add_step(self, step: Step) -> None:
        if step.action == STARTED:
            self.turn.add_aside(step)
        else:
            self.turn.steps.append(step)


def _secrets_before(file: BinaryIO, offset: int) -> list[str]:
    secrets = []
    for row in filter(None, map(_conversation_row, rows_before(file, offset))):
        secrets += secrets_in(_typed(row) or _command(row))
        for choice in _choices(row):
            secrets += secrets_in(choice.answer)
    return secrets


def _choices(row: Row) -> list[Choice]:
    answers = table_of(table_of(row, "toolUseResult"), "answers")
    return [Choice(question, answer) for question in answers if (answer := string_of(answers, question))]


def _add_todos(turn: Turn, call: Row, result: str) -> None:
    """Follow the to-do list. TodoWrite gives it whole; the tools that replaced it change one entry."""
    tool, given = call.get("name"), table_of(call, "input")
    if tool == "TodoWrite":
        entries = tables_of(given, "todos")
        turn.replace_todos([(string_of(entry, "content"), string_of(entry, "status")) for entry in entries])
    elif tool == "TaskCreate" and (created := _CREATED.match(result)):
        turn.todos.append(Todo(created[1], string_of(given, "subject")))
    elif tool == "TaskUpdate":
        todo = Todo(str(given.get("taskId")), string_of(given, "subject"), is_open=None)
        if status := string_of(given, "status"):
            todo.is_open = status not in CLOSED_TODO
        turn.todos.append(todo)


def _step(call: Row, result: Row, row: Row) -> Step | None:
    tool, given, failed = call.get("name"), table_of(call, "input"), result.get("is_error") is True
    details = table_of(row, "toolUseResult")
    if tool in ("Bash", "PowerShell"):
        is_powershell = tool == "PowerShell"
        output = text_in(result)
        # A command that ran to its end and failed begins so. Any other error is a refusal or a time-out.
        has_run = not failed or (output.startswith("Exit code ") and not _CUT_SHORT.search(output))
        # The host also moves a command to the background when its time is up, and calls that no error.
        is_running = given.get("run_in_background") or details.get("backgroundTaskId")
        command, directory = string_of(given, "command"), string_of(call, "cwd").replace("\0", "")
        if is_running and not failed:
            return Step(STARTED, command, directory=directory, is_powershell=is_powershell)
        if has_run and not is_running and not details.get("interrupted"):
            return Step(
                SHELL,
                command,
                output=bounded(output),
                failed=failed,
                directory=directory,
                call=string_of(call, "id"),
                is_powershell=is_powershell,
            )
    elif not failed and (file := string_of(given, "file_path") or string_of(given, "notebook_path")):
        if tool == "Read":
            return Step(READ, path=file)
        if tool in ("Edit", "MultiEdit", "Write", "NotebookEdit"):
            old, new = string_of(given, "old_string"), string_of(given, "new_string")
            symbols = edited_symbols(string_of(details, "originalFile"), old, new)
            if tool == "Write":
                old, new = string_of(details, "originalFile"), string_of(given, "content")
            creates = tool == "Write" and details.get("type") != "update"
            return Step(EDIT, path=file, symbols=symbols, creates=creates, replacement=(old, new))
    return None


def _add_reply(turn: Turn, blocks: list[Row], continues: bool) -> None:
    for block in blocks:
        if block.get("type") == "tool_use":
            turn.reply_to_remark()
        elif block.get("type") == "text" and (text := string_of(block, "text").strip()):
            if continues:
                text = f"{turn.reply}\n\n{text}".lstrip()
            turn.reply, continues = text, True


def _prompt(row: Row) -> str | None:
    """Return the prompt that a row begins a turn with, if it is a real one. None continues the turn."""
    blocks = blocks_of(row["message"])
    if row.get("isMeta") or row.get("isCompactSummary") or is_notification(text := text_in(row["message"])):
        return None
    if any(block.get("type") == "tool_result" for block in blocks):
        return None
    return _if_typed(text, row)


def _typed(row: Row) -> str:
    """Return what a person typed in a row, if anything."""
    if row["type"] == "attachment":
        return _if_typed(text_in(row["attachment"], "prompt"), row)
    if row["type"] == "user":
        return _prompt(row) or ""
    return ""


def _command(row: Row) -> str:
    """Return the slash command that a row begins a turn with, if any."""
    if row["type"] != "user" or _prompt(row) != "":
        return ""
    text = text_in(row["message"]).strip()
    if text.startswith("<command-") and (tagged := _COMMAND.search(text)):
        return " ".join(filter(None, tagged.groups()))
    return text if is_command(text, string_of(row, "cwd")) else ""


def _if_typed(text: str, row: Row) -> str:
    """Drop a command. The host tags most, but records one as typed if it is queued or in a subagent."""
    if _NOT_TYPED.match(text) or not is_from_user(text, string_of(row, "cwd")):
        return ""
    return text


def _rows(file: BinaryIO, broken: list[int]) -> Iterator[tuple[int, Row]]:
    """Give each row with its offset. `broken` gains that of each line that has ended and is not JSON."""
    start = file.tell()
    while line := file.readline(MAX_ROW):
        # Other whole rows are not worth parsing.
        if (
            b'"message"' in line
            or b'"queued_command"' in line
            or b'"compact_boundary"' in line
            or not _is_braced(line)
        ):
            if row := _conversation_row(value := parsed(line)):
                yield start, row
            elif value is None and line.endswith(b"\n") and not line.isspace():
                broken.append(start)
        start += len(line)


def _is_braced(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith((b"}\n", b"}\r\n"))


def _conversation_row(row: object) -> Row | None:
    """Keep a message of the main agent's, a prompt that was queued while it worked, or a compaction."""
    if not isinstance(row, dict) or row.get("isSidechain"):
        return None
    if row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict):
        return row
    if (row.get("type"), row.get("subtype")) == ("system", "compact_boundary"):
        return row
    queued = table_of(row, "attachment")
    is_prompt = (queued.get("type"), queued.get("commandMode")) == ("queued_command", "prompt")
    if row.get("type") == "attachment" and is_prompt and not queued.get("isMeta"):
        return row
    return None


def last_compaction(path: str, offset: int) -> float:
    with open(path, "rb") as file:
        file.seek(offset)
        return max((time_of(row) for _, row in _rows(file, []) if row["type"] == "system"), default=0.0)


def start_directory(path: str) -> str | None:
    """Return where the session began, or None if the file holds no conversation."""
    with open(path, "rb") as file:
        return next((string_of(row, "cwd") for _, row in _rows(file, [])), None)


def all_transcripts() -> list[Path]:
    home = Path(hosts.load("claude-code").home())
    return oldest_first(home.glob("projects/*/*.jsonl"))


def is_filed_under(transcript: Path, directory: str) -> bool:
    """Say whether a transcript is in the host's folder for sessions that began in a directory."""
    return transcript.parent.name == re.sub(r"[^A-Za-z0-9]", "-", directory)
