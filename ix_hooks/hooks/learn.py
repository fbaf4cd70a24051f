"""`ix-learn`: keeps the exchanges and lessons of the turns that have ended.

It never speaks.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import SESSION_END, STOP, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    from ix_hooks.features.learning import learn_from_messages, learn_from_transcript

    if request.event.context_was_reset:
        from ix_hooks.features.memory.handoff import note_reset

        note_reset(request)
    if request.event.messages is not None:
        learn_from_messages(request)
        raise Silence("learning has nothing to say")
    path = learn_from_transcript(request)
    raise Silence(
        f"{path} is being read in the background", "`ix-hooks learn FILE` does it in the foreground"
    )


HOOK = Hook(
    "ix-learn",
    "After a turn and at the end of a session, learns from the transcript's new part. It says nothing.",
    handle,
    triggers=(
        Trigger(STOP, in_background=True),
        Trigger(SESSION_END),
    ),
    timeout=2,
    sample='{"hook_event_name": "Stop", "transcript_path": "/path/to/session.jsonl"}',
    switches=(settings.LESSONS, settings.KEEP_EXCHANGES),
    deadline=1,
    needs_project=False,
    uses_store=True,
    witness=True,
)
main = runner.program(HOOK)
