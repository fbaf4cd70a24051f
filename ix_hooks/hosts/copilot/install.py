"""Registers the hooks in a file of our own in Copilot CLI's `hooks` folder."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ix_hooks.core.findings import FAIL, WARN, Finding
from ix_hooks.core.platform import shell_is_powershell
from ix_hooks.core.text import shell_line
from ix_hooks.events import event as e
from ix_hooks.events.payload import Table, table_of, tables_of
from ix_hooks.hosts.commented_json import read_settings
from ix_hooks.hosts.copilot import payloads, tools
from ix_hooks.hosts.installing import REPLACED
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.installer import FileInstaller


class CopilotInstaller(FileInstaller):
    def registration(self) -> Path:
        return self.home / "hooks" / "ix-hooks.json"

    def own_files(self) -> dict[Path, str]:
        key = "powershell" if shell_is_powershell() else "command"
        entry = {"type": "command", key: launcher.command(self.folder), "timeoutSec": launcher.TIMEOUT}
        hooks = {name: [entry | _matcher(name)] for name in payloads.KINDS if name[0].islower()}
        return {self.registration(): json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"}

    def problems(self) -> Iterator[Finding]:
        project = Path.cwd() / ".github" / "copilot"
        own_settings = [self.home / "config.json", self.home / "settings.json"]
        settings = [*own_settings, project / "settings.json", project / "settings.local.json"]
        for path in settings:
            if read_settings(str(path)).get("disableAllHooks") is True:
                yield Finding(FAIL, "Copilot CLI runs no hooks", f"Remove disableAllHooks from {path}")
        for path in (*settings, *self.home.glob("hooks/*.json"), *Path.cwd().glob(".github/hooks/*.json")):
            if path != self.registration() and _runs_us(read_settings(str(path))):
                yield Finding(
                    FAIL, f"{path} runs ix-hooks too, so Copilot CLI runs it twice", "Remove those entries"
                )
        yield from _unwanted_plugins(*(read_settings(str(path)) for path in own_settings))


def _matcher(name: str) -> Table:
    """Name the tools that some hook wants at an event."""
    kind = payloads.KINDS[name]
    if kind == e.BEFORE_TOOL:
        return {"matcher": "|".join(tools.ACTIONS)}
    if kind == e.AFTER_TOOL:
        writers = [tool for tool, action in tools.ACTIONS.items() if action in (e.SHELL, e.EDIT)]
        return {"matcher": "|".join([*writers, *tools.SHELL_READERS, tools.MCP_TOOL])}
    return {}


def _runs_us(document: Table) -> bool:
    """Say whether a file's hooks include ours for this host. Those for Claude Code stay silent here."""
    hooks = json.dumps(document.get("hooks")).replace("\\\\", "/")
    return launcher.is_run_by(hooks) or bool(re.search(r"\bix-[a-z-]+[^,]* --host[ =]copilot", hooks))


def _unwanted_plugins(config: Table, settings: Table) -> Iterator[Finding]:
    enabled: Table = {
        f"{plugin.get('name')}@{plugin.get('marketplace') or ''}".rstrip("@"): plugin.get("enabled", True)
        for plugin in tables_of(config, "installedPlugins")
    }
    for identity, is_enabled in (enabled | table_of(settings, "enabledPlugins")).items():
        if not is_enabled:
            continue
        plugin = identity.partition("@")[0]
        found = f"{identity} is enabled in Copilot CLI"
        remedy = "Run: " + shell_line("copilot", "plugin", "uninstall", identity)
        if plugin in REPLACED:
            yield Finding(FAIL, f"{found}, and ix-hooks replaces {REPLACED[plugin]}", remedy)
        elif plugin == "ix-hooks":
            yield Finding(WARN, f"{found}. It is Claude Code's, so its hooks only cost time there", remedy)
