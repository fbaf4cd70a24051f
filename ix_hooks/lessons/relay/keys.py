"""The user's two Ed25519 keys: the operator's, which a team trusts, and the agent's, which it vouches for."""

import json
import os
import re
from typing import NamedTuple

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.locks import lock
from ix_hooks.lessons.relay.mode import require_extra


class Key:
    def __init__(self, seed: bytes) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        private = Ed25519PrivateKey.from_private_bytes(seed)
        self.sign = private.sign
        self.public = private.public_key().public_bytes_raw().hex()


class Keys(NamedTuple):
    operator: Key
    agent: Key


def is_key(text: object) -> bool:
    """Say whether a text has the form of a public key, which an event's id has too."""
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-f]{64}", text))


def is_signed(public: str, signature: str, message: bytes) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public)).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def path() -> str:
    return os.path.join(dirs.location("data"), "relay-keys.json")


def stored() -> Keys | None:
    """Read the keys. A damaged file is never replaced: only its keys can withdraw what they published."""
    if (text := dirs.read_text(path())) is None:
        return None
    require_extra()
    try:
        seeds = json.loads(text)
        return Keys(*(Key(bytes.fromhex(seeds[name])) for name in Keys._fields))
    except (ValueError, KeyError, TypeError):
        raise IxError(f"{path()} is damaged", "Restore it, or move it away to start with new keys") from None


def own() -> Keys:
    """Return the user's keys, which are made on first use."""
    require_extra()
    while not (keys := stored()):
        with lock(f"{path()}.lock", 10, f"another process holds {path()}"):
            if not os.path.exists(path()):
                seeds = {name: os.urandom(32).hex() for name in Keys._fields}
                dirs.write_whole(path(), json.dumps(seeds).encode(), is_durable=True)
    return keys
