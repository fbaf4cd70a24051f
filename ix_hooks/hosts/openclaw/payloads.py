"""OpenClaw's payloads and replies."""

import os
import re
from collections.abc import Iterator

from ix_hooks.core.platform import shell_is_powershell
from ix_hooks.core.text import shorten
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Replacement, Reply
from ix_hooks.events.patches import patched_paths, replacements_in
from ix_hooks.events.payload import Table, string_of, table_of, tables_of, text_in, text_of
from ix_hooks.hosts.prompts import is_from_user

RESULT = "tool_result_middleware"
EDITING_TOOLS = ("edit", "write", "apply_patch")

KINDS = {
    "before_prompt_build": e.PROMPT,
    "before_tool_call": e.BEFORE_TOOL,
    RESULT: e.AFTER_TOOL,
    "after_tool_call": e.AFTER_TOOL,
    "agent_end": e.STOP,
    "session_end": e.SESSION_END,
}
_COMMAND_IN_CODE = r"""command["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\]){1,2000})\1"""
_EDIT_IN_CODE = r"""\b(?:write|edit|apply_patch)\s*\(\s*(?:\{\s*["']?path["']?\s*:\s*["']([^"'\\]+)["'])?"""
_STILL_RUNNING = r"(?m)^Command still running \(session ([\w-]+)"
_MAX_INNER = 10


def read_event(payload: Table, usual_kind: str = "") -> Event:
    """Read `{hook, event, ctx}`, which has the agent's `workspace` where `ctx` has none."""
    given, context = table_of(payload, "event"), table_of(payload, "ctx")
    name = text_of(payload, "hook") or next((name for name in KINDS if KINDS[name] == usual_kind), "")
    workspace = text_of(context, "workspaceDir") or text_of(payload, "workspace") or text_of(given, "cwd")
    prompt = text_of(given, "prompt")
    # Heartbeats and scheduled jobs are prompts too.
    is_typed = text_of(context, "trigger") in ("", "user", "manual")
    event = Event(
        kind=KINDS.get(name, ""),
        host="openclaw",
        native_name=name,
        session=text_of(context, "sessionId"),
        agent_name=text_of(context, "agentId") or e.MAIN_AGENT,
        default_scope="global",
        turn=text_of(context, "runId"),
        cwd=workspace,
        start_directory=workspace,
        prompt=prompt,
        is_from_user=is_typed and is_from_user(prompt),
        call=text_of(given, "toolCallId"),
    )
    if event.kind == e.STOP:
        event.messages = tables_of(given, "messages")
    if event.kind == e.SESSION_END:
        reason = string_of(given, "reason")
        event.context_was_reset = reason in ("new", "reset", "idle", "daily", "compaction")
        event.was_compacted, event.next_session = reason == "compaction", string_of(given, "nextSessionId")
    parameters = table_of(given, "params") or table_of(given, "args")
    read_call(event, text_of(given, "toolName"), parameters, table_of(given, "result"))
    if isinstance(derived := given.get("derivedPaths"), list) and derived:
        event.paths = tuple(map(str, derived))
    return event


def write_reply(event: Event, reply: Reply) -> Table:
    if reply.deny:
        return {"block": True, "blockReason": reply.deny}
    if reply.ask:
        return {"requireApproval": _approval(reply)}
    text = reply.context
    if reply.message:  # the host cannot show it to the user
        text = f"{text}\n{reply.message}. Tell the user this.".lstrip()
    if text and event.kind == e.PROMPT:
        return {"prependContext": text}
    if text and event.kind == e.AFTER_TOOL:
        return {"text": text}
    return {}


def told_by(output: Table) -> str:
    reason = string_of(table_of(output, "requireApproval"), "description")
    return reason or string_of(output, "prependContext") or string_of(output, "text")


def _approval(reply: Reply) -> Table:
    reason, severity = reply.ask.removeprefix("[ix] "), "warning"
    if reply.is_critical:
        reason, severity = f"High risk: {reason}", "critical"
    return {
        "title": "Review this edit",
        "description": shorten(reason, 500),
        "severity": severity,
        "timeoutMs": 120_000,
        "allowedDecisions": ["allow-once", "deny"],
    }


