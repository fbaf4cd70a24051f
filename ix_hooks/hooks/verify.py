"""`ix-verify`: after a batch of tool calls, says what they have broken or left unfinished, and what to test.

It speaks to the agent whose call made the change, once for each site. At a prompt it only pins the base
that the turn's edits are compared with.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import AFTER_BATCH, AFTER_TOOL, PROMPT, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    from ix_hooks.features.edits import turn_base

    event = request.event
    if not request.project.is_git():
        raise Silence("the project is not a git repository, so there is no base to compare with")
    if event.kind == PROMPT:
        if event.is_notification and turn_base.began(request):
            raise Silence("a notification does not begin a new turn")
        turn_base.begin_turn(request)
        raise Silence(turn_base.try_to_pin(request))
    since = turn_base.previous_call(request, HOOK.name)
    if any(map(turn_base.may_have_written, event.calls())):
        from ix_hooks.features.edits import after_batch

        return after_batch.report(request, since)
    # An agent that arrives in another work tree finds it as somebody else left it.
    if since and not turn_base.has_base(request):
        request.log.note("SKIP", turn_base.try_to_pin(request))
    raise Silence("no tool call can have written", "IX_BASH_EDIT_CLASSIFIER=off checks after every command")


HOOK = Hook(
    "ix-verify",
    "After tool calls that may have written, says what this agent's edits broke, and which tests to run.",
    handle,
    triggers=(
        Trigger(AFTER_BATCH),
        Trigger(PROMPT),
    ),
    also_accepts=(AFTER_TOOL,),
    timeout=15,
    sample='{"hook_event_name": "PostToolBatch", "tool_calls": [{"tool_name": "Edit", "tool_input": {}}]}',
    switches=(settings.VERIFY, settings.TESTS_TO_RUN),
    deadline=8,
    uses_store=True,
)
main = runner.program(HOOK)
