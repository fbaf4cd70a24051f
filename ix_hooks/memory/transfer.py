"""Export and import: our own JSON Lines, conversations from elsewhere, and Memex's database."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from ix_hooks.core.errors import IxError
from ix_hooks.core.json_lines import Row, choice_field, iso_time, read_rows, text_field, time_field
from ix_hooks.core.markup import without_private
from ix_hooks.core.redact import sanitise
from ix_hooks.core.sqlite import foreign
from ix_hooks.memory import scopes
from ix_hooks.memory.item import (
    CATEGORIES,
    EXCHANGE,
    IMPORTANCE,
    IMPORTED_USER,
    MAX_TEXT,
    MEMORY,
    OPEN,
    STATUSES,
    USER,
    Item,
    select,
)
from ix_hooks.memory.keywords import Filter
from ix_hooks.memory.rules.globs import stored_globs
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.writer import prepare, writing

MEMEX_FILE = "~/.openclaw/memory/memex.sqlite"
_MEMEX_COLUMNS = ("id", "text", "category", "scope", "importance", "timestamp", "metadata")
_ALWAYS = ("id", "source", "scope", "text", "category", "importance")
_OPTIONAL = ("reply", "session", "author", "successor", "metadata")


def exported(names: Sequence[str]) -> Iterator[Row]:
    """Yield memories and exchanges, oldest first. Documents are made again from their files."""
    if not FILE.exists():
        return
    wanted = Filter(names, (MEMORY, EXCHANGE), statuses=STATUSES)
    rest = f"AND {wanted.condition} ORDER BY time, items.number"
    with FILE.reading() as database:
        for item in select(database, names, rest, *wanted.values):
            item.author = item.given_author()
            row = {key: getattr(item, key) for key in _ALWAYS}
            row |= {"time": iso_time(item.time), "status": item.status, "digest": item.digest}
            yield row | {key: getattr(item, key) for key in (*_OPTIONAL, "details") if getattr(item, key)}


def read_lines(data: bytes, name: str, scope: str, overrides: bool) -> list[Item]:
    """Read an export or a conversation. `scope` is for rows without one, or for all if it `overrides`."""
    items: list[Item] = []
    latest: dict[str, Item] = {}

    def add(row: Row) -> None:
        if "role" in row or not row.keys() & {"source", "category", "scope"}:
            _add_turn(items, latest, row, scope)
        else:
            items.append(_own_row(row, scope, overrides))

    read_rows(data, name, add)
    return [prepare(item) for item in items if item.whole_text().strip()]


def _add_turn(items: list[Item], latest: dict[str, Item], row: Row, scope: str) -> None:
    """Add a turn. A user's begins an exchange, and the assistant's turns of that session are its reply."""
    is_user = choice_field(row, "role", ("user", "assistant")) == "user"
    session = str(row["session"]) if type(row.get("session")) is int else text_field(row, "session")
    moment, text = time_field(row, "time"), without_private(sanitise(text_field(row, "text"))).strip()
    for at in range(0, len(text), MAX_TEXT):
        piece, item = text[at : at + MAX_TEXT], latest.get(session)
        if is_user or item is None or (item.reply and len(item.reply) + len(piece) + 2 > MAX_TEXT):
            item = latest[session] = Item(source=EXCHANGE, scope=scope, session=session, time=moment)
            items.append(item)
        if is_user:
            item.text = piece
        else:
            item.reply = f"{item.reply}\n\n{piece}".lstrip()


def _own_row(row: Row, scope: str, overrides: bool) -> Item:
    importance = row.get("importance", IMPORTANCE)
    if type(importance) not in (int, float) or not 0 <= importance <= 1:
        raise ValueError("`importance` is not a number from 0 to 1")
    item = Item(source=choice_field(row, "source", (MEMORY, EXCHANGE), MEMORY), scope=scope)
    for key in _OPTIONAL:
        setattr(item, key, text_field(row, key, ""))
    item.id = _checked_id(text_field(row, "id", ""))
    if item.source == EXCHANGE:  # a memory's digest follows from its text, which may have been edited
        item.digest = _checked_id(text_field(row, "digest", ""))
    if not overrides:
        item.scope = scopes.checked(text_field(row, "scope", scope))
    item.text = text_field(row, "text")
    if "time" in row:
        item.time = time_field(row, "time")
    item.category = choice_field(row, "category", CATEGORIES, "other")
    item.status = choice_field(row, "status", STATUSES, OPEN)
    item.importance = importance
    item.details = _checked_details(row.get("details", {}))
    if globs := _checked_globs(row.get("paths") or item.paths):
        item.details["paths"] = globs
    prepare(item)  # first, since cleaning may turn another author into the user
    if item.author == USER:
        item.author = IMPORTED_USER
    return item


def _checked_globs(given: Any) -> list[str]:
    if not _is_list_of_texts(given):
        raise ValueError("`paths` is not a list of texts")
    try:
        return stored_globs(given)
    except IxError as error:
        raise ValueError(error.message) from None


def _checked_details(given: Any) -> dict[str, list[str]]:
    if not isinstance(given, dict) or not all(map(_is_list_of_texts, given.values())):
        raise ValueError("`details` is not an object of lists of texts")
    if not all(kind.replace(" ", "_").isidentifier() for kind in given) or len(str(given)) > MAX_TEXT:
        raise ValueError("`details` is too long, or has a key that is not plain words")
    return given


def _is_list_of_texts(given: object) -> bool:
    return isinstance(given, list) and all(isinstance(text, str) for text in given)


def _checked_id(given: str) -> str:
    if len(given) > 200 or not given.isprintable():
        raise ValueError("an id is too long, or has a control character")
    return given


def read_memex(path: str, scope: str = "") -> list[Item]:
    """Read Memex's memories. With a `scope`, they all go there in place of their own."""
    wanted = ", ".join(_MEMEX_COLUMNS)
    try:
        with foreign.reading(path) as database:
            if not set(_MEMEX_COLUMNS) <= set(foreign.columns(database, "memories")):
                held = foreign.contents(database, ["memories"])
                raise IxError(
                    f"{path} is not a Memex database: it holds {held}",
                    f"Give its memex.sqlite, which has the table memories ({wanted})",
                )
            rows = database.execute(f"SELECT {wanted} FROM memories ORDER BY timestamp").fetchall()
    except sqlite3.Error as error:
        raise IxError(f"{path} is not a Memex database ({error})", "Give its memex.sqlite") from None
    return [_memex_row(tuple(row), scope) for row in rows if str(row["text"] or "").strip()]


