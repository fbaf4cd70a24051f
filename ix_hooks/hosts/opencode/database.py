"""Reads past sessions from OpenCode's own database, which is never written."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from ix_hooks.core.context import notify
from ix_hooks.events.payload import Table, unpacked
from ix_hooks.events.transcript import Turn
from ix_hooks.hosts.opencode.messages import turns_of

# A session with a parent is a subagent's.
_SESSIONS = "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id"


def sessions(is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, list[Turn]]]:
    """Give the directory and the turns of each session whose directory is wanted, oldest first."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "opencode")
    file = data / (os.environ.get("OPENCODE_DB") or "opencode.db")
    if not file.is_file():
        return
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as database:
            for session, directory in database.execute(_SESSIONS).fetchall():
                if is_wanted(directory):
                    yield directory, turns_of(_messages(database, session))
    except (sqlite3.Error, TypeError) as error:
        notify(f"cannot read OpenCode's sessions in {file}: {error}")


def _messages(database: sqlite3.Connection, session: str) -> list[Table]:
    """List a session's messages. A damaged row is an empty one, and costs no other session."""
    parts = defaultdict(list)
    for message, data in database.execute(_PARTS, (session,)):
        parts[message].append(unpacked(data))
    return [
        {"info": (unpacked(data) or {}) | {"sessionID": session}, "parts": parts[message]}
        for message, data in database.execute(_MESSAGES, (session,))
    ]
