"""`ix-briefing`: where a session's first task starts, and the briefing.

It speaks on the first task if it is confident of the files, and once in 10 minutes if there is an open goal,
an open bug or a recent decision. It gives each standing preference once.
"""

from __future__ import annotations

import time

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import PROMPT, Reply
from ix_hooks.events.hook import Hook, Trigger

# The host allows 15 s.
MAX_IX_BUDGET = 13
_SECTION_REQUEST = (
    "If lines that begin with [ix] helped you in this turn, end your answer with a section headed Ix: "
    "one or two bullets on what they told you. If none did, leave the section out."
)


def handle(request: runner.Request) -> Reply:
    if not request.event.is_from_user:
        raise Silence("the prompt is a slash command or a notification")

    from ix_hooks.features.memory.briefing import briefing
    from ix_hooks.features.memory.proposals import expect_proposal, new_proposals
    from ix_hooks.features.starting_files import starting_files

    # The parts share one time limit for their calls to Ix.
    ix_deadline = time.monotonic() + min(settings.BRIEFING_BUDGET.number(), MAX_IX_BUDGET)
    return runner.joined(
        request,
        lambda request: starting_files(request, ix_deadline - time.monotonic()),
        briefing,
        lambda request: _pro_briefing(request, ix_deadline - time.monotonic()),
        _section_request,
        new_proposals,
        expect_proposal,
    )


def _pro_briefing(request: runner.Request, budget: float) -> Reply | None:
    from ix_hooks.api.maps import may_use_ix

    if not may_use_ix():
        return None
    from ix_hooks.features.ix_briefing import pro_briefing

    return pro_briefing(request, budget)


def _section_request(request: runner.Request) -> Reply | None:
    if settings.ANNOTATE_MODE.is_on() and settings.ANNOTATE_CHANNEL.value() in ("modelSuffix", "both"):
        return Reply(context=_SECTION_REQUEST)
    return None


HOOK = Hook(
    "ix-briefing",
    "On a session's first task-sized prompt, gives the files and definitions in which it probably starts.\n"
    "Once in 10 minutes, gives open goals and bugs and recent decisions, and Ix Pro's briefing.",
    handle,
    triggers=(Trigger(PROMPT),),
    timeout=15,
    sample='{"hook_event_name": "UserPromptSubmit", '
    '"prompt": "cart_total is wrong when the basket is empty"}',
    switches=(settings.BRIEFING,),
    needs_project=False,
)
main = runner.program(HOOK)
