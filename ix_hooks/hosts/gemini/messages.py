"""Reads the messages out of a Gemini CLI transcript, which is a log of updates."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from ix_hooks.events.payload import string_of, table_of, tables_of
from ix_hooks.hosts.gemini.unreported import COMPACTION_REPLY
from ix_hooks.hosts.transcript_rows import rows

Row = dict[str, Any]
COMPACTED = "compacted"  # the type of the message that is given in place of a compaction's rows


def messages(file: BinaryIO, broken: list[int]) -> Iterator[tuple[int, Row]]:
    """Give each message with its offset, and again when it is updated.

    When the host rewrites the history, as in a compaction, it records what it keeps anew under other ids, and
    only then removes the old. So messages wait here until the model speaks, and such copies are dropped.
    """
    waiting: list[tuple[int, Row]] = []
    for start, row in rows(file, broken):
        removed = table_of(row, "$patch").get("removeIds")
        if isinstance(removed, list):
            yield from _without_copies(waiting, removed)
            waiting = []
        elif row.get("type") == "gemini" and isinstance(row.get("content"), str):
            yield from waiting
            yield start, row
            waiting = []
        elif row.get("type") == "gemini" and text_in(row) == COMPACTION_REPLY:
            waiting.append((start, row | {"type": COMPACTED}))
        elif row.get("type") in ("user", "gemini"):
            waiting.append((start, row))
    yield from waiting


def _without_copies(waiting: list[tuple[int, Row]], removed: list[object]) -> list[tuple[int, Row]]:
    """Drop the rows of a new history. It is one if the host has put words in the model's mouth there."""
    if all(row["type"] == "user" or row.get("id") in removed for _, row in waiting):
        return waiting
    return [(start, row) for start, row in waiting if row.get("id") in removed or row["type"] == COMPACTED]


def text_in(row: Row, key: str = "content") -> str:
    return string_of(row, key) or "".join(string_of(part, "text") for part in tables_of(row, key))


def has_results(row: Row, key: str = "content") -> bool:
    return any("functionResponse" in part for part in tables_of(row, key))
