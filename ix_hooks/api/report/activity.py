"""What the hooks told the agent in each session, what became of the breaks, and what is stored."""

from itertools import groupby

from ix_hooks.api import lessons
from ix_hooks.api.activity import entry_row, recent_entries, why_not_recording
from ix_hooks.api.answers import Row
from ix_hooks.api.memory.queries import page
from ix_hooks.api.report.outcomes import Outcomes
from ix_hooks.core.activity import Entry
from ix_hooks.core.text import shell_line
from ix_hooks.memory.scopes import Access

MAX_STORED = 1000


def activity(access: Access) -> Row:
    entries = recent_entries(access)
    memories = page(access, MAX_STORED, 0, scope=access.own, source=None, category=None, status=None)
    learnt = lessons.listed(access.repository, MAX_STORED)
    return {
        "note": why_not_recording(access),
        "sessions": _sessions(entries),
        "memories": [_with_command(row, "memory") for row in memories["results"]],
        "lessons": [_with_command(row, "lessons") for row in learnt["results"]],
        "isCut": memories["truncated"] or learnt["truncated"],
    }


def _with_command(row: Row, group: str) -> Row:
    return row | {"forget": shell_line("ix-hooks", group, "forget", row["id"])}


def _sessions(entries: list[Entry]) -> list[Row]:
    """Group the entries by session, the latest first."""
    outcomes = Outcomes(entries)
    by_session = groupby(sorted(entries, key=lambda entry: entry.session), lambda entry: entry.session)
    sessions = [
        {"id": session, "entries": [entry_row(entry) | {"breaks": outcomes.of(entry)} for entry in own]}
        for session, own in by_session
    ]
    return sorted(sessions, key=lambda session: session["entries"][-1]["time"], reverse=True)
