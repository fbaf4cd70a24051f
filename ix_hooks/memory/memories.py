"""Storing, changing, listing and erasing what is kept."""

import json
import time
from collections.abc import Sequence
from typing import Any

from ix_hooks.core.errors import IxError, NotFound
from ix_hooks.core.ids import id_range
from ix_hooks.core.search.query import Query
from ix_hooks.core.text import printable
from ix_hooks.memory.item import (
    EXCHANGE,
    MEMORY,
    OPEN,
    PREFERENCE,
    PROPOSED,
    SOURCES,
    SUPERSEDED,
    USER,
    Item,
    select,
)
from ix_hooks.memory.keywords import Filter, Keywords
from ix_hooks.memory.last_word.conflicts import replaces
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.writer import Writer, prepare, writing

_COMPARED, _MAX_CONFLICTS = 30, 3


def store(item: Item, supersedes: str = "", scopes: Sequence[str] = ()) -> tuple[Item, bool]:
    """Store a memory, and return it and whether it merged. `supersedes` is sought in `scopes`."""
    prepare(item)
    with writing() as writer:
        old = _memory(writer, scopes, supersedes) if supersedes else None
        item, merged = _merge(writer, item)
        if old and old.id != item.id:
            old.status, old.successor = SUPERSEDED, item.id
            writer.replace(old)
    return item, merged


def conflicting(item: Item, scopes: Sequence[str]) -> list[Item]:
    """List the open memories that a newer one may replace, most alike first."""
    with FILE.reading() as database:
        scores = Keywords(database, Query(item.text), Filter(scopes, [MEMORY], statuses=[OPEN])).scores()
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_COMPARED]
        others = [next(select(database, scopes, "AND items.number = ?", number)) for number in best]
    older = [other for other in others if other.digest != item.digest and other.time <= item.time]
    return [other for other in older if replaces(item.text, other.text)][:_MAX_CONFLICTS]


def find(scopes: Sequence[str], identity: str) -> Item:
    with writing() as writer:
        return _memory(writer, scopes, identity)


def confirm(scopes: Sequence[str], identity: str, paths: Sequence[str]) -> Item:
    """Make a memory, or a proposal, a standing rule of the user's."""
    with writing() as writer:
        item = _memory(writer, scopes, identity)
        if item.status == SUPERSEDED:
            raise IxError(f"{item.id} was superseded by {item.successor}", "Confirm that one")
        writer.remove(item.number)
        item.category, item.status, item.author, item.expires = PREFERENCE, OPEN, USER, False
        if paths:
            item.details["paths"] = list(paths)
        return _merge(writer, prepare(item))[0]


def update(
    scopes: Sequence[str], identity: str, editor: str = USER, paths: list[str] | None = None, **changes: Any
) -> Item:
    """Change a memory. If that makes it a duplicate, it merges into the other, which is returned."""
    with writing() as writer:
        old = _memory(writer, scopes, identity)
        if old.status == PROPOSED:
            remedy = f"First run `ix-hooks memory confirm {old.id}`, or `drop`"
            raise IxError(f"{old.id} is a proposed rule, and cannot be changed", remedy)
        item = Item(**vars(old) | changes)
        if paths is not None:
            item.details = {**old.details, "paths": paths}
        if editor != USER and item.author == USER and _says_more(item, old):
            item.author = editor
        writer.remove(item.number)
        if "text" in changes:
            item.digest, item.time = "", time.time()
        if item.status != SUPERSEDED:
            item.successor = ""
        return _merge(writer, prepare(item))[0]


def _says_more(item: Item, old: Item) -> bool:
    """Say whether a change goes beyond what the author stood for. Closing a memory does not."""
    is_reworded = (item.text, item.paths, item.scope) != (old.text, old.paths, old.scope)
    return is_reworded or (item.is_standing_rule() and not old.is_standing_rule())


def _merge(writer: Writer, item: Item) -> tuple[Item, bool]:
    duplicate = writer.duplicate_of(item)
    # Only the user's own saying it again confirms a proposal.
    if not duplicate or (duplicate.status == PROPOSED and item.author != USER) or item.status == PROPOSED:
        writer.add(item)
        return item, False
    if duplicate.is_standing_rule() and item.author != USER:
        return duplicate, True
    if PREFERENCE in (item.category, duplicate.category) and duplicate.author != item.author:
        duplicate.author = item.author
        if item.author == USER:
            duplicate.details.pop("paths", None)  # they were not the user's choice
    duplicate.expires &= item.expires
    duplicate.importance = max(duplicate.importance, item.importance)
    duplicate.time = max(duplicate.time, item.time)
    if item.category != "other":
        duplicate.category = item.category
    duplicate.details |= item.details
    duplicate.status, duplicate.successor = item.status, item.successor
    writer.replace(duplicate)
    return duplicate, True


def _memory(writer: Writer, scopes: Sequence[str], identity: str) -> Item:
    item = _by_id(writer, scopes, identity)
    if item.source != MEMORY:
        raise IxError(f"{identity} is not a memory, and cannot be changed", "`forget` erases it")
    return item


