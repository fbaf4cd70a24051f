"""Makes turns of what `recording.py` has kept, and discards that once it is learnt."""

import os
import time
from collections import deque

from ix_hooks.core import activity, platform
from ix_hooks.core.activity import Entry
from ix_hooks.core.session import UNLEARNT, Session
from ix_hooks.events import event as e
from ix_hooks.events.event import Event
from ix_hooks.events.transcript import STARTED, Step, Turn, edited_symbols
from ix_hooks.hosts.cursor import payloads, recording, transcript
from ix_hooks.hosts.cursor.transcript import CursorTurn

_OPENINGS = (recording.PROMPT, recording.COMMAND)


def turns_of(event: Event) -> list[Turn]:
    turns: list[Turn] = [_turn(event, rows) for rows in _rows_by_turn(Session(event.session))]
    if turns and os.path.isfile(event.transcript):
        for written in deque(transcript.read_turns(event.transcript), 1):
            turns += _complete(turns[-1], written, recording.asked_in(Session(event.session)))
    for turn in turns:
        turn.is_over = True
    return turns


def discard(event: Event, turns: list[Turn]) -> None:
    """Delete the record. The calls of a turn that leaves an error wait for the next, which may fix it."""
    session, began = Session(event.session), time.time()
    last = [row for rows in _rows_by_turn(session)[-1:] for row in rows]
    session.forget_all(UNLEARNT)
    is_new = bool(last) and last[-1].hook != recording.END
    if event.kind == e.STOP and is_new and any(map(_leaves_error, turns[-1:])):
        opening = [row.replace(text="") for row in last[:1] if row.hook in _OPENINGS]
        calls = [row for row in last if row.hook not in (*_OPENINGS, payloads.ANSWER)]
        ending = last[-1].replace(hook=recording.END, turn="", text="")
        for row in (*opening, *calls, ending):
            activity.append(session.file(recording.CALLS), row, began)


def _leaves_error(turn: Turn) -> bool:
    failing: set[str] = set()
    for step in turn.steps:
        if step.failed:
            failing.add(step.command)
        else:
            failing = {command for command in failing if command not in step.command}
    return bool(failing)


def _rows_by_turn(session: Session) -> list[list[Entry]]:
    files = (session.load(name) or b"" for name in (recording.CALLS, recording.WORDS))
    turns: list[list[Entry]] = []
    for row in sorted((row for data in files for row in activity.parse(data)), key=lambda row: row.time):
        if not turns or row.hook in _OPENINGS or turns[-1][-1].hook == recording.END:
            turns.append([])
        turns[-1].append(row)
    return turns


def _turn(event: Event, rows: list[Entry]) -> Turn:
    turn = CursorTurn(session=event.session, directory=event.cwd, time=rows[0].time, ended=rows[-1].time)
    calls = set()
    for row in rows:
        if row.hook in _OPENINGS:
            turn.identity = row.turn
        if row.hook == recording.PROMPT:
            turn.prompt = row.text
        elif row.hook == recording.COMMAND:
            turn.command = row.text
        elif row.hook == payloads.ANSWER:
            turn.reply_to_remark()
            turn.reply = row.text
        elif row.hook != recording.END and (row.turn, row.text) not in calls:
            calls.add((row.turn, row.text))  # each hook that is run alone reports the same call
            _add_call(turn, row)
    return turn


def _add_call(turn: Turn, row: Entry) -> None:
    tool, *fields = row.text.split(recording.SEPARATOR)
    turn.tools.add(tool)
    turn.reply_to_remark()
    if row.hook in (e.EDIT, e.READ):
        path, old, new = fields
        symbols = edited_symbols("", old, new)
        turn.steps.append(Step(row.hook, path=path, symbols=symbols, replacement=(old, new), call=row.turn))
    elif fields:
        command, directory, output = fields
        step = Step(e.SHELL, command, output=output, directory=directory, call=row.turn)
        step.failed, step.is_powershell = row.hook == recording.FAILED, platform.shell_is_powershell()
        if row.hook == recording.STARTED:
            step.action = STARTED
            turn.add_aside(step)
        else:
            turn.steps.append(step)


def _complete(turn: Turn, written: Turn, asked: list[str]) -> list[Turn]:
    """Add to a turn what only the transcript's last has, or return that one if no event told of it.

    Cursor's command line sends no event for the prompt or the answer of a run without a terminal.
    """
    if written.identity != turn.identity:
        if written.identity in asked or turn.reply:  # the transcript lags, or words the prompt otherwise
            return []
        if turn.identity:
            return [written]
        turn.identity, turn.prompt, turn.command = written.identity, written.prompt, written.command
    if not turn.reply:
        turn.reply, turn.remarks = written.reply, written.remarks
    turn.todos, turn.replaces_todos = written.todos, written.replaces_todos
    return []
