"""Reads the user's `config.toml`. A repository cannot supply settings."""

from __future__ import annotations

import marshal
import os

from ix_hooks.core import dirs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_loaded: dict[str, tuple[dict[str, Any], str]] = {}


def path() -> str:
    return os.path.join(dirs.location("config"), "config.toml")


def values() -> dict[str, Any]:
    """The file's keys, spelt as `grep_intercept` however they were typed. Empty if it is unusable."""
    return _load()[0]


def problem() -> str:
    """Why the file is being ignored, or an empty string."""
    return _load()[1]


def normal_key(typed: str) -> str:
    return typed.lower().replace("-", "_").removeprefix("ix_")


def reload() -> None:
    _loaded.clear()


def _load() -> tuple[dict[str, Any], str]:
    file = path()
    if file not in _loaded:
        _loaded[file] = _read_through_cache(file)
    return _loaded[file]


def _read_through_cache(file: str) -> tuple[dict[str, Any], str]:
    """Every hook reads the config, and importing tomllib would more than double its start-up."""
    try:
        status = os.stat(file)
    except OSError:
        return {}, ""
    stamp = (file, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    cache = os.path.join(dirs.location("cache"), "config.cache")
    try:
        with open(cache, "rb") as stream:
            cached_stamp, settings, trouble = marshal.load(stream)
        if cached_stamp == stamp:
            return settings, trouble
    except (OSError, EOFError, ValueError, TypeError):
        pass
    settings, trouble = _parse(file)
    try:
        dirs.write_whole(cache, marshal.dumps((stamp, settings, trouble)))
    except (OSError, ValueError):
        pass  # only slower next time
    return settings, trouble


def _parse(file: str) -> tuple[dict[str, Any], str]:
    import tomllib

    from ix_hooks.core.text import decode_strictly

    try:
        with open(file, "rb") as stream:
            table = tomllib.loads(decode_strictly(stream.read()))
    except (OSError, ValueError) as error:
        return {}, f"{file} is ignored: {error}. Correct the file or remove it"
    return {normal_key(key): value for key, value in table.items()}, ""