def read_call(event: Event, tool: str, parameters: Table, result: Table) -> Event:
    if tool == "tool_call":  # Tool Search's wrapper
        tool = string_of(parameters, "id").rpartition(":")[2]
        parameters, result = table_of(parameters, "args"), table_of(table_of(result, "details"), "result")
    event.tool = tool
    details = table_of(result, "details")
    if tool == "exec" and "code" in parameters:
        code = string_of(parameters, "code")[:100_000]
        event.action, event.batch = e.OTHER_WRITER, _inner_commands(event, code, details)
        event.inner_calls = _inner_writers(event, code)
    elif tool == "exec":
        event.action, event.command = e.SHELL, string_of(parameters, "command")
        event.is_powershell = shell_is_powershell()
        if event.cwd:
            event.cwd = os.path.join(event.cwd, string_of(parameters, "workdir"))
        _read_ending(event, details, result)
        event.in_background = bool(job_of(result))
        if isinstance(milliseconds := details.get("durationMs"), int | float):
            event.seconds = milliseconds / 1000
    elif tool == "process":
        event.action, event.in_background = e.SHELL, True
        _read_late_ending(event, details, result)
    elif tool in (*EDITING_TOOLS, "read"):
        event.action = e.READ if tool == "read" else e.EDIT
        paths = filter(None, (string_of(parameters, "path"), *patched_paths(string_of(parameters, "input"))))
        event.paths = tuple(_as_meant(path, event.cwd) for path in paths)
        event.failed = details.get("status") in ("error", "blocked")
        event.replacements = tuple(_replacements(event, parameters))
    return event


def _replacements(event: Event, parameters: Table) -> Iterator[Replacement]:
    for edit in tables_of(parameters, "edits"):
        if event.paths and (old := string_of(edit, "oldText")):
            yield Replacement(event.paths[0], old, string_of(edit, "newText"))
    for hunk in replacements_in(string_of(parameters, "input")):
        yield Replacement(_as_meant(hunk.path, event.cwd), hunk.old, hunk.new)


def _as_meant(path: str, cwd: str) -> str:
    """Read `@a`, `file:///a` and `~/a` as the host will. Hooks get a path as the model wrote it."""
    if path.startswith("@") and not os.path.exists(os.path.join(cwd, path.partition("/")[0])):
        path = path[1:]
    if path.startswith("file:///"):
        from urllib.parse import unquote

        return unquote(path.removeprefix("file://"))
    return os.path.expanduser(path) if path.startswith("~/") else path


def _read_ending(event: Event, details: Table, result: Table) -> None:
    """Read whether a command failed. The stored history keeps its exit code only as words."""
    event.output = string_of(details, "aggregated") if "aggregated" in details else text_in(result)
    code = details.get("exitCode")
    if not details:
        event.failed = bool(
            re.search(r"(?m)^(?:\(Command exited with code [1-9]|Command not found$)", event.output)
        )
        event.was_interrupted = not event.failed and (result.get("isError") is True or bool(job_of(result)))
    else:
        event.failed, event.was_interrupted = bool(code), code is None  # refused, timed out or still running


def _read_late_ending(event: Event, details: Table, result: Table) -> None:
    """Read what `process` says of a command that `exec` left after 10 s (1 s in Code Mode)."""
    event.output = string_of(details, "aggregated") or text_in(result)
    code = None
    if details:
        was_stopped = details.get("timedOut") or details.get("exitReason") == "manual-cancel"
        if not was_stopped:
            code = details.get("exitCode")
    elif said := re.findall(r"(?m)^Process exited with code (\d{1,3})\.$", event.output):
        code = int(said[-1])
    event.failed, event.was_interrupted = bool(code), code is None


def job_of(result: Table) -> str:
    """Return the name by which `process` knows a command that `exec` left running, or nothing."""
    details = table_of(result, "details")
    if details.get("status") == "running":
        return string_of(details, "sessionId")
    if not details and (said := re.search(_STILL_RUNNING, text_in(result))):
        return said[1]
    return ""


def _inner_commands(outer: Event, code: str, details: Table) -> tuple[Event, ...]:
    """Find a Code Mode script's commands in its source, and their endings in the value it returned."""
    commands = [re.sub(r"\\([\\'\"`])", r"\1", found) for _, found in re.findall(_COMMAND_IN_CODE, code)]
    calls: list[tuple[Table, Table]] = [({"command": command}, {}) for command in commands[:_MAX_INNER]]
    calls += [({}, {"details": ending}) for ending in list(_endings(details, depth=6))[:_MAX_INNER]]
    return tuple(
        read_call(outer.replace(in_script=True), "exec", parameters, result) for parameters, result in calls
    )


def _inner_writers(outer: Event, code: str) -> tuple[Event, ...]:
    """Find a script's commands and edits. One whose input is computed is an edit that names no file."""
    commands = [call for call in outer.batch if call.command]
    paths = re.findall(_EDIT_IN_CODE, code)
    if len(re.findall(r"\bexec\s*\(", code)) > len(commands):
        paths.append("")
    edits = [read_call(outer.replace(in_script=True), "write", {"path": path}, {}) for path in paths]
    for call in (*commands, *edits):
        call.may_have_been_refused = True
    return (*commands, *edits)


def _endings(value: object, depth: int) -> Iterator[Table]:
    if isinstance(value, dict) and "exitCode" in value:
        yield value
    elif depth and isinstance(value, dict):
        yield from _endings(list(value.values()), depth)
    elif depth and isinstance(value, list):
        for inner in value:
            yield from _endings(inner, depth - 1)
