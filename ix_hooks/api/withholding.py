"""Decides which turns may be learnt from, by the journal of what was off or erased.

A turn is withheld for good if a switch was off at any moment of it, also in a resumed or forked session.
`IX_KEEP_EXCHANGES` and `IX_AUTO_CAPTURE_AGENTS` withhold its exchange and proposed rules. `IX_LESSONS` and a
pause withhold its lessons. `disable`, `IX_HOOKS` and a setting that is not understood withhold both.

A turn that ends inside a disabled repository is withheld wherever its session began, and earlier turns that
were not learnt yet are withheld with it. While the host runs no hook, turns are told apart only by their
times, so a transcript that was stripped of those is not covered.
"""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ix_hooks.core import config
from ix_hooks.core.privacy import journal, switches
from ix_hooks.core.privacy.journal import EVERYWHERE, KINDS, Journal, Period
from ix_hooks.core.repository import names_at
from ix_hooks.core.session import Session
from ix_hooks.events.shell.line import MAX_LINE, Line
from ix_hooks.events.transcript import Turn
from ix_hooks.events.witness import notes_directory, prompt_mark
from ix_hooks.hosts.transcripts import read_turns
from ix_hooks.memory.scopes import Access

_ERASING_COMMANDS = (["memory", "forget"], ["lessons", "forget"], ["purge"])


class Sieve:
    """The journal, as it bears on one agent in one repository. Use it under the journal's lock."""

    def __init__(self, access: Access, record: Journal) -> None:
        config.reload()  # a learner outlives the turn, and a switch may have moved meanwhile
        switches.track_config()
        settle_notes()
        record.refresh()
        project = access.place()
        path = project.repository()
        places = (EVERYWHERE, journal.place_of(path))
        periods = [*record.periods, *switches.open_periods(project)]
        self._periods = [period for period in periods if period.place in places]
        self._predecessors = {journal.place_of(name) for name in names_at(path) if name != access.repository}
        self._access = access
        self._record = record

    def allows(self, turn: Turn, kind: str) -> bool:
        if self._record.read_for.get(turn.key()) in self._predecessors or _erases(turn):
            return False
        if any(kind in self._record.withheld.get(mark, ()) for mark in (turn.key(), turn.digest())):
            return False
        return not any(self._covers(period, turn, kind) for period in self._periods)

    def note_read(self, turns: Sequence[Turn]) -> None:
        """Record these turns for `purge`, and those known only by a prompt. This comes before `allows`."""
        new = [turn for turn in turns if turn.key() not in self._record.read_for]
        journal.add_read([turn.key() for turn in new], self._access.repository)
        for turn in turns:
            self._withhold_by_prompt(turn)

    def _withhold_by_prompt(self, turn: Turn) -> None:
        """Mark the turn itself: a fork shares that mark, and words like "continue" may be said again."""
        marks = [
            prompt_mark(turn.session, prompt)
            for prompt in (turn.prompt, turn.command, *turn.queued)
            if prompt
        ]
        marks = [mark for mark in marks if self._record.prompts.get(mark)]
        kinds = {kind for mark in marks for said in self._record.prompts[mark] for kind in said.kinds}
        if not kinds <= self._record.withheld.get(turn.key(), set()):
            journal.add_withheld([turn.key()], sorted(kinds))
        if marks:
            journal.add_found(marks, turn.ended)
            self._record.refresh()

    def _covers(self, period: Period, turn: Turn, kind: str) -> bool:
        if kind not in period.kinds and f"{kind} of {self._access.agent}" not in period.kinds:
            return False
        return turn.time <= period.end and period.start <= max(turn.time, turn.ended)


def withhold(turns: Iterable[Turn], kinds: Sequence[str] = KINDS) -> None:
    journal.add_withheld([turn.key() for turn in turns if _may_teach(turn)], kinds)


def _may_teach(turn: Turn) -> bool:
    return bool(turn.typed() or turn.command or turn.steps or turn.todos)


def settle_notes() -> None:
    """Withhold the turns of the transcripts that hooks have noted, so that a copy or a fork is known too."""
    directory = Path(notes_directory())
    for file in sorted(directory.glob("*.json")):
        # A hook may write the next note at any moment, and that one must not be deleted unread.
        file.replace(file.with_suffix(".taken"))
    for file in sorted(directory.glob("*.taken")):
        try:
            _settle(**json.loads(file.read_bytes()))
        except PermissionError:
            continue  # the transcript may be readable next time
        except (FileNotFoundError, ValueError):
            pass  # one that is gone teaches nothing
        file.unlink()


def _settle(path: str, size: int, kinds: list[str]) -> None:
    """Withhold a transcript's turns from a bookmark on, since a session that stays off is noted often."""
    bookmarks = Session(f"transcript {path}")
    name = "-".join(["withheld", *kinds, str(os.stat(path).st_ino)])
    offset = bookmarks.load_json(name, 0)
    if offset > size:
        offset = 0
    keys = []
    for turn in read_turns(path, offset):
        if turn.offset < size and _may_teach(turn):
            keys.append(turn.key())
            offset = turn.offset
    journal.add_withheld(keys, kinds)
    with suppress(OSError):  # as in a sandbox, which only costs reading it again
        bookmarks.save(name, b"%d" % offset)


def _erases(turn: Turn) -> bool:
    """Tell whether the agent erased something in this turn. The request for that says what it was."""
    if any(tool.endswith("memory_forget") for tool in turn.tools):
        return True
    steps = [step for step in turn.steps if "ix-hooks" in step.command]
    lines = [Line(step.command[:MAX_LINE], step.is_powershell) for step in steps]
    return any(_is_erasing(command.words) for line in lines for command in line.commands)


def _is_erasing(words: list[str]) -> bool:
    if not words or os.path.basename(words[0]) != "ix-hooks" or "--help" in words:
        return False
    return any(words[1 : len(verbs) + 1] == verbs for verbs in _ERASING_COMMANDS)
