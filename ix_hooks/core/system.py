"""Locks, deadlines and detached processes: all that depends on the operating system. POSIX only."""

from __future__ import annotations

import fcntl
import os
import sys
import time

from ix_hooks.core import dirs, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def try_lock(path: str, wait: float = 0, shared: bool = False) -> int | None:
    """Take a lock, or return None after `wait` seconds.

    Closing the returned descriptor releases the lock, and so does the death of the process.
    """
    descriptor = dirs.open_private(path, os.O_RDWR)
    deadline = time.monotonic() + wait
    while True:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                os.close(descriptor)
                return None
            time.sleep(0.02)
        else:
            return descriptor


def detach(module: str, arguments: list[str], lock: int | None = None) -> None:
    """Run one of our modules in its own session. A lock is handed to it as its last argument.

    The host kills a hook's ordinary children, and blocks the tool call while one holds the hook's pipes.
    `-P` keeps the user's project, where a file may be called `json.py`, off the import path.
    """
    argv = [sys.executable, "-P", "-m", module, *arguments]
    if lock is not None:
        os.set_inheritable(lock, True)
        argv.append(str(lock))
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    os.posix_spawn(sys.executable, argv, os.environ, file_actions=streams, setsid=True)


def interrupt_after(seconds: float, interrupt: Callable[[str], None]) -> None:
    """Call `interrupt` with the cause when time is up or the process is told to end."""
    import signal

    started = time.monotonic()
    signal.signal(signal.SIGALRM, lambda *_: interrupt(f"gave up after {time.monotonic() - started:.0f} s"))
    signal.signal(signal.SIGTERM, lambda *_: interrupt("stopped by the host"))
    signal.setitimer(signal.ITIMER_REAL, seconds)


def postpone_interrupt(seconds: float) -> None:
    """Leave at least this long before the deadline that `interrupt_after` set, if it set one."""
    import signal

    if 0 < signal.getitimer(signal.ITIMER_REAL)[0] < seconds:
        signal.setitimer(signal.ITIMER_REAL, seconds)


def stop_interrupts() -> None:
    import signal

    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def find_program(name: str) -> str:
    """A program's path, or an empty string. A relative entry of PATH would let a repository supply one."""
    for directory in filter(os.path.isabs, os.environ.get("PATH", "").split(os.pathsep)):
        path = os.path.join(directory, name)
        if os.access(path, os.X_OK) and os.path.isfile(path):
            return path
    return ""


def may_use_ix() -> bool:
    """Asked before any code for Ix is loaded, so that it costs nothing where Ix is not installed."""
    backend = settings.BACKEND.value()
    return backend == "ix" or (backend == "auto" and bool(find_program("ix")))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str:
    """How worker processes start. Forking is cheapest, but unsafe on macOS."""
    return "fork" if sys.platform == "linux" else "spawn"
