"""`ix-generated`: tells an agent that a file which it edits is generated.

It looks before an edit by a tool, while the file still has its header, and after a shell command, when the
files show which of them it changed. It speaks once for each file in a session.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import AFTER_TOOL, BEFORE_TOOL, EDIT, SHELL, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    event = request.event
    if event.action == SHELL and event.kind == AFTER_TOOL:
        from ix_hooks.events.shell.effects import may_write

        if not may_write(event.command, event.is_powershell):
            raise Silence("the command can only read")
    elif event.action != EDIT or not event.paths:
        raise Silence("the tool edits no file")

    from ix_hooks.features.generated_edits import tell

    return tell(request)


HOOK = Hook(
    "ix-generated",
    "At an edit to a generated file, by tool or through the shell, names its source and its generator.",
    handle,
    triggers=(Trigger(BEFORE_TOOL, EDIT), Trigger(AFTER_TOOL, SHELL)),
    sample='{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": "a_pb2.py"}}',
    switches=(settings.GENERATED_EDITS,),
)
main = runner.program(HOOK)
