"""Reads a SQLite file without changing it, or making side files beside it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any


def connect(path: str, immutable: bool) -> sqlite3.Connection:
    """Even a read-only connection makes side files, unless `immutable` promises that nothing is writing."""
    return sqlite3.connect(f"{Path(path).as_uri()}?mode=ro&immutable={immutable:d}", uri=True)


def read_foreign(path: str, query: str) -> list[dict[str, Any]]:
    """Rows of another program's database."""
    file = os.path.realpath(os.path.expanduser(path))
    os.stat(file)  # SQLite's own error would not name a missing file
    with closing(connect(file, immutable=not os.path.exists(f"{file}-wal"))) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(query)]