def _by_id(writer: Writer, scopes: Sequence[str], identity: str) -> Item:
    """Find an item by its whole id, or by a prefix that only one has."""
    rest = "AND id BETWEEN ? AND ? ORDER BY id LIMIT 2"
    found = list(select(writer.database, scopes, rest, *id_range(identity)))
    if not found:
        remedy = "Check `ix-hooks memory list`, or give its --scope"
        raise NotFound(f"nothing in view has the id {identity}", remedy)
    if len(found) > 1 and found[0].id != identity:
        raise IxError(f"several ids begin with {identity}", "Give more of it")
    return found[0]


def forget(
    scopes: Sequence[str],
    ids: Sequence[str] = (),
    *,
    containing: str = "",
    session: str = "",
    dry_run: bool = False,
) -> list[Item]:
    """Erase items by id, and those that fit both `containing`, in any case, and `session`."""
    with writing() as writer:
        found = [_by_id(writer, scopes, identity) for identity in ids]
        needle = containing.casefold() if containing.strip() else ""  # nearly everything holds a space
        if session or needle:
            rows = select(writer.database, scopes, "AND ? IN ('', session)", printable(session))
            found += (item for item in rows if item.holds(needle))
        found += _proposals_from(writer, [item for item in found if item.source == EXCHANGE])
        found = list({item.number: item for item in found}.values())
        # With nothing found, the index may still hold the words of a text that was changed or has expired.
        if dry_run or not (found or needle):
            return found
        _erase(writer, found)
    FILE.scrub()
    return found


def _proposals_from(writer: Writer, exchanges: list[Item]) -> list[Item]:
    said = {(item.scope, item.session, item.time) for item in exchanges}
    scopes = list({item.scope for item in exchanges})
    waiting = select(writer.database, scopes, "AND source = ? AND status = ?", MEMORY, PROPOSED)
    return [item for item in waiting if (item.scope, item.session, item.time) in said]


def purge(scopes: Sequence[str]) -> list[str]:
    """Erase all that these scopes hold, and their names. Return the ids of the items."""
    items: list[Item] = []
    if FILE.exists():
        with writing() as writer:
            items = list(select(writer.database, scopes))
            _erase(writer, items)
            writer.database.executemany("DELETE FROM scopes WHERE name = ?", [(scope,) for scope in scopes])
    FILE.scrub()
    return [item.id for item in items]


def exchange_digests(scopes: Sequence[str]) -> list[str]:
    if not FILE.exists():
        return []
    with FILE.reading() as database:
        return [item.digest for item in select(database, scopes, "AND source = ?", EXCHANGE)]


def forgotten() -> list[str]:
    """List the marks of all that has been erased."""
    return [mark for (mark,) in FILE.rows("SELECT mark FROM forgotten")]


def _erase(writer: Writer, items: list[Item]) -> None:
    for item in items:
        writer.forget(item)
    writer.merge_index()


def listed(wanted: Filter, limit: int, offset: int = 0) -> list[Item]:
    """List items, newest first."""
    if not FILE.exists():
        return []
    rest = f"AND {wanted.condition} ORDER BY time DESC, items.number DESC LIMIT ? OFFSET ?"
    with FILE.reading() as database:
        return list(select(database, wanted.scopes, rest, *wanted.values, limit, offset))


def counts(scopes: Sequence[str]) -> dict[str, Any]:
    sources = dict.fromkeys(SOURCES, 0)
    by_scope: dict[str, int] = {}
    categories: dict[str, int] = {}
    still_open = proposed = 0
    query = """SELECT name, source, category, status, count(*) FROM items JOIN scopes ON scopes.number = scope
        WHERE name IN (SELECT value FROM json_each(?)) GROUP BY 1, 2, 3, 4"""
    for scope, source, category, status, number in FILE.rows(query, json.dumps(scopes)):
        if status == PROPOSED:
            proposed += number
            continue
        sources[source] += number
        by_scope[scope] = by_scope.get(scope, 0) + number
        if source == MEMORY:
            categories[category] = categories.get(category, 0) + number
            if status == OPEN:
                still_open += number
    groups = {"bySource": sources, "byScope": by_scope, "byCategory": categories}
    return {"total": sum(sources.values()), **groups, "open": still_open, "proposed": proposed}


def all_scopes() -> list[str]:
    return [name for (name,) in FILE.rows("SELECT name FROM scopes WHERE items ORDER BY name")]


def move_scope(old: str, new: str) -> int:
    """Move a scope's items to another, where duplicates merge. Returns how many moved."""
    with writing() as writer:
        numbers = [item.number for item in select(writer.database, [old])]
        for number in numbers:
            (item,) = select(writer.database, [old], "AND items.number = ?", number)
            writer.remove(number)
            item.scope = new
            _merge(writer, item)
    return len(numbers)


def rebuild_index() -> None:
    if FILE.exists():
        with writing() as writer:
            writer.rebuild_index()
