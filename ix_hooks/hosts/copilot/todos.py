"""The to-do list. It is a table that the model changes with SQL, so its statements are run again."""

import sqlite3
from contextlib import closing, suppress
from itertools import count

_SCHEMA = """
CREATE TABLE todos (
    id TEXT PRIMARY KEY, title TEXT NOT NULL, description TEXT, status TEXT DEFAULT 'pending',
    created_at TEXT, updated_at TEXT
);
CREATE TABLE todo_deps (todo_id TEXT, depends_on TEXT, PRIMARY KEY (todo_id, depends_on));
"""
# A statement can change rows in memory, and nothing else.
_ALLOWED = (
    *(sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE),
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_TRANSACTION),
)
_MAX_VALUE = 100_000
_MAX_PAGES = 256  # a megabyte
_MAX_THOUSANDS_OF_STEPS = 100


class TodoTable:
    def __init__(self) -> None:
        self._image = b""

    def run(self, statements: str) -> list[tuple[str, str]]:
        """Run what the model wrote, as far as it works, and return the titles that are still open."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            if self._image:
                database.deserialize(self._image)
            else:
                database.executescript(_SCHEMA)
            _run_confined(database, statements)
            self._image = database.serialize()
            rows = database.execute("SELECT title, status FROM todos WHERE status != 'done' ORDER BY rowid")
            return [(str(title), str(status)) for title, status in rows]


def _run_confined(database: sqlite3.Connection, statements: str) -> None:
    thousands = count()
    database.execute(f"PRAGMA max_page_count = {_MAX_PAGES}")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE)
    database.set_progress_handler(lambda: next(thousands) > _MAX_THOUSANDS_OF_STEPS, 1000)
    database.set_authorizer(_authorise)
    with suppress(sqlite3.Error, ValueError):
        database.executescript(statements)
    database.set_authorizer(None)
    database.set_progress_handler(None, 0)
    database.rollback()


def _authorise(action: int, *_: object) -> int:
    return sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY
