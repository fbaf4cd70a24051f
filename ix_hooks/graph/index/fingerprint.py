"""Identifies the code and the grammars that built a graph, so that facts from others never mix with ours.

The queries are left out: a release that changes only those keeps every graph.
"""

import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.graph.index import store

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
# What decides a graph's content. A test holds this to what the writer, languages and frameworks import.
_FOLDERS = ("graph/frameworks", "graph/languages", "graph/link", "graph/mentions")
_FILES = (
    *("core/disk.py", "core/text.py"),
    *("graph/facts.py", "graph/folders.py"),
    *("graph/generated/attributes.py", "graph/generated/signs.py", "graph/index/marks.py"),
    *("graph/generated/endings.py", "graph/generated/header.py"),
    *("graph/index/extract.py", "graph/index/source.py", "graph/index/store.py", "graph/index/writer.py"),
    *("graph/index/extractions.py", "graph/index/parsing.py"),
    *("graph/ranking/index.py", "graph/ranking/paths.py", "graph/ranking/terms.py"),
)
# The files of those folders that only queries load.
_FOR_QUERIES = (
    *("checker.py", "invocation.py", "structure.py", "testing.py"),
    *("conventions.py", "labels.py", "lines.py", "runners.py"),
)


def marks(meta: Mapping[str, Any]) -> dict[str, int]:
    """Return what a graph must record in `meta`, given what it recorded before."""
    if meta.get("extractor_stamp") == stamp():
        return {}
    return {"extractor": _checksum(), "extractor_stamp": stamp()}


def is_ours(meta: Mapping[str, Any]) -> bool:
    # The stamp spares reading every file. It differs between two installs of the same code, so the checksum
    # has the last word: they must not take turns rebuilding one graph.
    return bool(meta.get("extractor_stamp") == stamp() or meta.get("extractor") == _checksum())


def open_ours(path: str) -> sqlite3.Connection | None:
    """Open a snapshot of a graph, if it is finished and our code built it."""
    database = store.open_snapshot(path)
    if database is None:
        return None
    with suppress(sqlite3.DatabaseError):
        if is_ours(dict(database.execute("SELECT * FROM meta"))):
            return database
    database.close()
    return None


def covered_files() -> list[str]:
    files = [os.path.join(_PACKAGE, file) for file in _FILES]
    for folder in _FOLDERS:
        files += _files_below(os.path.join(_PACKAGE, folder))
    return sorted(files)


@cache
def stamp() -> int:
    """Stand for this install of the code, without reading it."""
    states = [(path, os.stat(path)) for path in covered_files()]
    stamps = [(path, state.st_size, state.st_mtime_ns, state.st_ctime_ns) for path, state in states]
    return zlib.crc32(ascii((stamps, _grammars())).encode())


@cache
def _checksum() -> int:
    checksum = zlib.crc32(ascii(_grammars()).encode())
    for path in covered_files():
        with open(path, "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum


def _grammars() -> list[str]:
    """List tree-sitter and its grammars, by the names of their metadata folders, which hold the versions.

    `importlib.metadata` would take longer to load than a hook may run.
    """
    found: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):  # an entry may be an archive, or not be there
            found.update(name for name in os.listdir(folder) if name.startswith("tree_sitter"))
    return sorted(name for name in found if name.endswith((".dist-info", ".egg-info")))


def _files_below(directory: str) -> Iterator[str]:
    for entry in os.scandir(directory):
        if entry.name.endswith((".py", ".txt")):
            if entry.name not in _FOR_QUERIES:
                yield entry.path
        elif entry.name not in ("__pycache__", "checking") and entry.is_dir():
            yield from _files_below(entry.path)
