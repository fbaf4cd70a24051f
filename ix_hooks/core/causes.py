"""Finds the true cause of an error from SQLite or the file system, and a remedy that fits it.

It is loaded only after a failure, so its imports cost a hook nothing.
"""

import errno
import os
import sqlite3
import traceback
from contextlib import closing
from pathlib import Path

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs, machine

MINIMUM_SQLITE = (3, 34)
ALLOW_WRITE = "sandbox.filesystem.allowWrite"
ALLOW_SANDBOX = "ix-hooks setup claude-code --allow-sandbox"
CLAUDE_CODE, CODEX = "Claude Code", "Codex"

# The variables that each sandbox sets.
_SANDBOXES = {"SANDBOX_RUNTIME": CLAUDE_CODE, "CODEX_SANDBOX": CODEX, "CODEX_SANDBOX_NETWORK_DISABLED": CODEX}
_EXTENSIONS = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5(text)", "JSON1": "SELECT * FROM json_each('1')"}
# How a sandbox refuses a write, on Linux and on macOS.
_BLOCKED = (errno.EROFS, errno.EPERM)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# For these SQLite does not pass on what the system said.
_FROM_THE_SYSTEM = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_NOLFS,
)
_FREE_SPACE = "Check that its disk has space, and that no quota or limit is reached"
_SQLITE_REMEDIES = {
    (sqlite3.SQLITE_FULL,): _FREE_SPACE,
    (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED): "Try again when the program that holds it has finished",
    (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB): "Run `ix-hooks doctor`, which says how to mend it",
    (sqlite3.SQLITE_TOOBIG,): "Give a shorter text",
}
_REPORT = "This is a bug in ix-hooks: please report it, with the traceback that IX_DEBUG=1 shows"


def explain(error: BaseException) -> IxError:
    """Explain an error that reached the top of a command, a tool or a hook."""
    if isinstance(error, IxError):
        return error
    if isinstance(error, OSError):
        path = os.fsdecode(error.filename) if isinstance(error.filename, str | bytes) else ""
        return IxError(str(error), _system_remedy(error, path, is_database=False))
    if isinstance(error, sqlite3.Error):
        return IxError(*diagnose(error, ""))
    if isinstance(error, MemoryError):
        return IxError("out of memory", "Free some, and try again")
    if _arose_in_graph(error):
        return IxError(f"unexpected {error!r}", "Try `ix-hooks map --full`; IX_DEBUG=1 shows the traceback")
    return IxError(f"unexpected {error!r}", _REPORT)


def cannot_use(path: str, error: OSError | sqlite3.Error) -> IxError:
    """Explain an error that arose in the SQLite file at `path`."""
    cause, remedy = diagnose(error, path)
    return IxError(f"cannot use {path}: {cause}", remedy)


def diagnose(error: OSError | sqlite3.Error, path: str) -> tuple[str, str]:
    """Return the cause and the remedy. `path` is the SQLite file, or empty if that is not known."""
    if isinstance(error, OSError):
        return error.strerror or str(error), _system_remedy(error, path, is_database=True)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    for codes, remedy in _SQLITE_REMEDIES.items():
        if code in codes:
            return str(error), remedy
    if code in _FROM_THE_SYSTEM:
        return _diagnose_storage(error, path)
    if unfit := unfit_sqlite():
        return f"{error}, since {unfit.message}", unfit.remedy
    return f"SQLite refused a statement ({error})", _REPORT


def unfit_sqlite() -> IxError | None:
    """Say what this Python's SQLite lacks. Extensions are tried, since their build options have changed."""
    remedy = "Reinstall ix-hooks on another Python, as with `uv tool install --managed-python`"
    if sqlite3.sqlite_version_info < MINIMUM_SQLITE:
        minimum = ".".join(map(str, MINIMUM_SQLITE))
        problem = f"this Python has SQLite {sqlite3.sqlite_version}, and ix-hooks needs {minimum} or later"
        return IxError(problem, remedy)
    missing = []
    with closing(sqlite3.connect(":memory:")) as database:
        for name, statement in _EXTENSIONS.items():
            try:
                database.execute(statement)
            except sqlite3.OperationalError:
                missing.append(name)
    if missing:
        return IxError(f"this Python's SQLite lacks {' and '.join(missing)}", remedy)
    return None


