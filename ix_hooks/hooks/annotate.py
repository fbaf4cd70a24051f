"""`ix-annotate`: tells the user what was injected this turn.

It speaks at the end of a turn in which another hook did, or in which the user stated a standing rule.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import STOP, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    if not request.session.is_claimed("expects a proposal"):
        return _summary(request)
    from ix_hooks.features.memory.proposals import awaited_proposals

    return runner.joined(request, _summary, awaited_proposals)


def _summary(request: runner.Request) -> Reply:
    from ix_hooks.core.session import LEDGER

    ledger = request.session.take(LEDGER)
    is_wanted = settings.ANNOTATE_MODE.is_on() and settings.ANNOTATE_CHANNEL.value() != "modelSuffix"
    if not is_wanted and not request.force:
        raise Silence("the summary is switched off", "See IX_ANNOTATE_MODE and IX_ANNOTATE_CHANNEL")
    if not ledger:
        raise Silence("nothing was injected this turn")

    from ix_hooks.features.turn_summary import summary

    return summary(ledger, request.event.turn)


HOOK = Hook(
    "ix-annotate",
    "At the end of a turn, shows the user what the hooks injected. The model is not told.",
    handle,
    triggers=(Trigger(STOP),),
    timeout=5,
    sample='{"hook_event_name": "Stop", "session_id": "a-session-that-got-a-hint"}',
    switches=(settings.ANNOTATE_CHANNEL,),
    needs_project=False,
)
main = runner.program(HOOK)
