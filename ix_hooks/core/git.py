"""Runs git in ways that take no lock, so that the user's own git never trips over us."""

import os
import signal
import subprocess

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
    pipe = subprocess.PIPE
    try:
        git = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, process_group=0)
    except OSError as error:
        raise GitError(f"cannot run git ({error.strerror}). Install git, or put it on PATH") from None
    try:
        output, complaint = git.communicate(feed, TIMEOUT)
    except subprocess.TimeoutExpired:
        raise GitError(f"git did not answer within {TIMEOUT} s. Check that `git status` works") from None
    finally:
        if git.returncode is None:
            os.killpg(git.pid, signal.SIGKILL)
            git.wait()
    if git.returncode:
        first_line = complaint.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git failed: {first_line}")
    return output
