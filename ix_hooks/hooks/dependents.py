"""`ix-dependents`: after an edit, names the users of what changed.

It speaks when this agent's call has changed or removed a definition that is used, once for each in a session.

A shell command that can only read is skipped, unless the previous call got a report.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import AFTER_TOOL, EDIT, SHELL, Reply
from ix_hooks.events.hook import Hook, Trigger

# A report is capped, so the command after it is checked whatever it is: more may be waiting.
_JUST_REPORTED = "dependents just reported"


def handle(request: runner.Request) -> Reply:
    from ix_hooks.events.shell.effects import may_write
    from ix_hooks.features.edits.turn_base import previous_call

    event = request.event
    if event.action not in (EDIT, SHELL):
        raise Silence("the tool does not edit")
    if event.in_script:
        raise Silence("the script is checked as a whole")
    since = previous_call(request, HOOK.name)
    follows_report = request.session.release(_JUST_REPORTED)
    if event.action == SHELL and not follows_report and not may_write(event.command, event.is_powershell):
        raise Silence("the command can only read", "IX_BASH_EDIT_CLASSIFIER=off checks after every command")

    from ix_hooks.features.edits import change_report

    reply = change_report.report(request, since, follows_report)
    request.session.claim(_JUST_REPORTED)
    return reply


HOOK = Hook(
    "ix-dependents",
    "After an edit, by tool or through the shell, gives the callers, importers and tests of what changed.",
    handle,
    triggers=(Trigger(AFTER_TOOL, EDIT, SHELL),),
    timeout=15,
    sample='{"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "cart.py"}}',
    switches=(settings.EDIT_DEPENDENTS,),
    deadline=8,
    uses_store=True,
)
main = runner.program(HOOK)
