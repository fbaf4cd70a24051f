"""Finds and removes the graphs of projects that are gone."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ix_hooks.core.errors import Busy
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.locks import lock
from ix_hooks.core.platform.paths import is_link
from ix_hooks.core.project import Project
from ix_hooks.core.session import KEPT_DAYS
from ix_hooks.core.stamps import Stamps
from ix_hooks.graph.history.removals import keep_removals_current
from ix_hooks.graph.index.background import map_job
from ix_hooks.graph.index.gone_trees import gone_graphs, is_missing
from ix_hooks.graph.index.store import EXTRACTIONS, connect_read_only
from ix_hooks.graph.index.update import update

_DAY = 86400
_MAP_SECONDS = 120


class Leftover(NamedTuple):
    directory: Path
    root: str  # empty for a graph that is unfinished or unreadable, and so of use to no project
    size: int


def map_and_prune(root: str, edited: list[str]) -> None:
    """Do the work of a background map, and remove the graphs that are left over.

    Those of work trees go at once. Others go when long idle: a folder that is gone may be on a disk
    that will be mounted again.
    """
    project = Project(root)
    remove_gone_trees()
    update(project)
    keep_removals_current(project)
    if Stamps(project).claim("pruned", _DAY):
        with suppress(OSError):
            list(remove_leftovers(dry_run=False, idle_days=KEPT_DAYS))


def remove_gone_trees(project: Project | None = None) -> None:
    """Remove the graphs of the work trees that are gone: all, or those of one project's repository."""
    for directory in gone_graphs(project):
        with suppress(Busy, OSError), _locked(Path(directory), wait=0):
            dirs.remove_tree(directory)


def remove_leftovers(dry_run: bool, idle_days: float = 0) -> Iterator[Leftover]:
    for directory in sorted(Path(dirs.location("cache"), "graphs").glob("*/")):
        graph = _database_in(directory)
        if idle_days and not (graph.exists() and time.time() - graph.stat().st_mtime > idle_days * _DAY):
            continue
        # A map that holds a lock may not have written its root yet.
        with suppress(Busy), _locked(directory, wait=0):
            root = _root(directory)
            if not is_link(str(directory)) and _is_leftover(root, directory):
                size = sum(file.lstat().st_size for file in directory.rglob("*"))
                if not dry_run:
                    dirs.remove_tree(str(directory))
                yield Leftover(directory, root, size)


def graph_roots() -> list[str]:
    """List the folder of each graph that can be read."""
    return list(filter(None, map(_root, Path(dirs.location("cache"), "graphs").glob("*/"))))


def remove_graph(directory: Path) -> None:
    """Delete a graph once no map is writing it, or the map would leave its files behind."""
    if not directory.is_dir():
        return
    map_job(str(directory)).cancel()
    try:
        with _locked(directory, _MAP_SECONDS):
            dirs.remove_tree(str(directory))
    except Busy:
        dirs.remove_tree(str(directory))  # the user asked for it, and a stuck map must not prevent that


@contextmanager
def _locked(directory: Path, wait: float) -> Iterator[None]:
    """Keep maps away from a graph. Raises Busy if one is still at work after `wait` seconds."""
    busy = "a map is running"
    with lock(map_job(str(directory)).lock_path, wait, busy), lock(f"{directory}/write.lock", wait, busy):
        yield
    if not dirs.CAN_DELETE_OPEN_FILES:
        with suppress(OSError):
            directory.rmdir()  # if all else in it was deleted, only the two locks kept it


def _is_leftover(root: str, directory: Path) -> bool:
    if not root:
        # Without a graph, the directory holds only the stamps of a project that Ix maps.
        return _database_in(directory).exists()
    return is_missing(root)


def _database_in(directory: Path) -> Path:
    """Give the graph. A repository whose main tree is not mapped, or that is bare, has only extractions."""
    graph = directory / "graph.db"
    return graph if graph.exists() else directory / EXTRACTIONS


def _root(directory: Path) -> str:
    try:
        with closing(connect_read_only(str(_database_in(directory)))) as database:
            row = database.execute("SELECT value FROM meta WHERE key = 'root'").fetchone()
    except (sqlite3.Error, OSError):
        return ""
    return os.fsdecode(row[0]) if row else ""
