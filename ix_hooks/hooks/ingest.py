"""`ix-ingest`: asks for a background map after an edit, or a shell command that changed a mapped file.

It never speaks.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.core.errors import Silence
from ix_hooks.events.event import AFTER_TOOL, EDIT, SHELL, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    from ix_hooks.events.shell.effects import may_write

    event = request.event
    if event.action != EDIT and not (event.action == SHELL and may_write(event.command, event.is_powershell)):
        raise Silence("the tool can only have read")

    from ix_hooks.api.maps import request_ix_map, request_maps
    from ix_hooks.features.edits.call_facts import hand_on

    if event.action == SHELL or event.writes_whole_file:
        hand_on(request)
    if event.action == SHELL:
        for tree in request.work_trees():
            request.move_to(tree)
            if _needs_map(request):
                request_maps(request)
            else:
                request.log.note("MISS", f"nothing that is mapped has changed in {tree.root}")
                request_ix_map(request)  # which reads more kinds of file
    else:
        from ix_hooks.graph.index.currency import RULE_FILES, is_mapped_kind

        paths = tuple(filter(None, (request.project.relative(path, event.cwd) for path in event.paths)))
        if not any(is_mapped_kind(path) or path.endswith(RULE_FILES) for path in paths):
            if paths:
                request_ix_map(request)  # which reads more kinds of file
            raise Silence("the file is not source code of this project")
        request_maps(request, paths)
    raise Silence("a map has nothing to say")


def _needs_map(request: runner.Request) -> bool:
    """Take a command's word that it wrote a mapped file. After any other, ask git."""
    from ix_hooks.events.shell.writes import NAMED, writes_of
    from ix_hooks.graph.index.currency import is_mapped_kind

    for write in writes_of(request.event, request.event.cwd):
        is_named = write.strength == NAMED and write.place.isprintable()
        if is_named and is_mapped_kind(request.project.relative(write.place) or ""):
            return True
    from ix_hooks.features.edits.map_need import needs_map

    return needs_map(request)


HOOK = Hook(
    "ix-ingest",
    "After an edit, or a shell command that may have written, asks for a background map of the project.",
    handle,
    triggers=(Trigger(AFTER_TOOL, EDIT, SHELL, in_background=True),),
    sample='{"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "cart.py"}}',
)
main = runner.program(HOOK)
