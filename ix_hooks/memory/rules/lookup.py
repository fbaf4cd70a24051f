"""Reads the memories that hooks give unasked: standing preferences, proposals, and those of some files."""

from __future__ import annotations

from ix_hooks.core import quick_json
from ix_hooks.memory.item import MEMORY, OPEN, PREFERENCE, PROPOSED, USER, Item, select
from ix_hooks.memory.rules.ties import ORDERS, stem
from ix_hooks.memory.schema import MEMORY as FILE

# The most memories that are held against a call's files.
_CANDIDATES = 300
_HAS_PATHS = """instr(details, '"paths"')"""
_HOLDS_ANY = "EXISTS (SELECT 1 FROM json_each(?) WHERE text LIKE '%' || value || '%')"
_HAS_ORDER = " OR ".join("text LIKE '%" + order.replace("'", "''") + "%'" for order in ORDERS)
_MAY_BE_RULE = f"(category = '{PREFERENCE}' OR {_HAS_ORDER})"


def standing_preferences(scopes: list[str], limit: int) -> list[Item]:
    """List the open preferences that wait for no file: the user's own first, then by importance and time."""
    rest = f"""AND source = ? AND category = ? AND status = ? AND NOT {_HAS_PATHS}
        ORDER BY author = ? DESC, importance DESC, time DESC LIMIT ?"""
    with FILE.reading() as database:
        return list(select(database, scopes, rest, MEMORY, PREFERENCE, OPEN, USER, limit))


def proposals(scopes: list[str]) -> list[Item]:
    """List the proposals, newest first."""
    rest = "AND source = ? AND category = ? AND status = ? ORDER BY time DESC, items.number LIMIT ?"
    with FILE.reading() as database:
        return _unexpired(list(select(database, scopes, rest, MEMORY, PREFERENCE, PROPOSED, _CANDIDATES)))


def candidates_for(scopes: list[str], paths: list[str]) -> list[Item]:
    """List the memories that may be tied to these files, newest first. SQL sifts out most of the others."""
    names, kinds = {"*.", "/*"}, {"lockfile"}
    for path in paths:
        *folders, name = path.split("/")
        names.add(name)
        names.update(f"{folder}{after}" for folder in folders for after in ("/", "%folder", "%dir"))
        names.update(f"./{folder}" for folder in folders[:1])
        kinds.update(stem(part.lstrip(".").partition(".")[0]) for part in (*folders, name))
        kinds.add(f"{name.rpartition('.')[2]}% file")
    rest = f"""AND source = ? AND status IN (?, ?)
        AND ({_HAS_PATHS} OR {_HOLDS_ANY} OR ({_MAY_BE_RULE} AND {_HOLDS_ANY}))
        ORDER BY {_HAS_PATHS} > 0 DESC, time DESC LIMIT ?"""
    clues = quick_json.dumps(list(names)), quick_json.dumps([kind for kind in kinds if len(kind) > 1])
    with FILE.reading() as database:
        found = select(database, scopes, rest, MEMORY, OPEN, PROPOSED, *clues, _CANDIDATES)
        return _unexpired(sorted(found, key=lambda item: -item.time))


def _unexpired(items: list[Item]) -> list[Item]:
    if not any(item.expires for item in items):
        return items
    from ix_hooks.memory.keywords import oldest_kept  # which loads the whole search

    return [item for item in items if not item.expires or item.time >= oldest_kept()]
