"""Cursor's payloads and replies. Where its documentation leaves a shape open, each reported one is read."""

import os
import re

from ix_hooks.core import platform
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform.paths import native_path, path_below
from ix_hooks.core.text import shorten
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Replacement, Reply
from ix_hooks.events.payload import REMEDY, string_of, tables_of, text_of, unpacked
from ix_hooks.events.payload import Table as Table
from ix_hooks.hosts.bridged import made_up_call

NAME = "cursor"
# More is dropped, or moved to a file.
MAX_CONTEXT = 10_000

PROMPT, RESULT, FAILURE = "beforeSubmitPrompt", "postToolUse", "postToolUseFailure"
ANSWER = "answer"  # a kind of event that no hook wants: it is only recorded
KINDS = {
    "sessionStart": e.SESSION_START,
    "preCompact": e.SESSION_START,
    PROMPT: e.PROMPT,
    "preToolUse": e.BEFORE_TOOL,
    RESULT: e.AFTER_TOOL,
    FAILURE: e.AFTER_TOOL,
    "afterShellExecution": e.AFTER_TOOL,
    "afterFileEdit": e.AFTER_TOOL,
    "afterAgentResponse": ANSWER,
    "stop": e.STOP,
    "sessionEnd": e.SESSION_END,
}
SPEAKING_EVENTS = ("sessionStart", PROMPT, RESULT, FAILURE)
TOOLS = {
    "Shell": e.SHELL,
    "Grep": e.SEARCH,
    "Glob": e.FIND_FILES,
    "Read": e.READ,
    "Write": e.EDIT,
    "StrReplace": e.EDIT,
    "Edit": e.EDIT,
    "MultiEdit": e.EDIT,
    "EditNotebook": e.EDIT,
    "Delete": e.EDIT,
}
MCP = "MCP:"
# The events that repeat a tool's result, with its arguments at the top of the payload.
_IMPLIED_TOOLS = {"afterShellExecution": "Shell", "afterFileEdit": "Edit"}
_PATH_KEYS = ("file_path", "path", "target_file", "target_notebook", "target_directory")
_EXIT_LINE = r"(?i)(?:command (?:failed|exited) with )?exit code:? (-?\d+)[.:]?\s*"


def read_event(payload: Table, usual_name: str) -> Event:
    """Read a payload. One that is typed by hand may leave out the event's name, session and folders."""
    if usual_name == RESULT and "error_message" in payload:
        usual_name = FAILURE
    name = text_of(payload, "hook_event_name") or usual_name
    event = Event(
        kind=KINDS.get(name, ""),
        host=NAME,
        native_name=name,
        session=text_of(payload, "conversation_id") or text_of(payload, "session_id"),
        turn=text_of(payload, "generation_id"),
        cwd=text_of(payload, "cwd"),
        context_was_reset=name == "preCompact",
        was_compacted=name == "preCompact",
        transcript=native_path(text_of(payload, "transcript_path")),
        prompt=text_of(payload, "prompt"),
    )
    if event.kind in (e.BEFORE_TOOL, e.AFTER_TOOL):
        _read_call(event, payload)
    elif event.kind == ANSWER:
        event.output = text_of(payload, "text")
    _place(event, payload)
    if event.prompt:
        from ix_hooks.hosts.prompts import is_from_user  # no tool call pays for it

        event.is_from_user = is_from_user(event.prompt, event.cwd)
    return event


def _place(event: Event, payload: Table) -> None:
    """Choose the workspace's folder that holds the call's file, or else its directory, or else the first."""
    given = payload.get("workspace_roots") or []
    if not isinstance(given, list) or not all(isinstance(root, str) for root in given):
        raise Silence("`workspace_roots` in the payload is not a list of strings", REMEDY)
    roots = [native_path(root) for root in given if root]  # on Windows they come as `/c:/shop`
    event.cwd = native_path(event.cwd)
    if not roots:
        if "workspace_roots" in payload and not event.cwd:  # our own directory is Cursor's home
            raise Silence("no folder is open in this window")
        return
    event.cwd = os.path.normpath(os.path.join(roots[0], event.cwd))
    places = [*(os.path.join(event.cwd, path) for path in event.paths), event.cwd]
    deepest_first = sorted(roots, key=len, reverse=True)
    holders = (root for place in places for root in deepest_first if _holds(root, place))
    event.start_directory = next(holders, roots[0])
    event.is_in_further_root = event.start_directory != roots[0]
    if event.is_in_further_root and not _holds(event.start_directory, event.cwd):
        event.paths = tuple(map(os.path.normpath, places[:-1]))
        event.cwd = event.start_directory


