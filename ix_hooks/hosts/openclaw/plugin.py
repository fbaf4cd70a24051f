"""Writes the OpenClaw plugin from our own declarations: its manifest, the shim's orders and the skills."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ix_hooks import __version__, hosts
from ix_hooks.core.platform import dirs
from ix_hooks.events import event as e
from ix_hooks.events.event import Event
from ix_hooks.events.hook import Hook
from ix_hooks.hosts.installing import shipped_files
from ix_hooks.hosts.openclaw import options
from ix_hooks.hosts.openclaw.payloads import EDITING_TOOLS, KINDS
from ix_hooks.hosts.registering.skills import brief_with_method, read_markdown, skill_text

ID = "ix-hooks"
# The events that a plugin registers for. Each wait is below the host's own: 15 s, but 30 s at the end of a
# turn and 2 s at a shutdown.
_EVENTS: dict[str, dict[str, Any]] = {
    "before_prompt_build": {"seconds": 12, "omit": {"messages": None}},
    "before_tool_call": {"seconds": 12},
    "after_tool_call": {"seconds": 12, "omit": {"result": None}},
    "agent_end": {"seconds": 25},
    "session_end": {"seconds": 1.5},
}
_TOOLS = {e.EDIT: EDITING_TOOLS, e.SHELL: ("exec",)}
_GATE = 'metadata: {"openclaw": {"requires": {"bins": ["ix-hooks"]}}}'
_BRIEF = r"\$\{CLAUDE_PLUGIN_ROOT\}/skills/[\w-]+/([\w-]+)-brief\.md"
_HIDDEN = "disable-model-invocation: true"


def write_plugin(target: Path, command: Path, hooks: list[Hook], tools: dict[str, Any]) -> None:
    shutil.rmtree(target, ignore_errors=True)
    package = {
        "name": ID,
        "version": __version__,
        "type": "module",
        "openclaw": {"extensions": ["./index.js"]},
    }
    documents = {
        "package.json": package,
        "openclaw.plugin.json": _manifest(tools),
        "bridge.json": _bridge(command, hooks, tools),
    }
    files = {name: json.dumps(document, indent=2) for name, document in documents.items()}
    files["index.js"] = Path(__file__).with_name("index.js").read_text(encoding="utf-8")
    for name, text in (files | _skills()).items():
        dirs.write_whole(str(target / name), text.encode())


def _manifest(tools: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": ID,
        "name": ID,
        "description": "A code graph, long-term memory and lessons from past errors.",
        "version": __version__,
        "activation": {"onStartup": True, "onCommands": ["agentxp"]},
        "skills": ["./skills"],
        "contracts": {"tools": list(tools), "agentToolResultMiddleware": ["openclaw"]},
        "toolMetadata": {name: {"profiles": ["coding"]} for name in tools},
        "configSchema": options.SCHEMA,
        "uiHints": {f"{group}.apiKey": {"sensitive": True} for group in ("embedding", "reranker")},
    }


def _registrations(hooks: list[Hook]) -> Iterator[dict[str, Any]]:
    """Give each event on which a hook runs, with the tools that it is wanted for."""
    host = hosts.load("openclaw")

    def has_hook(name: str, action: str) -> bool:
        occasions = host.occasions(Event(kind=KINDS[name], native_name=name, action=action))
        triggers = [trigger for hook in hooks for trigger in hook.triggers]
        return any(each.matches(event) and host.runs(each, event) for each in triggers for event in occasions)

    for name, orders in _EVENTS.items():
        if has_hook(name, ""):
            yield {"name": name, **orders}
        elif matcher := [tool for action in _TOOLS if has_hook(name, action) for tool in _TOOLS[action]]:
            yield {"name": name, **orders, "options": {"matcher": matcher}}


def _bridge(command: Path, hooks: list[Hook], tools: dict[str, Any]) -> dict[str, Any]:
    descriptions = [
        {"name": name, "label": name, "description": tool.description, "parameters": tool.schema()}
        | {"seconds": tool.seconds + 5}
        for name, tool in tools.items()
    ]
    return {
        "version": __version__,
        "command": str(command),
        "context": ["agentId", "sessionId", "runId", "trigger", "workspaceDir"],
        "hooks": list(_registrations(hooks)),
        "middlewareSeconds": 12,
        "tools": descriptions,
        "commandSeconds": 70,
        "chatCommand": {
            "name": "xp",
            "description": f"Lessons: {', '.join(options.CHAT)}",
            "acceptsArgs": True,
        },
        "cliCommand": {
            "name": "agentxp",
            "description": f"Lessons: {', '.join(options.TERMINAL)}",
            "hasSubcommands": True,
        },
    }


def _skills() -> dict[str, str]:
    """Make the skills that are gated for OpenClaw. Its plugins have no agents, so ours become skills."""
    shipped = shipped_files()
    files: dict[str, str] = {}
    for file in sorted(shipped.glob("skills/*/SKILL.md")):
        skill = read_markdown(file)
        if _GATE in skill.front:
            body = re.sub(_BRIEF, r"{baseDir}/../ix-\1/SKILL.md", skill.portable_body)
            files |= _skill(file.parent.name, skill.description, body, _HIDDEN)
    explorer = read_markdown(shipped / "agents/ix-explorer.md")
    files |= _skill("ix-explorer", explorer.description, explorer.body)
    for file in sorted(shipped.glob("skills/*/*-brief.md")):
        role = file.stem.removesuffix("-brief")
        description = f"Work as the {role.replace('-', ' ')} of this codebase, from its code graph."
        files |= _skill(f"ix-{role}", description, f"\n{brief_with_method(file)}", _HIDDEN)
    return files


def _skill(name: str, description: str, body: str, *further: str) -> dict[str, str]:
    return {f"skills/{name}/SKILL.md": skill_text(name, description, body, _GATE, *further)}
