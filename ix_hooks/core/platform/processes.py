"""Starts other processes: a program that is waited for, a detached job, or a pool's workers."""

from __future__ import annotations

import os
import sys

from ix_hooks.core import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import CompletedProcess
    from typing import IO, Any, TypeGuard

# Seconds for which the pipes of a program that has ended may stay open.
_DRAIN = 0.05
_LARGEST_PIPE = 1 << 20
# A pool on Windows can wait for no more.
_MOST_WORKERS = 61
# Not the lowest, since a hook may be waiting for a job's lock.
_NICENESS = 5
_IOPOL_TYPE_DISK, _IOPOL_SCOPE_PROCESS, _IOPOL_UTILITY = 0, 0, 4


def run(
    argv: list[str], seconds: float, environment: dict[str, str], feed: bytes = b"", cwd: str | None = None
) -> CompletedProcess[bytes]:
    """Run a program, and end it with its children if it is late.

    Raises TimeoutError when time is up, and another OSError when the program cannot be started.
    """
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import programs

        return programs.run(argv, seconds, environment, feed, cwd)
    import subprocess  # slow to load, for a hook that only detaches a job
    import threading

    pipe = subprocess.PIPE
    process = subprocess.Popen(
        argv, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, cwd=cwd, process_group=0
    )
    children = context.current().children
    children.add(process.pid)
    is_read = threading.Event()

    def end_stragglers() -> None:
        """End any child that outlives the program and holds its pipes, or `communicate` would wait."""
        process.wait()
        if not is_read.wait(_DRAIN):
            kill_group(process.pid)

    threading.Thread(target=end_stragglers, daemon=True).start()
    with process:
        try:
            output, complaint = process.communicate(feed, seconds)
            is_read.set()
        except subprocess.TimeoutExpired as late:
            if process.returncode is None or not any(map(_is_open, (process.stdout, process.stderr))):
                raise TimeoutError from None
            # It ended at the last moment, or a straggler that has left the group holds its pipes.
            output = (late.stdout or b"") + _unread(process.stdout)
            complaint = (late.stderr or b"") + _unread(process.stderr)
        finally:
            if not is_read.is_set():  # a hook's own deadline, or Ctrl-C, also leads here
                kill_group(process.pid)
            children.discard(process.pid)
    return subprocess.CompletedProcess(argv, process.returncode, output, complaint)


def startable(argv: list[str]) -> list[str] | str:
    """Return what `subprocess` must be given to start a program. On Windows, npm installs a `.cmd`."""
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import programs

        return programs.command_line(argv)
    return argv


def _is_open(pipe: IO[bytes] | None) -> TypeGuard[IO[bytes]]:
    """Say whether a pipe's end is yet to be read. After both ends, a timeout comes without the output."""
    return pipe is not None and not pipe.closed


def _unread(pipe: IO[bytes] | None) -> bytes:
    """Take what a pipe holds now, without waiting for more."""
    if sys.platform == "win32" or not _is_open(pipe):
        return b""
    os.set_blocking(pipe.fileno(), False)
    try:
        return os.read(pipe.fileno(), _LARGEST_PIPE)
    except BlockingIOError:
        return b""


def kill_group(leader: int) -> None:
    """End one of the request's `children`, with all that it started."""
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import programs

        programs.kill(leader)
        return
    import signal

    try:
        os.killpg(leader, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):  # macOS gives the second for a group that has ended
        pass


def detach(module: str, arguments: list[str], environment: dict[str, str], inherited: int) -> None:
    """Run one of our modules in its own session, and leave it one open descriptor, for `adopt`.

    The host kills a hook's ordinary children, and blocks the tool call while one holds the hook's pipes.
    `-P` keeps the user's project, where a file may be called `json.py`, off the import path.
    """
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import programs

        programs.detach(["-P", "-m", module, *arguments], environment, inherited)
        return
    argv = [sys.executable, "-P", "-m", module, *arguments, str(inherited)]
    os.set_inheritable(inherited, True)
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    try:
        os.posix_spawn(sys.executable, argv, environment, file_actions=streams, setsid=True)
    except NotImplementedError:  # a Python that was built against an old C library, as conda's is
        from subprocess import DEVNULL, Popen

        nowhere: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), DEVNULL)
        Popen(argv, env=environment, pass_fds=[inherited], start_new_session=True, **nowhere)


def adopt(last_argument: str) -> int:
    """Return the descriptor that `detach` left to this process. Its own children will not inherit it."""
    descriptor = int(last_argument)
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, os.O_NOINHERIT)
    os.set_inheritable(descriptor, False)
    return descriptor


def lower_priority() -> None:
    """Let a detached process, and all that it starts, yield the processor and the disk to the user's work."""
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import programs

        programs.lower_priority()
        return
    try:
        niceness = os.nice(_NICENESS)  # from which Linux takes the disk's priority too
        if sys.platform == "linux":
            # Desktops share the processor between sessions first, and a job is alone in its own.
            with open("/proc/self/autogroup", "r+", encoding="ascii") as session:
                session.write(str(niceness))
        elif sys.platform == "darwin":
            import ctypes

            ctypes.CDLL(None).setiopolicy_np(_IOPOL_TYPE_DISK, _IOPOL_SCOPE_PROCESS, _IOPOL_UTILITY)
    except OSError:
        pass  # a sandbox may forbid it, and the work is wanted all the same


def ignore_ctrl_c() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def start_method() -> str:
    """Say how worker processes start. Forking is cheapest, but unsafe on macOS, and Windows has none."""
    if sys.platform == "linux":
        return "fork"
    # A spawned worker would import from the current directory, which is the user's project.
    os.environ["PYTHONSAFEPATH"] = "1"
    return "spawn"
