"""Learns exchanges and lessons from turns: those of a session that is under way, or of past transcripts."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice

from ix_hooks.api.memory.rules import notice_rules
from ix_hooks.api.past_transcripts import bookmark_of, note_transcript, stored_sessions_of, transcripts_of
from ix_hooks.api.withholding import Sieve, withhold
from ix_hooks.core import settings
from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.privacy.faults import require_sound_settings
from ix_hooks.core.privacy.journal import EXCHANGES, LESSONS, Journal, exclusive
from ix_hooks.core.privacy.switches import is_paused, keeps_exchanges, learns_lessons
from ix_hooks.core.repository import first_seen, record_repository
from ix_hooks.core.session import Session
from ix_hooks.events.event import DEFAULT_HOST, MAIN_AGENT
from ix_hooks.events.transcript import Turn
from ix_hooks.hosts.transcripts import all_transcripts, host_of, read_turns, start_directory
from ix_hooks.lessons.learning import learn_lessons
from ix_hooks.memory.exchanges import is_worth_keeping_unanswered, keep_exchanges
from ix_hooks.memory.handoff.place import place_at
from ix_hooks.memory.scopes import Access, access_at

# Turns for one transaction, which bounds both memory and the time that other writers wait.
_BATCH = 200
# The turns that are read again each time, since an error may be fixed a prompt or two later.
_OVERLAP = 3
# The host writes the final reply a moment after it says that the turn has ended.
_LAG = 2.0
# The seconds after a turn for which the work tree is taken to be on the same branch.
_JUST_NOW = 60


def learn(
    turns: Iterable[Turn], access: Access, scope: str, record: Journal | None = None, host: str = DEFAULT_HOST
) -> tuple[Counter[str], list[Turn]]:
    """Learn from turns, and return how much of each kind was new, and the last few. Exchanges go to `scope`.

    A caller with many transcripts gives one `record`, so that the journal is read once.
    """
    if scope not in access.scopes:
        scope = access.conversations
    record = record or Journal()
    learnt = Counter({EXCHANGES: 0, LESSONS: 0})
    last: list[Turn] = []
    remaining = iter(turns)
    while batch := list(islice(remaining, _BATCH)):
        with exclusive():
            sieve = Sieve(access, record)
            require_sound_settings()
            sieve.note_read(batch)
            if keeps_exchanges(access.agent):
                wanted = [turn for turn in batch if sieve.allows(turn, EXCHANGES)]
                learnt[EXCHANGES] += keep_exchanges(wanted, scope, access)
                notice_rules(wanted, access, host)
            if learns_lessons():
                learnt[LESSONS] += _learn_lessons([*last, *batch], sieve, access)
        _note_compactions(batch)
        last = [*last, *batch][-_OVERLAP:]
    return learnt, last


def _note_compactions(turns: list[Turn]) -> None:
    """Note when a session was compacted, in case its hook did not run."""
    for turn in turns:
        if turn.compacted:
            session = Session(turn.session)
            with suppress(OSError):  # as in a sandbox
                if turn.compacted > session.compacted_at():
                    session.note_compaction(turn.compacted)


def _learn_lessons(turns: list[Turn], sieve: Sieve, access: Access) -> int:
    """Learn from each run of allowed turns apart, since a withheld turn may have held the real fix."""
    added = 0
    for is_allowed, run in groupby(turns, lambda turn: sieve.allows(turn, LESSONS)):
        if is_allowed:
            added += learn_lessons(list(run), access.repository, access.directory)
    return added


def learn_in_session(
    turns: Iterable[Turn], access: Access, scope: str, notes: Session, host: str = DEFAULT_HOST
) -> list[Turn]:
    """Learn from a session that is under way, and return its last few turns."""
    if access.project:
        record_repository(access.project)
    return learn(_with_earlier_notes(turns, notes), access, scope, host=host)[1]


def _with_earlier_notes(turns: Iterable[Turn], notes: Session) -> Iterator[Turn]:
    """Withhold what 0.3.0 noted as off in its own way, for a session that has outlasted the upgrade."""
    unkept_until = float(notes.load("unkept") or "-inf")
    resumed_at = dirs.read_text(os.path.join(dirs.location("state"), "lessons-resumed")) or ""
    for turn in turns:
        if turn.time <= unkept_until:
            withhold([turn], [EXCHANGES])
        if resumed_at.isdigit() and turn.time < int(resumed_at) <= time.time():
            withhold([turn], [LESSONS])
        yield turn


def _learn_new_part(path: str, access: Access) -> str:
    """Learn from what the transcript has gained since its bookmark, and return its session."""
    session = ""
    bookmarks = Session(f"transcript {path}")  # so that it is pruned like a session's stamps
    note_transcript(bookmarks, path)
    end = time.monotonic() + _LAG
    size = -1
    while time.monotonic() < end:
        status = os.stat(path)
        if status.st_size != size:
            size = status.st_size
            host, turns = host_of(path), read_turns(path, bookmark_of(path))
            if host != DEFAULT_HOST:
                turns = _with_branch(turns, access.directory)
            last = learn_in_session(_ended(turns, bookmarks), access, access.own, bookmarks, host)
            bookmarks.save("offset", b"%d %d" % (status.st_ino, last[0].offset))
            session = last[-1].session
            if last[-1].reply:
                break
        time.sleep(0.1)
    return session


def _with_branch(turns: Iterable[Turn], directory: str) -> Iterator[Turn]:
    """Give the present branch to a turn that has just ended, if its transcript names none."""
    for turn in turns:
        if not (turn.branch or turn.is_over) and time.time() - turn.ended < _JUST_NOW:
            turn.branch = place_at(directory).branch
        yield turn


def _ended(turns: Iterable[Turn], bookmarks: Session) -> Iterator[Turn]:
    """Mark as over a turn that the end of the session cut off."""
    ended = bookmarks.load("ended") or b""
    for turn in turns:
        if ended.isdigit() and turn.ended <= int(ended) and is_worth_keeping_unanswered(turn):
            turn.is_over = True
        yield turn


def learn_and_share(access: Access, work: Callable[[], str]) -> None:
    """Run `work`, which learns and returns its session, and share what is new if there is a relay."""
    if settings.LESSONS_MODE.value() != "network":
        work()
        return
    from ix_hooks.lessons.relay import background

    newest = background.newest_number()
    session = work()
    try:
        background.share(access.repository, session, newest)
    except IxError as error:
        notify(f"cannot share lessons: {error}")


def learn_new_part(path: str, directories: list[str]) -> None:
    """Do the work of `ix-learn`'s job, for a transcript whose session works in the last directory."""
    access = access_at(directories[-1], MAIN_AGENT)
    learn_and_share(access, lambda: _learn_new_part(path, access))