def _memex_row(row: tuple[Any, ...], scope: str) -> Item:
    identity, text, category, own_scope, importance, milliseconds, metadata = row
    try:
        item = Item(text=str(text), metadata=str(metadata or ""), author="memex")
        item.id = _checked_id(str(identity))
        item.scope = scope or scopes.checked(str(own_scope or scopes.GLOBAL))
        if category in CATEGORIES:
            item.category = category
        if importance is not None:
            item.importance = min(1.0, max(0.0, float(importance)))
        item.time = float(milliseconds or 0) / 1000
        iso_time(item.time)
        return prepare(item)
    except (ValueError, OverflowError, IxError) as error:
        raise IxError(f"Memex's memory {identity}: {error}", "Nothing was imported") from None


def import_items(items: list[Item], restores_forgotten: bool) -> dict[str, int]:
    """Store all or nothing, leaving what is there as it is. An item that is stored gets its `number`."""
    imported = 0
    with writing() as writer:
        for item in items:
            is_forgotten = not restores_forgotten and writer.was_forgotten(item)
            if not (is_forgotten or writer.has_id(item.id) or writer.duplicate_of(item)):
                writer.add(item)
                imported += 1
        if imported > 1000:
            writer.merge_index()  # a search reads every segment
    return {"imported": imported, "skipped": len(items) - imported}
