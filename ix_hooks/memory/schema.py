"""The format of `memory.db`. Released migrations are never edited; a change is a new one at the end."""

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.core.sqlite.database import Database


def _first(database: sqlite3.Connection) -> None:
    for statement in (
        """CREATE TABLE scopes (
            number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,
            items INTEGER NOT NULL DEFAULT 0)""",
        # Ranking reads thousands of these rows, so the text is kept apart from them.
        """CREATE TABLE items (
            number INTEGER PRIMARY KEY AUTOINCREMENT, scope INTEGER NOT NULL, source TEXT NOT NULL,
            session TEXT NOT NULL, time REAL NOT NULL, category TEXT NOT NULL, importance REAL NOT NULL,
            status TEXT NOT NULL, expires INTEGER NOT NULL,
            text_length INTEGER NOT NULL, reply_length INTEGER NOT NULL)""",
        "CREATE INDEX items_scope ON items (scope, source, category, time)",
        "CREATE INDEX items_expiry ON items (time) WHERE expires",
        # The terms are those that were indexed, so that a row can leave the index whatever made them.
        """CREATE TABLE bodies (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, digest TEXT NOT NULL, author TEXT NOT NULL,
            successor TEXT NOT NULL, metadata TEXT NOT NULL, path TEXT NOT NULL, line INTEGER NOT NULL,
            text_terms TEXT NOT NULL, reply_terms TEXT NOT NULL, text TEXT NOT NULL, reply TEXT NOT NULL)""",
        "CREATE INDEX bodies_digest ON bodies (digest)",
        # Each token is a scope's number, `_` and a term: a search never meets another scope's postings.
        """CREATE VIRTUAL TABLE words USING fts5(
            text, reply, content='', columnsize=0, tokenize="ascii tokenchars '_'")""",
        "CREATE VIRTUAL TABLE postings USING fts5vocab(words, instance)",
        # FTS5 can count a token's rows only by reading them all, which is too slow for a long prompt.
        "CREATE TABLE counts (token TEXT PRIMARY KEY, items INTEGER NOT NULL) WITHOUT ROWID",
        "CREATE TABLE forgotten (mark TEXT PRIMARY KEY) WITHOUT ROWID",
        # `signs` has one bit for each dimension. A search scans their index, and reads few vectors.
        """CREATE TABLE vectors (
            number INTEGER, part INTEGER, model TEXT NOT NULL, signs BLOB NOT NULL, vector BLOB NOT NULL,
            PRIMARY KEY (number, part))""",
        "CREATE INDEX vectors_signs ON vectors (model, number, part, signs)",
    ):
        database.execute(statement)


def _second(database: sqlite3.Connection) -> None:
    # `Item.details` as JSON, or empty.
    database.execute("ALTER TABLE bodies ADD COLUMN details TEXT NOT NULL DEFAULT ''")
    database.execute("CREATE INDEX items_session ON items (session, time)")
    from ix_hooks.memory.reindexing import reindex_foreign_texts

    reindex_foreign_texts(database)


MEMORY = Database("memory.db", [_first, _second])
