"""Reads Codex's transcripts. Rows of a kind or shape that is not known are passed over.

The conversation is taken from the `item_completed` events, or from those that older versions wrote in their
place. The `response_item` rows repeat it, mixed with what the host and the hooks wrote in the user's name, so
only their tool calls are read.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ix_hooks import hosts
from ix_hooks.core.platform import shell_is_powershell
from ix_hooks.events.event import SHELL
from ix_hooks.events.payload import Table, string_of, table_of, tables_of, unpacked
from ix_hooks.events.transcript import Choice, Step, Turn, secrets_in
from ix_hooks.hosts.codex import prompts, steps
from ix_hooks.hosts.codex.recent import output_of
from ix_hooks.hosts.transcript_rows import (
    first_row,
    oldest_first,
    report_broken,
    rows,
    rows_before,
    time_of,
)

_MAX_FIRST_ROW = 1024 * 1024
_BETWEEN_TASKS = ("task_started", "task_complete", "turn_aborted")


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """Read from an offset that an earlier turn gave. The last turn may grow, so it is read again."""
    broken: list[int] = []
    reader = _Reader(_session_of(path), offset)
    with open(path, "rb") as file:
        reader.secrets = _secrets_before(file, offset)
        file.seek(offset)
        for start, row in rows(file, broken):
            if reader.begins_turn(row):
                yield reader.turn.finish(reader.secrets, is_over=True)
                reader.begin(row, start)
            else:
                reader.take(row)
    report_broken(path, broken)
    yield reader.turn.finish(reader.secrets, is_over=False)


class _Reader:
    """Gathers rows into the turn at hand."""

    def __init__(self, session: Table, offset: int) -> None:
        self._session, self._directory = string_of(session, "id"), string_of(session, "cwd")
        self.turn = Turn(session=self._session, offset=offset)
        self.secrets: list[str] = []
        self._is_at_work = False  # on a prompt, so that a further one is queued
        self._calls: dict[str, Table] = {}  # those that have no result yet

    def begins_turn(self, row: Table) -> bool:
        return not self._is_at_work and _prompt(row) is not None

    def begin(self, row: Table, offset: int) -> None:
        text, time = _prompt(row) or "", _time(row)
        self.turn = Turn(
            session=self._session, directory=self._directory, time=time, ended=time, offset=offset
        )
        self.turn.identity = string_of(_item(row), "id")
        if prompts.is_command(text, self._directory):
            self.turn.command = text.strip().partition("\n")[0]
        else:
            self.turn.prompt = text
        self.secrets += secrets_in(text)
        self._is_at_work = True

    def take(self, row: Table) -> None:
        payload = table_of(row, "payload")
        if row.get("type") == "compacted":
            self.turn.compacted = max(self.turn.compacted, _time(row))
        elif row.get("type") == "response_item":
            self._take_call(payload)
        elif payload.get("type") in _BETWEEN_TASKS:
            self._is_at_work = False
            self._keep_answer()
        elif (queued := _prompt(row)) is not None:
            self._add_queued(queued)
        elif item := _item(row):
            self._take_item(item)
            self.turn.ended = max(self.turn.ended, _time(row))

    def _add_queued(self, text: str) -> None:
        self.secrets += secrets_in(text)
        if text and not prompts.is_command(text, self._directory):
            self.turn.add_queued(text)

    def _take_item(self, item: Table) -> None:
        kind, call = item.get("type"), string_of(item, "id")
        if kind in ("AgentMessage", "Plan"):
            self._add_reply(item)
        elif kind == "HookPrompt":
            self._keep_answer()
        elif kind == "CommandExecution":
            self._calls.pop(call, None)
            self._add_step(steps.command_step(item))
        elif kind == "FileChange" and item.get("status") == "completed":
            self.turn.steps += steps.edit_steps(table_of(item, "changes"), call)
        elif kind == "McpToolCall":  # a script's call has no other row
            self.turn.tools.add(string_of(item, "tool"))

    def _add_reply(self, item: Table) -> None:
        text = (_text_of(item) or string_of(item, "text")).strip()
        if item.get("phase") == "commentary":
            self.turn.remarks += filter(None, [text])
        else:
            self.turn.reply = f"{self.turn.reply}\n\n{text}".strip()

    def _keep_answer(self) -> None:
        """Start a new reply. Within one, the messages are joined."""
        self.turn.restore_answer()
        self.turn.keep_answer()
        self.turn.reply = ""

    def _add_step(self, step: Step | None) -> None:
        if step and step.action == SHELL:
            self.turn.steps.append(step)
        elif step:
            self.turn.add_aside(step)

    def _take_call(self, payload: Table) -> None:
        kind, identity = payload.get("type"), string_of(payload, "call_id")
        if kind in ("function_call", "custom_tool_call"):
            self.turn.reply_to_remark()
            self.turn.tools.add(string_of(payload, "name"))
            self._calls[identity] = payload
        elif call := self._calls.pop(identity, None):
            self._take_result(call, output_of(payload))

    def _take_result(self, call: Table, result: str) -> None:
        tool, given = call.get("name"), unpacked(call.get("arguments")) or {}
        if tool == "exec_command":
            step = Step(SHELL, string_of(given, "cmd"), call=string_of(call, "call_id"))
            directory = os.path.join(self._directory, string_of(given, "workdir").replace("\0", ""))
            step.directory, step.is_powershell = os.path.normpath(directory), shell_is_powershell()
            self._add_step(steps.with_result(step, result))
        elif tool == "update_plan" and result.startswith("Plan updated"):
            plan = tables_of(given, "plan")
            self.turn.replace_todos([(string_of(each, "step"), string_of(each, "status")) for each in plan])
        elif tool == "request_user_input":
            for choice in _choices(given, result):
                self.turn.choices.append(choice)
                self.secrets += secrets_in(choice.answer)


def _choices(given: Table, result: str) -> Iterator[Choice]:
    answers = _answers_in(result)
    for question in tables_of(given, "questions"):
        if answer := answers.get(string_of(question, "id")):
            yield Choice(string_of(question, "question"), answer)


def _answers_in(result: str) -> dict[str, str]:
    """Return what the user picked and typed, by the id of each question."""
    answers = table_of(unpacked(result) or {}, "answers")
    picked = {question: table_of(answers, question).get("answers") for question in answers}
    return {
        question: "; ".join(map(str, each)) for question, each in picked.items() if isinstance(each, list)
    }


def _item(row: Table) -> Table:
    """Return the item that a row completes. An older version's event is put in the same form."""
    event = table_of(row, "payload") if row.get("type") == "event_msg" else {}
    kind, content = event.get("type"), [{"text": event.get("message")}]
    if kind == "item_completed":
        return table_of(event, "item")
    if kind == "user_message":
        return {"type": "UserMessage", "content": content}
    if kind == "agent_message":
        return {"type": "AgentMessage", "content": content, "phase": event.get("phase")}
    if kind == "patch_apply_end" and event.get("success"):
        return event | {"type": "FileChange", "id": event.get("call_id"), "status": "completed"}
    return {}


