"""`activity`: what each hook told the model."""

import json
from collections.abc import Sequence
from contextlib import suppress

from ix_hooks.api.answers import Answer, Row
from ix_hooks.core import activity
from ix_hooks.core.activity import Entry
from ix_hooks.core.errors import Busy
from ix_hooks.core.json_lines import iso_time
from ix_hooks.core.privacy.faults import describe_faults
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory.item import DOCUMENT, MEMORY
from ix_hooks.memory.keywords import oldest_kept
from ix_hooks.memory.schema import MEMORY as MEMORY_FILE
from ix_hooks.memory.scopes import Access


def list_activity(access: Access, session: str = "", limit: int | None = None) -> Answer:
    """List the latest entries of a repository, oldest first. `session` is an id, or the beginning of some.

    `note` says why nothing is being recorded, or else why the list is empty.
    """
    entries = recent_entries(access)
    if any(entry.session == session for entry in entries):
        found = [entry for entry in entries if entry.session == session]
    else:
        found = [entry for entry in entries if entry.session.startswith(session)]
    shown = found
    if limit is not None:
        shown = found[max(0, len(found) - limit) :]
    note = why_not_recording(access)
    if not note and not entries:
        note = "No hook has told the model anything here yet"
    elif not note and not found:
        note = f"No session with activity here has an id that begins with {session}"
    rows = [entry_row(entry) for entry in shown]
    return Answer({"results": rows, "total": len(found), "truncated": len(shown) < len(found), "note": note})


def recent_entries(access: Access) -> list[Entry]:
    with suppress(OSError, Busy):  # a sandbox may let us read and not write
        activity.prune()
    return _without_expired(activity.entries_of(access.repository))


def may_be_conversation(ids: Sequence[str]) -> bool:
    """Say whether any of these is something other than a memory, a document's section or a lesson."""
    listed = json.dumps(list(ids))
    among = "id IN (SELECT value FROM json_each(?))"
    items = f"SELECT id FROM items JOIN bodies USING (number) WHERE {among} AND source IN (?, ?)"
    others = [*MEMORY_FILE.rows(items, listed, MEMORY, DOCUMENT)]
    others += LESSONS.rows(f"SELECT id FROM lessons WHERE {among}", listed)
    return bool(set(ids) - {identity for (identity,) in others})


def _without_expired(entries: list[Entry]) -> list[Entry]:
    """Leave out what quotes an exchange that has expired. Both leave the disk when a turn is next learnt."""
    if not any(entry.quotes for entry in entries):
        return entries
    query = "SELECT id, digest FROM items JOIN bodies USING (number) WHERE expires AND time < ?"
    expired = {mark for marks in MEMORY_FILE.rows(query, oldest_kept()) for mark in marks}
    return [entry for entry in entries if expired.isdisjoint(entry.quotes)]


def why_not_recording(access: Access) -> str:
    if switch := activity.switch_that_is_off():
        return f"Nothing is recorded while {switch} is off"
    if access.place().is_disabled():
        return "Nothing is recorded while this repository is disabled. Run `ix-hooks enable`"
    return describe_faults()


def entry_row(entry: Entry) -> Row:
    return {
        "time": iso_time(entry.time),
        "session": entry.session,
        "hook": entry.hook,
        "text": entry.text,
        "agent": entry.agent,
        "decision": entry.decision,
        "tokens": entry.tokens,
        "milliseconds": entry.milliseconds,
    }
