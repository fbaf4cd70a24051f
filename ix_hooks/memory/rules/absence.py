"""Tells whether any memory is stored, as opposed to exchanges and documents, without opening the database.

`ix-rules` asks before every tool call. The answer is kept in a file that has the modification time of
memory.db and is empty for no, so that the launcher can read it too, in `scripts/no-work`.
"""

import os
import time

from ix_hooks.core.platform import dirs

# Some shells and file systems know only whole seconds, and would miss a change that follows sooner.
_SETTLED_NS = 2_000_000_000


def may_have_memories() -> bool:
    mark = os.path.join(dirs.location("cache"), "has-memories")
    modified = _modified()
    if modified is None:
        return True
    if (status := _status(mark)) and status.st_mtime_ns == modified:
        return status.st_size > 0

    from contextlib import suppress  # which loads `collections`

    from ix_hooks.memory.item import MEMORY
    from ix_hooks.memory.schema import MEMORY as FILE

    query = "SELECT 1 FROM items WHERE scope IN (SELECT number FROM scopes) AND source = ? LIMIT 1"
    has_any = bool(FILE.rows(query, MEMORY))
    with suppress(OSError):  # then the next call asks again
        dirs.write_whole(mark, b"yes\n" if has_any else b"")
        os.utime(mark, ns=(modified, modified))
    return has_any


def _modified() -> int | None:
    """Return when memory.db last changed, unless that was only just now or its log holds more."""
    path = os.path.join(dirs.location("data"), "memory.db")
    database, log = _status(path), _status(f"{path}-wal")
    if log and log.st_size:
        return None
    if not database or time.time_ns() - database.st_mtime_ns < _SETTLED_NS:
        return None
    return database.st_mtime_ns


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None
