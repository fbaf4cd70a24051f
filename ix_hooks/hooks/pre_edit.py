"""`ix-pre-edit`: the gate before an edit.

It speaks when a file that is about to be edited is of medium risk or more. It warns once for each file in a
session, but asks every time.

Besides a file's dependents it counts the files that mention it with all three signs, such as MDX pages that
import it.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import BEFORE_TOOL, EDIT, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    if request.event.action != EDIT or not request.event.paths:
        raise Silence("the tool edits no file")

    from ix_hooks.features.edit_gate import gate

    return gate(request)


HOOK = Hook(
    "ix-pre-edit",
    "Before an edit to a file with many dependents, warns the model (`on`) or asks the user (`ask`).",
    handle,
    triggers=(Trigger(BEFORE_TOOL, EDIT),),
    sample='{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": "cart.py"}}',
    switches=(settings.PRE_EDIT_GATE,),
)
main = runner.program(HOOK)
