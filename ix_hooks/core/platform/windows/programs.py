"""Starts other processes on Windows, where a job object stands for a process group."""

import ctypes
import errno
import msvcrt
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from ix_hooks.core import context
from ix_hooks.core.platform import find_program
from ix_hooks.core.platform.windows import api

assert sys.platform == "win32"

# Seconds between two chances for a deadline or Ctrl-C to interrupt a wait.
_SLICE = 0.05
# Seconds for which the pipes of a program that has ended may stay open.
_DRAIN = 0.05
_CREATE_SUSPENDED = 0x4
_EXTENDED_LIMITS = 9
_BREAKAWAY_OK, _KILL_ON_CLOSE = 0x800, 0x2000
_THIS_PROCESS = -1
_PATH_SETTINGS = ("IX_HOOKS_HOME", "IX_DEBUG_LOG")


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("classes", ctypes.c_uint32 * 2),
        ("counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def run(
    argv: list[str], seconds: float, environment: dict[str, str], feed: bytes, cwd: str | None
) -> subprocess.CompletedProcess[bytes]:
    end = time.monotonic() + seconds
    # npm's scripts run plain `node`, which cmd.exe would look for in the project first.
    environment = environment | {"NoDefaultCurrentDirectoryInExePath": "1"}
    line = command_line(argv)
    with _job_object() as job:
        process = _without_interruption(lambda: _start_in(job, line, environment, cwd))
        output, complaint = _communicate(process, job, feed, end)
    return subprocess.CompletedProcess(argv, process.returncode, output, complaint)


def _start_in(job: int, line: str, environment: dict[str, str], cwd: str | None) -> subprocess.Popen[bytes]:
    """Start a program suspended, so that it is in the job before it can have a child."""
    pipe = subprocess.PIPE
    flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        line, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, cwd=cwd, creationflags=flags
    )
    handle = int(process._handle)  # type: ignore[attr-defined]
    try:
        api.AssignProcessToJobObject(job, handle)
    except OSError:
        process.kill()
        raise
    api.resume_process(handle)
    return process


def _without_interruption(start: Callable[[], subprocess.Popen[bytes]]) -> subprocess.Popen[bytes]:
    """Start a program on a thread that gets no signals. A deadline could leave it suspended for ever."""
    outcomes: list[subprocess.Popen[bytes] | Exception] = []

    def attempt() -> None:
        try:
            outcomes.append(start())
        except Exception as error:
            outcomes.append(error)

    _on_thread(attempt).join()
    if isinstance(outcomes[0], Exception):
        raise outcomes[0]
    return outcomes[0]


def _communicate(process: subprocess.Popen[bytes], job: int, feed: bytes, end: float) -> tuple[bytes, bytes]:
    """Do as `Popen.communicate`, which on Windows no signal interrupts, nor a timeout while it writes."""
    output: list[bytes] = []
    complaint: list[bytes] = []
    _on_thread(_write, process.stdin, feed)
    readers = [_on_thread(_read, process.stdout, output), _on_thread(_read, process.stderr, complaint)]
    while process.poll() is None:
        if time.monotonic() >= end:
            raise TimeoutError
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SLICE)
    for reader in readers:
        reader.join(_DRAIN)
        if reader.is_alive():  # a child outlives the program, and holds its pipes
            kill(job)
            reader.join(1)
    return b"".join(output), b"".join(complaint)


def _on_thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _write(pipe: IO[bytes], data: bytes) -> None:
    left = memoryview(data)
    with pipe, suppress(OSError):  # the program need not read it all
        while left:
            left = left[pipe.write(left) :]


def _read(pipe: IO[bytes], chunks: list[bytes]) -> None:
    with pipe:
        while chunk := pipe.read(1 << 16):
            chunks.append(chunk)


@contextmanager
def _job_object() -> Iterator[int]:
    """Make a job whose processes end if the block raises, or if this process is killed inside it."""
    job = api.CreateJobObject(None, None)
    children = context.current().children
    try:
        _set_limits(job, _BREAKAWAY_OK | _KILL_ON_CLOSE)
        children.add(job)
        yield job
        _set_limits(job, _BREAKAWAY_OK)  # a server that the program started may stay
    finally:
        children.discard(job)
        api.CloseHandle(job)


def _set_limits(job: int, flags: int) -> None:
    limits = _Limits(flags=flags)
    api.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))


def kill(job: int) -> None:
    with suppress(OSError):  # its own thread has closed it just now
        api.TerminateJobObject(job, 1)


def command_line(argv: list[str]) -> str:
    """Write the line that starts a program, by its path, or Windows would look in the project first."""
    program = argv[0] if os.path.isabs(argv[0]) else find_program(argv[0])
    if not program:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), argv[0])
    if not program.lower().endswith((".bat", ".cmd")):
        return subprocess.list2cmdline([program, *argv[1:]])
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    words = " ".join(map(_batch_word, [program, *argv[1:]]))
    return f'"{shell}" /d /e:on /v:off /s /c "{words}"'


def _batch_word(word: str) -> str:
    """Quote a word so that cmd.exe, which reads a script's arguments as commands, takes it for text."""
    if re.fullmatch(r"[\w#$*+\-./:?@\\]+", word, re.ASCII):
        return word
    if "\n" in word or "\r" in word:
        raise OSError(errno.EINVAL, "a batch file cannot be given a line break")
    word = re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word)
    # An empty slice of %cd% after each percent sign keeps it from opening a variable's name.
    return '"' + word.replace("%", "%%cd:~,%") + '"'


def detach(arguments: list[str], environment: dict[str, str], inherited: int) -> None:
    """Start Python with no window, and with one handle of ours, whose number is added to the arguments."""
    handle = msvcrt.get_osfhandle(inherited)
    os.set_handle_inheritable(handle, True)
    # An environment's python.exe only starts the real one and waits, and would hold the handle meanwhile.
    python: str = sys._base_executable  # type: ignore[attr-defined]
    if python != sys.executable:
        environment = environment | {"__PYVENV_LAUNCHER__": sys.executable}

    for name in _PATH_SETTINGS:  # a relative one would lead elsewhere from the job's directory
        if path := environment.get(name):
            environment = environment | {name: os.path.abspath(os.path.expanduser(path))}

    def start(flags: int) -> None:
        subprocess.Popen(
            [python, *arguments, str(handle)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            cwd=os.path.dirname(python),  # nobody can rename or delete a process's current directory
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
            # With no console at all, each git that it runs would open a window.
            creationflags=flags | subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP,
        )

    try:
        start(subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # the host's job object lets nothing leave
        start(0)


def lower_priority() -> None:
    api.SetPriorityClass(_THIS_PROCESS, subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    api.lower_io_priority(_THIS_PROCESS)
