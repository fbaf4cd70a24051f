"""`ix-briefing`: says where a session's first task starts."""

from __future__ import annotations

from ix_hooks.core import settings
from ix_hooks.events.event import PROMPT, Reply, Silence
from ix_hooks.events.runner import Hook, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request

HOOK = Hook(
    "ix-briefing",
    "On a session's first task-sized prompt, gives the files and definitions that the prompt names.",
    kinds=(PROMPT,),
    sample='{"hook_event_name": "UserPromptSubmit", '
    '"prompt": "cart_total is wrong when the basket is empty"}',
    switches=(settings.BRIEFING,),
)
_TRIED = "starting files"
_SECTION_REQUEST = (
    "If lines that begin with [ix] helped you in this turn, end your answer with a section headed Ix: "
    "one or two bullets on what they told you. If none did, leave the section out."
)


def handle(request: Request) -> Reply:
    if not request.event.is_from_user:
        raise Silence("the prompt is a slash command or a notification")
    if not settings.ANNOTATE_MODE.is_on() or settings.ANNOTATE_CHANNEL.value() not in ("modelSuffix", "both"):
        return _starting_files(request)
    try:
        reply = _starting_files(request)
    except Silence as reason:
        request.log.note("MISS", str(reason))
        return Reply(context=_SECTION_REQUEST)
    return Reply(context=f"{reply.context}\n{_SECTION_REQUEST}", note=reply.note)


def _starting_files(request: Request) -> Reply:
    event = request.event
    if not request.force and not settings.ISSUE_START.is_on():
        raise Silence("starting files are switched off", "Set IX_ISSUE_START=on")
    if len(event.prompt.strip()) < settings.ISSUE_START_MIN_CHARS.number():
        raise Silence("the prompt is too short to be a task", "See IX_ISSUE_START_MIN_CHARS")
    if request.session.is_spent(_TRIED):
        raise Silence("this session's first task has passed", "--force tries again")

    from ix_hooks.core.text import printable
    from ix_hooks.graph.starts import trusted_starts
    from ix_hooks.hooks.graph_access import ready_graph

    graph = ready_graph(request)  # before the try is spent, as the graph may still be building
    request.session.spend(_TRIED)
    starts = trusted_starts(graph, event.prompt)
    if not starts:
        raise Silence("the prompt names no file and no specific definition")
    rows = []
    for start in starts:
        request.log.command(
            "ix-hooks", "locate", *([start.qualified, "--path"] if start.key else []), start.path
        )
        detail = f":{start.line}-{start.end} {start.qualified} ({start.kind})" if start.key else ""
        rows.append(printable(f"  {start.path}{detail}"))
    note = f"pointed to {', '.join(start.path for start in starts)}"
    return Reply(context="\n".join(["[ix] Starting points named in the task:", *rows]), note=note)


def main() -> None:
    run(HOOK, handle)
