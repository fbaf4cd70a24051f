"""All that depends on the operating system. It serves Linux and macOS, and loads on Windows to say so."""

import os
import sys

from ix_hooks.core.errors import IxError


def require_supported() -> None:
    if sys.platform == "win32":
        raise IxError("ix-hooks does not run on Windows", "Install it, and the agent, inside WSL")


def shell_is_powershell() -> bool:
    """Say whether a host that does not name its shell runs the agent's commands in PowerShell."""
    return sys.platform == "win32"


def has_input(timeout: float | None) -> bool:
    """Wait until stdin can be read, and return False if `timeout` passes first."""
    if timeout is None and os.get_blocking(0):
        return True  # the read itself waits, and one shared library less is loaded
    import select

    return bool(select.select([0], [], [], timeout)[0])


def find_program(name: str) -> str:
    """Return a program's path, or nothing. A relative entry of PATH would let a repository supply one."""
    for directory in filter(os.path.isabs, os.environ.get("PATH", "").split(os.pathsep)):
        path = os.path.join(directory, name)
        if os.access(path, os.X_OK) and os.path.isfile(path):
            return path
    return ""
