"""The access to Claude Code's sandbox that `setup` offers: writing the memory and lessons databases.

SQLite makes and deletes side files beside a database, and on Linux the sandbox takes no patterns, so the
whole data directory is allowed. What else of ours lies in it is then denied by name.
"""

import json
import os
from pathlib import Path
from typing import Any

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.events.payload import table_of
from ix_hooks.hosts.claude_code import settings_files

ALLOW, DENY = "allowWrite", "denyWrite"
_RECORD = "sandbox-access.json"
_ACTIVITY = ("activity", "activity.lock", "activity.erased")
# What each directory holds that a sandboxed command must not change: programs that run outside the sandbox,
# keys, settings, and what hooks act on. On macOS, config and state are the data directory.
PROTECTED = {
    "data": ("claude-code-plugin", "openclaw-plugin", "relay-keys.json"),
    "config": ("config.toml", "recommended", "disabled", "lessons-paused", _RECORD),
    "state": ("bin", "sessions", "projects", "trials", "lessons-resumed", *_ACTIVITY),
    "cache": ("config.cache", "graphs", "models", "has-memories"),
}


def directory() -> str:
    return os.path.realpath(dirs.location("data"))


def is_enabled() -> bool:
    """Say whether the user's settings, or those of the project here, switch the sandbox on."""
    files = settings_files.paths()
    return any(table_of(settings_files.read(file), "sandbox").get("enabled") is True for file in files)


def is_writable() -> bool:
    return _is_listed(directory(), ALLOW) and not _is_listed(directory(), DENY)


def exposed() -> list[str]:
    """List the protected paths that no setting denies."""
    return [path for path in _protected_paths() if not _is_listed(path, DENY)]


def was_granted() -> bool:
    """Say whether `setup` was given a yes that still stands. The user may have undone it by hand."""
    settings = settings_files.read(settings_files.paths()[0])
    return os.path.exists(_record_path()) and directory() in _entries(settings, ALLOW)


def grant() -> None:
    """Add the entries that the user's settings lack, in place of any that an earlier run added."""
    settings = settings_files.read_to_edit()
    _take_back(settings)
    created: list[str] = []
    filesystem = _ensure(_ensure(settings, "sandbox", {}, created), "filesystem", {}, created)
    added = {}
    for key, wanted in ((ALLOW, [directory()]), (DENY, _protected_paths())):
        entries = _ensure(filesystem, key, [], created)
        added[key] = [path for path in wanted if path not in entries]
        entries.extend(added[key])
    dirs.make_private(directory())  # the sandbox ignores a path that does not exist
    dirs.write_whole(_record_path(), json.dumps({"added": added, "created": created}).encode())
    settings_files.write(settings)


def withdraw() -> None:
    """Take out what `grant` added, and nothing that the user wrote."""
    if not os.path.exists(_record_path()):
        return
    settings = settings_files.read_to_edit()
    _take_back(settings)
    if settings != settings_files.read_to_edit():
        settings_files.write(settings)
    dirs.remove(_record_path())


def _take_back(settings: dict[str, Any]) -> None:
    added, created = _read_record()
    sandbox = table_of(settings, "sandbox")
    filesystem = table_of(sandbox, "filesystem")
    for key, paths in added.items():
        if isinstance(entries := filesystem.get(key), list):
            filesystem[key] = [entry for entry in entries if entry not in paths]
    for table, key in (
        (filesystem, ALLOW),
        (filesystem, DENY),
        (sandbox, "filesystem"),
        (settings, "sandbox"),
    ):
        if key in created and table.get(key) in ([], {}):
            del table[key]


def _read_record() -> tuple[dict[str, list[str]], list[str]]:
    """Return the entries that `grant` added to each list, and the keys that it created."""
    if (text := dirs.read_text(_record_path())) is None:
        return {}, []
    try:
        record = json.loads(text)
        return dict(record["added"]), list(record["created"])
    except (ValueError, KeyError, TypeError):
        remedy = f"Delete it, and take our paths out of `sandbox` in {settings_files.paths()[0]}"
        raise IxError(f"{_record_path()} is damaged", remedy) from None


def _record_path() -> str:
    return os.path.join(dirs.location("config"), _RECORD)


def _protected_paths() -> list[str]:
    paths = []
    for kind, names in PROTECTED.items():
        folder = Path(os.path.realpath(dirs.location(kind)))
        if folder.is_relative_to(directory()):
            paths += [str(folder / name) for name in names]
    return paths


def _is_listed(path: str, key: str) -> bool:
    """Say whether a list names the path or a folder above it, in any of the files that the host merges."""
    real = Path(os.path.realpath(path))
    for file in settings_files.paths():
        for entry in _entries(settings_files.read(file), key):
            folder = os.path.expanduser(str(entry).removesuffix("/**"))
            if os.path.isabs(folder) and real.is_relative_to(os.path.realpath(folder)):
                return True
    return False


def _entries(settings: dict[str, Any], key: str) -> list[object]:
    entries = table_of(table_of(settings, "sandbox"), "filesystem").get(key)
    return entries if isinstance(entries, list) else []


def _ensure(parent: dict[str, Any], key: str, empty: object, created: list[str]) -> Any:
    """Return a key's table or list. One that is missing is made, and noted in `created`."""
    if key not in parent:
        parent[key] = empty
        created.append(key)
    if not isinstance(parent[key], type(empty)):
        kind = "a list" if isinstance(empty, list) else "an object"
        file = settings_files.paths()[0]
        raise IxError(f"`{key}` in the sandbox settings of {file} is not {kind}", "Correct it")
    return parent[key]
