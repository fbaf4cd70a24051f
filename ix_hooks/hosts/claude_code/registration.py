"""Writes `hooks.json` from the hooks' declarations."""

import json
from typing import Any

from ix_hooks.events import event as e
from ix_hooks.events.hook import Hook, Trigger
from ix_hooks.hosts.claude_code.payloads import FAILURE, KINDS

_TOOLS = {e.SEARCH: "Grep", e.FIND_FILES: "Glob", e.EDIT: "Edit|Write", e.SHELL: "Bash", e.READ: "Read"}


def registration(hooks: list[Hook]) -> str:
    events: dict[str, list[dict[str, Any]]] = {}
    for name in KINDS:
        by_matcher: dict[str, list[dict[str, Any]]] = {}
        for hook in hooks:
            for trigger in hook.triggers:
                if _fires_on(trigger, name):
                    by_matcher.setdefault(_matcher(trigger, name), []).extend(_entries(hook, trigger))
        events[name] = [_group(matcher, entries) for matcher, entries in by_matcher.items()]
    return json.dumps({"hooks": events}, indent=2) + "\n"


def _fires_on(trigger: Trigger, name: str) -> bool:
    if trigger.kind != KINDS[name]:
        return False
    if name == FAILURE:
        return trigger.failed is not False and e.SHELL in trigger.actions
    return not trigger.failed


def _matcher(trigger: Trigger, name: str) -> str:
    if name == FAILURE:
        return _TOOLS[e.SHELL]  # any other tool that fails has changed nothing
    tools = [_TOOLS[action] for action in trigger.actions]
    if e.READ in trigger.actions:  # such a hook is about any file, and the others about source alone
        tools.append("NotebookEdit")
    return "|".join(tools)


def _entries(hook: Hook, trigger: Trigger) -> list[dict[str, Any]]:
    """Make one entry for each of a trigger's programs, since an `if` holds only one rule."""
    command = f'sh "${{CLAUDE_PLUGIN_ROOT}}/scripts/launch" {hook.name} || true'
    entry: dict[str, Any] = {"type": "command", "command": command}
    if trigger.in_background:
        entry["async"] = True
    else:
        entry["timeout"] = hook.timeout
    return [entry | {"if": f"Bash({program} *)"} for program in trigger.programs] or [entry]


def _group(matcher: str, entries: list[dict[str, Any]]) -> dict[str, Any]:
    if matcher:
        return {"matcher": matcher, "hooks": entries}
    return {"hooks": entries}
