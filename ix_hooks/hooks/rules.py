"""`ix-rules`: gives the memories that are tied to a file, when the agent first opens or edits it.

It speaks once for each memory in a session. It holds back an edit, once, only for a rule of the user's own
that has paths and that the agent has not seen.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.events.event import BEFORE_TOOL, EDIT, READ, SHELL, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    from ix_hooks.features.memory.file_rules import file_rules

    return file_rules(request)


HOOK = Hook(
    "ix-rules",
    "When the agent first opens or edits a file, by tool or shell, gives the memories that are tied to it.",
    handle,
    triggers=(Trigger(BEFORE_TOOL, READ, EDIT, SHELL),),
    sample='{"hook_event_name": "PreToolUse", "tool_name": "Read", '
    '"tool_input": {"file_path": "migrations/0001_initial.py"}}',
    switches=(settings.FILE_RULES,),
    needs_project=False,
)
main = runner.program(HOOK)
