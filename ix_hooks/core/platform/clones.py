"""Copies a large file by reflink, where the file system can, so that the two share their blocks."""

import os
import sys

from ix_hooks.core.platform import processes

_SECONDS = 300


def clone(source: str, target: str) -> bool:
    """Copy a file with its mode, and say whether that was done. Windows has no `cp`.

    Another process does it, since closing a database's file here would drop SQLite's locks on it.
    """
    if sys.platform == "win32":
        return False
    flag = "-c" if sys.platform == "darwin" else "--reflink=auto"
    return processes.run(["/bin/cp", flag, source, target], _SECONDS, dict(os.environ)).returncode == 0
