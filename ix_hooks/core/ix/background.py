"""What Ix does that no hook should wait for: its guarded map, and fetching the Pro briefing.

The map runs only if `ix status` says that the project is mapped, so it creates no workspace and does not
start Docker. An edit within `IX_AUTO_MAP_DEBOUNCE_SECONDS` of the last map waits for a later request.
"""

import re

from ix_hooks.core import settings
from ix_hooks.core.ix import replies
from ix_hooks.core.ix.client import MAP_SECONDS, Ix, Unavailable, line
from ix_hooks.core.jobs import Job
from ix_hooks.core.log import Log
from ix_hooks.core.project import Project
from ix_hooks.core.stamps import Stamps

MAP, BRIEFING = "map", "briefing"
BRIEFING_SECONDS = 600
_WAITING, _HAS_PRO, _IN_VAIN = "briefing.txt", "has-pro", "no-briefing"
# Recent changes alone are no reason to brief: git knows them.
_CONTENT = re.compile(r"^\W*(?:Goals|Plans|Recent Decisions|Open Bugs) \(0*[1-9]\d*\)", re.MULTILINE)


def request_map(ix: Ix) -> str:
    """Start Ix's map unless one began within the debounce, and say what was done, for the log."""
    if settings.MAP_DEBOUNCE.is_given() and not settings.IX_MAP_DEBOUNCE.is_given():
        seconds = settings.MAP_DEBOUNCE.number()
    else:
        seconds = settings.IX_MAP_DEBOUNCE.number()
    if not _start(ix, MAP, seconds):
        return f"Ix's map is running, or was tried within {seconds:g} s"
    return f"asked Ix to map {ix.project.root}"


def request_briefing(ix: Ix) -> bool:
    """Start fetching the briefing, if its window has passed."""
    return _start(ix, BRIEFING, BRIEFING_SECONDS)


def fetch_briefing(ix: Ix) -> str:
    """Fetch the briefing. One that lists no goal, plan, decision or bug is returned empty."""
    seconds = settings.BRIEFING_TIMEOUT.number()
    if ix.stamps.recent(_HAS_PRO, float("inf")) is None:  # the command itself is the only sound probe
        seconds = min(seconds, settings.PRO_PROBE_TIMEOUT.number())
    text = replies.plain(ix.run(line([BRIEFING], "text"), seconds))
    ix.stamps.write(_HAS_PRO)
    return text if _CONTENT.search(text) else ""


def is_worth_waiting_for(ix: Ix) -> bool:
    """Say whether the last fetch, if there was one, worked. Without Pro, every wait would be in vain."""
    return ix.stamps.recent(_IN_VAIN, float("inf")) is None


def take_briefing(ix: Ix) -> str:
    """Take the briefing that was fetched in the background. Of several hooks that race, one gets it."""
    text = ix.stamps.recent(_WAITING, BRIEFING_SECONDS)
    if text and ix.stamps.forget(_WAITING):
        return text
    return ""


def job(project: Project, name: str) -> Job:
    return Job(Stamps(project).directory, f"ix-{name}", f"{__name__}:run_{name}", project.root)


def _start(ix: Ix, name: str, window: float) -> bool:
    return ix.stamps.claim(name, window) and job(ix.project, name).request()


def run_briefing(root: str, items: list[str]) -> None:
    try:
        ix = _connect(root)
        ix.stamps.write(_WAITING, fetch_briefing(ix))
    except Unavailable as failure:
        # Without Ix Pro this is the usual outcome, so it is no error.
        Stamps(Project(root)).write(_IN_VAIN)
        _log().note("MISS", str(failure))
    else:
        ix.stamps.forget(_IN_VAIN)


def run_map(root: str, items: list[str]) -> None:
    ix = _connect(root)
    # `ix map` would register an unknown project, and start Docker for a server that is down.
    if not replies.is_mapped(ix.status()):
        raise ix.not_mapped()
    ix.run(["map", root, "--silent"], MAP_SECONDS, IX_AUTO_MAP="1")
    ix.log.note("AUTOMAP", f"Ix mapped {root}")


def _connect(root: str) -> Ix:
    return Ix(Project(root), _log(), budget=float("inf")).require_workspace()


def _log() -> Log:
    return Log("ix-background", settings.DEBUG_LOG.value(), explain=False)
