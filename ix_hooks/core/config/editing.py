"""Changes one key of `config.toml`, and keeps the rest of the file as the user wrote it."""

import os
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ix_hooks.core import config
from ix_hooks.core.config import parsing
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.locks import lock


def store(key: str, value: object) -> None:
    """Set a key where the file first has it, and drop its other spellings. None removes the key."""
    path = os.path.realpath(config.path())  # it may be a link into the user's dotfiles
    with lock(os.path.join(dirs.location("state"), "config.lock"), 10, f"another command is changing {path}"):
        document = _read(path)
        places = _places(document, config.normal_key(key))
        if value is not None:
            (table, written), *places = places or [_new_place(document, key)]
            table[written] = value
        for table, written in places:
            del table[written]
        dirs.write_whole(path, tomlkit.dumps(document).encode(), is_durable=True)


def require_valid() -> None:
    """Raise, with the cause, if the file is one that `store` would leave alone."""
    _read(os.path.realpath(config.path()))


def _places(document: tomlkit.TOMLDocument, key: str) -> list[tuple[Any, str]]:
    """List each table and spelling under which the file has the key."""
    places: list[tuple[Any, str]] = []
    for name, value in document.items():
        if config.is_group(name, value):
            places += [(value, inner) for inner in value if config.normal_key(f"{name}.{inner}") == key]
        elif config.normal_key(name) == key:
            places.append((document, name))
    return places


def _new_place(document: tomlkit.TOMLDocument, key: str) -> tuple[Any, str]:
    if key in document:  # the switch's name is taken by its table of settings
        return document[key], "enabled"
    return document, key


def _read(path: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(parsing.read(path))
    except FileNotFoundError:
        return tomlkit.document()
    except (ValueError, TOMLKitError) as error:
        problem = f"{path} is not valid TOML, and is left as it is: {error}"
        raise IxError(problem, "Correct it first") from None
