"""The record of which turns may never be learnt from. It holds times and checksums, and no text.

It is a file of JSON lines that is only appended to, so that a hook can add to it without SQLite or a lock:

    ["read", TURN, REPOSITORY]             a turn has been learnt from
    ["withhold", TURN, KINDS]              it may not be
    ["prompt", PROMPT, TIME, KINDS]        nor may a turn with this prompt, which was typed then
    ["found", PROMPT, TIME]                those typed until then are withheld as turns, so it is free again
    ["period", START, END, KINDS, PLACE]   nor may a turn that was under way at any time between these
    ["purge", REPOSITORY]                  nor any turn that was read for this repository before this line

It is never pruned, outlasts `purge --all`, and grows by about 60 bytes a turn.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ix_hooks.core import quick_json
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.locks import Lock, lock

EXCHANGES, LESSONS = KINDS = ("exchanges", "lessons")
EVERYWHERE = "*"
_LOCK_SECONDS = 120


class Period:
    def __init__(self, start: float, end: float, kinds: Sequence[str], place: str) -> None:
        self.start = start
        self.end = end
        self.kinds = kinds
        self.place = place


class Journal:
    """The file as it stood at the last `refresh`."""

    def __init__(self) -> None:
        self.periods: list[Period] = []
        self.withheld: dict[str, set[str]] = {}
        self.prompts: dict[str, list[Period]] = {}
        self.read_for: dict[str, str] = {}
        self._offset = 0

    def refresh(self) -> None:
        try:
            with open(_path(), "rb") as file:
                file.seek(self._offset)
                whole_lines = file.read().rpartition(b"\n")[0]
        except FileNotFoundError:
            return
        self._offset += len(whole_lines)
        for line in whole_lines.split(b"\n"):
            with suppress(ValueError, TypeError):  # blank, or cut short by a full disk
                self._take(*quick_json.loads(line))

    def _take(self, word: str, *fields: object) -> None:
        match word, *fields:
            case "read", str(turn), str(repository):
                self.read_for[turn] = repository
            case "withhold", str(mark), list(kinds):
                self.withheld.setdefault(mark, set()).update(kinds)
            case "prompt", str(mark), float(typed), list(kinds):
                self.prompts.setdefault(mark, []).append(Period(typed, typed, kinds, EVERYWHERE))
            case "found", str(mark), float(until):
                self.prompts[mark] = [said for said in self.prompts.get(mark, ()) if said.start > until]
            case "period", float(start), float(end), list(kinds), str(place):
                self.periods.append(Period(start, end, kinds, place))
            case "purge", str(purged):
                for turn, repository in self.read_for.items():
                    if purged in (repository, EVERYWHERE):
                        self.withheld[turn] = set(KINDS)


def exclusive() -> Lock:
    """Take the lock that is held to store turns and to erase, so that a learner cannot undo an erasure."""
    return lock(os.path.join(directory(), "lock"), _LOCK_SECONDS, "another process is learning or erasing")


def directory() -> str:
    return os.path.join(dirs.location("data"), "withheld")


def place_of(path: str) -> str:
    """Name a repository by a checksum, since the journal outlasts `purge`."""
    return dirs.file_name_for(os.path.join(path, ""))


def add_read(turns: Iterable[str], repository: str) -> None:
    _append([["read", turn, place_of(repository)] for turn in turns])


def add_withheld(marks: Iterable[str], kinds: Sequence[str] = KINDS) -> None:
    _append([["withhold", mark, kinds] for mark in marks])


def add_prompt(mark: str, kinds: Sequence[str]) -> None:
    _append([["prompt", mark, time.time(), kinds]])


def add_found(marks: Iterable[str], until: float) -> None:
    _append([["found", mark, float(until)] for mark in marks])


def add_period(period: Period) -> None:
    _append([["period", float(period.start), float(period.end), period.kinds, period.place]])


def add_erasure(place: str) -> None:
    """Withhold the turns that are under way. The one that asked for the erasure repeats what was erased."""
    now = time.time()
    add_period(Period(now, now, KINDS, place))


def add_purge(place: str) -> None:
    _append([["purge", place]])


def _append(rows: Sequence[Sequence[object]]) -> None:
    if rows:
        # The first line end parts these from a line that a full disk has cut short.
        lines = "".join(f"{quick_json.dumps(row, separators=(',', ':'))}\n" for row in rows)
        dirs.append(_path(), f"\n{lines}".encode())


def _path() -> str:
    return os.path.join(directory(), "journal")
