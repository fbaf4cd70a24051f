"""The step of a migration that makes stored terms again, for lessons that are not plain English."""

import json
import zlib

from ix_hooks.core.search.terms import may_be_foreign, terms_to_store
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.lessons.lesson import Lesson


def reindex_foreign_texts(database: sqlite3.Connection) -> None:
    """Replace the terms that may differ. It has its own SQL, since `Writer` knows only the last format."""
    rows = database.execute("SELECT number, repository, source, what, tried, learned, tags FROM lessons")
    for number, repository, source, what, tried, learned, tags in rows.fetchall():
        lesson = Lesson(source=source, what=what, tried=tried, learned=learned, tags=tuple(json.loads(tags)))
        if may_be_foreign(text := lesson.searchable()):
            checksum = zlib.crc32(repository.encode())
            tokens = " ".join(f"{checksum:x}_{term}" for term in terms_to_store(text))
            database.execute("REPLACE INTO words (rowid, tokens) VALUES (?, ?)", (number, tokens))
