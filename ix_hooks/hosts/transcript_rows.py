"""The rows of a transcript that is kept as lines of JSON, whichever host wrote it."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import orjson

from ix_hooks.core.context import notify
from ix_hooks.core.text import count
from ix_hooks.events.payload import Table, string_of

MAX_ROW = 64 * 1024 * 1024
_PRIVATE = re.compile(rb"(?i)<private")


def oldest_first(transcripts: Iterable[Path]) -> list[Path]:
    return sorted(transcripts, key=lambda path: path.lstat().st_mtime)


def rows(file: BinaryIO, broken: list[int]) -> Iterator[tuple[int, Table]]:
    """Give each row with its offset. `broken` gains that of each whole line that is no JSON object."""
    start = file.tell()
    while line := file.readline(MAX_ROW):
        if isinstance(row := parsed(line), dict):
            yield start, row
        elif line.endswith(b"\n") and not line.isspace():
            broken.append(start)
        start += len(line)


def rows_before(file: BinaryIO, offset: int, sign: re.Pattern[bytes] = _PRIVATE) -> Iterator[Table]:
    """Give the rows before an offset that bear on later turns: by default, those with private text."""
    while file.tell() < offset and (line := file.readline(MAX_ROW)):
        if sign.search(line) and (row := _table_in(line)):
            yield row


def first_row(path: str, limit: int) -> Table:
    with open(path, "rb") as file:
        return _table_in(file.readline(limit))


def _table_in(text: bytes) -> Table:
    """Parse a JSON object. Anything else gives an empty one."""
    value = parsed(text)
    return value if isinstance(value, dict) else {}


def parsed(line: bytes) -> object:
    """Parse a line. None is one that is half written, or a piece of one that is too long."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        import json  # it accepts a byte-order mark, and the half emoji of a string that was cut

        try:
            return json.loads(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            return None


def time_of(row: Table) -> float:
    try:
        return datetime.fromisoformat(string_of(row, "timestamp")).timestamp()
    except (ValueError, OverflowError):
        return 0.0


def report_broken(path: str, offsets: list[int]) -> None:
    if offsets:
        rows = count(len(offsets), "row")
        notify(f"{path}: passed over {rows} of invalid or oversized JSON, from byte {offsets[0]}")