def on_network(kind: str) -> IxError | None:
    """Say so if the `data` or `cache` directory is on a network file system."""
    directory = dirs.location(kind)
    if not (file_system := machine.network_file_system(directory)):
        return None
    remedy = "Move it to a local disk, and leave a symbolic link to it or set IX_HOOKS_HOME"
    problem = f"{directory} is on a network file system ({file_system}), where SQLite's WAL does not work"
    return IxError(problem, remedy)


def write_failure(directory: str) -> OSError | None:
    """Try to write a file in a directory, which is made if need be, and return what stopped it."""
    try:
        dirs.make_private(directory)
        with dirs.scratch_file(directory) as probe:
            probe.write(bytes(1 << 16))
    except OSError as error:
        return error
    return None


def sandbox() -> str:
    """Name the host in whose sandbox this process runs, if any. An agent's shell does; hooks do not."""
    for variable, host in _SANDBOXES.items():
        if os.environ.get(variable):
            return host
    # On Linux, one of Codex's that allows the network sets no variable, and shows only by its refusals.
    if os.environ.get("CODEX_THREAD_ID"):
        refusal = write_failure(dirs.location("cache"))
        if refusal and refusal.errno in _BLOCKED:
            return CODEX
    return ""


def _diagnose_storage(error: sqlite3.Error, path: str) -> tuple[str, str]:
    if not path:
        return str(error), "Run `ix-hooks doctor`, which checks each directory"
    if failure := write_failure(os.path.dirname(path)):
        return diagnose(failure, path)
    for file in (path, f"{path}-wal", f"{path}-shm"):
        if os.path.isdir(file):
            return f"{file} is a directory", "Move it away"
        # Opening and closing it would drop the locks that SQLite holds on it in this process.
        if os.path.exists(file) and not os.access(file, os.R_OK | os.W_OK):
            return str(error), f"Check that {file} is yours, and is readable and writable"
    if (kind := _kind_of(path)) and (remote := on_network(kind)):
        return f"{error}, and {remote.message}", remote.remedy
    return f"{error} ({error.sqlite_errorname})", "Try again, and if it persists check the disk for faults"


def _system_remedy(error: OSError, path: str, is_database: bool) -> str:
    if getattr(error, "winerror", 0) == dirs.IN_USE:
        return "Try again when the program that has it open has closed it"
    if error.errno in _NO_ROOM:
        return _FREE_SPACE
    if error.errno in (errno.EMFILE, errno.ENFILE):
        return "Raise the limit on open files, with `ulimit -n`"
    if error.errno == errno.EIO:
        return "Check the disk for faults"
    kind = _kind_of(path)
    directory = dirs.location(kind) if kind else path
    if error.errno in (*_BLOCKED, errno.EACCES) and sandbox() == CODEX and kind:
        return _codex_remedy(directory, is_database and kind == "data")
    if error.errno in _BLOCKED and sandbox() == CLAUDE_CODE:
        return _sandbox_remedy(directory or "that path", is_database and kind == "data")
    if error.errno in (*_BLOCKED, errno.EACCES) and kind:
        remedy = f"Check that {directory} is writable, or set IX_HOOKS_HOME"
        if error.errno in _BLOCKED or os.environ.get("CLAUDECODE"):
            remedy += f"; an agent's sandbox must allow it, as Claude Code's does by {ALLOW_WRITE}"
        return remedy
    if error.errno in (errno.EEXIST, errno.ENOTDIR) and kind:
        return f"Move away the file that stands in the place of a folder of {directory}, or set IX_HOOKS_HOME"
    return "Check that the path exists and that you may use it"


def _sandbox_remedy(directory: str, is_offered: bool) -> str:
    """Say who must act, since a model reads this. `setup` offers access to the users' databases alone."""
    if is_offered:
        return (
            f"Claude Code's sandbox blocks this until {ALLOW_WRITE} lists {directory}: "
            f"the user can add it with `{ALLOW_SANDBOX}` in a terminal"
        )
    return (
        f"Claude Code's sandbox blocks this write to {directory} (see {ALLOW_WRITE}): "
        "the user can run the command in a terminal"
    )


def _codex_remedy(directory: str, is_offered: bool) -> str:
    remedy = f"Codex's sandbox blocks this write to {directory}: ask to run the command outside it"
    if is_offered:
        remedy += ", or the user can list that folder in sandbox_workspace_write.writable_roots"
    return remedy


def _kind_of(path: str) -> str:
    """Name the directory of ours that holds a path, if any does."""
    for kind in ("data", "cache", "config", "state"):
        if path and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(dirs.location(kind))):
            return kind
    return ""


def _arose_in_graph(error: BaseException) -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(module.startswith("ix_hooks.graph.") for module in modules)
