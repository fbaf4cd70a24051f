"""Creates a `Database`'s file, and brings it to the current format. The caller holds its lock exclusively."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing

from ix_hooks.core.platform import dirs
from ix_hooks.core.sqlite import sqlite3

Migration = Callable[[sqlite3.Connection], None]

APPLICATION_ID = 0x69786821
KEPT_BACKUPS = 2


def create(path: str) -> None:
    """Create the database atomically, so that an empty file at `path` always means corruption."""
    draft = f"{path}.draft"
    for leftover in (f"{path}-wal", f"{path}-shm", f"{draft}-journal"):
        dirs.remove(leftover)
    _make_empty(draft)
    with closing(sqlite3.connect(draft)) as database:
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    dirs.replace(draft, path)


def migrate(database: sqlite3.Connection, path: str, version: int, migrations: Sequence[Migration]) -> None:
    """Back the file up, and then apply the migrations that it lacks in one transaction."""
    if 0 < version < len(migrations):
        draft = f"{path}.backup-draft"
        _make_empty(draft)
        try:
            database.execute("VACUUM INTO ?", (draft,))
            dirs.replace(draft, f"{path}.backup-{version}")
        finally:
            dirs.remove(draft)  # a part of a copy would keep the disk full
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("BEGIN IMMEDIATE")
    for migration in migrations[version:]:
        migration(database)
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {len(migrations)}")
    database.execute("COMMIT")
    for number in range(1, version + 1 - KEPT_BACKUPS):
        dirs.remove(f"{path}.backup-{number}")


def _make_empty(path: str) -> None:
    """Create a private, empty file. SQLite would make it, and so its side files, readable by others."""
    os.close(dirs.open_private(path, os.O_RDWR | os.O_TRUNC))
