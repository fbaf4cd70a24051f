"""Keeps what was extracted on other branches, by path and checksum, for all the work trees of a repository.

Only a change of branch fills it, so neither a first map nor an edit pays for it. It is a cache of a cache:
whatever goes wrong with it, the files are extracted again.
"""

import json
import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from ix_hooks.core.project import Project
from ix_hooks.graph.index import store
from ix_hooks.graph.index.extract import Extracted
from ix_hooks.graph.ranking.index import FileText

MAX_BYTES = 32_000_000
_TABLES = """
    CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value);
    CREATE TABLE IF NOT EXISTS files (key TEXT PRIMARY KEY, used REAL, packed BLOB)"""
_EVICT = """DELETE FROM files WHERE key IN (SELECT key FROM (
    SELECT key, sum(length(packed)) OVER (ORDER BY used DESC, key) AS total FROM files) WHERE total > ?)"""


class Extractions:
    """What is added waits in memory, so that no other tree's map waits for this one.

    `checksums` are of the files on disk, and `extractor` is the fingerprint of our code.
    """

    def __init__(self, project: Project, checksums: Mapping[str, str], extractor: int) -> None:
        self._repository = project.repository()
        self._path = os.path.join(Project(self._repository).cache, store.EXTRACTIONS)
        self._checksums = checksums
        self._extractor = extractor
        self._added: dict[str, bytes] = {}
        self._used: list[str] = []
        self._room = MAX_BYTES

    def find(self, paths: Iterable[str]) -> Iterator[Extracted]:
        """Yield those of the files that have been extracted before, with the content that they have now."""
        if not os.path.exists(self._path):
            return
        with self._tolerating_faults(), closing(store.open_for_writing(self._path)) as database:
            database.executescript(_TABLES)
            for path in paths:
                key = self._key(path, self._checksums[path])
                for (packed,) in database.execute(
                    "SELECT packed FROM files WHERE key = ?", (key,)
                ).fetchall():
                    self._used.append(key)
                    yield _unpack(packed)

    def add(self, file: Extracted) -> None:
        """Keep a file, unless it has a problem, which may be this machine's and pass."""
        if self._room > 0 and not file.skipped and not file.problem:
            packed = _pack(file)
            self._added[self._key(file.path, file.checksum)] = packed
            self._room -= len(packed)

    def add_from(self, graph: sqlite3.Connection, paths: Iterable[str]) -> None:
        """Keep what a graph has of some files, before an update replaces it."""
        for path in paths:
            if self._room > 0 and (file := _read_back(graph, path)):
                self.add(file)

    def save(self) -> None:
        """Write what was added, and drop what has been unused longest."""
        if not self._added and not self._used:
            return
        now = time.time()
        with self._tolerating_faults(), closing(store.open_for_writing(self._path)) as database:
            database.executescript(_TABLES)
            database.execute("BEGIN IMMEDIATE")
            database.execute("REPLACE INTO meta VALUES ('root', ?)", (os.fsencode(self._repository),))
            database.executemany(
                "UPDATE files SET used = ? WHERE key = ?", [(now, key) for key in self._used]
            )
            rows = [(key, now, packed) for key, packed in self._added.items()]
            database.executemany("REPLACE INTO files VALUES (?, ?, ?)", rows)
            database.execute(_EVICT, (MAX_BYTES,))
            database.execute("COMMIT")

    def _key(self, path: str, checksum: str) -> str:
        return f"{self._extractor} {checksum} {path}"

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        """End a block quietly if the file is locked or cannot be written, and delete it if it is damaged."""
        with suppress(OSError):
            try:
                yield
            except (sqlite3.Error, zlib.error) as error:
                if isinstance(error, zlib.error) or store.is_corruption(error):
                    store.discard(self._path)


def _pack(file: Extracted) -> bytes:
    text: tuple[Any, ...] = tuple(file.text or ())
    return zlib.compress(marshal.dumps((tuple(file._replace(text=None)), text), 4), 1)


def _unpack(packed: bytes) -> Extracted:
    fields, text = marshal.loads(zlib.decompress(packed))
    return Extracted(*fields)._replace(text=FileText(*text) if text else None)


def _read_back(graph: sqlite3.Connection, path: str) -> Extracted | None:
    """Put together again what `Writer` stored of a file. None if it is not in the graph, or was skipped."""
    query = """SELECT id, checksum, problem, looks_generated, tables.packed, refs.packed, words FROM files
        JOIN tables ON tables.file = id JOIN refs ON refs.file = id WHERE path = ?"""
    row = graph.execute(query, (path,)).fetchone()
    if row is None:
        return None
    file, checksum, problem, looks_generated, table, references, words = row
    query = """SELECT key, name, qualified, kind, line, start, stop, role FROM symbols
        WHERE file = ? AND kind != 'route'"""
    definitions = graph.execute(query, (file,)).fetchall()
    provides = {name for (name,) in graph.execute("SELECT name FROM provides WHERE file = ?", (file,))}
    facts = (definitions, provides, table, references, words)
    return Extracted(path, checksum, False, problem, *facts, _text_of(graph, file), bool(looks_generated))


def _text_of(graph: sqlite3.Connection, file: int) -> FileText | None:
    query = "SELECT length, packed, terms FROM lengths JOIN passages USING (file) WHERE file = ?"
    row = graph.execute(query, (file,)).fetchone()
    if row is None:
        return None
    length, passages, terms = row
    query = "SELECT term, places FROM postings WHERE file = ? AND term IN (SELECT value FROM json_each(?))"
    places = dict(graph.execute(query, (file, json.dumps(terms.split(" ")))))
    return FileText(length, passages, terms, json.dumps(places, ensure_ascii=False))