def _holds(folder: str, place: str) -> bool:
    return path_below(os.path.normpath(folder), os.path.normpath(place)) is not None


def _read_call(event: Event, payload: Table) -> None:
    event.call = text_of(payload, "tool_use_id") or made_up_call(payload)
    if event.native_name in _IMPLIED_TOOLS:
        _read_arguments(event, _IMPLIED_TOOLS[event.native_name], payload)
        result = payload
    else:
        tool, given = text_of(payload, "tool_name"), unpacked(payload.get("tool_input"))
        if given is None and tool in TOOLS:
            raise Silence("`tool_input` in the payload is not an object", REMEDY)
        _read_arguments(event, tool, given or {})
        result = unpacked(payload.get("tool_output")) or {"output": payload.get("tool_output")}
    if isinstance(milliseconds := payload.get("duration"), int | float):
        event.seconds = milliseconds / 1000
    event.failed = event.native_name == FAILURE or result.get("success") is False
    # It was refused or timed out, and so says nothing about the command.
    was_stopped = text_of(payload, "failure_type") in ("timeout", "permission_denied")
    event.was_interrupted = was_stopped or payload.get("is_interrupt") is True
    if event.action == e.SHELL:
        _read_ending(event, result, text_of(payload, "error_message"))


def _read_arguments(event: Event, tool: str, given: Table) -> None:
    event.tool = tool
    if tool not in TOOLS:
        if tool.startswith(MCP):
            event.action = e.OTHER_WRITER
        return
    event.action = TOOLS[tool]
    if event.action == e.SHELL:
        event.command = text_of(given, "command")
        event.cwd = _first(given, "working_directory", "cwd") or event.cwd
        event.is_powershell = platform.shell_is_powershell()
        event.in_background = given.get("is_background") is True or given.get("block_until_ms") == 0
        return
    if path := path_in(given):
        event.paths = (path,)
    if event.action in (e.SEARCH, e.FIND_FILES):
        from ix_hooks.hosts.searches import read_search

        spelt = {"pattern": _first(given, "pattern", "query", "glob_pattern"), "output_mode": "content"}
        read_search(event, spelt | given)
    event.replacements = tuple(
        Replacement(path, old, string_of(edit, "new_string"), edit.get("replace_all") is True)
        for edit in tables_of(given, "edits") or [given]
        if (old := string_of(edit, "old_string"))
    )
    event.writes_whole_file = tool == "Write" and not event.replacements


def path_in(given: Table) -> str:
    return native_path(_first(given, *_PATH_KEYS))


def _first(table: Table, *keys: str) -> str:
    return next(filter(None, (string_of(table, key) for key in keys)), "")


def _read_ending(event: Event, result: Table, error: str) -> None:
    """Read how a command ended. One that fails is reported with its status, or as the tool's failure."""
    result = unpacked(error) or result
    streams = [string_of(result, key) for key in ("stdout", "stderr")]
    event.output = string_of(result, "output") or "\n".join(filter(None, streams)) or error
    status = result.get("exitCode", result.get("exit_code"))
    if status is None and event.output[:4].lower() in ("comm", "exit"):
        line, _, rest = event.output.partition("\n")
        if exit_line := re.fullmatch(_EXIT_LINE, line):
            status, event.output = int(exit_line[1]), rest
    event.failed |= isinstance(status, int) and status != 0
    event.was_interrupted |= status in e.KILLED


def write_reply(event: Event, reply: Reply) -> Table:
    """Write a reply. It never has a `permission`, nor a `followup_message`, which would start a turn."""
    if event.native_name not in SPEAKING_EVENTS:
        return {}
    message = ""
    if reply.message:  # the host cannot show it to the user
        message = shorten(f"\n{reply.message.removesuffix('.')}. Tell the user this.", MAX_CONTEXT // 4)
    room = MAX_CONTEXT - len(message)
    # Cursor counts in UTF-16, where these characters are two each.
    wide = sum(character > "\uffff" for character in reply.context[:room] + message)
    text = (shorten(reply.context, max(room - wide, room // 3)) + message).lstrip()
    if not text:
        return {}
    if event.native_name == PROMPT:
        return {"continue": True, "additional_context": text}
    return {"additional_context": text}


def told_by(output: Table) -> str:
    return string_of(output, "additional_context")
