"""Failures that are remembered for a while, so that a dead endpoint does not delay every prompt.

Hooks skip the step for five minutes, or until its settings change or a command succeeds with it.
"""

from __future__ import annotations

import zlib

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import deadlines, dirs
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.memory.embeddings.embedder import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from ix_hooks.core.settings import Setting

    Result = TypeVar("Result")

PAUSE = 300
# Both steps and the rest must end before the host's 15 seconds do.
_HOOK_SECONDS, _REST_OF_HOOK = 5, 2
_COMMAND_SECONDS = 3600


def stamps() -> Stamps:
    """Return the stamps of the store, which all projects share."""
    return Stamps(Project(dirs.location("data")))


def tag(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


class Failure:
    """A failure of one step under one setup, so that a corrected setting is tried at once."""

    def __init__(self, step: str, setup: str) -> None:
        self._name = f"{step}-failure-{tag(setup)}"

    def recent(self) -> str:
        return stamps().recent(self._name, PAUSE) or ""

    def remember(self, message: str) -> None:
        try:
            stamps().write(self._name, message)
        except OSError:
            pass  # as in a sandbox. The failure itself is what the user must hear of

    def clear(self) -> None:
        stamps().forget(self._name)


def attempt(step: str, setup: str, limit: Setting, is_hook: bool, work: Callable[[float], Result]) -> Result:
    """Give `work` its seconds. A hook skips what failed lately; a command tries, and can end the pause."""
    failure, seconds = Failure(step, setup), limit.number() or float(limit.default)
    if is_hook:
        if earlier := failure.recent():
            raise IxError(f"paused after a failure: {earlier}")
        seconds = min(seconds, _HOOK_SECONDS)
        deadlines.postpone(seconds + _REST_OF_HOOK)
    try:
        result = work(min(seconds, _COMMAND_SECONDS))
    except IxError as error:
        # A refusal is about this one text: the server has since answered another.
        if not isinstance(error, Refused):
            failure.remember(str(error))
        raise
    failure.clear()
    return result
