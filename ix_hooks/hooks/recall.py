"""`ix-recall`: the memories, exchanges, documents and lessons that bear on a prompt.

It speaks when something stored shares enough with what the user typed, and gives each item once in a session.
A new session that takes up earlier work gets the record of that work first.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import PROMPT, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    if not request.event.is_from_user:
        raise Silence("the prompt is a slash command or a notification")

    from ix_hooks.features.lessons import lessons_for_prompt, usages_for_prompt
    from ix_hooks.features.memory.handoff import for_prompt
    from ix_hooks.features.memory.recall import recalled
    from ix_hooks.features.memory.telling import use_prompt_stamps

    use_prompt_stamps(request)
    return runner.joined(request, for_prompt, recalled, usages_for_prompt, lessons_for_prompt)


HOOK = Hook(
    "ix-recall",
    "Before a prompt, gives the few memories, exchanges, documents and lessons that bear on it.",
    handle,
    triggers=(Trigger(PROMPT),),
    timeout=15,
    sample='{"hook_event_name": "UserPromptSubmit", "prompt": "How do we deploy to staging?"}',
    switches=(settings.AUTO_RECALL,),
    needs_project=False,
    uses_store=True,
    tells_faults=True,
    witness=True,
)
main = runner.program(HOOK)
