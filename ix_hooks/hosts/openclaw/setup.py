"""Writes the OpenClaw plugin from our own declarations, and installs it through the host's command."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from ix_hooks import __version__
from ix_hooks.core import dirs
from ix_hooks.events.openclaw import EDITING_TOOLS
from ix_hooks.hosts.installing import entry_point_directory, run_host, shipped_files
from ix_hooks.hosts.openclaw import commands, options
from ix_hooks.hosts.tools.table import TOOLS

ID = "ix-hooks"
ADVICE = f"""Installed the plugin in OpenClaw. Restart the gateway to load it.

Its tools and edit hooks work as they are. Recall, the briefing and learning read the conversation, which
OpenClaw lets a plugin do only if you say so:

  openclaw config set plugins.entries.{ID}.hooks.allowConversationAccess true

Your prompts and the final replies are then kept for 90 days, with credentials masked. To stop that:
ix-hooks config keep_exchanges off

Plugin tools need a gateway-based model, and not the Codex sandbox harness.

A risky edit asks for approval, which fails at once under `agent --local`. To have the model warned instead:
ix-hooks config pre_edit_gate warn"""

# Each wait is below the host's own: 15 s, but 30 s at the end of a turn and 2 s at a shutdown.
_HOOKS: list[dict[str, Any]] = [
    {"name": "before_prompt_build", "seconds": 12, "omit": {"messages": None}},
    {"name": "before_tool_call", "seconds": 12, "options": {"matcher": EDITING_TOOLS}},
    {
        "name": "after_tool_call",
        "seconds": 12,
        "omit": {"result": None},
        "options": {"matcher": (*EDITING_TOOLS, "exec")},
    },
    {"name": "agent_end", "seconds": 25},
    {"name": "session_end", "seconds": 1.5},
]
_GATE = 'metadata: {"openclaw": {"requires": {"bins": ["ix-hooks"]}}}'
_BRIEF = r"\$\{CLAUDE_PLUGIN_ROOT\}/skills/[\w-]+/([\w-]+)-brief\.md"
_NO_AGENTS = (
    "\n## In OpenClaw\n\nThere is no `ix-hooks:ix-explorer` agent here. Where a step launches it, "
    "follow the role's brief yourself, or give it to a sub-agent.\n"
)


def state_directory() -> Path:
    return Path(os.environ.get("OPENCLAW_STATE_DIR") or Path.home() / ".openclaw")


def install() -> None:
    """Safe to repeat. The host copies the directory."""
    target = Path(dirs.location("data"), "openclaw-plugin")
    write_plugin(target, entry_point_directory() / "ix-openclaw")
    try:
        run_host(
            "OpenClaw", "openclaw", "plugins", "install", str(target), "--force", "--accept-capabilities"
        )
    finally:
        shutil.rmtree(target)


def remove() -> bool:
    """Returns whether it was installed."""
    if is_installed := _installed().is_dir():
        run_host("OpenClaw", "openclaw", "plugins", "uninstall", ID, "--force")
    return is_installed


def problem() -> str:
    """What is wrong with the installed plugin, if there is one."""
    if not _installed().is_dir():
        return ""
    try:
        bridge = json.loads((_installed() / "bridge.json").read_bytes())
        version, command = bridge["version"], bridge["command"]
    except (OSError, ValueError, KeyError, TypeError):
        return f"the OpenClaw plugin in {_installed()} is damaged"
    if version != __version__:
        return f"the OpenClaw plugin is {version}, and this command {__version__}"
    return "" if os.access(command, os.X_OK) else f"the OpenClaw plugin runs {command}, which is gone"


def _installed() -> Path:
    return state_directory() / "extensions" / ID


def write_plugin(target: Path, command: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    package = {
        "name": ID,
        "version": __version__,
        "type": "module",
        "openclaw": {"extensions": ["./index.js"]},
    }
    documents = {
        "package.json": package,
        "openclaw.plugin.json": _manifest(),
        "bridge.json": _bridge(command),
    }
    files = {name: json.dumps(document, indent=2) for name, document in documents.items()}
    files["index.js"] = Path(__file__).with_name("index.js").read_text(encoding="utf-8")
    for name, text in (files | _skills()).items():
        dirs.write_whole(str(target / name), text.encode())


def _manifest() -> dict[str, Any]:
    return {
        "id": ID,
        "name": ID,
        "description": "A code graph, long-term memory and lessons from past errors.",
        "version": __version__,
        "activation": {"onStartup": True, "onCommands": ["agentxp"]},
        "skills": ["./skills"],
        "contracts": {"tools": list(TOOLS), "agentToolResultMiddleware": ["openclaw"]},
        "toolMetadata": {name: {"profiles": ["coding"]} for name in TOOLS},
        "configSchema": options.SCHEMA,
        "uiHints": {f"{group}.apiKey": {"sensitive": True} for group in ("embedding", "reranker")},
    }


def _bridge(command: Path) -> dict[str, Any]:
    tools = [
        {"name": name, "label": name, "description": tool.description, "parameters": tool.schema()}
        | {"seconds": tool.seconds + 5}
        for name, tool in TOOLS.items()
    ]
    return {
        "version": __version__,
        "command": str(command),
        "context": ["agentId", "sessionId", "runId", "trigger", "workspaceDir"],
        "hooks": _HOOKS,
        "middlewareSeconds": 12,
        "tools": tools,
        "commandSeconds": 70,
        "chatCommand": {
            "name": "xp",
            "description": f"Lessons: {', '.join(commands.CHAT)}",
            "acceptsArgs": True,
        },
        "cliCommand": {
            "name": "agentxp",
            "description": f"Lessons: {', '.join(commands.TERMINAL)}",
            "hasSubcommands": True,
        },
    }


def _skills() -> dict[str, str]:
    """The skills that are gated for OpenClaw; and the agent and its roles, as its plugins have no agents."""
    shipped = shipped_files()
    files: dict[str, str] = {}
    for file in sorted(shipped.glob("skills/*/SKILL.md")):
        description, is_gated, body = _read(file)
        if is_gated:
            body = re.sub(_BRIEF, r"{baseDir}/../ix-\1/SKILL.md", body) + _NO_AGENTS * ("ix-explorer" in body)
            files |= _skill(file.parent.name, description, body.replace("$ARGUMENTS", "what the user names"))
    description, _, explorer = _read(shipped / "agents/ix-explorer.md")
    files |= _skill("ix-explorer", description, explorer, is_hidden=False)
    for file in sorted(shipped.glob("skills/*/*-brief.md")):
        role = file.stem.removesuffix("-brief")
        description = f"Work as the {role.replace('-', ' ')} of this codebase, from its code graph."
        files |= _skill(f"ix-{role}", description, f"\n{file.read_text('utf-8')}\n# Method\n{explorer}")
    return files


def _read(file: Path) -> tuple[str, bool, str]:
    _, front, body = file.read_text("utf-8").split("---\n", 2)
    return front.partition("\ndescription: ")[2].partition("\n")[0], _GATE in front, body


def _skill(name: str, description: str, body: str, is_hidden: bool = True) -> dict[str, str]:
    front = [f"name: {name}", f"description: {json.dumps(description)}", _GATE]
    front += ["disable-model-invocation: true"] if is_hidden else []
    return {f"skills/{name}/SKILL.md": "\n".join(["---", *front, "---", body])}
