"""What the plugin sends: a callback's `input` and `output`, or an event, as OpenCode gave them.

It adds `directory`, and `session`, which is the user's own even inside a subagent. To a tool's result it adds
`seconds` and `isMcp`, and to an event `messages`.
"""

import os
import re

from ix_hooks.core import platform
from ix_hooks.core.errors import Silence
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Replacement
from ix_hooks.events.payload import REMEDY, Table, string_of, table_of, tables_of, text_of

NAME = "opencode"
MESSAGE, BEFORE, AFTER = "chat.message", "tool.execute.before", "tool.execute.after"
_COMMAND, _COMPACTED = "command.execute.before", "session.compacted"
KINDS = {
    "session.created": e.SESSION_START,
    _COMPACTED: e.SESSION_START,
    MESSAGE: e.PROMPT,
    _COMMAND: e.PROMPT,
    BEFORE: e.BEFORE_TOOL,
    AFTER: e.AFTER_TOOL,
    "session.idle": e.STOP,
    "dispose": e.SESSION_END,
}
ACTIONS = {
    "bash": e.SHELL,
    "grep": e.SEARCH,
    "glob": e.FIND_FILES,
    "read": e.READ,
    "edit": e.EDIT,
    "multiedit": e.EDIT,
    "write": e.EDIT,
    "apply_patch": e.EDIT,
}
# Where the plugin notes, in a part's `metadata`, the slash command whose template that part holds.
COMMAND_KEY = "ixHooksCommand"
# How OpenCode ends the template of a skill, by which one is known in a session from before the plugin.
_SKILL = "\nBase directory for this skill: "
# `opencode run` begins its sessions with this rule.
_NO_QUESTIONS = {"permission": "question", "pattern": "*", "action": "deny"}
# It quotes an argument that has a space, and puts what it was piped on the next line.
_QUOTED = r'"((?:\\"|[^"])*)"(?=\n|\Z)'


def read_event(payload: Table, usual_kind: str) -> Event:
    """Read a payload. A callback's has no name, and is known by its keys."""
    given, output, properties = (_object(payload, key) for key in ("input", "output", "properties"))
    name = text_of(payload, "type") or _callback(given, output)
    own = text_of(given, "sessionID") or text_of(properties, "sessionID")
    directory, session = text_of(payload, "directory"), _object(payload, "session")
    event = Event(
        kind=KINDS.get(name, ""),
        host=NAME,
        native_name=name,
        session=text_of(session, "id") or own,
        is_headless=_NO_QUESTIONS in tables_of(session, "permission"),
        cwd=directory,
        start_directory=directory,
        context_was_reset=name == _COMPACTED,
        was_compacted=name == _COMPACTED,
    )
    if own and own != event.session:
        event.agent = own
    if "messages" in payload:
        event.messages = tables_of(payload, "messages")
    if event.kind == e.PROMPT:
        _read_message(event, given, output)
    elif event.kind in (e.BEFORE_TOOL, e.AFTER_TOOL):
        event.call = text_of(given, "callID")
        read_call(event, text_of(given, "tool"), _object(given, "args") or _object(output, "args"))
    if event.kind == e.AFTER_TOOL:
        read_result(event, output)
        if payload.get("isMcp") is True:
            event.action = e.OTHER_WRITER
        if isinstance(seconds := payload.get("seconds"), int | float):
            event.seconds = seconds
    return event


def _object(table: Table, key: str) -> Table:
    if not isinstance(table.get(key, {}), dict):
        raise Silence(f"`{key}` in the payload is not an object", REMEDY)
    return table_of(table, key)


def _callback(given: Table, output: Table) -> str:
    if "tool" in given:
        return BEFORE if "args" in output else AFTER
    if "command" in given:
        return _COMMAND
    if "parts" in output:
        return MESSAGE
    if "context" in output:
        return "experimental.session.compacting"
    raise Silence(
        "the payload is neither an event nor a callback of OpenCode's",
        'Give one such as {"output": {"parts": [{"type": "text", "text": "How do we deploy?"}]}}',
    )


