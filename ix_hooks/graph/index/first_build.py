"""Writes a graph where there is none, straight to its file: a log would have every page written twice.

The build takes none of SQLite's locks, so no reader waits. Readers pass over the file until it has the
format's stamp, which is written when all else is on disk. What a kill leaves has none, and is discarded.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ix_hooks.core.platform import dirs
from ix_hooks.graph.index import store

# Only the text index is written out of order. It takes about a kilobyte a file, and more cache gains nothing.
_MOST_CACHE = 100_000


class _Unlogged(sqlite3.Connection):
    """Its commit is not atomic."""


@contextmanager
def first_build(path: str, files: int = 0) -> Iterator[sqlite3.Connection]:
    """Give an empty database in the place of whatever is at `path`. The caller holds the write lock."""
    store.discard(path)
    os.close(dirs.open_private(path, os.O_RDWR))
    address = f"{store.uri_of(path)}?nolock=1"
    try:
        with closing(sqlite3.connect(address, uri=True, isolation_level=None, factory=_Unlogged)) as database:
            store.tune(database, journal="MEMORY", cache=min(4000 + files, _MOST_CACHE))
            database.execute("PRAGMA user_version = 0")  # a header, without which readers would see damage
            yield database
    except BaseException:
        os.truncate(path, 0)  # or a disk that it has filled would stay full
        raise
    with closing(store.open_for_writing(path)) as database:
        mark_finished(database)


def mark_finished(database: sqlite3.Connection) -> None:
    """Stamp a graph, in the transaction that builds it. A first build is stamped when it ends."""
    if not isinstance(database, _Unlogged):
        database.execute(f"PRAGMA user_version = {store.FORMAT}")
