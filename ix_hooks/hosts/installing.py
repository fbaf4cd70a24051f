"""What setting up any host needs."""

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import ix_hooks
from ix_hooks.core.errors import IxError
from ix_hooks.core.findings import Finding
from ix_hooks.core.platform import entry_point_file, processes
from ix_hooks.events.hook import Hook

_TIMEOUT = 600
# The plugins that ix-hooks replaces, by their id in a host.
REPLACED = {"ix-memory": "the Ix plugin", "memex": "Memex", "agentxp": "AgentXP"}
# The entry points that answer a whole event, and are no hook themselves.
BRIDGES = ("ix-event", "ix-openclaw")


class Setup(NamedTuple):
    """What a host is given to register, and the means to talk to the user."""

    hooks: list[Hook]
    tools: dict[str, Any]  # by name, each with its `description`, `schema()` and `seconds`
    say: Callable[[str], None]
    confirm: Callable[[str], bool | None]  # None where there is nobody to ask
    allow_remember: bool | None = None
    allow_sandbox: bool | None = None
    recommended: bool | None = None  # the command itself acts on this, after the host is set up


class Installer(Protocol):
    """A host's `install` module. `CHECKS` are those of `ix-hooks doctor`, by name."""

    CHECKS: dict[str, Callable[[], Iterator[Finding]]]

    def install(self, setup: Setup) -> None:
        """Register the hooks and tools. It is safe to repeat."""

    def remove(self, setup: Setup) -> None: ...


def hook_programs() -> list[str]:
    return sorted(metadata.distribution("ix-hooks").entry_points.names - {"ix-hooks"})


def hook_programs_in(commands: str) -> list[str]:
    words = re.findall(r"[\w-]+", commands)
    return [name for name in hook_programs() if name in words]


def starts(hook: Path) -> bool:
    environment = {**os.environ, "IX_HOOKS": "off", "IX_DEBUG_LOG": os.devnull}
    try:
        subprocess.run([hook], input=b"", capture_output=True, env=environment, timeout=20, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def shipped_files() -> Path:
    """Return the folder of the skills, the agent and the manifests: in the wheel, or a checkout's root."""
    package = Path(ix_hooks.__file__).parent
    if (package / "plugin" / "skills").is_dir():
        return package / "plugin"
    return package.parent


def entry_point_directory() -> Path:
    """Return where the hooks are: beside this command, unless it was started with `python -m` or `-c`."""
    program = Path(sys.argv[0]).resolve()
    if program.suffix == ".py" or program.name == "-c":
        return Path(sysconfig.get_path("scripts"))
    return program.parent


def entry_point(name: str) -> Path:
    return entry_point_directory() / entry_point_file(name)


def run_host(name: str, *command: str, cwd: str | None = None) -> str:
    try:
        done = subprocess.run(
            processes.startable(list(command)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=cwd,
            timeout=_TIMEOUT,
        )
    except FileNotFoundError:
        raise IxError(f"`{command[0]}` is not on PATH", f"Install {name} first") from None
    except subprocess.TimeoutExpired:
        raise IxError(f"`{' '.join(command)}` did not finish", "Run it yourself to see why") from None
    if done.returncode:
        complaint = " ".join((done.stderr or done.stdout).split())
        raise IxError(f"`{' '.join(command)}` failed: {complaint}", "Correct that and run setup again")
    return done.stdout