def learn_transcripts(
    here: Access, files: Sequence[str], progress: Callable[[str, int, int], None] | None
) -> Counter[str]:
    """Learn from these files, or else all of the project's. Count them, and the new exchanges and lessons."""
    if files:
        work = [(file, _owner(file, here)) for file in files]
    else:
        # Each in its own work tree, from whose root the paths in its lessons are counted.
        found = transcripts_of(here, all_transcripts())
        work = [(file, access_at(directory, here.agent)) for file, directory in found]
    if not settings.KEEP_EXCHANGES.is_on():
        notify("IX_KEEP_EXCHANGES is off, so no exchange is kept")
    if is_paused():
        notify("lessons are paused, so none is learnt")
    counts = Counter(transcripts=len(work), exchanges=0, lessons=0)
    journal = Journal()
    for done, (file, access) in enumerate(work, 1):
        counts.update(_learn_past(read_turns(file), access, journal, host_of(file)))
        if progress:
            progress("Transcripts", done, len(work))
    if not files:
        for host, directory, turns in stored_sessions_of(here):
            counts.update(_learn_past(turns, access_at(directory, here.agent), journal, host), transcripts=1)
    return counts


def _learn_past(turns: Iterable[Turn], access: Access, journal: Journal, host: str) -> Counter[str]:
    since = first_seen(access.repository)
    return learn((turn for turn in turns if turn.time >= since), access, access.own, journal, host)[0]


def _owner(file: str, here: Access) -> Access:
    """Give a transcript to the project that it was recorded in, if that is on this machine."""
    directory = start_directory(file)
    if directory is None and os.path.getsize(file):
        raise IxError(f"{file} holds no conversation", "Give a transcript as its host wrote it, in UTF-8")
    there = access_at(directory, here.agent) if directory else here
    return there if there.project else here
