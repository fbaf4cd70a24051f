"""Learns from a transcript: what `ix-learn` detaches, and `ix-hooks learn` does in the foreground."""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from ix_hooks.core import setting_values, settings, system
from ix_hooks.core.errors import IxError, notices
from ix_hooks.core.log import Log
from ix_hooks.core.session import Session
from ix_hooks.events.claude_transcript import read_turns
from ix_hooks.events.event import MAIN_AGENT
from ix_hooks.events.transcript import Turn
from ix_hooks.lessons import state
from ix_hooks.lessons.learning import learn_lessons
from ix_hooks.memory.exchanges import keep_exchanges
from ix_hooks.memory.scopes import Access, access_at

# Turns for one transaction, which bounds both memory and the time that other writers wait.
_BATCH = 200
# The turns that are read again each time, since an error may be fixed a prompt or two later.
_OVERLAP = 3
# The host writes the final reply a moment after it says that the turn has ended.
_LAG = 2.0


def learn(
    turns: Iterable[Turn], access: Access, scope: str, since: float = 0, unkept_until: float = -1
) -> tuple[Counter[str], list[Turn]]:
    """How many things of each kind were new, and the last few turns.

    Exchanges after `unkept_until` go to `scope`. Lessons are not drawn from turns before `since`.
    """
    scope = scope if scope in access.scopes else access.conversations
    teaches = settings.LESSONS.is_on() and not state.is_paused()
    learnt = Counter({"exchanges": 0, "lessons": 0})
    last: list[Turn] = []
    remaining = iter(turns)
    while batch := list(islice(remaining, _BATCH)):
        if _keeps_exchanges(access):
            wanted = [turn for turn in batch if turn.time > unkept_until]
            learnt["exchanges"] += keep_exchanges(wanted, scope, access.agent)
        if teaches:
            recent = [turn for turn in (*last, *batch) if turn.time >= since]
            learnt["lessons"] += learn_lessons(recent, access.repository, access.directory)
        last = [*last, *batch][-_OVERLAP:]
    return learnt, last


def learn_in_session(turns: Iterable[Turn], access: Access, scope: str, notes: Session) -> list[Turn]:
    """Returns the last few turns. They are read again next time, so `notes` has what was not to be kept."""
    _, last = learn(turns, access, scope, state.resumed_at(), float(notes.load("unkept") or -1))
    if last and not _keeps_exchanges(access):
        notes.save("unkept", repr(last[-1].time).encode())
    return last


def _keeps_exchanges(access: Access) -> bool:
    return settings.KEEP_EXCHANGES.is_on() and setting_values.admits(settings.CAPTURE_AGENTS, access.agent)


def _learn_new_part(path: str, access: Access) -> str:
    """Returns the session that the transcript is of."""
    session = ""
    bookmarks = Session(f"transcript {path}")  # so that it is pruned like a session's stamps
    end = time.monotonic() + _LAG
    size = -1
    while time.monotonic() < end:
        status = os.stat(path)
        if status.st_size != size:
            size = status.st_size
            inode, _, offset = (bookmarks.load("offset") or b"").partition(b" ")
            is_same_file = inode == b"%d" % status.st_ino and offset.isdigit() and int(offset) <= size
            turns = read_turns(path, int(offset) if is_same_file else 0)
            last = learn_in_session(turns, access, access.own, bookmarks)
            bookmarks.save("offset", b"%d %d" % (status.st_ino, last[0].offset))
            session = last[-1].session
            if last[-1].reply:
                break
        time.sleep(0.1)
    return session


def learn_and_share(access: Access, work: Callable[[], str]) -> None:
    """`work` learns, and returns the session that it learnt from."""
    if settings.LESSONS_MODE.value() != "network":
        work()
        return
    from ix_hooks.lessons.relay import background

    newest = background.newest_number()
    session = work()
    try:
        background.share(access.repository, session, newest)
    except IxError as error:
        notices.append(f"cannot share lessons: {error}")


if __name__ == "__main__":
    system.lower_priority()
    log = Log("ix-background", settings.DEBUG_LOG.value(), explain=False)
    try:
        here = access_at(sys.argv[2], MAIN_AGENT)
        learn_and_share(here, lambda: _learn_new_part(sys.argv[1], here))
    except Exception as error:
        notices.append(f"cannot learn from {sys.argv[1]}: {error}")
    for notice in notices:
        log.note("ERROR", notice)
