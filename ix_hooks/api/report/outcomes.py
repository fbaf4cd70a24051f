"""What became of the breaks that were reported.

Each is looked for by running `verify` against the commit of that time. That it is not found proves nothing
where `verify` could not have seen it, so the outcome is then not known.
"""

from ix_hooks.api.answers import Row
from ix_hooks.api.queries.verification import Outcome, compare
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import disk, git
from ix_hooks.core.activity import Entry
from ix_hooks.core.errors import IxError
from ix_hooks.graph.verify.base import Base, commits_left, decoded, is_merging, is_verified, on_disk
from ix_hooks.graph.verify.findings import STILL_TO_DO, mark_of_source
from ix_hooks.graph.verify.gaps import NOT_CODE, WHOLE_TREE

FIXED, BROKEN, UNKNOWN = "fixed", "still broken", "not known"
# Each base that breaks were reported against costs a run of `verify`, so only the latest are checked.
MAX_BASES = 5


class Outcomes:
    def __init__(self, entries: list[Entry]) -> None:
        reported = [each for entry in entries for each in entry.breaks]
        self._marks = {mark for each in reported for mark in each["marks"]}
        first_told = {_base_of(each): entry.time for entry in reversed(entries) for each in entry.breaks}
        self._now = {base: _verified(*base, first_told[base]) for base in list(first_told)[:MAX_BASES]}

    def of(self, entry: Entry) -> list[Row]:
        return [{"text": each["text"], "outcome": self._outcome(each)} for each in entry.breaks]

    def _outcome(self, reported: Row) -> str:
        now = self._now.get(_base_of(reported))
        if not now:
            return UNKNOWN
        if any(set(found.marks()) & set(reported["marks"]) for found in now.breaks):
            return BROKEN
        if _is_unchecked(reported, now) or self._may_have_moved(reported, now):
            return UNKNOWN
        # The commit lacks what the line relied on, so it cannot show that this is gone.
        if reported["isUncommitted"] and reported["kind"] not in STILL_TO_DO and _may_stand(reported):
            return UNKNOWN
        return FIXED

    def _may_have_moved(self, reported: Row, now: Outcome) -> bool:
        """Look for a break that was never reported, and may be this one after an edit or a move."""
        others = [found for found in now.breaks if self._marks.isdisjoint(found.marks())]
        _, content = now.changes.get(reported["path"], (b"", b""))
        if content is None:  # the file is gone, perhaps under another name
            return bool(others)
        if reported["kind"] in STILL_TO_DO:  # the first use was reported for all
            return any(found.kind in STILL_TO_DO for found in others)
        return any(found.path == reported["path"] for found in others)


def _base_of(reported: Row) -> tuple[str, str]:
    return reported["root"], reported["commit"]


def _verified(root: str, commit: str, since: float) -> Outcome | None:
    """Return None if the work tree is gone, is in a merge, or has left the work on another branch."""
    workspace = Workspace(root)
    try:
        if not commit or workspace.project.root != root or is_merging(root):
            return None
        if git.run(git.command(root, "rev-list", "-1", commit, *commits_left(root, since), "^HEAD", "--")):
            return None
        return compare(workspace, Base(root, commit, {}, set()))
    except IxError:
        return None


def _is_unchecked(reported: Row, now: Outcome) -> bool:
    """Tell whether `verify` had doubts of the break's file, or could not read one that may be its cause."""
    if any(gap.path in (reported["path"], WHOLE_TREE) for gap in now.unchecked if gap.reason != NOT_CODE):
        return True
    return any(is_verified(gap.path) for gap in now.uncompared)


def _may_stand(reported: Row) -> bool:
    """Tell whether the line that was reported may be in its file still."""
    path = reported["path"]
    try:
        lines = decoded(on_disk(reported["root"], path), path).split("\n")
    except disk.Unreadable:
        return True
    return any(mark_of_source(path, line.strip()) in reported["marks"] for line in lines if line.strip())
