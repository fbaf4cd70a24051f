"""The format of `lessons.db`. Released migrations are never edited; a change is a new one at the end."""

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.core.sqlite.database import Database


def _first(database: sqlite3.Connection) -> None:
    for statement in (
        """CREATE TABLE lessons (
            number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, repository TEXT NOT NULL,
            signature TEXT NOT NULL, place TEXT NOT NULL, method TEXT NOT NULL, what TEXT NOT NULL,
            tried TEXT NOT NULL, outcome TEXT NOT NULL, learned TEXT NOT NULL, tags TEXT NOT NULL,
            source TEXT NOT NULL, seen INTEGER NOT NULL, created REAL NOT NULL, updated REAL NOT NULL,
            helped INTEGER NOT NULL, failed INTEGER NOT NULL, retired INTEGER NOT NULL,
            operator TEXT NOT NULL)""",
        "CREATE INDEX lessons_signature ON lessons (repository, signature, method)",
        # A token is a checksum of the repository, `_` and a term.
        """CREATE VIRTUAL TABLE words USING fts5(tokens, tokenize="ascii tokenchars '_'")""",
        "CREATE VIRTUAL TABLE counts USING fts5vocab(words, row)",
        # How each error went in each session. `steps` is NULL until it clears.
        """CREATE TABLE failures (
            session TEXT, signature TEXT, repository TEXT NOT NULL, time REAL NOT NULL, line TEXT NOT NULL,
            attempts INTEGER NOT NULL, steps INTEGER, PRIMARY KEY (session, signature)) WITHOUT ROWID""",
        # Each time that a lesson matched. `signature` is empty if it matched a prompt.
        """CREATE TABLE trials (
            session TEXT, signature TEXT, lesson TEXT, repository TEXT NOT NULL, time REAL NOT NULL,
            given INTEGER NOT NULL, characters INTEGER NOT NULL,
            PRIMARY KEY (session, signature, lesson)) WITHOUT ROWID""",
        "CREATE INDEX trials_lesson ON trials (lesson, time)",
        # Checksums of what has been learnt from, imported or forgotten, so that none is counted again.
        "CREATE TABLE marks (mark TEXT PRIMARY KEY) WITHOUT ROWID",
        # Signed events for a relay, sent or not: see relay/outbox.py.
        """CREATE TABLE outbox (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, relay TEXT NOT NULL, kind TEXT NOT NULL,
            lesson TEXT NOT NULL, content TEXT NOT NULL, event TEXT NOT NULL, state TEXT NOT NULL,
            automatic INTEGER NOT NULL, posted INTEGER NOT NULL, withdrawn INTEGER NOT NULL,
            attempts INTEGER NOT NULL, due REAL NOT NULL, problem TEXT NOT NULL)""",
        # Verified events from a relay, and the operators who need no review: see relay/inbox.py.
        """CREATE TABLE pulled (
            event TEXT PRIMARY KEY, relay TEXT NOT NULL, operator TEXT NOT NULL, agent TEXT NOT NULL,
            lesson TEXT NOT NULL, content TEXT NOT NULL, created REAL NOT NULL, current INTEGER NOT NULL,
            state TEXT NOT NULL)""",
        "CREATE INDEX pulled_lesson ON pulled (lesson)",
        "CREATE TABLE operators (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID",
    ):
        database.execute(statement)


def _second(database: sqlite3.Connection) -> None:
    from ix_hooks.lessons.reindexing import reindex_foreign_texts

    reindex_foreign_texts(database)


def _third(database: sqlite3.Connection) -> None:
    """Add what a lesson needs to be given before its failure: see `usage.py`."""
    for column in ("job", "usage", "instead", "needs"):
        database.execute(f"ALTER TABLE lessons ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    database.execute("CREATE INDEX lessons_usage ON lessons (repository) WHERE usage != ''")


LESSONS = Database("lessons.db", [_first, _second, _third])
