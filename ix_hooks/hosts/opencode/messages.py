"""A session's messages as turns. Each is `{info, parts}`, from the plugin, a file or the database."""

import os

from ix_hooks.core.ids import mark_of
from ix_hooks.events.event import EDIT, READ, SHELL, Event
from ix_hooks.events.patches import hunks_of, lines_marked
from ix_hooks.events.payload import Table, string_of, table_of, tables_of
from ix_hooks.events.transcript import USER_RAN, Choice, Step, Turn, bounded, edited_symbols, secrets_in
from ix_hooks.hosts.opencode.payloads import command_in, read_call, read_result, typed_in

# The types of part that are read.
PARTS = ("text", "tool", "compaction", "subtask")
# What stands before a command that the user ran with `!`.
_USERS_COMMAND = "The following tool was executed by the user"


def turns_of(messages: list[Table]) -> list[Turn]:
    reader = _Reader()
    for message in messages:
        info, parts = table_of(message, "info"), tables_of(message, "parts")
        reader.note_secrets(info, parts)
        if not message.get("isEarlier"):
            reader.take(info, parts)
    reader.finish_turn(is_over=False)
    return reader.turns


class _Reader:
    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._secrets: list[str] = []
        self._previous: Table = {}  # the last message of the model's
        self._is_users_command = False

    def note_secrets(self, info: Table, parts: list[Table]) -> None:
        if info.get("role") == "user":
            self._secrets += secrets_in(command_in(parts) or typed_in(parts))
        for part in parts:
            for choice in _choices(part):
                self._secrets += secrets_in(choice.answer)

    def take(self, info: Table, parts: list[Table]) -> None:
        if info.get("role") == "user":
            self._take_users(info, parts)
        elif self.turns:
            self._take_models(info, parts)
        if self.turns:
            turn = self.turns[-1]
            turn.ended = max(turn.ended, _time(info, "created"), _time(info, "completed"))

    def finish_turn(self, is_over: bool) -> None:
        if self.turns:
            self.turns[-1].finish(self._secrets, is_over)

    def _take_users(self, info: Table, parts: list[Table]) -> None:
        """Begin a turn, unless the message is the host's own, or was typed while the model was at work."""
        command, time = command_in(parts), _time(info, "created")
        prompt = "" if command else typed_in(parts)
        self._is_users_command = not prompt and any(part.get("text") == _USERS_COMMAND for part in parts)
        if not (prompt or command or self._is_users_command) or self._is_repeated(prompt):
            if self.turns:
                self.turns[-1].keep_answer()
            return
        if (
            prompt
            and self._previous.get("finish") == "tool-calls"
            and time < _time(self._previous, "completed")
        ):
            self.turns[-1].add_queued(prompt)
            return
        self.finish_turn(is_over=True)
        # Not the message's id: a fork repeats its turns under new ones.
        identity = mark_of(prompt or command)
        session = string_of(info, "sessionID")
        self.turns.append(Turn(prompt, session=session, identity=identity, time=time, command=command))

    def _is_repeated(self, prompt: str) -> bool:
        """Recognise the prompt that the host sends again, after a compaction has made room for it."""
        return bool(prompt) and _is_summary(self._previous) and prompt == self.turns[-1].prompt

    def _take_models(self, info: Table, parts: list[Table]) -> None:
        turn, self._previous = self.turns[-1], info
        if _is_summary(info):
            turn.compacted = _time(info, "completed")
            return
        turn.directory = turn.directory or string_of(table_of(info, "path"), "cwd")
        said = []
        for part in parts:
            if part.get("type") == "text" and (text := string_of(part, "text").strip()):
                said.append(text)
                turn.reply = "\n\n".join(said)
            elif part.get("type") == "tool" and self._is_users_command:
                turn.add_aside(
                    Step(USER_RAN, string_of(table_of(table_of(part, "state"), "input"), "command"))
                )
            elif part.get("type") == "tool":
                turn.reply_to_remark()
                said = []
                _add_call(turn, part)


def _is_summary(info: Table) -> bool:
    return info.get("agent") == "compaction"


def _time(info: Table, key: str) -> float:
    milliseconds = table_of(info, "time").get(key)
    return milliseconds / 1000 if isinstance(milliseconds, int | float) else 0.0


def _add_call(turn: Turn, part: Table) -> None:
    tool, state = string_of(part, "tool"), table_of(part, "state")
    turn.tools.add(tool)
    if state.get("status") != "completed":
        return
    given, metadata = table_of(state, "input"), table_of(state, "metadata")
    call = read_call(Event(cwd=turn.directory), tool, given)
    read_result(call, state)
    if call.action == SHELL and not call.was_interrupted:
        step = Step(SHELL, call.command, output=bounded(call.output), failed=call.failed, directory=call.cwd)
        step.call, step.is_powershell = string_of(part, "callID"), call.is_powershell
        turn.steps.append(step)
    elif call.action == READ:
        turn.steps += [Step(READ, path=os.path.join(call.cwd, path)) for path in call.paths]
    elif call.action == EDIT:
        turn.steps += _edits(call, given, metadata)
    elif tool == "todowrite":
        entries = tables_of(given, "todos")
        turn.replace_todos([(string_of(entry, "content"), string_of(entry, "status")) for entry in entries])
    turn.choices += _choices(part)


def _edits(call: Event, given: Table, metadata: Table) -> list[Step]:
    """Make a step for each file that an edit changed."""
    if files := tables_of(metadata, "files"):
        return [
            _edit(string_of(file, "filePath"), string_of(file, "patch"), creates=file.get("type") == "add")
            for file in files
        ]
    diff, creates = string_of(metadata, "diff"), metadata.get("exists") is False
    steps = [_edit(os.path.join(call.cwd, path), diff, creates) for path in call.paths]
    if len(steps) == len(call.replacements) == 1:
        steps[0].replacement = (call.replacements[0].old, call.replacements[0].new)
    elif steps and creates:
        steps[0].replacement = ("", string_of(given, "content"))
    return steps


def _edit(path: str, diff: str, creates: bool) -> Step:
    """Read a unified diff. Its few lines above the change may hold the name of the definition."""
    hunks = hunks_of(diff)
    before, old, new = lines_marked(hunks, " ", "-"), lines_marked(hunks, "-"), lines_marked(hunks, "+")
    symbols = () if creates else edited_symbols(before, old, new)
    return Step(EDIT, path=path, symbols=symbols, creates=creates, replacement=(old, new))


def _choices(part: Table) -> list[Choice]:
    state = table_of(part, "state")
    answers = table_of(state, "metadata").get("answers")
    if part.get("tool") != "question" or not isinstance(answers, list):
        return []
    questions = tables_of(table_of(state, "input"), "questions")
    return [
        Choice(string_of(question, "question"), ", ".join(map(str, picked)))
        for question, picked in zip(questions, answers, strict=False)
        if picked and isinstance(picked, list)
    ]
