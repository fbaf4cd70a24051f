"""Whether lessons are paused, which sessions go without them, and the note of each time that one matched."""

import json
import os
import time
import zlib

from ix_hooks.core import dirs, settings


def is_paused() -> bool:
    return os.path.exists(_paused())


def pause() -> None:
    dirs.write_whole(_paused(), b"")


def resume() -> None:
    if dirs.remove(_paused()):
        dirs.write_whole(_resumed(), b"%d" % time.time())


def resumed_at() -> int:
    """Turns before this may have been paused ones, which the background must not learn from."""
    moment = dirs.read_text(_resumed()) or ""
    return int(moment) if moment.isdigit() and int(moment) <= time.time() else 0


def is_weaned(session: str) -> bool:
    """The same for all of a session, so that no session mixes the two arms."""
    # Multiplied, since the checksums of similar ids are not evenly spread.
    draw = zlib.crc32(session.encode(errors="replace")) * 0x9E3779B1 % 2**32 / 2**32
    return draw < settings.WEANING.number() if session else settings.WEANING.number() == 1


def note_trial(
    session: str, signature: str, lesson: str, repository: str, given: bool, characters: int
) -> None:
    """A hook must not wait for the database's writer, so the next writer takes this note in."""
    row = [session, signature, lesson, repository, time.time(), given, characters]
    dirs.append(trial_notes(), f"{json.dumps(row)}\n".encode())


def trial_notes() -> str:
    return os.path.join(dirs.location("state"), "trials")


def _paused() -> str:
    return os.path.join(dirs.location("config"), "lessons-paused")


def _resumed() -> str:
    return os.path.join(dirs.location("state"), "lessons-resumed")
