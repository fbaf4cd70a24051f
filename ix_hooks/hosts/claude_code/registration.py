"""Writes `hooks.json` from the hooks' declarations."""

import json
import sys
from collections.abc import Callable
from typing import Any

from ix_hooks.events import event as e
from ix_hooks.events.hook import Hook, Trigger
from ix_hooks.hosts.claude_code.payloads import FAILURE, KINDS
from ix_hooks.hosts.installing import entry_point

Entry = dict[str, Any]

_TOOLS = {
    e.SEARCH: "Grep",
    e.FIND_FILES: "Glob",
    e.EDIT: "Edit|Write",
    e.SHELL: "Bash|PowerShell",
    e.READ: "Read",
}
# What `scripts/launch` does. It is no file, since Python exits 2 for a missing one, and that blocks the tool.
_LAUNCH = """import os, sys
for name in 'PYTHONPATH', 'PYTHONHOME': os.environ.pop(name, None)
try: from {module} import main
except ImportError: sys.stdin.buffer.read()
else: del sys.argv[0]; main()"""


def by_sh(hook: Hook) -> Entry:
    return {"command": f'sh "${{CLAUDE_PLUGIN_ROOT}}/scripts/launch" {hook.name} || true'}


def without_shell(hook: Hook) -> Entry:
    """Start a hook where there may be no `sh`. PowerShell would cost several times what the hook does.

    Nor will cmd.exe do: a host that borrows these hooks and ignores `args` would have it run the payload.
    """
    code = _LAUNCH.format(module=hook.handle.__module__)
    return {"command": sys.executable, "args": ["-E", "-P", "-c", code, str(entry_point(hook.name))]}


def registration(hooks: list[Hook], start: Callable[[Hook], Entry] = by_sh) -> str:
    events: dict[str, list[Entry]] = {}
    for name in KINDS:
        by_matcher: dict[str, list[Entry]] = {}
        for hook in hooks:
            for trigger in hook.triggers:
                if _fires_on(trigger, name):
                    entry = _entry(start(hook), hook, trigger)
                    for matcher, condition in _filters(trigger, name):
                        by_matcher.setdefault(matcher, []).append(entry | condition)
        events[name] = [_group(matcher, entries) for matcher, entries in by_matcher.items()]
    return json.dumps({"hooks": events}, indent=2) + "\n"


def _fires_on(trigger: Trigger, name: str) -> bool:
    if trigger.kind != KINDS[name]:
        return False
    if name == FAILURE:
        return trigger.failed is not False and e.SHELL in trigger.actions
    return not trigger.failed


def _filters(trigger: Trigger, name: str) -> list[tuple[str, Entry]]:
    """List a matcher and an `if` for each of a trigger's programs, since an `if` holds only one rule.

    For PowerShell the host itself ignores case and `.exe`, and knows the aliases.
    """
    if not trigger.programs:
        return [(_matcher(trigger, name), {})]
    programs = {"Bash": trigger.programs, "PowerShell": (*trigger.programs, *trigger.cmdlets)}
    return [(tool, {"if": f"{tool}({program} *)"}) for tool in programs for program in programs[tool]]


def _matcher(trigger: Trigger, name: str) -> str:
    if name == FAILURE:
        return _TOOLS[e.SHELL]  # any other tool that fails has changed nothing
    tools = [_TOOLS[action] for action in trigger.actions]
    if e.READ in trigger.actions:  # such a hook is about any file, and the others about source alone
        tools.append("NotebookEdit")
    return "|".join(tools)


def _entry(start: Entry, hook: Hook, trigger: Trigger) -> Entry:
    entry: Entry = {"type": "command", **start}
    if trigger.in_background:
        entry["async"] = True
    else:
        entry["timeout"] = hook.timeout
    if trigger.kind == e.BEFORE_TOOL:  # on Windows without Git Bash, one that cannot start would block it
        entry["onFailure"] = "continue"
    return entry


def _group(matcher: str, entries: list[Entry]) -> Entry:
    if matcher:
        return {"matcher": matcher, "hooks": entries}
    return {"hooks": entries}
