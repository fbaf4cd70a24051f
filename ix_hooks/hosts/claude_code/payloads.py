"""Claude Code's payloads and replies."""

import os

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.text import shorten
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Replacement, Reply
from ix_hooks.events.payload import (
    REMEDY,
    Table,
    hook_output,
    string_of,
    table_of,
    tables_of,
    text_of,
    tool_input_of,
)

# Above this, the host gives the model only the beginning and the path of a file.
MAX_CONTEXT = 10_000

FAILURE = "PostToolUseFailure"
KINDS = {
    "SessionStart": e.SESSION_START,
    "SubagentStart": e.AGENT_START,
    "UserPromptSubmit": e.PROMPT,
    "PreToolUse": e.BEFORE_TOOL,
    "PostToolUse": e.AFTER_TOOL,
    FAILURE: e.AFTER_TOOL,
    "PostToolBatch": e.AFTER_BATCH,
    "Stop": e.STOP,
    "SessionEnd": e.SESSION_END,
}
# Each tool's action, and the key of its input that holds a path.
_TOOLS = {
    "Grep": (e.SEARCH, "path"),
    "Glob": (e.FIND_FILES, "path"),
    "Bash": (e.SHELL, ""),
    "PowerShell": (e.SHELL, ""),
    "Read": (e.READ, "file_path"),
    "Edit": (e.EDIT, "file_path"),
    "MultiEdit": (e.EDIT, "file_path"),  # in older hosts
    "Write": (e.EDIT, "file_path"),
    "NotebookEdit": (e.EDIT, "notebook_path"),
}
_TOOL_ERROR = "<tool_use_error>"


def read_event(payload: Table, usual_kind: str) -> Event:
    """Read a payload. One that is typed by hand may leave out the event's name, session and directory."""
    name = text_of(payload, "hook_event_name") or _usual_name(payload, usual_kind)
    prompt = text_of(payload, "prompt")
    response = table_of(payload, "tool_response")
    streams = [payload.get("error"), response.get("stdout"), response.get("stderr")]
    calls = payload.get("tool_calls") or []
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise Silence("`tool_calls` in the payload is not a list of objects", REMEDY)
    event = Event(
        kind=KINDS.get(name, ""),
        native_name=name,
        session=text_of(payload, "session_id"),
        agent=text_of(payload, "agent_id"),
        agent_type=text_of(payload, "agent_type"),
        turn=text_of(payload, "prompt_id"),
        cwd=text_of(payload, "cwd"),
        start_directory=os.environ.get("CLAUDE_PROJECT_DIR", ""),
        context_was_reset=text_of(payload, "source") in ("compact", "clear"),
        was_compacted=text_of(payload, "source") == "compact",
        was_resumed=text_of(payload, "source") in ("resume", "fork"),
        transcript=text_of(payload, "transcript_path"),
        prompt=prompt,
        failed=name == FAILURE,
        was_interrupted=payload.get("is_interrupt") is True,
        output="\n".join(stream for stream in streams if isinstance(stream, str)),
        batch=tuple(_read_call(Event(), call) for call in calls),
    )
    if prompt:
        from ix_hooks.hosts.prompts import is_from_user, is_notification  # no tool call pays for it

        event.is_from_user = is_from_user(prompt)
        event.is_notification = is_notification(prompt)
    return _read_call(event, payload)


def _usual_name(payload: Table, kind: str) -> str:
    if kind == e.AFTER_TOOL and "error" in payload:
        return FAILURE
    return next(name for name in KINDS if KINDS[name] == kind)


def _read_call(event: Event, call: Table) -> Event:
    event.tool = text_of(call, "tool_name")
    event.call = text_of(call, "tool_use_id")
    if event.tool in _TOOLS:
        _read_tool(event, tool_input_of(call))
    elif event.tool.startswith("mcp__"):
        event.action = e.OTHER_WRITER
    _read_outcome(event, call)
    return event


def _read_outcome(event: Event, call: Table) -> None:
    """Read how a call went. A batch has only the words that the model saw; PostToolUse has the rest."""
    if shown := string_of(call, "tool_response"):
        event.may_have_been_refused = True
        event.failed |= shown.startswith(_TOOL_ERROR)
    if isinstance(milliseconds := call.get("duration_ms"), int | float):
        event.seconds = milliseconds / 1000
    response = table_of(call, "tool_response")
    event.in_background |= "backgroundTaskId" in response or shown.startswith("Command running in background")
    if event.writes_whole_file and isinstance(original := response.get("originalFile"), str):
        event.overwritten = original
    diff = table_of(response, "bashEditDiff")
    if isinstance(changed := diff.get("changedFiles"), list) and not diff.get("moreFiles"):
        event.changed_files = tuple(map(str, changed))


def _read_tool(event: Event, given: Table) -> None:
    event.action, path_key = _TOOLS[event.tool]
    event.command, event.is_powershell = text_of(given, "command"), event.tool == "PowerShell"
    if event.action in (e.SEARCH, e.FIND_FILES):
        from ix_hooks.hosts.searches import read_search

        read_search(event, given)
    path = text_of(given, path_key)
    if path:
        event.paths = (path,)
    event.writes_whole_file = event.tool == "Write"
    event.in_background = given.get("run_in_background") is True
    event.replacements = tuple(
        Replacement(path, old, string_of(edit, "new_string"), edit.get("replace_all") is True)
        for edit in tables_of(given, "edits") or [given]
        if (old := string_of(edit, "old_string"))
    )


def write_reply(event: Event, reply: Reply) -> Table:
    """Write a reply. Context outside `hookSpecificOutput` is dropped by the host.

    It never says `allow`, which would skip the user's permission prompt. Nor does it give context at a Stop,
    which would cost another model call.
    """
    context = ""
    if event.kind != e.STOP:
        context = shorten(reply.context, MAX_CONTEXT)
    if reply.deny and settings.OUTPUT_STYLE.value() == "legacy":
        block: Table = {"decision": "block", "reason": reply.deny}
        return block | hook_output(event.native_name, context=context, message=reply.message)
    return hook_output(
        event.native_name, context=context, message=reply.message, deny=reply.deny, ask=reply.ask
    )
