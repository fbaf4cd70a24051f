"""Claude Code's own `settings.json` files."""

import json
from pathlib import Path
from typing import Any

from ix_hooks import hosts
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.project import find_project


def paths() -> list[Path]:
    """List the user's settings, then those of the project in the current directory."""
    user = Path(hosts.load("claude-code").home(), "settings.json")
    project = find_project(".")
    local = [Path(project.root, ".claude", f"settings{part}.json") for part in ("", ".local") if project]
    return list(dict.fromkeys([user, *local]))


def read(file: Path) -> dict[str, Any]:
    """Read a file. It is empty when the host could not read it either."""
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def read_to_edit() -> dict[str, Any]:
    """Read the user's own settings. A file that cannot be read raises, so that it is never overwritten."""
    file = paths()[0]
    try:
        return dict(json.loads(file.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise IxError(f"{file} is not a JSON object, and is left as it is", "Correct it") from None


def write(settings: dict[str, Any]) -> None:
    """Replace the user's own settings, and not a project's."""
    file = paths()[0].resolve()  # it may be a link into the user's dotfiles
    mode = file.stat().st_mode if file.exists() else 0o600
    dirs.write_whole(str(file), f"{json.dumps(settings, indent=2, ensure_ascii=False)}\n".encode())
    file.chmod(mode)
