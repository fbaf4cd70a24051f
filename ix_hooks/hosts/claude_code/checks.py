"""What `ix-hooks doctor` checks of Claude Code."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ix_hooks import __version__, hosts
from ix_hooks.core import causes
from ix_hooks.core.findings import FAIL, OK, WARN, Finding
from ix_hooks.core.platform import dirs, entry_point_file, find_program
from ix_hooks.core.text import shell_line
from ix_hooks.hosts.claude_code import sandbox, settings_files
from ix_hooks.hosts.claude_code.plugin import PLUGIN, installed_plugins, is_ours
from ix_hooks.hosts.installing import BRIDGES, REPLACED, hook_programs, hook_programs_in, starts

_SET_UP = "Run: ix-hooks setup claude-code"


def check_host() -> Iterator[Finding]:
    plugins = []
    is_only_choice = not any(host.is_set_up() for host in hosts.load_all() if host.program != "claude")
    if find_program("claude"):
        plugins = installed_plugins()
        ours = sorted(filter(is_ours, plugins), key=_preference)
        if ours or is_only_choice:
            yield _registration(ours)
    elif is_only_choice:
        yield Finding(WARN, "`claude` is not on PATH", "To use Claude Code, install it and run setup")
    for file in settings_files.paths():
        if settings_files.read(file).get("disableAllHooks") is True:
            yield Finding(FAIL, f"{file} switches every hook off", 'Remove "disableAllHooks" from it')
    yield from find_conflicts(plugins)


def _preference(plugin: dict[str, object]) -> tuple[bool, bool]:
    return not plugin.get("enabled"), plugin["id"] != PLUGIN


def _registration(ours: list[dict[str, object]]) -> Finding:
    if not ours:
        return Finding(FAIL, "the plugin is not installed in Claude Code", _SET_UP)
    plugin = ours[0]
    if not plugin.get("enabled"):
        return Finding(
            FAIL, "the plugin is disabled in Claude Code", f"Run: claude plugin enable {plugin['id']}"
        )
    if plugin.get("errors"):
        return Finding(FAIL, f"Claude Code cannot load the plugin: {plugin['errors']}", _SET_UP)
    if plugin.get("version") != __version__:
        return Finding(
            FAIL, f"the plugin is {plugin.get('version')}, and this command {__version__}", _SET_UP
        )
    folder = str(plugin.get("readFromFolder"))
    if missing := _unregistered(dirs.read_text(os.path.join(folder, "hooks.json"))):
        return Finding(
            FAIL, f"the plugin is older than this command, and lacks {', '.join(missing)}", _SET_UP
        )
    noted = dirs.read_text(os.path.join(folder, "entry-points"))
    if noted and not starts(Path(noted.removesuffix("\n"), entry_point_file("ix-session"))):
        return Finding(
            FAIL, f"the plugin runs its hooks from {noted.strip()}, where they do not start", _SET_UP
        )
    return Finding(OK, f"{plugin['id']} {__version__} is enabled in Claude Code")


def _unregistered(registration: str | None) -> list[str]:
    """List the hooks that a `hooks.json` lacks. An upgrade from a checkout need not change the version."""
    if not registration:
        return []
    return [name for name in hook_programs() if name not in BRIDGES and name not in registration]


def find_conflicts(plugins: list[dict[str, Any]]) -> Iterator[Finding]:
    """Find the plugins that ix-hooks replaces, and second copies of its own hooks. Nothing is changed."""
    enabled = [each for each in plugins if each.get("enabled", True)]
    ours = sorted(filter(is_ours, enabled), key=lambda each: each["id"] != PLUGIN)
    for each in enabled:
        identity, scope = str(each.get("id")), str(each.get("scope", "user"))
        remedy = "Run: " + shell_line("claude", "plugin", "uninstall", identity, "--scope", scope)
        if name := REPLACED.get(identity.partition("@")[0]):
            yield Finding(
                FAIL, f"{name} ({identity}) is enabled in Claude Code, and ix-hooks replaces it", remedy
            )
        elif each in ours and identity != ours[0]["id"]:
            yield Finding(FAIL, f"{identity} is a second copy of ix-hooks, so every hook runs twice", remedy)
    if ours:
        yield from _registered_by_hand()


def _registered_by_hand() -> Iterator[Finding]:
    for file in settings_files.paths():
        if names := hook_programs_in(json.dumps(settings_files.read(file).get("hooks"))):
            problem = f"{file} registers {', '.join(names)} beside the plugin, so they run twice"
            yield Finding(FAIL, problem, 'Remove them from "hooks" in that file')


def check_sandbox() -> Iterator[Finding]:
    directory = sandbox.directory()
    if causes.sandbox() == causes.CLAUDE_CODE:
        is_writable = not causes.write_failure(directory)
    elif sandbox.is_enabled():
        is_writable = sandbox.is_writable()
    else:
        return
    remedy = f"Run in a terminal: {causes.ALLOW_SANDBOX}"
    if not is_writable:
        detail = (
            f"{causes.ALLOW_WRITE} lacks {directory}, so `remember` and `lessons add` fail in the sandbox"
        )
        yield Finding(WARN, detail, remedy)
    elif exposed := sandbox.exposed():
        yield Finding(WARN, f"sandboxed commands may also write {', '.join(exposed)}", remedy)
    else:
        yield Finding(OK, "sandboxed commands may write memory and lessons")
