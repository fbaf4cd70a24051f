"""Decides which changes in a work tree were made by this agent's tool calls.

Each agent has a base of its own, which takes in everybody else's changes as they are seen. Say that the user
renames `total` in cart.py, and the agent then gives `add` there a new parameter. The agent's base for cart.py
gains the new name and keeps the old parameters, so that only `add` differs from it.

Where the author cannot be known, as after an MCP tool, the hint blames nobody. A file that the user saves
while the agent's script runs is taken for the script's work. So is the user's change to a file that the agent
then overwrites by a command. After a call that names its files, as an edit tool or `sed -i` does, only those
and their users are looked at. So a use that somebody else adds meanwhile may be reported later.
"""

import marshal
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property

from ix_hooks.core import disk
from ix_hooks.core.platform.paths import changed_ns
from ix_hooks.events.request import Request
from ix_hooks.features.edits import shared_git
from ix_hooks.features.edits.edit_record import VERIFY, EditRecord, FileState
from ix_hooks.features.edits.evidence import Evidence, Verdict
from ix_hooks.graph import open_graph
from ix_hooks.graph.verify import left_out, rewinding
from ix_hooks.graph.verify.base import MAX_PINNED_BYTES, Base, Changes, is_same, on_disk

_MAX_RUNNING = 10
_MAX_NEW_FILES = 200


class OwnChanges:
    """`changes` are this agent's alone, and `base` is the work tree without them.

    A new file is among them only once it differs from what was first written, but always in `with_new_files`.
    `uncommitted` are the files that anybody is known to have changed, before the base was pinned or since.
    """

    def __init__(self, base: Base, files: dict[str, FileState], looked_at: set[str]) -> None:
        self.uncommitted = looked_at | base.unknown
        dirty = base.dirty | {path: state.before for path, state in files.items()}
        self.base = Base(base.root, base.commit, dirty, base.unknown)
        self.base.pinned_at, self.base.index_written = base.pinned_at, base.index_written
        self._sides = [(path, state.before, state.seen) for path, state in sorted(files.items())]
        self.changes: Changes = {
            path: (state.before, state.seen)
            for path, state in sorted(files.items())
            if state.before is not None and state.before != state.seen
        }
        created = {path: state.seen for path, state in files.items() if state.is_new and state.seen}
        self.base.created = set(created)
        self.with_new_files: Changes = {path: (text, text) for path, text in created.items()} | self.changes
        self.doubtful = {path for path in self.with_new_files if files[path].is_doubtful}
        self.are_doubtful = bool(self.doubtful)
        # Whether any of these files differed from the commit before the agent changed it.
        self.rests_on_uncommitted = any(
            path in base.dirty or not files[path].starts_from_base() for path in self.with_new_files
        )

    @cached_property
    def state(self) -> str:
        """Give a checksum that changes whenever a file does that was looked at, whoever changed it."""
        # Marshal's format 2 is the last in which equal values are always spelt alike.
        return disk.checksum(marshal.dumps((self.base.root, self.base.pinned_at, self._sides), 2))


def own_changes(
    request: Request, hook: str, base: Base, since: float, is_wanted: Callable[[str], bool]
) -> OwnChanges:
    """Bring the agent's record up to date with its latest calls, which began after `since`."""
    record = EditRecord(request, hook, base.pinned_at)
    base.ask_git = lambda *arguments: shared_git.ask(request, hook, *arguments)
    evidence = Evidence(request, record, since, base)
    candidates = {*base.dirty, *record.files}
    if evidence.names_all():
        # Any other change can only be somebody else's, and is taken in when its file is next looked at.
        candidates |= evidence.others.claimed_paths()
    else:
        candidates = {*base.candidates, *record.files}
    if hook == VERIFY and evidence.may_reach_more and base.pinned_at:
        candidates.update(sorted(filter(is_wanted, base.new_files))[:_MAX_NEW_FILES])
    paths = set(filter(is_wanted, candidates | evidence.named)) - base.unknown
    paths -= left_out.by_user(base.root, paths)
    at_base = _before_tools(request, base, evidence, paths - candidates)
    at_base |= base.read(sorted(paths - record.files.keys() - at_base.keys()))
    paths -= left_out.by_git(base.root, [path for path in at_base.keys() - candidates if not at_base[path]])
    record.files = {path: state for path, state in record.files.items() if path in paths}
    room = MAX_PINNED_BYTES
    for path in sorted(paths):
        state = record.files.get(path) or FileState(at_base[path])
        try:
            now = on_disk(base.root, path)
        except disk.Unreadable:
            record.files.pop(path, None)
            continue
        if not is_same(state.seen, now):
            _take_in(state, now, evidence.verdict(path, state.seen, now))
        elif state.earlier and (verdict := evidence.late_verdict(path, state.earlier[1], now)):
            state.before, state.seen = state.earlier
            _take_in(state, now, verdict)
        elif path not in record.files:
            continue
        room -= len(now or b"")
        if room > 0 or state.claimed_at:
            record.files[path] = state
    left_running = [call for call in request.event.calls() if call.in_background]
    started = [(call.command, evidence.cwd_of(call), call.is_powershell) for call in left_running]
    record.running = list(dict.fromkeys(record.running + started))[-_MAX_RUNNING:]
    record.save()
    return OwnChanges(base, record.files, candidates | evidence.named)


def _before_tools(
    request: Request, base: Base, evidence: Evidence, paths: set[str]
) -> dict[str, bytes | None]:
    """Find what files held at the base without starting git, by undoing the edit tools' replacements.

    The graph is the proof: it must hold just that text, as written before the base was pinned.
    """
    if not paths or not base.pinned_at or not evidence.names_all():
        return {}
    graph = open_graph(request.project)
    if graph is None:
        return {}
    query = "SELECT stamp FROM files WHERE path = ? AND checksum = ? AND stamp != ''"
    found: dict[str, bytes | None] = {}
    with closing(graph):
        for path in paths:
            with suppress(disk.Unreadable):
                before = evidence.undone(path, disk.read(base.root, path))
                rows = graph.database.execute(query, (path, disk.checksum(before))) if before else ()
                if any(_changed_at(stamp) < base.pinned_at for (stamp,) in rows):
                    found[path] = before
    return found


def _changed_at(stamp: str) -> float:
    modified, ctime, _ = stamp.split(":")
    return changed_ns(int(modified), int(ctime)) / 1e9


def _take_in(state: FileState, now: bytes | None, verdict: Verdict | None) -> None:
    """Move what others did into the agent's base. Where both changed a line, nothing is left to blame."""
    if verdict:
        state.earlier, without_agent = None, verdict.original
    else:
        state.earlier, without_agent = (state.before, state.seen), now
    state.before = rewinding.merge(state.seen, without_agent, state.before)
    state.is_new = bool(verdict) and (state.is_new or state.before is None)
    if state.before is None:
        state.before = now  # a new file joins the base as first written
    state.seen = now
    if verdict:
        state.claimed, state.claimed_at, state.was_named = now, time.time(), verdict.was_named
        state.is_doubtful |= verdict.is_doubtful
