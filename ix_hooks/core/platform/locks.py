"""Locks on files. The death of a process releases those that it holds."""

from __future__ import annotations

import os
import sys
import time

from ix_hooks.core.errors import Busy
from ix_hooks.core.platform import dirs


class Lock:
    """A lock that is held. Leaving a `with` block releases it."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def __enter__(self) -> Lock:
        return self

    def __exit__(self, *error: object) -> None:
        self.release()

    def release(self) -> None:
        os.close(self.descriptor)


def lock(path: str, wait: float, busy: str, shared: bool = False) -> Lock:
    """Take a lock, or raise Busy after `wait` seconds. `busy` says what its holder is doing."""
    if held := try_lock(path, wait, shared):
        return held
    raise Busy(busy, "Try again when it has finished")


def try_lock(path: str, wait: float = 0, shared: bool = False) -> Lock | None:
    """Take a lock, or return None after `wait` seconds."""
    deadline = time.monotonic() + wait
    while (descriptor := _open_locked(path, shared)) is None:
        if time.monotonic() >= deadline:
            return None
        time.sleep(0.02)
    return Lock(descriptor)


def _open_locked(path: str, shared: bool) -> int | None:
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import files

        dirs.make_private(os.path.dirname(path))
        return files.open_locked(path, shared)
    import fcntl

    try:
        descriptor = dirs.open_private(path, os.O_RDWR)  # NFS locks only what is open for writing
    except OSError:
        if not os.path.isfile(path):
            raise
        descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
