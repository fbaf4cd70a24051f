"""`ix-bash`: answers a grep, rg, git grep, Select-String or findstr in a shell line from the graph.

It speaks when the line searches the project's code for a name, a definition or a URL, once for each.

Claude Code has no Grep tool by default, so this is the usual path of a search hint.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import BEFORE_TOOL, SHELL, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    from ix_hooks.events.shell.definitions import may_have_answer
    from ix_hooks.events.shell.searches import searches_in

    event = request.event
    searches = searches_in(event.command, event.cwd, event.is_powershell)
    if event.action != SHELL or not searches:
        raise Silence("the command does not search the code")
    if not any(may_have_answer(pattern) for search in searches for pattern in search.patterns):
        raise Silence("no pattern is a name")

    from ix_hooks.features.search_hints import answer_shell_line

    return answer_shell_line(request, searches)


HOOK = Hook(
    "ix-bash",
    "Before a shell grep, rg or git grep for a name, gives its call sites, or a definition's body.",
    handle,
    triggers=(Trigger(BEFORE_TOOL, SHELL, programs=("*grep", "*rg"), cmdlets=("Select-String", "*findstr")),),
    sample='{"hook_event_name": "PreToolUse", "tool_name": "Bash", '
    '"tool_input": {"command": "grep -rn cart_total ."}}',
    switches=(settings.GREP_INTERCEPT,),
)
main = runner.program(HOOK)
