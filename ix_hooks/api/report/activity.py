"""What the hooks told the agent in each session, what became of the breaks, and what is stored."""

from functools import cache
from itertools import groupby

from ix_hooks.api import lessons
from ix_hooks.api.activity import entry_row, recent_entries, why_not_recording
from ix_hooks.api.answers import Row
from ix_hooks.api.memory.queries import page
from ix_hooks.api.queries.verification import compare
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import git
from ix_hooks.core.activity import Entry
from ix_hooks.core.errors import IxError
from ix_hooks.core.text import shell_line
from ix_hooks.graph.verify.base import Base
from ix_hooks.graph.verify.findings import Finding
from ix_hooks.memory.scopes import Access

FIXED, BROKEN, UNKNOWN = "fixed", "still broken", "not known"
MAX_STORED = 1000
# Each base that breaks were reported against costs a run of `verify`, so only the latest are checked.
MAX_BASES = 5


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


class Outcomes:
    """Tells whether a reported break is there still, by running `verify` against the commit of that time."""

    def __init__(self, entries: list[Entry]) -> None:
        bases = ((each["root"], each["commit"]) for entry in reversed(entries) for each in entry.breaks)
        self._checked = list(dict.fromkeys(bases))[:MAX_BASES]
        self._breaks_since = cache(_breaks_since)

    def of(self, entry: Entry) -> list[Row]:
        return [{"text": each["text"], "outcome": self._outcome(each)} for each in entry.breaks]

    def _outcome(self, reported: Row) -> str:
        base = (reported["root"], reported["commit"])
        if base not in self._checked or (breaks := self._breaks_since(*base)) is None:
            return UNKNOWN
        if any(set(found.marks()) & set(reported["marks"]) for found in breaks):
            return BROKEN
        return FIXED


def _breaks_since(root: str, commit: str) -> list[Finding] | None:
    """Return None if the work tree is gone, or is now on a branch that lacks the commit."""
    workspace = Workspace(root)
    try:
        if workspace.project.root != root:
            return None
        if commit:
            git.run(git.command(root, "merge-base", "--is-ancestor", commit, "HEAD"))
        return compare(workspace, Base(root, commit, {}, set())).breaks
    except IxError:
        return None
