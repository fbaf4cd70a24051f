"""Gathers the rows of a Copilot CLI transcript into turns."""

import os
import re

from ix_hooks.core.errors import Silence
from ix_hooks.events.event import EDIT, READ, SHELL, Event
from ix_hooks.events.patches import hunks_of, lines_marked
from ix_hooks.events.payload import Table, string_of, table_of, tables_of
from ix_hooks.events.transcript import (
    STARTED,
    USER_RAN,
    Choice,
    Step,
    Turn,
    bounded,
    edited_symbols,
    secrets_in,
)
from ix_hooks.hosts.copilot import tools
from ix_hooks.hosts.copilot.prompts import command_in, is_typed
from ix_hooks.hosts.copilot.results import ShellResult, without_guidance
from ix_hooks.hosts.copilot.todos import TodoTable
from ix_hooks.hosts.transcript_rows import time_of

_ANSWER = re.compile(r"User (?:selected|responded):\s*(.+)", re.DOTALL)


class Conversation:
    """The main agent's part of a session, as far as it has been read."""

    def __init__(self, session: str) -> None:
        self._session, self._directory, self._branch = session, "", ""
        self._secrets: list[str] = []
        self._todos = TodoTable()
        self._calls: dict[str, Table] = {}
        self._forced = ""  # the reason with which some hook has refused to let the turn end
        self._message = ""  # the model's last response, which may come in several rows
        self.begin_at(0)

    def begin_at(self, offset: int) -> None:
        """Drop the turn at hand, and keep only what outlasts a turn."""
        self._turn = Turn(session=self._session, offset=offset)
        self._running: dict[str, Step] = {}  # by shell

    def take(self, row: Table, offset: int) -> Turn | None:
        """Take a row. If it begins a turn, return the one before."""
        kind, data = string_of(row, "type"), table_of(row, "data")
        if kind == "tool.execution_start" and data.get("toolName") == "sql":
            self._follow_todos(data)  # subagents work on the same list
        if row.get("agentId") or data.get("parentToolCallId"):
            return None
        ended = None
        match kind:
            case "user.message":
                ended = self._take_prompt(row, data, offset)
            case "assistant.message":
                self._take_reply(data)
            case "tool.execution_start":
                self._calls[string_of(data, "toolCallId")] = data
                self._turn.tools.add(string_of(data, "toolName"))
            case "tool.execution_complete":
                self._take_result(data)
            case "tool.user_requested":
                self._turn.add_aside(Step(USER_RAN, string_of(table_of(data, "arguments"), "command")))
            case _:
                self._take_news(kind, data, time_of(row))
                return None
        self._turn.ended = max(self._turn.ended, time_of(row))
        self._turn.branch = self._branch
        return ended

    def finished(self, is_over: bool) -> Turn:
        return self._turn.finish(self._secrets, is_over)

    def _take_news(self, kind: str, data: Table, time: float) -> None:
        """Take a row that is no part of the conversation itself."""
        match kind:
            case "session.start" | "session.resume":
                self._session = self._turn.session = string_of(data, "sessionId") or self._session
                self._move_to(table_of(data, "context"))
            case "session.context_changed":
                self._move_to(data)
            case "session.compaction_complete" if data.get("success") is True:
                self._turn.compacted = time
            case "session.task_complete":  # in autopilot, the answer is given to a tool
                self._turn.reply = string_of(data, "summary") or self._turn.reply
            case "system.notification":
                self._turn.keep_answer()
            case "hook.end" if table_of(data, "output").get("decision") == "block":
                self._forced = string_of(table_of(data, "output"), "reason").strip()

    def _move_to(self, context: Table) -> None:
        if directory := string_of(context, "cwd").replace("\0", ""):
            branch = string_of(context, "branch")
            self._directory, self._branch = directory, "" if branch == "HEAD" else branch

    def _take_prompt(self, row: Table, data: Table, offset: int) -> Turn | None:
        text = string_of(data, "content")
        command = command_in(text, self._directory)
        self._secrets += secrets_in(text)
        if self._is_automatic(text, data) or not (command or is_typed(text, self._directory)):
            self._turn.keep_answer()
            return None
        if data.get("delivery") == "steering":
            if not command:
                self._turn.add_queued(text)
            return None
        ended = self.finished(is_over=True)
        self.begin_at(offset)
        turn = self._turn
        turn.prompt, turn.command = "" if command else text, command
        turn.identity, turn.directory, turn.time = string_of(row, "id"), self._directory, time_of(row)
        return ended

    def _is_automatic(self, text: str, data: Table) -> bool:
        """Recognise what a hook, a skill, a schedule or autopilot has sent in the user's name."""
        if self._forced and text.strip() == self._forced:
            self._forced = ""
            return True
        return string_of(data, "source") not in ("", "user") or data.get("isAutopilotContinuation") is True

    def _take_reply(self, data: Table) -> None:
        turn, text = self._turn, string_of(data, "content").strip()
        message = string_of(data, "apiCallId")
        if message and message == self._message:
            text = f"{turn.reply}\n\n{text}".strip()
        self._message = message
        turn.reply = text or turn.reply
        if tables_of(data, "toolRequests"):
            turn.reply_to_remark()

    def _follow_todos(self, call: Table) -> None:
        given = tools.arguments_in(call.get("arguments")) or {}
        query = string_of(given, "query")
        is_change = re.search(r"(?i)\b(?:into|update|delete\s+from)\W+todos\b", query)
        if is_change and given.get("database", "session") == "session":
            self._turn.replace_todos(self._todos.run(query))

    def _take_result(self, result: Table) -> None:
        started = self._calls.pop(string_of(result, "toolCallId"), None)
        # Only a call that was refused or cut off is no success: a command that failed is one.
        if not started or result.get("success") is not True or result.get("isUserRequested"):
            return
        call = Event(tool=string_of(started, "toolName"), call=string_of(result, "toolCallId"))
        given = tools.arguments_in(started.get("arguments")) or {}
        try:
            tools.read_call(call, given)
        except Silence:
            return
        text = string_of(table_of(result, "result"), "content")
        if call.action == SHELL:
            self._take_command(call, ShellResult(text), table_of(result, "shellExecution"))
        elif call.tool in tools.SHELL_READERS:
            self._take_late_ending(call, ShellResult(text))
        elif call.action == READ:
            self._turn.steps += [Step(READ, path=self._absolute(path)) for path in call.paths]
        elif call.action == EDIT:
            self._turn.steps += [self._edit(call, path, given, result) for path in call.paths]
        elif call.tool == "ask_user" and (answer := _ANSWER.match(without_guidance(text))):
            question = string_of(given, "question") or string_of(given, "message")
            self._turn.choices.append(Choice(question, answer[1].strip()))
            self._secrets += secrets_in(answer[1])

    def _take_command(self, call: Event, result: ShellResult, execution: Table) -> None:
        step = Step(STARTED, call.command, directory=self._directory, is_powershell=call.is_powershell)
        if result.exit_code is None and isinstance(code := execution.get("exitCode"), int):
            result.exit_code = code
        if result.exit_code is not None:
            self._add_ended(step, call, result)
        elif result.is_running:
            self._turn.add_aside(step)
            self._running[result.shell] = step

    def _take_late_ending(self, call: Event, result: ShellResult) -> None:
        """Count a slow command as any other, unless the agent did more while it ran."""
        if result.exit_code is None or not (step := self._running.pop(result.shell, None)):
            return
        place = (len(self._turn.steps), step)
        if place in self._turn.asides:
            self._turn.asides.remove(place)
            self._add_ended(step, call, result)

    def _add_ended(self, step: Step, call: Event, result: ShellResult) -> None:
        if not result.was_killed:
            step.action, step.call = SHELL, call.call
            step.output, step.failed = bounded(result.output()), result.failed
            self._turn.steps.append(step)

    def _edit(self, call: Event, path: str, given: Table, result: Table) -> Step:
        changes = [each for each in call.replacements if each.path == path]
        old, new = "\n".join(each.old for each in changes), "\n".join(each.new for each in changes)
        diff = string_of(table_of(result, "result"), "detailedContent")
        symbols = edited_symbols(
            lines_marked(hunks_of(diff), " ", "-") if len(call.paths) == 1 else "", old, new
        )
        creates = call.writes_whole_file or f"*** Add File: {path}\n" in string_of(given, "input")
        replacement = (old, new or string_of(given, "file_text"))
        return Step(
            EDIT, path=self._absolute(path), symbols=symbols, creates=creates, replacement=replacement
        )

    def _absolute(self, path: str) -> str:
        return os.path.join(self._directory, path)
