"""Gemini CLI's payloads and replies."""

import os

from ix_hooks.core import platform
from ix_hooks.core.text import shorten
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Replacement, Reply
from ix_hooks.events.payload import Table, string_of, table_of, text_of, tool_input_of
from ix_hooks.hosts.bridged import made_up_call
from ix_hooks.hosts.gemini.shell_results import ShellResult

KINDS = {
    "SessionStart": e.SESSION_START,
    "BeforeAgent": e.PROMPT,
    "BeforeTool": e.BEFORE_TOOL,
    "AfterTool": e.AFTER_TOOL,
    "AfterAgent": e.STOP,
    "SessionEnd": e.SESSION_END,
}
# SessionStart could speak too, but its context goes before a headless prompt, and so breaks a slash command.
SPEAKING_EVENTS = ("BeforeAgent", "AfterTool")
ACTIONS = {
    "grep_search": e.SEARCH,
    "glob": e.FIND_FILES,
    "run_shell_command": e.SHELL,
    "read_file": e.READ,
    "replace": e.EDIT,
    "write_file": e.EDIT,
}
MCP_PREFIX = "mcp_"
# Of a long result and its context together, the host keeps the last 32,000 characters.
MAX_CONTEXT = 24_000
_ESCAPES_NOTE = "[ix] Above, &lt; and &gt; stand for plain less-than and greater-than signs."
_SEARCH_OPTIONS = {
    "context": "C",
    "after": "A",
    "before": "B",
    "names_only": "l",
    "fixed_strings": "F",
    "max_matches_per_file": "m",
    "total_max_matches": "head",
}


def read_event(payload: Table, usual_name: str) -> Event:
    name = text_of(payload, "hook_event_name") or usual_name
    event = Event(
        kind=KINDS.get(name, ""),
        host="gemini",
        native_name=name,
        session=text_of(payload, "session_id"),
        cwd=text_of(payload, "cwd"),
        start_directory=text_of(payload, "cwd"),  # each command has a shell of its own, so it never moves
        context_was_reset=text_of(payload, "source") == "clear",
        was_resumed=text_of(payload, "source") == "resume",
        transcript=text_of(payload, "transcript_path"),
        tool=text_of(payload, "tool_name"),
    )
    if prompt := text_of(payload, "prompt"):
        from ix_hooks.hosts.gemini import prompts  # no tool call pays for it

        event.prompt = prompts.without_additions(prompt)
        if event.kind == e.PROMPT:
            event.is_notification = prompts.is_hosts_own(event.prompt)
            event.is_from_user = not event.is_notification and not prompts.is_command(event.prompt, event.cwd)
    if event.tool:
        event.call = made_up_call(payload)
    if event.tool in ACTIONS:
        _read_input(event, tool_input_of(payload))
    elif event.tool.startswith(MCP_PREFIX):
        event.action = e.OTHER_WRITER
    _read_outcome(event, table_of(payload, "tool_response"))
    return event


def _read_input(event: Event, given: Table) -> None:
    event.action = ACTIONS[event.tool]
    path = text_of(given, "file_path") or text_of(given, "dir_path")
    if event.action == e.SHELL:
        event.command = text_of(given, "command")
        event.is_powershell = platform.shell_is_powershell()
        if path:
            event.cwd = os.path.join(event.cwd, path)
        return
    if path:
        event.paths = (path,)
    event.pattern = text_of(given, "pattern")
    if event.action == e.SEARCH:
        _read_search(event, given)
    event.writes_whole_file = event.tool == "write_file"
    if old := string_of(given, "old_string"):
        everywhere = given.get("allow_multiple") is True
        event.replacements = (Replacement(path, old, string_of(given, "new_string"), everywhere),)


def _read_search(event: Event, given: Table) -> None:
    """Spell a search as grep's options. It numbers its lines, and ignores case unless it is told not to."""
    options = [(letter, str(given[key])) for key, letter in _SEARCH_OPTIONS.items() if given.get(key)]
    if given.get("case_sensitive") is not True:
        options.append(("i", ""))
    event.search_options = (*options, ("n", ""))
    event.wants_more_than_lines = any(map(given.get, ("context", "after", "before")))
    event.file_filter = text_of(given, "include_pattern")


def _read_outcome(event: Event, response: Table) -> None:
    """Read how a call went. `returnDisplay` is no use for a command: a terminal makes it a grid of cells."""
    event.failed = bool(response.get("error"))
    shown = string_of(response, "llmContent")
    if event.action == e.SHELL and response:
        result = ShellResult(shown)
        event.output, event.in_background = result.output, result.is_running
        event.was_interrupted = result.was_cut_short
        event.failed |= result.failed
    elif event.action == e.SEARCH:
        event.output = shown  # with few matches, it holds the lines around them
    display = table_of(response, "returnDisplay")
    if event.writes_whole_file and display.get("isNewFile") is False:
        event.overwritten = string_of(display, "originalContent")


def write_reply(event: Event, reply: Reply) -> Table:
    """Write a reply. It never says `allow`, nor blocks the end of a turn, which would cost a model call."""
    output: Table = {}
    if reply.context and event.native_name in SPEAKING_EVENTS:
        context = _readable(shorten(reply.context, MAX_CONTEXT))
        output["hookSpecificOutput"] = {"hookEventName": event.native_name, "additionalContext": context}
    if reply.message:
        output["systemMessage"] = reply.message
    if reply.deny and event.native_name == "BeforeTool":
        output |= {"decision": "deny", "reason": reply.deny}
    return output


def _readable(context: str) -> str:
    """Prepare for the host, which escapes every `<` and `>`, in source code too.

    Our tags get square brackets, so that they still differ from a tag in the text that they quote.
    """
    context = "\n".join(f"[{line[1:-1]}]" if _is_tag(line) else line for line in context.split("\n"))
    if "<" in context or ">" in context:
        return f"{context}\n{_ESCAPES_NOTE}"
    return context


def _is_tag(line: str) -> bool:
    """Recognise our own tags. They stand alone on their lines, which quoted text never does."""
    return line.startswith("<") and line.endswith(">") and line.count("<") == line.count(">") == 1


def told_by(output: Table) -> str:
    context = string_of(table_of(output, "hookSpecificOutput"), "additionalContext")
    return "\n".join(filter(None, (context, string_of(output, "reason"))))
