"""The permission rule, one for each shell, that `setup` offers to add to the user's Claude Code settings."""

import os
from typing import Any

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs, shell_is_powershell
from ix_hooks.hosts.claude_code import settings_files

RULES = ["Bash(ix-hooks remember *)"]
if shell_is_powershell():
    RULES.append("PowerShell(ix-hooks remember *)")


def is_allowed() -> bool:
    rules = _allow_list(settings_files.read_to_edit())
    return all(rule in rules for rule in RULES)


def allow() -> None:
    settings = settings_files.read_to_edit()
    rules = _allow_list(settings)
    if missing := [rule for rule in RULES if rule not in rules]:
        # What we add is noted, so that removing the plugin leaves the file as it was.
        created, added = _noted()
        if "permissions" not in settings:
            created = "permissions"
        elif "allow" not in settings["permissions"]:
            created = "allow"
        dirs.write_whole(_mark(), "\n".join([created, *dict.fromkeys(added + missing)]).encode())
        settings.setdefault("permissions", {})["allow"] = [*rules, *missing]
        settings_files.write(settings)


def withdraw() -> None:
    """Take out the rules that we put in, and none that the user had."""
    created, added = _noted()
    if not added:
        return
    settings = settings_files.read_to_edit()
    rules = _allow_list(settings)
    if ours := [rule for rule in added if rule in rules]:
        for rule in ours:
            rules.remove(rule)
        if created and not rules:
            del settings["permissions"]["allow"]
        if created == "permissions" and not settings["permissions"]:
            del settings["permissions"]
        settings_files.write(settings)
    dirs.remove(_mark())


def _noted() -> tuple[str, list[str]]:
    """Return the key that we created, and the rules that we added. Older notes name none, and mean Bash's."""
    if (note := dirs.read_text(_mark())) is None:
        return "", []
    created, *added = note.split("\n")
    return created, added or RULES[:1]


def _mark() -> str:
    return os.path.join(dirs.location("data"), "allowed-remember")


def _allow_list(settings: dict[str, Any]) -> list[object]:
    permissions = settings.get("permissions", {})
    rules = permissions.get("allow", []) if isinstance(permissions, dict) else None
    if not isinstance(rules, list):
        raise IxError(f"`permissions.allow` in {settings_files.paths()[0]} is not a list", "Correct it")
    return rules
