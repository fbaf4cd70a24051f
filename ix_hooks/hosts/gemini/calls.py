"""Reads the tool calls of a Gemini CLI transcript."""

import os
import re

from ix_hooks.core import platform
from ix_hooks.events.event import EDIT, READ, SHELL
from ix_hooks.events.payload import Table, string_of, table_of, tables_of, unpacked
from ix_hooks.events.transcript import STARTED, Choice, Step, Todo, Turn, bounded, edited_symbols
from ix_hooks.hosts.gemini.payloads import ACTIONS
from ix_hooks.hosts.gemini.shell_results import ShellResult
from ix_hooks.hosts.gemini.unreported import output_of

_CREATED = re.compile(r"Created task (\S+):")


def add(turn: Turn, call: Table) -> None:
    """Add a call to its turn. Its status is `success` if it ran to its end, even if a command failed."""
    tool, given = string_of(call, "name"), table_of(call, "args")
    turn.tools.add(tool)
    if call.get("status") != "success":
        return
    action = ACTIONS.get(tool)
    path = os.path.join(turn.directory, string_of(given, "file_path"))
    if action == SHELL:
        _add_command(turn, call)
    elif action == READ:
        turn.steps.append(Step(READ, path=path))
    elif action == EDIT:
        turn.steps.append(_edit(call, path))
    else:
        turn.choices += choices(call)
        _add_todos(turn, call)


def _add_command(turn: Turn, call: Table) -> None:
    given, result = table_of(call, "args"), ShellResult(_output(call))
    step = Step(SHELL, string_of(given, "command"), directory=turn.directory, call=string_of(call, "id"))
    step.is_powershell = platform.shell_is_powershell()
    if folder := string_of(given, "dir_path").replace("\0", ""):
        step.directory = os.path.normpath(os.path.join(turn.directory, folder))
    if result.is_running:
        step.action = STARTED
        turn.add_aside(step)
    elif not result.was_cut_short:
        step.output, step.failed = bounded(result.output), result.failed
        turn.steps.append(step)


def _edit(call: Table, path: str) -> Step:
    given, shown = table_of(call, "args"), table_of(call, "resultDisplay")
    original = string_of(shown, "originalContent")
    old, new = string_of(given, "old_string"), string_of(given, "new_string")
    symbols = edited_symbols(original, old, new)
    if call.get("name") == "write_file":
        old, new = original, string_of(given, "content")
    path, creates = string_of(shown, "filePath") or path, shown.get("isNewFile") is True
    return Step(EDIT, path=path, symbols=symbols, creates=creates, replacement=(old, new))


def choices(call: Table) -> list[Choice]:
    """Pair the questions of `ask_user` with its answers, which are given by their number."""
    if call.get("name") != "ask_user":
        return []
    answers = table_of(unpacked(_output(call)) or {}, "answers")
    questions = enumerate(tables_of(table_of(call, "args"), "questions"))
    found = (Choice(string_of(each, "question"), string_of(answers, str(at))) for at, each in questions)
    return [choice for choice in found if choice.answer]


def _add_todos(turn: Turn, call: Table) -> None:
    """Follow the to-do list. `write_todos` gives it whole; the tracker's tools change one entry."""
    tool, given = call.get("name"), table_of(call, "args")
    if tool == "write_todos":
        entries = tables_of(given, "todos")
        turn.replace_todos([(string_of(each, "description"), string_of(each, "status")) for each in entries])
    elif tool == "tracker_create_task" and (created := _CREATED.match(_output(call))):
        turn.todos.append(Todo(created[1], string_of(given, "title")))
    elif tool == "tracker_update_task":
        todo = Todo(string_of(given, "id"), string_of(given, "title"), is_open=None)
        if status := string_of(given, "status"):
            todo.is_open = status != "closed"
        turn.todos.append(todo)


def _output(call: Table) -> str:
    return next(filter(None, map(output_of, tables_of(call, "result"))), "")
