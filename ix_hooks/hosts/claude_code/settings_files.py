"""Claude Code's own `settings.json` files."""

from pathlib import Path
from typing import Any

from ix_hooks import hosts
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import find_project
from ix_hooks.hosts import users_json


def paths() -> list[Path]:
    """List the user's settings, then those of the project in the current directory."""
    user = Path(hosts.load("claude-code").home(), "settings.json")
    project = find_project(".")
    local = [Path(project.root, ".claude", f"settings{part}.json") for part in ("", ".local") if project]
    return list(dict.fromkeys([user, *local]))


def read(file: Path) -> dict[str, Any]:
    """Read a file. It is empty when the host could not read it either."""
    try:
        return users_json.parse(file, file.read_bytes())
    except (OSError, IxError):
        return {}


def read_to_edit() -> dict[str, Any]:
    """Read the user's own settings. A file that cannot be read raises, so that it is never overwritten."""
    file = paths()[0]
    return users_json.parse(file, users_json.content(file))


def write(settings: dict[str, Any]) -> None:
    """Replace the user's own settings, and not a project's."""
    file = paths()[0]
    users_json.write(file, users_json.formatted(settings, like=users_json.content(file)))
