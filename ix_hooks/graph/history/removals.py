"""A work tree's record of what has been removed, so that a hook need not search history.

It is three text files: one grows with each new commit, one is of what is not committed, and `departures`
writes the third. None holds anything from memory. A row only raises a suspicion, as the thing may have moved
or come back since.
"""

from __future__ import annotations

import os
from contextlib import suppress

from ix_hooks.core.errors import IxError
from ix_hooks.core.jobs import Job
from ix_hooks.core.platform import dirs
from ix_hooks.core.project import Project, own_git_directory
from ix_hooks.core.stamps import Stamps
from ix_hooks.graph.history.departures import DEPARTED

_COMMITTED, _UNCOMMITTED, _SLOW = "removals", "removals-uncommitted", "removals-slow"
_MAX_ROWS = 100_000
_BACKGROUND_SECONDS, _AFTER_MAP_SECONDS = 300, 2


class Removal:
    """`revision` had the thing at `path`. A file that was renamed has a `new_path`.

    What only the graph has seen has no revision, and a definition then has its `qualified` name.
    """

    def __init__(self, time: str, revision: str, path: str, new_path: str, qualified: str = "") -> None:
        self.time = float(time)
        self.revision = revision
        self.path = path
        self.new_path = new_path
        self.qualified = qualified


class Removals:
    """`seconds` bounds each use of git. What takes longer is left to the background."""

    def __init__(self, project: Project, seconds: float) -> None:
        self._project = project
        self._seconds = seconds
        self._stamps = Stamps(project)
        self._texts: dict[str, bytes] = {}
        self._is_updated = False

    def of(self, key: str, is_suspect: bool) -> list[Removal]:
        """List the removals of a name, or of `/` and the name of a file or folder, newest first.

        Git is asked only if a commit or a map has happened since it last was, or if the caller has seen a
        sign of a later change, and so `is_suspect`.
        """
        if not self._project.is_git():
            return self._rows(DEPARTED, key)
        if not self._is_updated and (is_suspect or self._heading(_UNCOMMITTED) != self._state()):
            self.try_update()
        return [row for name in (_UNCOMMITTED, _COMMITTED, DEPARTED) for row in self._rows(name, key)]

    def try_update(self) -> None:
        self._is_updated = True
        try:
            self.update(reads_history=self._stamps.recent(_SLOW, _BACKGROUND_SECONDS) is None)
        except IxError:
            with suppress(OSError, IxError):  # a sandbox may let nothing be written
                if self._stamps.claim(_SLOW, _BACKGROUND_SECONDS):
                    removals_job(self._project).request()

    def update(self, reads_history: bool = True, is_last_try: bool = False) -> None:
        from ix_hooks.core import git
        from ix_hooks.graph.history import diffs
        from ix_hooks.graph.history.local_git import ask_git

        root, state = self._project.root, self._state()
        head = ask_git(root, self._seconds, "rev-parse", "--quiet", "--verify", "HEAD").strip()
        uncommitted = diffs.uncommitted(root, head, self._seconds) if head else []
        known = self._heading(_COMMITTED)
        if head and known != head:
            self._save(_UNCOMMITTED, "", uncommitted)
            if not reads_history:
                return
            rows = self._text(_COMMITTED).decode(errors="replace").split("\n")[1:-1]
            try:
                rows = diffs.committed(root, head, known, self._seconds) + rows
            except git.GitError:
                # A partial clone lacks its past. The record then starts here, so that nobody waits again.
                if not is_last_try:
                    raise
            self._save(_COMMITTED, head, rows)
        self._save(_UNCOMMITTED, state, uncommitted)

    def _state(self) -> str:
        """Describe the files that a commit, a checkout or a map changes. Without a graph, edits go unseen."""
        if not os.path.exists(self._project.graph_path):
            return os.urandom(8).hex()
        own, graph = own_git_directory(self._project.root), self._project.graph_path
        paths = [f"{own}/HEAD", f"{own}/logs/HEAD", f"{own}/index", graph, f"{graph}-wal"]
        marks = []
        for path in paths:
            with suppress(OSError):
                status = os.stat(path)
                if status.st_size:  # a mere reader makes an empty log
                    marks.append(f"{status.st_mtime_ns}:{status.st_size}")
        return " ".join(marks)

    def _text(self, name: str) -> bytes:
        if name not in self._texts:
            self._texts[name] = b""
            with suppress(OSError), open(self._stamps.path(name), "rb") as file:
                self._texts[name] = file.read()
        return self._texts[name]

    def _heading(self, name: str) -> str:
        heading = self._text(name)[:400].partition(b"\n")[0].decode(errors="replace")
        if "\0" in heading:  # as a power cut leaves it, and git could not be given it
            return ""
        return heading

    def _save(self, name: str, heading: str, rows: list[str]) -> None:
        kept = list(dict.fromkeys(rows))[:_MAX_ROWS]
        self._texts[name] = "\n".join([heading, *kept, ""]).encode(errors="replace")
        with suppress(OSError):  # then it serves this request alone
            dirs.write_whole(self._stamps.path(name), self._texts[name])

    def _rows(self, name: str, key: str) -> list[Removal]:
        found = []
        for rest in self._text(name).split(f"\n{key}\t".encode(errors="replace"))[1:]:
            with suppress(TypeError, ValueError):  # a damaged row
                found.append(Removal(*rest[: rest.find(b"\n")].decode(errors="replace").split("\t")))
        return found


def removals_job(project: Project) -> Job:
    work = "ix_hooks.graph.history.removals:update_removals"
    return Job(Stamps(project).directory, "removals-job", work, project.root)


def update_removals(root: str, items: list[str]) -> None:
    project = Project(root)
    Removals(project, _BACKGROUND_SECONDS).update(is_last_try=True)
    Stamps(project).forget(_SLOW)


def keep_removals_current(project: Project) -> None:
    """Update the record after a map, which spares the next prompt's hook from asking git."""
    if project.is_git() and os.path.exists(os.path.join(dirs.location("data"), "memory.db")):
        Removals(project, _AFTER_MAP_SECONDS).try_update()
