"""Turns the paths that users and hosts give into the one spelling that we compare and store.

A path in a project is relative, with forward slashes, and is handled with `posixpath`. A path on the
machine is as `real_path` gives it. POSIX has one spelling already, so there is little to do there.
"""

import os
import sys

__all__ = [
    "IGNORES_CASE",
    "as_posix_text",
    "changed_ns",
    "fold_case",
    "forward_slashes",
    "is_absolute",
    "is_link",
    "long_path",
    "native_path",
    "path_below",
    "path_in",
    "real_path",
]

IGNORES_CASE = sys.platform == "win32"

if sys.platform == "win32":
    from ix_hooks.core.platform.windows.paths import (
        as_posix_text,
        changed_ns,
        fold_case,
        forward_slashes,
        is_absolute,
        is_link,
        long_path,
        native_path,
        path_below,
        path_in,
        real_path,
    )
else:

    def _unchanged(path: str) -> str:
        return path

    as_posix_text = fold_case = forward_slashes = long_path = native_path = _unchanged
    is_absolute, is_link = os.path.isabs, os.path.islink

    def real_path(path: str) -> str:
        """Return the one spelling of a place, which need not exist."""
        return os.path.realpath(path)

    def path_below(folder: str, path: str) -> str | None:
        """Spell a path from a folder, by their text alone. None if it is not in the folder."""
        if path == folder:
            return ""
        prefix = os.path.join(folder, "")
        if path.startswith(prefix):
            return path.removeprefix(prefix)
        return None

    def path_in(root: str, path: str, cwd: str) -> str | None:
        """Spell from a real folder the place that a path leads to from `cwd`. None if it lies outside."""
        return path_below(root, os.path.realpath(os.path.join(cwd, path)))

    def changed_ns(modified: int, ctime: int) -> int:
        """Return when a file last changed, given its `st_mtime_ns` and `st_ctime_ns`."""
        return ctime
