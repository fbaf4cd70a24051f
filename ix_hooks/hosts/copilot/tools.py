"""Copilot CLI's tools: what a call's arguments ask for, in a hook's payload or in the transcript."""

import os

from ix_hooks.core.platform import shell_is_powershell
from ix_hooks.events import event as e
from ix_hooks.events.event import Event, Replacement
from ix_hooks.events.payload import Table, string_of, text_of, unpacked

# These give what a command has printed since it was left running.
SHELL_READERS = ("read_bash", "read_powershell")
ACTIONS = {
    "bash": e.SHELL,
    "powershell": e.SHELL,
    "grep": e.SEARCH,
    "rg": e.SEARCH,
    "glob": e.FIND_FILES,
    "view": e.READ,
    "edit": e.EDIT,
    "create": e.EDIT,
    "apply_patch": e.EDIT,
    "str_replace_editor": e.EDIT,
}
# Payloads in PascalCase borrow Claude Code's names, but keep the arguments.
_BORROWED = {"Bash": e.SHELL, "Grep": e.SEARCH, "Glob": e.FIND_FILES, "Read": e.READ}
_BORROWED |= dict.fromkeys(("Edit", "Write"), e.EDIT)
# An MCP tool is named `server-tool`. No tool of the host's own has a hyphen.
MCP_TOOL = ".+-.+"


def action_of(tool: str) -> str:
    if "-" in tool:
        return e.OTHER_WRITER
    return ACTIONS.get(tool) or _BORROWED.get(tool, "")


def arguments_in(given: object) -> Table | None:
    """Return a call's arguments. They may come as JSON in a string, and a patch comes as bare text."""
    if isinstance(given, str) and given.lstrip().startswith("*** "):
        return {"input": given}
    return unpacked(given)


def read_call(call: Event, given: Table) -> None:
    """Fill in what the call of `call.tool` does."""
    call.action = action_of(call.tool)
    if call.action == e.SHELL:
        call.command = text_of(given, "command")
        call.is_powershell = call.tool == "powershell" or (call.tool == "Bash" and shell_is_powershell())
        call.in_background = given.get("mode") == "async" or given.get("detach") is True
    elif call.action in (e.SEARCH, e.FIND_FILES):
        _read_search(call, given)
    elif call.action in (e.READ, e.EDIT):
        _read_file_call(call, given)


def _read_search(call: Event, given: Table) -> None:
    from ix_hooks.hosts.searches import read_search

    read_search(call, {"-n": False} | given)  # lines are numbered only on request
    paths = given.get("paths") or given.get("path")
    if not isinstance(paths, list):
        paths = [paths]
    call.paths = tuple(path for path in paths if path and isinstance(path, str))


def _read_file_call(call: Event, given: Table) -> None:
    if patch := string_of(given, "input") or string_of(given, "patch"):
        from ix_hooks.events.patches import patched_paths, replacements_in

        call.paths, call.replacements = tuple(patched_paths(patch)), tuple(replacements_in(patch))
        return
    if path := os.path.expanduser(text_of(given, "path").replace("\0", "")):
        call.paths = (path,)
    if given.get("command") == "view":  # one of the commands of `str_replace_editor`
        call.action = e.READ
    elif old := string_of(given, "old_str"):
        call.replacements = (Replacement(path, old, string_of(given, "new_str")),)
    else:
        call.writes_whole_file = "file_text" in given
