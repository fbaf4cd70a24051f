"""Changes one key of `config.toml`, and keeps the rest of the file as the user wrote it."""

import os

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ix_hooks.core import config, dirs, system
from ix_hooks.core.errors import IxError
from ix_hooks.core.text import decode_strictly


def store(key: str, value: object) -> None:
    """None removes the key."""
    path = os.path.realpath(config.path())  # it may be a link into the user's dotfiles
    lock = system.try_lock(os.path.join(dirs.location("state"), "config.lock"), wait=10)
    if lock is None:
        raise IxError(f"another command is changing {path}. Try again")
    try:
        document = _read(path)
        spellings = [written for written in document if config.normal_key(written) == key]
        for written in spellings[value is not None :]:
            del document[written]
        if value is not None:
            document[spellings[0] if spellings else key] = value
        dirs.write_whole(path, tomlkit.dumps(document).encode())
    finally:
        os.close(lock)


def _read(path: str) -> tomlkit.TOMLDocument:
    try:
        with open(path, "rb") as file:
            return tomlkit.parse(decode_strictly(file.read()))
    except FileNotFoundError:
        return tomlkit.document()
    except (ValueError, TOMLKitError) as error:
        raise IxError(f"{path} is not valid TOML, and is left as it is: {error}. Correct it first") from None
