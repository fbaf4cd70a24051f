"""`ix-intercept`: answers a host's search tools from the graph.

It speaks before a search for a name, a definition or a URL, and before one for files that are indexed. It
gives each answer once in a session.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import BEFORE_TOOL, FIND_FILES, SEARCH, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    event = request.event
    if event.action == FIND_FILES:
        from ix_hooks.features.file_inventory import inventory

        return inventory(request)
    if event.action != SEARCH:
        raise Silence("the tool is not a search")

    from ix_hooks.events.shell.definitions import may_have_answer
    from ix_hooks.events.shell.search_options import Printing
    from ix_hooks.events.shell.searches import Search

    if not may_have_answer(event.pattern):
        raise Silence("the pattern is not one name")

    from ix_hooks.features.search_hints import answer_search

    paths, printing = [*event.paths] or [event.cwd], Printing([*event.search_options])
    return answer_search(request, Search([event.pattern], paths, event.file_filter.split(), printing))


HOOK = Hook(
    "ix-intercept",
    "Before a Grep for a name, gives its call sites or its body. Before a Glob, the matching files.",
    handle,
    triggers=(Trigger(BEFORE_TOOL, SEARCH, FIND_FILES),),
    sample='{"hook_event_name": "PreToolUse", "tool_name": "Grep", "tool_input": {"pattern": "cart_total"}}',
    switches=(settings.GREP_INTERCEPT, settings.BLOCK_ON_HIGH_CONFIDENCE),
)
main = runner.program(HOOK)
