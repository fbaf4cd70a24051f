"""Tells whether any memory is stored, as opposed to exchanges and documents, without opening the database.

`ix-rules` asks before every tool call. The answer is kept in a file that has the modification time of
memory.db and is empty for no, so that the launcher can read it too, in `scripts/no-work`.
"""

import os
import time
from contextlib import suppress

from ix_hooks.core.platform import dirs

# Some shells and file systems know only whole seconds, and would miss a change that follows sooner.
_SETTLED_NS = 2_000_000_000


def has_memories() -> bool:
    mark = os.path.join(dirs.location("cache"), "has-memories")
    modified = _modified()
    with suppress(OSError):
        if (status := os.stat(mark)).st_mtime_ns == modified:
            return status.st_size > 0

    from ix_hooks.memory.item import MEMORY
    from ix_hooks.memory.schema import MEMORY as FILE

    query = "SELECT 1 FROM items WHERE scope IN (SELECT number FROM scopes) AND source = ? LIMIT 1"
    has_any = bool(FILE.rows(query, MEMORY))
    if modified:
        with suppress(OSError):  # then the next call asks again
            dirs.write_whole(mark, b"yes\n" if has_any else b"")
            os.utime(mark, ns=(modified, modified))
    return has_any


def _modified() -> int | None:
    """Return when memory.db last changed, unless that was only just now or its log holds more."""
    path = os.path.join(dirs.location("data"), "memory.db")
    with suppress(FileNotFoundError):
        if os.path.getsize(f"{path}-wal"):
            return None
    modified = os.stat(path).st_mtime_ns
    if time.time_ns() - modified < _SETTLED_NS:
        return None
    return modified
