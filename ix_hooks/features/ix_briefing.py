"""Ix Pro's briefing, once in 10 minutes. It is given beside whichever backend answers.

Under `auto` it is fetched in the background, from the start of the session. A prompt does not wait for it if
the last fetch failed, as it does without Pro.
"""

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.ix import background
from ix_hooks.core.ix.client import connect
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request

# Under `auto`, how long a prompt gives a fetch that it has just started. A slower one serves the next.
GRACE = 0.4
_CUT = "\n… cut here; `ix briefing` prints it all"


def prefetch_briefing(request: Request) -> None:
    """Start fetching it, so that a session's first prompt finds it waiting."""
    if settings.BACKEND.value() == "auto" and settings.BRIEFING.is_on() and not request.force:
        background.request_briefing(connect(request.project, request.log))


def pro_briefing(request: Request, budget: float) -> Reply:
    text = _fetch(request, budget)
    if not text:
        raise Silence("Ix has no new briefing", "It is fetched once in 10 minutes")
    text = f"[ix] Project briefing:\n{text}".replace("</", "< /")
    limit = int(settings.BRIEFING_MAX_CHARS.number())
    if limit <= len(_CUT):
        raise Silence("IX_BRIEFING_MAX_CHARS leaves no room for a briefing")
    if len(text) > limit:
        text = text[: limit - len(_CUT)] + _CUT
    return Reply(context=text, note="gave Ix's briefing")


def _fetch(request: Request, budget: float) -> str:
    may_wait = settings.BACKEND.value() == "ix" or request.force
    ix = connect(request.project, request.log, budget if may_wait else GRACE, request.force)
    if waiting := background.take_briefing(ix):
        return waiting
    if may_wait:
        # The window is claimed first and stays so, or every prompt would repeat a stall or an empty answer.
        is_due = ix.stamps.claim(background.BRIEFING, background.BRIEFING_SECONDS)
        return background.fetch_briefing(ix) if is_due else ""
    is_hopeful = background.is_worth_waiting_for(ix)
    if background.request_briefing(ix) and is_hopeful:
        request.log.note("RUN", f"waits for the briefing, {GRACE} s at most")
        background.job(ix.project, background.BRIEFING).wait(GRACE)
    return background.take_briefing(ix)
