"""An item as the JSON that commands and tools give."""

from typing import Any

from ix_hooks.core.json_lines import iso_time
from ix_hooks.memory.item import DOCUMENT, MEMORY, OPEN, Item


def row_of(item: Item) -> dict[str, Any]:
    row = {"id": item.id, "source": item.source, "text": item.whole_text(), "session": item.session or None}
    row |= {"scope": item.scope, "time": iso_time(item.time)}
    if item.source == DOCUMENT:
        return {**row, "path": item.path, "line": item.line, "citation": f"{item.path}:{item.line}"}
    if item.source == MEMORY:
        about = {"category": item.category, "importance": item.importance, "status": item.status}
        about |= {"paths": item.paths, "standing": item.is_standing_rule()}
        return {**row, **about, "author": item.given_author() or None, "supersededBy": item.successor or None}
    return row


def label_of(item: Item) -> str:
    """Say what kind of thing an item is, in a word or two."""
    if item.source == DOCUMENT:
        return f"{item.path}:{item.line}"
    kind = item.category if item.source == MEMORY else item.source
    if item.paths:
        kind += f" for {' '.join(item.paths)}"
    if item.status == OPEN:
        return kind
    return f"{kind}, {item.status}"
