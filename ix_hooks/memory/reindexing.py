"""The step of a migration that makes stored terms again, for texts that are not plain English."""

from collections import Counter

from ix_hooks.core.search.terms import may_be_foreign, terms_to_store
from ix_hooks.core.sqlite import sqlite3

_BATCH = 500
# What is superseded has no terms.
_ROWS = f"""SELECT number, scope, text, reply, text_terms, reply_terms
    FROM bodies CROSS JOIN items USING (number)
    WHERE number > ? AND status != 'superseded' ORDER BY number LIMIT {_BATCH}"""


def reindex_foreign_texts(database: sqlite3.Connection) -> None:
    """Replace the terms that have changed. It has its own SQL, since `Writer` knows only the last format."""
    counts: Counter[str] = Counter()
    last = 0
    while rows := database.execute(_ROWS, (last,)).fetchall():
        changes = []
        for number, scope, text, reply, text_terms, reply_terms in rows:
            old = [text_terms, reply_terms]
            new = [_current_terms(text, text_terms), _current_terms(reply, reply_terms)]
            if new != old:
                changes.append((number, scope, old, new))
        _replace(database, changes, counts)
        last = rows[-1][0]
    query = (
        "INSERT INTO counts VALUES (?, ?) ON CONFLICT (token) DO UPDATE SET items = items + excluded.items"
    )
    database.executemany(query, sorted((token, change) for token, change in counts.items() if change))
    database.execute("DELETE FROM counts WHERE items <= 0")


def _current_terms(text: str, stored: str) -> str:
    if may_be_foreign(text):
        return " ".join(terms_to_store(text))
    return stored


def _replace(
    database: sqlite3.Connection, changes: list[tuple[int, int, list[str], list[str]]], counts: Counter[str]
) -> None:
    """Change the index in one run, because FTS5 writes a segment whenever another statement comes between."""
    for number, scope, old, new in changes:
        before, after = _tokens(scope, old), _tokens(scope, new)
        query = "INSERT INTO words (words, rowid, text, reply) VALUES ('delete', ?, ?, ?)"
        database.execute(query, (number, *map(" ".join, before)))
        query = "INSERT INTO words (rowid, text, reply) VALUES (?, ?, ?)"
        database.execute(query, (number, *map(" ".join, after)))
        counts.subtract({*before[0], *before[1]})
        counts.update({*after[0], *after[1]})
    for number, _, _, new in changes:
        database.execute("UPDATE bodies SET text_terms = ?, reply_terms = ? WHERE number = ?", (*new, number))
        query = "UPDATE items SET text_length = ?, reply_length = ? WHERE number = ?"
        database.execute(query, (*(len(terms.split()) for terms in new), number))


def _tokens(scope: int, columns: list[str]) -> list[list[str]]:
    return [[f"{scope}_{term}" for term in column.split()] for column in columns]
