"""The small script that a host's entries run, and that starts `ix-event`.

It keeps the entries the same wherever ix-hooks is installed, since a host may forget its trust in one that
changes. And it is silent once the package is gone: some hosts block a tool when a hook cannot be found.

On Windows every one of these hosts runs an entry in PowerShell. The entry is then itself the script, and the
file only names the program: the default policy forbids a `.ps1`, and a `.cmd` is read in the code page.
"""

import re
import shlex
from pathlib import Path

from ix_hooks.core import platform

# The seconds that a host is told to wait. `ix-event` gives up before that.
TIMEOUT = 15
_SCRIPT = """#!/bin/sh
# Written by `ix-hooks setup {host}`. It does nothing if ix-hooks has been uninstalled.
# These two are meant for the user's project, whose own modules would take the place of Python's.
unset PYTHONPATH PYTHONHOME
program={program}
[ -x "$program" ] && "$program" --host {host} 2> /dev/null || cat > /dev/null
"""
# It has no double quote, which hosts pass on in different ways, and no `$env:`, which Gemini CLI may expand.
_PREPARE = (
    "$ixProgram, $ixHost = [IO.File]::ReadAllLines({file}); "
    "[Environment]::SetEnvironmentVariable('PYTHONPATH', ''); "
    "[Environment]::SetEnvironmentVariable('PYTHONHOME', '')"
)
_RUN = "& $ixProgram --host $ixHost 2>$null"
_DRAIN = "[Console]::OpenStandardInput().CopyTo([IO.Stream]::Null)"


def files(folder: Path, program: Path, host: str) -> dict[Path, str]:
    if platform.shell_is_powershell():
        return {folder / "launch.txt": f"{program}\n{host}\n"}
    return {folder / "launch": _SCRIPT.format(program=shlex.quote(str(program)), host=host)}


def command(folder: Path, *, follows_a_pipe: bool = False) -> str:
    """Return the line for a host's entry. It exits 0 even if the launcher has been deleted.

    In PowerShell the program inherits stdin and stdout, so nothing is decoded on the way. A host whose line
    `follows_a_pipe` there hands the payload over as `$input`.
    """
    if not platform.shell_is_powershell():
        return f"sh {shlex.quote(str(folder / 'launch'))} || true"
    file = re.sub("['\u2018\u2019\u201a\u201b]", r"\g<0>\g<0>", str(folder / "launch.txt"))
    prepare = _PREPARE.format(file=f"'{file}'")
    if follows_a_pipe:
        return f"& {{ try {{ {prepare}; $input | {_RUN} }} catch {{}}; exit 0 }}"
    return f"try {{ {prepare}; {_RUN}; if ($LASTEXITCODE) {{ throw }} }} catch {{ {_DRAIN} }}; exit 0"


def is_run_by(command: str) -> bool:
    return bool(re.search(r"[\\/]ix-hooks[\\/]+launch(?:\.txt)?(?![\w.-])", command))
