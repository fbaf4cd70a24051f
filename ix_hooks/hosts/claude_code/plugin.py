"""Registers the plugin with Claude Code, through the host's own plugin commands."""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs, shell_is_powershell
from ix_hooks.events.hook import Hook
from ix_hooks.hosts.claude_code import settings_files
from ix_hooks.hosts.claude_code.registration import by_sh, registration, without_shell
from ix_hooks.hosts.installing import entry_point_directory, run_host, shipped_files

MARKETPLACE = "ix-hooks"
PLUGIN = f"ix-hooks@{MARKETPLACE}"
_FILES = (
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    "scripts/launch",
    "scripts/no-work",
    "scripts/switches",
)
_PLUGIN_COMMAND = ("Claude Code", "claude", "plugin")
_FOLDERS = ("agents", "skills")


def plugin_directory() -> Path:
    """Return where the host runs the plugin from. Our own directory would move with every new Python."""
    return Path(dirs.location("data"), "claude-code-plugin")


def install(hooks: list[Hook]) -> None:
    """Register the plugin. This also replaces a copy from the marketplace, which has the same name.

    Every file is written before anything is removed, so that a full disk leaves the old plugin working.
    """
    target = plugin_directory()
    draft = target.with_suffix(".new")
    files = _files(hooks)
    try:
        for name, content in files.items():
            dirs.write_whole(str(draft / name), content)
        remove()
        for name in files:  # one by one, since Windows cannot delete a folder that is in use
            dirs.make_private(str((target / name).parent))
            dirs.replace(str(draft / name), str(target / name))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    _claude("marketplace", "add", str(target))
    _claude("install", PLUGIN)


def _files(hooks: list[Hook]) -> dict[str, bytes]:
    """Give the content of each of the plugin's files, by its relative path."""
    shipped = shipped_files()
    files = {name: (shipped / name).read_bytes() for name in _FILES}
    for folder in _FOLDERS:
        for file in (shipped / folder).rglob("*.md"):
            content = file.read_bytes()
            if shell_is_powershell():
                content = _for_both_shells(content)
            files[str(file.relative_to(shipped))] = content
    start = without_shell if shell_is_powershell() else by_sh
    files["hooks.json"] = registration(hooks, start).encode()
    # The launcher reads this, because the host's PATH need not be the user's.
    files["entry-points"] = os.fsencode(entry_point_directory()) + b"\n"
    return files


def _for_both_shells(markdown: bytes) -> bytes:
    """Give a skill or an agent in PowerShell what it has in Bash, which may not be installed."""
    markdown = re.sub(rb"(?m)^  - Bash(\(.*\n)", rb"\g<0>  - PowerShell\1", markdown)
    return re.sub(rb"(?m)^tools: Bash", rb"\g<0>, PowerShell", markdown)


def remove() -> bool:
    """Take the plugin out, and return whether there was anything to remove."""
    is_installed = any(p.get("id") == PLUGIN and p.get("scope") == "user" for p in installed_plugins())
    is_known = any(market.get("name") == MARKETPLACE for market in _listed("marketplace", "list"))
    if is_installed:
        _claude("uninstall", PLUGIN)
    if is_known:
        _claude("marketplace", "remove", MARKETPLACE)
    shutil.rmtree(plugin_directory(), ignore_errors=True)
    return is_installed or is_known


def clear_traces() -> None:
    """Delete what the host leaves behind when it removes a plugin: its copies, and two empty tables."""
    file = settings_files.paths()[0]
    shutil.rmtree(file.parent / "plugins" / "cache" / MARKETPLACE, ignore_errors=True)
    settings = settings_files.read(file)
    if empty := [key for key in ("enabledPlugins", "extraKnownMarketplaces") if settings.get(key) == {}]:
        settings_files.write({key: value for key, value in settings.items() if key not in empty})


def installed_plugins() -> list[dict[str, Any]]:
    return _listed("list")


def is_ours(plugin: dict[str, Any]) -> bool:
    """Say whether a plugin is ix-hooks, from whichever marketplace."""
    return str(plugin.get("id")).startswith("ix-hooks@")


def is_plugins_own_command() -> bool:
    """Say whether this `ix-hooks` lives in the plugin's data directory, which uninstalling deletes."""
    return (Path(sys.prefix).parent / "build.lock").exists()


def _listed(*arguments: str) -> list[dict[str, Any]]:
    try:
        return [dict(entry) for entry in json.loads(run_host(*_PLUGIN_COMMAND, *arguments, "--json"))]
    except (ValueError, TypeError):
        raise IxError("cannot read Claude Code's list of plugins", "Update Claude Code") from None


def _claude(*arguments: str) -> None:
    """Run a plugin command outside any project, or the host would edit the settings that a team shares."""
    with tempfile.TemporaryDirectory() as nowhere:
        run_host(*_PLUGIN_COMMAND, *arguments, cwd=nowhere)
