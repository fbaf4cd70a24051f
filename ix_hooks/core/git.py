"""Runs git in ways that take no lock, so that the user's own git never trips over us."""

import os

from ix_hooks.core import process
from ix_hooks.core.errors import IxError

TIMEOUT = 60
# Set while git runs a hook of its own; they would point us at another repository or index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(IxError):
    pass


def command(root: str, *arguments: str) -> list[str]:
    # A repository's own config could name a file-system monitor, which is a program to run.
    safe = ("--no-optional-locks", "-c", "core.fsmonitor=false")
    return ["git", "-C", root, *safe, *arguments]


def run(argv: list[str], feed: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    try:
        git = process.run(argv, TIMEOUT, environment, feed)
    except TimeoutError:
        raise GitError(f"git did not answer within {TIMEOUT} s. Check that `git status` works") from None
    except OSError as error:
        raise GitError(f"cannot run git ({error.strerror}). Install git, or put it on PATH") from None
    if git.returncode:
        first_line = git.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git failed: {first_line}")
    return git.stdout
