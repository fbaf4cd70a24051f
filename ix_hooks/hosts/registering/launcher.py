"""The small script that a host's entries run, and that starts `ix-event`.

It keeps the entries the same wherever ix-hooks is installed, since a host may forget its trust in one that
changes. And it is silent once the package is gone: some hosts block a tool when a hook cannot be found.
"""

import re
import shlex
from pathlib import Path

# The seconds that a host is told to wait. `ix-event` gives up before that.
TIMEOUT = 15
_SCRIPT = """#!/bin/sh
# Written by `ix-hooks setup {host}`. It does nothing if ix-hooks has been uninstalled.
# These two are meant for the user's project, whose own modules would take the place of Python's.
unset PYTHONPATH PYTHONHOME
program={program}
[ -x "$program" ] && "$program" --host {host} 2> /dev/null || cat > /dev/null
"""


def files(folder: Path, program: Path, host: str) -> dict[Path, str]:
    return {folder / "launch": _SCRIPT.format(program=shlex.quote(str(program)), host=host)}


def command(folder: Path) -> str:
    """Return the line for a host's entry. It exits 0 even if the launcher has been deleted."""
    return f"sh {shlex.quote(str(folder / 'launch'))} || true"


def is_run_by(command: str) -> bool:
    return bool(re.search(r"[\\/]ix-hooks[\\/]launch\b", command))
