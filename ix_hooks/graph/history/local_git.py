"""Asks git about what is on this disk, for an answer that is whole or none."""

import time

from ix_hooks.core import git

# A partial clone would download every file of its history, and a huge file is not written by hand.
_OPTIONS = ("-c", "protocol.allow=never", "-c", "core.bigFileThreshold=1m", "-c", "core.quotePath=false")


def ask_git(root: str, seconds: float, *arguments: str) -> str:
    began = time.monotonic()
    output = git.run(git.command(root, *_OPTIONS, *arguments), seconds=seconds, finds_nothing=1)
    if time.monotonic() - began >= seconds:
        raise git.NoAnswer(seconds)  # it ended just as time ran out, so its output may be cut short
    return output.decode(errors="replace")
