"""The only code that adds or removes items. It redacts them, and keeps the index in step."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ix_hooks.core.errors import IxError
from ix_hooks.core.ids import mark_of, new_id
from ix_hooks.core.markup import without_private
from ix_hooks.core.privacy.faults import describe_faults
from ix_hooks.core.redact import sanitise
from ix_hooks.core.search.terms import terms_to_store
from ix_hooks.memory.item import (
    BODY_COLUMNS,
    DOCUMENT,
    EXCHANGE,
    ITEM_COLUMNS,
    MAX_TEXT,
    MEMORY,
    PROPOSED,
    SUPERSEDED,
    Item,
    select,
)
from ix_hooks.memory.recall import request_embedding
from ix_hooks.memory.schema import MEMORY as FILE

_TERMS = "SELECT number, scope, text_terms, reply_terms FROM items JOIN bodies USING (number)"


@contextmanager
def writing() -> Iterator["Writer"]:
    with FILE.writing() as database:
        database.execute("PRAGMA cache_size = -30000")
        writer = Writer(database)
        yield writer
        writer.save_counts()
    if writer.scopes_written:
        request_embedding(sorted(writer.scopes_written))


def prepare(item: Item) -> Item:
    """Make an item fit to store. It is safe to do twice, and can be done before the lock is taken."""
    if max(len(item.text), len(item.reply)) > MAX_TEXT:
        remedy = "Split it, or index it as a document"
        raise IxError(f"the text is longer than {MAX_TEXT:,} characters", remedy)
    for field in ("text", "reply", "author", "session"):
        clean = sanitise(getattr(item, field))
        if item.source != DOCUMENT:
            clean = without_private(clean)
        setattr(item, field, clean.strip())
    item.metadata = sanitise(item.metadata)
    item.details = _cleaned_details(item.details)
    if not item.text and not item.reply:
        raise IxError("the text is empty", "Give something to remember")
    item.time = round(item.time or time.time(), 3)
    item.digest = item.digest or mark_of(*_identity(item))
    return item


def _cleaned_details(details: dict[str, list[str]]) -> dict[str, list[str]]:
    """Redact each text by itself, since a pattern could run across the JSON of them all."""
    cleaned = {}
    for kind, texts in details.items():
        if kept := [clean for text in texts if (clean := without_private(sanitise(text)).strip())]:
            cleaned[kind] = kept
    return cleaned


def _identity(item: Item) -> tuple[object, ...]:
    if item.source == MEMORY:
        return MEMORY, " ".join(item.text.casefold().split()).rstrip(".!。")
    return item.source, item.session, item.time, item.path, item.line, item.text, item.reply


def _mark(item: Item) -> str:
    """Return what an erased item is known by. An exchange gets a new id each time that it is learnt."""
    return item.digest if item.source == EXCHANGE else item.id


class Writer:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.scopes_written: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._fault = describe_faults()  # which stops adding, and not erasing

    def duplicate_of(self, item: Item) -> Item | None:
        rest = "AND digest = ? ORDER BY status = 'open' DESC"
        return next(select(self.database, [item.scope], rest, item.digest), None)

    def has_id(self, identity: str) -> bool:
        return bool(self.database.execute("SELECT 1 FROM bodies WHERE id = ?", (identity,)).fetchone())

    def was_forgotten(self, item: Item) -> bool:
        query = "SELECT 1 FROM forgotten WHERE mark = ?"
        return bool(self.database.execute(query, (_mark(item),)).fetchone())

    def forget(self, item: Item) -> None:
        """Remove an item, and keep the mark by which it is known again."""
        self.remove(item.number)
        self.database.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (_mark(item),))

    def add(self, item: Item) -> None:
        if self._fault:
            raise IxError(self._fault)
        prepare(item)
        FILE.require_room(self.database)
        item.id = item.id or new_id()
        scope = self.scope_number(item.scope)
        self.scopes_written.add(item.scope)
        terms: list[list[str]] = [[], []]
        if item.status not in (SUPERSEDED, PROPOSED):  # which are never found
            terms = [terms_to_store(item.text), terms_to_store(item.reply)]
        row = {"scope": scope, "text_length": len(terms[0]), "reply_length": len(terms[1])}
        item.number = self._insert("items", row | {name: getattr(item, name) for name in ITEM_COLUMNS})
        body = {name: getattr(item, name) for name in ("number", *BODY_COLUMNS)}
        body["details"] = json.dumps(item.details, ensure_ascii=False) if item.details else ""
        self._insert("bodies", body | {"text_terms": " ".join(terms[0]), "reply_terms": " ".join(terms[1])})
        self._index(item.number, scope, terms)

    def replace(self, item: Item) -> None:
        """Store a changed item under its id."""
        self.remove(item.number)
        self.add(item)

    def remove(self, number: int) -> None:
        _, scope, *columns = self.database.execute(f"{_TERMS} WHERE number = ?", (number,)).fetchone()
        tokens = self._tally(scope, [column.split() for column in columns], -1)
        query = "INSERT INTO words (words, rowid, text, reply) VALUES ('delete', ?, ?, ?)"
        self.database.execute(query, (number, *tokens))
        for table in ("items", "bodies", "vectors"):
            self.database.execute(f"DELETE FROM {table} WHERE number = ?", (number,))

    def scope_number(self, name: str) -> int:
        row = self.database.execute("SELECT number FROM scopes WHERE name = ?", (name,)).fetchone()
        return int(row[0]) if row else self._insert("scopes", {"name": name})

    def merge_index(self) -> None:
        """Merge the index's segments, since until then FTS5 keeps the terms of removed rows."""
        self.database.execute("INSERT INTO words (words) VALUES ('optimize')")

    def rebuild_index(self) -> None:
        self.database.execute("INSERT INTO words (words) VALUES ('delete-all')")
        self.database.execute("DELETE FROM counts")
        self.database.execute("UPDATE scopes SET items = 0")
        for number, scope, *columns in self.database.execute(_TERMS):
            self._index(number, scope, [column.split() for column in columns])
        self.merge_index()

    def save_counts(self) -> None:
        changes = sorted((token, change) for token, change in self._counts.items() if change)
        query = """INSERT INTO counts VALUES (?, ?)
            ON CONFLICT (token) DO UPDATE SET items = items + excluded.items"""
        self.database.executemany(query, changes)
        fallen = [(token,) for token, change in changes if change < 0]
        self.database.executemany("DELETE FROM counts WHERE token = ? AND items <= 0", fallen)
        self._counts.clear()

    def _index(self, number: int, scope: int, terms: list[list[str]]) -> None:
        query = "INSERT INTO words (rowid, text, reply) VALUES (?, ?, ?)"
        self.database.execute(query, (number, *self._tally(scope, terms, 1)))

    def _tally(self, scope: int, terms: list[list[str]], sign: int) -> list[str]:
        """Count an item in or out, and return its columns as the index spells them."""
        tokens = [[f"{scope}_{term}" for term in column] for column in terms]
        for token in {*tokens[0], *tokens[1]}:
            self._counts[token] += sign
        self.database.execute("UPDATE scopes SET items = items + ? WHERE number = ?", (sign, scope))
        return [" ".join(column) for column in tokens]

    def _insert(self, table: str, row: dict[str, object]) -> int:
        query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.database.execute(query, tuple(row.values())).lastrowid or 0
