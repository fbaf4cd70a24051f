"""Searches, lists and counts memories, exchanges and documents."""

import os
from collections.abc import Sequence

from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.memory.gone import Checker
from ix_hooks.api.memory.scopes import scopes_in_view, stored_groups, summarise_scopes
from ix_hooks.core import settings
from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.core.text import count
from ix_hooks.memory import memories
from ix_hooks.memory.documents import is_current
from ix_hooks.memory.item import CLOSED, DOCUMENT, MEMORY, OPEN, Item
from ix_hooks.memory.keywords import Filter
from ix_hooks.memory.last_word.threads import Threads
from ix_hooks.memory.recall import Recall
from ix_hooks.memory.rows import row_of
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.scopes import DOCUMENTS, Access

_FOLLOWED = 3


def recall(
    access: Access, query: str, scopes: list[str], sources: Sequence[str], category: str | None, limit: int
) -> Answer:
    """Search, best first. Documents are brought up to date before they are searched.

    It `is_miss` if nothing matched although something is stored, and `elsewhere` is then what was not
    searched. `worth` is that of each term of the query, for choosing an excerpt.
    """
    search = Recall(query, Filter(scopes, sources, category or ""))
    if DOCUMENT in sources and any(scope.startswith(DOCUMENTS) for scope in scopes):
        _refresh_documents(access)
    hits = [hit for hit in search.best(limit) if is_current(access, hit.item)]
    for problem in search.problems:
        notify(problem)
    stored = {} if hits else stored_groups(access)
    unsearched = {
        group: number
        for group, number in stored.items()
        if not group.is_superseded and not (group.scope in scopes and group.source in sources)
    }
    checker = Checker(access)
    later = _later_items([hit.item for hit in hits], scopes, search.worth)
    rows = []
    for hit in hits:
        followers = [_row(each, checker) for each in later.get(hit.item.id, ())]
        rows.append(_row(hit.item, checker) | {"score": round(hit.score, 6), "later": followers})
    found = {"results": rows, "elsewhere": summarise_scopes(access, unsearched)}
    items = [hit.item for hit in hits]
    return Answer(found, items=items, later=later, worth=search.worth, is_miss=bool(stored))


def _later_items(items: list[Item], scopes: list[str], worth: dict[str, float]) -> dict[str, list[Item]]:
    """Find what answered or followed the first few results, by their ids, unless it is a result itself."""
    if not items:
        return {}
    given = {item.id for item in items}
    later = {}
    with FILE.reading() as database:
        threads = Threads(database, scopes, worth)
        for item in items[:_FOLLOWED]:
            after = [each for each in threads.of(item) if (each.time, each.number) > (item.time, item.number)]
            later[item.id] = [each for each in after if each.id not in given]
            given.update(each.id for each in later[item.id])
    return later


def _row(item: Item, checker: Checker) -> Row:
    return row_of(item) | {"gone": checker.gone(item)}


def _refresh_documents(access: Access) -> None:
    from ix_hooks.memory.document_index import index_documents  # its parser is slow to load

    if settings.DOCUMENT_INTERVAL.number():
        try:
            index_documents(access)
        except (IxError, OSError) as error:
            notify(f"the documents may be out of date: {error}")


def page(access: Access, limit: int, offset: int, **choice: str | None) -> Answer:
    """List items of a `scope`, `source`, `category` and `status`. If none fits, say what is stored."""
    scopes, sources = scopes_in_view(access, choice["scope"]), [choice["source"] or MEMORY]
    statuses = [choice["status"]] if choice["status"] else [OPEN, CLOSED]
    wanted = Filter(scopes, sources, choice["category"] or "", statuses=statuses)
    items = memories.listed(wanted, limit + 1, offset)
    elsewhere = [] if items else summarise_scopes(access, stored_groups(access))
    checker = Checker(access)
    rows = [_row(item, checker) for item in items[:limit]]
    found = {"results": rows, "truncated": len(items) > limit, "elsewhere": elsewhere}
    if not choice["status"] and (waiting := memories.counts(scopes)["proposed"]):
        notify(
            f"{count(waiting, 'proposed rule')} to confirm or drop: ix-hooks memory list --status proposed"
        )
    is_narrowed = bool(offset) or any(choice.values())
    return Answer(found, items=items[:limit], next_offset=offset + limit, is_narrowed=is_narrowed)


def stats(access: Access, scope: str | None) -> Row:
    """Count what is in view, and name the other scopes that hold more."""
    scopes = scopes_in_view(access, scope)
    totals = memories.counts(scopes)
    uncounted = {group: n for group, n in stored_groups(access).items() if group.scope not in scopes}
    size = os.path.getsize(FILE.path) if FILE.exists() else 0
    return {**totals, "path": FILE.path, "bytes": size, "elsewhere": summarise_scopes(access, uncounted)}
