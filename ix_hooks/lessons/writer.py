"""The only code that writes lessons. It redacts them, and keeps the index in step."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ix_hooks.core.errors import IxError
from ix_hooks.core.ids import mark_of, new_id
from ix_hooks.core.markup import without_private
from ix_hooks.core.privacy.faults import describe_faults
from ix_hooks.core.redact import sanitise
from ix_hooks.core.search.terms import terms_to_store
from ix_hooks.core.text import shorten
from ix_hooks.lessons.errors import find_failure
from ix_hooks.lessons.lesson import COLUMNS, MAX_FIELD, Lesson, select
from ix_hooks.lessons.match import token
from ix_hooks.lessons.schema import LESSONS

MAX_TAGS = 20
_TEXTS = ("what", "tried", "outcome", "learned", "method", "signature", "place", "usage", "instead", "needs")


@contextmanager
def writing() -> Iterator["Writer"]:
    with LESSONS.writing() as database:
        yield Writer(database)


def prepare(lesson: Lesson) -> Lesson:
    for name in _TEXTS:
        clean = without_private(sanitise(getattr(lesson, name)[: 20 * MAX_FIELD])).strip()
        setattr(lesson, name, shorten(clean, MAX_FIELD))
    if not lesson.what or not (lesson.learned or lesson.tried):
        raise IxError("a lesson needs the problem and its fix", "Give both")
    lesson.learned = lesson.learned or lesson.tried
    lesson.tags = tuple(dict.fromkeys(shorten(sanitise(tag).strip(), 60) for tag in lesson.tags[:MAX_TAGS]))
    if not lesson.signature and not lesson.method and (failure := find_failure(lesson.what)):
        # Only if the text is an error's line, and not a sentence that happens to sound like one.
        is_line = ": " in failure.line or failure.names()
        if is_line and failure.is_specific():
            lesson.signature = failure.signature
    lesson.id = lesson.id or new_id()
    lesson.created = round(lesson.created or time.time(), 3)
    lesson.updated = round(lesson.updated or lesson.created, 3)
    return lesson


def fingerprint(lesson: Lesson) -> str:
    """Return a checksum that is equal for the same fix to the same error in the same repository."""
    if lesson.method:
        return mark_of(lesson.repository, lesson.signature, lesson.method)
    return mark_of(lesson.repository, lesson.what, lesson.tried, lesson.learned)


def forgotten_error(session: str, signature: str) -> str:
    """Return the mark of an error whose record was erased."""
    return mark_of("forgotten error", session, signature)


class Writer:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._fault = describe_faults()  # which stops saving, and not erasing

    def save(self, lesson: Lesson) -> None:
        """Add a lesson, or store a changed one."""
        if self._fault:
            raise IxError(self._fault)
        prepare(lesson)
        if not lesson.number:
            LESSONS.require_room(self.database)
        fields = vars(lesson) | {"tags": json.dumps(lesson.tags)}
        row = [fields[name] for name in COLUMNS]
        query = f"REPLACE INTO lessons ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"
        lesson.number = self.database.execute(query, row).lastrowid
        tokens = " ".join(token(lesson.repository, term) for term in terms_to_store(lesson.searchable()))
        self.database.execute("REPLACE INTO words (rowid, tokens) VALUES (?, ?)", (lesson.number, tokens))

    def remove(self, lesson: Lesson) -> None:
        self.database.execute("DELETE FROM lessons WHERE number = ?", (lesson.number,))
        self.database.execute("DELETE FROM words WHERE rowid = ?", (lesson.number,))

    def merge_index(self) -> None:
        """Merge the index's segments, since until then FTS5 keeps the terms of removed rows."""
        self.database.execute("INSERT INTO words (words) VALUES ('optimize')")

    def duplicate_of(self, lesson: Lesson) -> Lesson | None:
        rest = "AND signature = ? AND method = ? AND operator = ? AND (method != '' OR what = ?)"
        values = (lesson.signature, lesson.method, lesson.operator, lesson.what)
        candidates = select(self.database, lesson.repository, rest, *values)
        return next((other for other in candidates if fingerprint(other) == fingerprint(lesson)), None)

    def has_id(self, identity: str) -> bool:
        return bool(self.database.execute("SELECT 1 FROM lessons WHERE id = ?", (identity,)).fetchone())

    def is_marked(self, mark: str) -> bool:
        return bool(self.database.execute("SELECT 1 FROM marks WHERE mark = ?", (mark,)).fetchone())

    def mark(self, mark: str) -> bool:
        """Record a mark, and return whether it is new."""
        return bool(self.database.execute("INSERT OR IGNORE INTO marks VALUES (?)", (mark,)).rowcount)
