"""Starts a work tree's graph from a sibling's, which is then like a graph of its own that is behind.

The copy is brought up to date as a draft, so no reader ever sees what only the sibling has.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from ix_hooks.core.errors import Busy
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.clones import clone
from ix_hooks.core.platform.locks import lock
from ix_hooks.core.project import Project
from ix_hooks.core.work_trees import siblings
from ix_hooks.graph.index import fingerprint, store
from ix_hooks.graph.index.scan import Checksums


class Distance(NamedTuple):
    files: int  # that are in only one of a graph and a work tree, or differ
    was_updated: bool  # if so, the graph's free space may hold the text of files that it once had


def nearest_sibling(project: Project, checksums: Checksums) -> Project | None:
    """Find the sibling whose graph differs least from our files. None if a build would be less work."""
    nearest, least = None, Distance(len(checksums.paths), False)
    for sibling in siblings(project):
        if database := fingerprint.open_ours(sibling.graph_path):
            with closing(database), suppress(sqlite3.DatabaseError):
                if (distance := _distance(database, checksums)) < least:
                    nearest, least = sibling, distance
        if not any(least):
            break
    return nearest


def _distance(database: sqlite3.Connection, checksums: Checksums) -> Distance:
    theirs = dict(database.execute("SELECT path, checksum FROM files"))
    differing = [path for path in theirs.keys() & checksums.paths if theirs[path] != checksums[path]]
    was_updated = database.execute("SELECT 1 FROM meta WHERE key = 'revision' AND value > 1").fetchone()
    return Distance(len(differing) + len(theirs.keys() ^ checksums.paths), bool(was_updated))


@contextmanager
def draft_from(sibling: Project, project: Project, checksums: Checksums) -> Iterator[sqlite3.Connection]:
    """Give a copy of a sibling's graph, which becomes the project's if the block ends well.

    The caller holds the project's write lock. Raises DatabaseError if the sibling's graph is damaged.
    """
    draft = f"{project.graph_path}.draft"
    try:
        _copy(sibling, draft)
        with closing(store.open_for_writing(draft)) as database:
            # Or a reader that met the damage would discard the graph, and get the same one again.
            if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError(f"{sibling.graph_path} is damaged")
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("PRAGMA secure_delete = ON")  # for the sibling's root
            has_foreign_text = any(_distance(database, checksums))
            yield database
            if has_foreign_text:
                database.execute("VACUUM")  # deleting a row leaves its bytes, and stale copies of them
            database.execute("PRAGMA journal_mode = WAL")
        store.discard(project.graph_path)
        dirs.replace(draft, project.graph_path)
    finally:
        store.discard(draft)


def _copy(sibling: Project, draft: str) -> None:
    """Clone the file while it is at rest. SQLite copies one that a map is writing, as it was before."""
    store.discard(draft)
    log = f"{sibling.graph_path}-wal"
    with suppress(Busy, OSError), lock(sibling.write_lock, 0, "a map is running", shared=True):
        is_whole = not os.path.exists(log) or not os.path.getsize(log)
        if is_whole and clone(sibling.graph_path, draft):
            return
    store.discard(draft)
    os.close(dirs.open_private(draft, os.O_RDWR))
    with closing(store.connect_read_only(sibling.graph_path)) as original:
        original.execute("BEGIN")
        original.execute("SELECT * FROM meta")  # fails if it is locked, where a backup would wait for ever
        with closing(sqlite3.connect(draft)) as copy:
            original.backup(copy)
