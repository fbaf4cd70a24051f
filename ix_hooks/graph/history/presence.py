"""Finds cheaply that a file or a definition is there, which nearly all that are cited are."""

from __future__ import annotations

import os
import posixpath
import time
from contextlib import suppress

from ix_hooks.core import disk
from ix_hooks.core.project import Project, own_git_directory
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.graph.history.departures import IS_CODE, is_on_mapped_branch
from ix_hooks.graph.history.removals import Removal
from ix_hooks.graph.index.store import open_snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Presence:
    """Each answer is True if the thing is there, False if it may just have gone, and None if it is unknown.

    The graph only says where to look, so one that is stale or missing never makes a thing seem gone.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._root = project.root
        self._graph = open_snapshot(project.graph_path)
        self._index: bytes | None = None

    def of_path(self, cited: str) -> bool | None:
        """Look for a path from the root, or the end of one."""
        if os.path.lexists(os.path.join(self._root, cited)):
            return True
        paths = self.files_ending(cited)
        if any(os.path.lexists(os.path.join(self._root, path)) for path in paths):
            return True
        if paths or cited.encode(errors="replace") in self._git_index():
            return False
        return None

    def files_ending(self, cited: str) -> list[str]:
        """List the mapped files and folders whose path ends so."""
        query = "SELECT '/' || path || '/' FROM files WHERE instr('/' || path || '/', ?) LIMIT 20"
        found = self._select(query, f"/{cited}/")
        return [f"{path.partition(f'/{cited}/')[0]}/{cited}"[1:] for (path,) in found]

    def of_name(self, name: str, owner: str) -> bool | None:
        verdict = None
        for path, stamp, qualified in self.definitions(name):
            if not is_owned(owner, qualified, path):
                continue
            verdict = False
            with suppress(OSError):
                if disk.stamp(os.stat(os.path.join(self._root, path))) == stamp:
                    return True
        return verdict

    def definitions(self, name: str) -> list[tuple[str, str, str]]:
        """List where a name was defined at the last map: the file, its stamp, and the qualified name."""
        query = "SELECT path, stamp, qualified FROM symbols JOIN files ON id = file WHERE name = ? LIMIT 500"
        return self._select(query, name)

    def unmapped_removals(self, path: str = "", name: str = "") -> list[Removal]:
        """List the places where the graph has a path or a name, for one that may just have gone."""
        if not is_on_mapped_branch(self._project):
            return []
        now = str(time.time())
        if path:
            return [Removal(now, "", found, "") for found in self.files_ending(path)]
        query = f"SELECT path, qualified FROM symbols JOIN files ON id = file WHERE name = ? AND {IS_CODE}"
        return [Removal(now, "", found, "", qualified) for found, qualified in self._select(query, name)]

    def _select(self, query: str, value: str) -> list[Any]:
        if self._graph:
            with suppress(sqlite3.DatabaseError):
                return self._graph.execute(query, (value,)).fetchall()
        return []

    def _git_index(self) -> bytes:
        """Read git's list of tracked files, which has those that the graph leaves out."""
        if self._index is None:
            self._index = b""
            with suppress(OSError), open(f"{own_git_directory(self._root)}/index", "rb") as file:
                self._index = file.read()
        return self._index


def is_owned(owner: str, qualified: str, path: str) -> bool:
    """Tell whether `owner.name` can mean a definition: by its class, or else by its module or package."""
    if not owner:
        return True
    outer = qualified.split(".")[-2:-1]
    if not outer:
        outer = posixpath.splitext(path)[0].split("/")[-2:]
    return owner.replace("_", "").lower() in [name.replace("_", "").lower() for name in outer]
