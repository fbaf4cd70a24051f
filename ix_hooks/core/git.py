"""Runs git in ways that take no lock, so that the user's own git never trips over us."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import deadlines, processes
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.core.text import shell_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

TIMEOUT = 20
# A wait in vain of this many seconds or more is noted.
_LONG_WAIT = 3
# For this many seconds afterwards, only a caller who can wait twice as long asks git again.
_SPARED_FOR = 120
_STALL = "git-stall"
# A whole command line has 32,767 characters at most on Windows.
_MAX_ARGUMENT_CHARACTERS = 24_000
# Set while git runs a hook of its own; they would point us at another repository or index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(IxError):
    """git failed, or could not be run."""


class UnsafeRepository(GitError):
    """git will not read a repository that another user owns, and we do not overrule it."""

    def __init__(self, root: str) -> None:
        problem = f"git calls {root} unsafe, as another user owns it (dubious ownership)"
        trust = shell_line("git", "config", "--global", "--add", "safe.directory", root)
        super().__init__(problem, f"If you trust it, run: {trust}")


class NoAnswer(GitError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"git did not answer within {seconds:g} s", "Check that `git status` works")


def command(root: str, *arguments: str) -> list[str]:
    # A repository's own config could name a file-system monitor, which is a program to run.
    safe = ("--no-optional-locks", "-c", "core.fsmonitor=false")
    # With this habit of the user's, `grep --untracked` would refuse to run.
    plain = ("-c", "submodule.recurse=false")
    return ["git", "-C", root, *safe, *plain, *arguments]


def batches(arguments: list[str]) -> list[list[str]]:
    """Divide arguments among as many command lines as they need."""
    found: list[list[str]] = []
    room = 0
    for argument in arguments:
        length = len(argument) + len(' ""')
        if length > room:
            found.append([])
            room = _MAX_ARGUMENT_CHARACTERS
        found[-1].append(argument)
        room -= length
    return found


def stall(root: str) -> int:
    """Return for how many seconds git has lately been waited for in vain in a project."""
    seconds = Stamps(Project(root)).recent(_STALL, _SPARED_FOR) or ""
    return int(seconds) if seconds.isdecimal() else 0


def run(
    argv: list[str], feed: bytes = b"", seconds: float = TIMEOUT, index: str = "", finds_nothing: int = 0
) -> bytes:
    """Run git and return its output. After a recent stall, a caller with little time is refused at once.

    `index` is a file to read in place of the work tree's index. `finds_nothing` is the exit status by which
    a search says so, which is no failure.
    """
    root = ""
    if argv[1] == "-C":
        root = os.path.normpath(argv[2])
        waited = stall(root)
        if waited and min(seconds, deadlines.seconds_left()) < 2 * waited:
            raise NoAnswer(waited)
    began = time.monotonic()
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    if index:
        environment["GIT_INDEX_FILE"] = index
    try:
        git = processes.run(argv, seconds, environment, feed)
    except TimeoutError:
        _note_stall(root, seconds)
        raise NoAnswer(seconds) from None
    except OSError as error:
        raise GitError(f"cannot run git ({error.strerror})", "Install git, or put it on PATH") from None
    except BaseException:  # a hook's deadline has passed, or the user pressed Ctrl-C
        _note_stall(root, time.monotonic() - began)
        raise
    if git.returncode and b"--add safe.directory" in git.stderr:  # the same in every translation
        raise UnsafeRepository(root)
    if git.returncode not in (0, finds_nothing):
        first_line = git.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git failed: {first_line}")
    return git.stdout


def beside(root: str, ask: Callable[[], T]) -> Callable[[], T]:
    """Ask git on another thread, and give a function that waits for the answer.

    A deadline interrupts only the thread that waits, so that one must note the stall.
    """
    from ix_hooks.core.threads import Future  # which loads `typing`

    answer, began = Future(ask), time.monotonic()

    def wait() -> T:
        try:
            return answer.result()
        except (deadlines.Interrupted, KeyboardInterrupt):
            _note_stall(root, time.monotonic() - began)
            raise

    return wait


def ls_files(root: str, *arguments: str, index: str = "") -> list[str]:
    return entries(run(command(root, "ls-files", "-z", *arguments), index=index))


def untracked(root: str, index: str = "") -> list[str]:
    """List the files that are neither in the index nor ignored."""
    return ls_files(root, "--others", "--exclude-standard", index=index)


def grep_files(root: str, *arguments: str, feed: bytes = b"") -> list[str]:
    """List the files, tracked or not, that hold one of some fixed strings."""
    search = command(root, "grep", "--untracked", "--no-color", "-l", "-z", "-F", *arguments)
    return entries(run(search, feed, finds_nothing=1))


def ignores(root: str, path: str) -> bool:
    """Tell whether git would ignore a path, which need not exist."""
    with suppress(GitError):  # it says no by its exit status
        return bool(run(command(root, "check-ignore", "--", path)))
    return False


def entries(output: bytes) -> list[str]:
    """Split what git prints with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def _note_stall(root: str, seconds: float) -> None:
    if root and seconds >= _LONG_WAIT:
        with suppress(OSError):  # then the next caller waits too
            Stamps(Project(root)).write(_STALL, str(round(seconds)))