def _prompt(row: Table) -> str | None:
    """Return what the user sent, which may be only a picture, or None for any other row."""
    item = _item(row)
    return prompts.request_in(_text_of(item)) if item.get("type") == "UserMessage" else None


def _text_of(item: Table) -> str:
    return "\n".join(filter(None, (string_of(block, "text") for block in tables_of(item, "content"))))


def _secrets_before(file: BinaryIO, offset: int) -> list[str]:
    secrets = []
    for row in rows_before(file, offset):
        answers = _answers_in(output_of(table_of(row, "payload")))
        for text in (_prompt(row) or "", *answers.values()):
            secrets += secrets_in(text)
    return secrets


def _time(row: Table) -> float:
    """Prefer the item's own time, which stays the same in a fork's copy of the row."""
    if isinstance(milliseconds := table_of(row, "payload").get("completed_at_ms"), int):
        return milliseconds / 1000
    return time_of(row)


def _session_of(path: str) -> Table:
    """Return what the first row says of the session, or nothing for another host's file."""
    row = first_row(path, _MAX_FIRST_ROW)
    return table_of(row, "payload") if row.get("type") == "session_meta" else {}


def start_directory(path: str) -> str | None:
    """Return where the session began. A subagent's file, whose prompts a model wrote, is no conversation."""
    session = _session_of(path)
    if not session or table_of(session, "source").keys() & {"subagent", "internal"}:
        return None
    return string_of(session, "cwd")


def all_transcripts() -> list[Path]:
    home = Path(hosts.load("codex").home())
    files = [*home.glob("sessions/*/*/*/rollout-*.jsonl"), *home.glob("archived_sessions/rollout-*.jsonl")]
    return oldest_first(files)


def is_filed_under(transcript: Path, directory: str) -> bool:
    return False  # Codex files them by date
