"""Reads the end of a transcript. Hooks wait for it, so this loads nothing that learning needs."""

import os

from ix_hooks.events.payload import Table, unpacked

_TAIL = 128 * 1024
# The tool results that count as just seen.
RESULTS = 4


def tail_of(path: str, size: int = _TAIL) -> bytes:
    """Return a file's last bytes, which may begin inside a row. One that cannot be read has none."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read()
    except OSError:
        return b""


def row_of(line: bytes) -> Table:
    """Parse a line of a tail. The first and the last may be only a part of a row, and give an empty one."""
    return unpacked(line) or {}
