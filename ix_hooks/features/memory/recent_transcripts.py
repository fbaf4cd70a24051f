"""A project's last few transcripts, and their turns that the learner has not had yet.

After `/clear` it may still be at work. A session that was killed, or that ran into a limit, never started it.
"""

from __future__ import annotations

import os
import time

from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps
from ix_hooks.events.event import MAIN_AGENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

_STAMP, _MOST, _KEPT_SECONDS = "transcripts", 3, 14 * 86400
# A learner has long finished with a transcript that has not changed for this long.
_LEARNING_SECONDS = 10
# The hosts wait at least 10 s for the hooks that read one.
_READING_SECONDS, _HOOK_SECONDS = 4, 7


def note(request: Request) -> None:
    """Put the session's transcript at the head of the list."""
    path = request.event.transcript
    listed = _listed(request)
    if os.path.isabs(path) and listed[:1] != [path]:
        paths = list(dict.fromkeys([path, *listed]))[:_MOST]
        _stamps(request).write(_STAMP, "\0".join(paths))


def others(request: Request, all_of_them: bool) -> list[str]:
    """List those of other sessions: all, or only those that a learner may be reading at this moment."""
    if request.event.agent_name != MAIN_AGENT:
        return []  # they are the main agent's, and another sees only what is stored in its own scopes
    paths = [path for path in _listed(request) if path != request.event.transcript and os.path.isfile(path)]
    return [path for path in paths if all_of_them or time.time() - os.path.getmtime(path) < _LEARNING_SECONDS]


def unlearnt(request: Request, paths: list[str]) -> dict[str, list[Item]]:
    """Read the latest turns of transcripts as exchanges. If that takes too long, do with what is stored."""
    if not paths:
        return {}
    from ix_hooks.core.platform import deadlines

    deadlines.postpone(_HOOK_SECONDS)

    from ix_hooks.api.unlearnt import unlearnt_exchanges
    from ix_hooks.core.threads import Future
    from ix_hooks.features.memory.access import access_of

    access = access_of(request)
    try:
        return Future(lambda: unlearnt_exchanges(paths, access)).result(_READING_SECONDS)
    except OSError as error:
        request.log.note("ERROR", f"the hand-off lacks the latest turns: {error!r}")
        return {}


def _listed(request: Request) -> list[str]:
    return list(filter(None, (_stamps(request).recent(_STAMP, _KEPT_SECONDS) or "").split("\0")))


def _stamps(request: Request) -> Stamps:
    return Stamps(Project(request.directory), request.force)
