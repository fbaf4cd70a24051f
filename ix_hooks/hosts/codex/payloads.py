"""Codex's payloads and replies."""

import time

from ix_hooks.core.platform import shell_is_powershell
from ix_hooks.core.text import shorten
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Reply
from ix_hooks.events.payload import Table, hook_output, string_of, table_of, text_of, tool_input_of

KINDS = {
    "SessionStart": e.SESSION_START,
    "SubagentStart": e.AGENT_START,
    "UserPromptSubmit": e.PROMPT,
    "PreToolUse": e.BEFORE_TOOL,
    "PostToolUse": e.AFTER_TOOL,
    "Stop": e.STOP,
    "SessionEnd": e.SESSION_END,
}
SPEAKING_EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
# Above about 10,000, the host gives the model only both ends and the path of a file.
MAX_CONTEXT = 9_500
# Codex waits this long for a command to end before it notes the command's start.
_START_DELAY = 0.2


def read_event(payload: Table, usual_name: str) -> Event:
    """Read a payload. The `cwd` of a tool call is that call's own `workdir`."""
    name, source = text_of(payload, "hook_event_name") or usual_name, text_of(payload, "source")
    event = Event(
        kind=KINDS.get(name, ""),
        host="codex",
        native_name=name,
        session=text_of(payload, "session_id"),
        agent=text_of(payload, "agent_id"),
        agent_type=text_of(payload, "agent_type"),
        turn=text_of(payload, "turn_id"),
        cwd=text_of(payload, "cwd"),
        start_directory=text_of(payload, "workspace_cwd"),
        context_was_reset=source in ("compact", "clear"),
        was_compacted=source == "compact",
        was_resumed=source in ("resume", "fork"),
        transcript=text_of(payload, "transcript_path"),
        prompt=text_of(payload, "prompt"),
        tool=text_of(payload, "tool_name"),
        call=text_of(payload, "tool_use_id"),
    )
    if payload.get("tool_target_is_remote") is True:
        return event  # its paths are those of another machine
    if event.tool == "Bash":
        _read_command(event, payload)
    elif event.tool == "apply_patch":
        _read_patch(event, _input_of(payload))
    elif event.tool.startswith("mcp__"):
        event.action = e.OTHER_WRITER
    return event


def _input_of(payload: Table) -> str:
    return text_of(tool_input_of(payload), "command")


def _read_patch(event: Event, patch: str) -> None:
    """Read an edit. Codex reports it in the same way if the model ran `apply_patch` in the shell."""
    from ix_hooks.events.patches import patched_paths, replacements_in

    event.action = e.EDIT
    event.paths = tuple(patched_paths(patch))
    event.replacements = tuple(replacements_in(patch))


def _read_command(event: Event, payload: Table) -> None:
    event.action, event.command = e.SHELL, _input_of(payload)
    event.is_powershell = shell_is_powershell()
    if event.kind == e.AFTER_TOOL:
        event.output = text_of(payload, "tool_response")
        _read_ending(event)


def _read_ending(event: Event) -> None:
    """Look up how a command ended. One that outlasts its call is reported when the model collects it."""
    from ix_hooks.hosts.codex import recent

    row = recent.command_row(event.transcript, event.call)
    item = table_of(row, "item")
    status = item.get("exit_code")
    if not isinstance(status, int):
        event.failed = _seems_to_have_failed(event)
        return
    event.failed, event.was_interrupted = status != 0, status in recent.CUT_SHORT
    # The payload may hold only the last piece, or be cut short under a heading of the host's.
    event.output = string_of(item, "aggregated_output") or event.output
    if isinstance(started := row.get("started_at_ms"), int):
        event.seconds = max(0, time.time() - started / 1000) + _START_DELAY


def _seems_to_have_failed(event: Event) -> bool:
    """Go by the output, unless the command only reads: what `cat` prints of an old log is no failure.

    An ephemeral session has no transcript, and Codex writes no row where it suspects its sandbox, as it does
    at any "Permission denied".
    """
    from ix_hooks.events.shell.effects import only_reads
    from ix_hooks.events.shell.line import MAX_LINE, Line

    line = Line(event.command[:MAX_LINE], event.is_powershell)
    if all(only_reads(command) for command in line.commands if command.words):
        return False
    from ix_hooks.lessons.errors import find_failure

    return find_failure(event.output) is not None


def write_reply(event: Event, reply: Reply) -> Table:
    """Write a reply. Codex drops all of one that asks, or has context outside `hookSpecificOutput`."""
    context = ""
    if event.native_name in SPEAKING_EVENTS:
        context = shorten(reply.context, MAX_CONTEXT)
    return hook_output(event.native_name, context=context, message=reply.message, deny=reply.deny)
