"""All that depends on the operating system: Linux, macOS or Windows.

This file holds what every hook needs: the standard streams, and finding a program.
"""

import os
import sys
import time

# What Windows can start by itself. PATHEXT may also name scripts, such as `.js`, that only a shell opens.
_STARTABLE = (".com", ".exe", ".bat", ".cmd")
# Seconds between two looks at an empty pipe.
_POLL = 0.001


def find_program(name: str) -> str:
    """Return a program's path, or nothing. A relative entry of PATH would let a repository supply one."""
    for directory in filter(os.path.isabs, os.environ.get("PATH", "").split(os.pathsep)):
        for file in _file_names(name):
            path = os.path.join(directory, file)
            if os.access(path, os.X_OK) and os.path.isfile(path):
                return path
    return ""


def entry_point_file(name: str) -> str:
    """Return the name of the file that installing a package makes for one of its commands."""
    return f"{name}.exe" if sys.platform == "win32" else name


def _file_names(program: str) -> list[str]:
    if sys.platform != "win32" or program.lower().endswith(_STARTABLE):
        return [program]
    endings = [each for each in os.environ.get("PATHEXT", "").lower().split(";") if each in _STARTABLE]
    return [program + ending for ending in endings or _STARTABLE]


def shell_is_powershell() -> bool:
    """Say whether a host that does not name its shell runs the agent's commands in PowerShell."""
    return sys.platform == "win32"


def has_input(timeout: float | None) -> bool:
    """Wait until stdin can be read, and return False if `timeout` passes first."""
    if sys.platform == "win32":
        # `select` takes only sockets there, and no deadline could interrupt the read itself.
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while _is_empty_pipe():
            if time.monotonic() >= end:
                return False
            time.sleep(_POLL)
        return True
    if timeout is None and os.get_blocking(0):
        return True  # the read itself waits, and one shared library less is loaded
    import select

    return bool(select.select([0], [], [], timeout)[0])


def as_utf8(data: bytes) -> bytes:
    """Undo what PowerShell does to text on a pipe or in a file: a byte order mark, or UTF-16 with one."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        try:
            return data.decode("utf-16").encode()
        except UnicodeError:
            return data  # for the reader to refuse in its own words
    return data.removeprefix(b"\xef\xbb\xbf")


def prepare_streams() -> None:
    """Make the standard streams of Windows act as they do elsewhere. Each entry point calls this first."""
    if sys.platform == "win32":
        from io import TextIOWrapper

        if _is_nul():  # which `isatty` takes for a terminal, with a person to ask
            empty, other_end = os.pipe()
            os.close(other_end)
            os.dup2(empty, 0)
            os.close(empty)
        # A pipe would get the locale's code page, and a carriage return on each line.
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(
                    encoding="utf-8", errors="backslashreplace", newline=None if stream.isatty() else "\n"
                )


if sys.platform == "win32":

    def _is_empty_pipe() -> bool:
        import _winapi
        import msvcrt

        try:
            return not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0]
        except OSError:
            return False  # it has ended, or it is a file

    def _is_nul() -> bool:
        if not os.isatty(0):
            return False
        import msvcrt

        from ix_hooks.core.platform.windows import api

        return not api.is_console(msvcrt.get_osfhandle(0))