def _read_message(event: Event, given: Table, output: Table) -> None:
    parts, message = tables_of(output, "parts"), table_of(output, "message")
    if event.agent:  # a model wrote it
        event.kind, event.agent_type = e.AGENT_START, string_of(message, "agent")
        return
    command = command_in(parts)
    if event.native_name == _COMMAND:
        command = f"/{text_of(given, 'command')} {text_of(given, 'arguments')}".strip()
    event.prompt = command or typed_in(parts)
    event.is_from_user = bool(event.prompt) and not command
    event.is_notification = bool(parts) and all(part.get("synthetic") for part in parts)


def typed_in(parts: list[Table]) -> str:
    """Return a message's own words. What the host or a plugin adds to it is `synthetic`."""
    own = [part for part in parts if part.get("type") == "text" and not part.get("synthetic")]
    return "\n".join(_unquoted(string_of(part, "text")) for part in own if not part.get("ignored"))


def _unquoted(text: str) -> str:
    quoted = text.startswith('"') and re.match(_QUOTED, text)
    if not quoted or " " not in quoted[1]:
        return text
    return quoted[1].replace('\\"', '"') + text[quoted.end() :]


def command_in(parts: list[Table]) -> str:
    """Return the slash command that a message stands for, if any."""
    for part in parts:
        if command := string_of(table_of(part, "metadata"), COMMAND_KEY):
            return command
        if part.get("type") == "subtask":
            return f"/{string_of(part, 'command')}"
        if not part.get("synthetic") and (folder := string_of(part, "text").partition(_SKILL)[2]):
            return "/" + os.path.basename(folder.partition("\n")[0])
    return ""


def read_call(event: Event, tool: str, given: Table) -> Event:
    event.tool, event.action = tool, ACTIONS.get(tool, "")
    if not event.action:
        return event
    if path := string_of(given, "filePath") or string_of(given, "path"):
        event.paths = (path,)
    if event.action == e.SHELL:
        event.command, event.is_powershell = string_of(given, "command"), _uses_powershell()
        if folder := string_of(given, "workdir"):
            event.cwd = os.path.normpath(os.path.join(event.cwd, folder))
    elif event.action in (e.SEARCH, e.FIND_FILES):
        event.pattern, event.file_filter = string_of(given, "pattern"), string_of(given, "include")
        event.search_options = (("n", ""),)
    elif tool == "apply_patch":
        from ix_hooks.events.patches import patched_paths, replacements_in

        patch = string_of(given, "patchText")
        event.paths, event.replacements = tuple(patched_paths(patch)), tuple(replacements_in(patch))
    elif event.action == e.EDIT:
        event.writes_whole_file = tool == "write"
        event.replacements = tuple(
            Replacement(path, old, string_of(edit, "newString"), edit.get("replaceAll") is True)
            for edit in tables_of(given, "edits") or [given]
            if (old := string_of(edit, "oldString"))
        )
    return event


def _uses_powershell() -> bool:
    """Say whether commands run in PowerShell, as they do on Windows unless SHELL names another."""
    shell = os.path.basename(os.environ.get("SHELL", "")).lower()
    return shell.startswith(("pwsh", "powershell")) or (not shell and platform.shell_is_powershell())


def read_result(event: Event, result: Table) -> None:
    """Read how a call ended. A command's `metadata` has its output without the host's remarks, or ours."""
    if event.action != e.SHELL:
        return
    metadata = table_of(result, "metadata")
    output = string_of(metadata, "output") or string_of(result, "output")
    event.output = "" if output == "(no output)" else output
    status = metadata.get("exit", 0)  # null after a timeout, or when the user has stopped it
    event.was_interrupted = status is None or status in e.KILLED
    event.failed = status != 0


def told_by(output: Table) -> str:
    return "\n".join(filter(None, (string_of(output, "context"), string_of(output, "deny"))))
