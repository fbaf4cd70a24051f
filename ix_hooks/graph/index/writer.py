"""Applies changed files to the graph, inside the caller's transaction."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.index import workers
from ix_hooks.graph.index.extract import Extracted, extract_file
from ix_hooks.graph.index.extractions import Extractions
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link import lookups
from ix_hooks.graph.link.edges import Links
from ix_hooks.graph.link.linker import Linker, LoadedFacts, PackedFile, StoredFacts, with_directories
from ix_hooks.graph.link.parts import TYPES, WHOLE, part_of, unpack_trace
from ix_hooks.graph.ranking import index

# The stage's name, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

_FACT_TABLES = ("tables", "refs", "provides", "symbols")
_WORD_TABLES, _TYPE_TABLES = ("edges", "unresolved", "mentions"), ("overrides", "outside_bases")
_LINK_TABLES = (*_WORD_TABLES, *_TYPE_TABLES, "routes", "lookups")
_OTHER_PROVIDERS = "SELECT count() FROM (SELECT 1 FROM provides WHERE name = ? AND file != ? LIMIT ?)"
# Files per worker, below which another process costs more than it saves.
_LEAST_TO_EXTRACT, _LEAST_TO_LINK = 30, 300


class Writer:
    def __init__(self, database: sqlite3.Connection, root: str, progress: Progress) -> None:
        self._database = database
        self._root = root
        self._progress = progress
        self._ids: dict[str, int] = dict(database.execute("SELECT path, id FROM files"))
        self._is_new = not self._ids
        self._changed_keys: set[lookups.Key] = set()

    def note_move(self, former_root: str) -> None:
        """Have `apply` link again what depends on the name of the project's folder."""
        names = ("", os.path.basename(former_root), os.path.basename(self._root))
        self._changed_keys |= {(lookups.ROOT_NAME, name) for name in names}

    def apply(self, changed: dict[str, str], removed: list[str], earlier: Extractions | None = None) -> int:
        """Store the changed files, drop the removed, and link again what they affect. Returns how many."""
        paths = self._paths()
        is_same_files = not removed and changed.keys() <= self._ids.keys()
        for path in removed:
            self._drop_facts(path, None, set())
            self._delete(self._ids[path], _LINK_TABLES)
            self._database.execute("DELETE FROM files WHERE id = ?", (self._ids.pop(path),))
        results = self._recall(sorted(changed), earlier) if earlier else self._extract(sorted(changed))
        for done, extracted in enumerate(results, 1):
            self._store_file(extracted, changed[extracted.path])
            self._progress("Reading", done, len(changed))
        if not is_same_files:
            before, paths = paths, self._paths()
            self._changed_keys |= {(lookups.EXISTS, path) for path in paths ^ before}
        return self._link(self._affected() | dict.fromkeys(changed, WHOLE), paths)

    def _extract(self, paths: list[str]) -> Iterator[Extracted]:
        extracting = workers.count_for(len(paths), _LEAST_TO_EXTRACT)
        return workers.run(partial(extract_file, self._root), paths, extracting)

    def _recall(self, paths: list[str], earlier: Extractions) -> Iterator[Extracted]:
        """Extract only the files that have not been extracted before."""
        missing = set(paths)
        for file in earlier.find(paths):
            missing.remove(file.path)
            yield file
        for file in self._extract(sorted(missing)):
            earlier.add(file)
            yield file

    def _paths(self) -> set[str]:
        """List what an import can find: the files that a language reads, and the folders above them."""
        rows = self._database.execute("SELECT path FROM files WHERE language IS NOT NULL")
        return with_directories(path for (path,) in rows)

    def _store_file(self, file: Extracted, stamp: str) -> None:
        path = file.path
        kind = (languages.language_of(path), bool(languages.source_language(path)), layout.is_test(path))
        state = (disk.trusted(stamp), file.checksum, file.skipped, file.problem)
        row = (self._ids.get(path), path, *kind, *state, file.looks_generated, file.looks_generated)
        cursor = self._database.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._ids[path] = cursor.lastrowid or 0
        file_id = self._ids[path]
        if not self._is_new:
            self._drop_facts(path, file.table, file.provides)
        if file.words:
            self._insert("refs", [(file_id, file.references, file.words)])
        if not file.skipped:
            self._insert("tables", [(file_id, file.table)])
            self._insert("provides", [(file_id, name) for name in file.provides])
            self._insert("symbols", [(file_id, *definition) for definition in file.definitions])
            if file.text:
                index.add(self._database, file_id, file.text)

    def _drop_facts(self, path: str, new_table: bytes | None, new_provides: set[str]) -> None:
        """Delete a file's facts, and note the keys in which its new ones differ."""
        ask, file_id = self._database.execute, self._ids[path]
        old = ask("SELECT packed FROM tables WHERE file = ?", (file_id,)).fetchone()
        provided = {name for (name,) in ask("SELECT name FROM provides WHERE file = ?", (file_id,))}
        self._changed_keys |= lookups.changed_keys(path, old and old[0], new_table)
        self._changed_keys |= {(lookups.PROVIDERS, name) for name in provided ^ new_provides}
        for name in provided ^ new_provides:
            (others,) = ask(_OTHER_PROVIDERS, (name, file_id, lookups.MAX_FEW + 1)).fetchone()
            self._changed_keys.add(lookups.more_than(others, name))
        self._delete(file_id, _FACT_TABLES)
        index.remove(self._database, file_id)

    def _insert(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            self._database.executemany(f"REPLACE INTO {table} VALUES (?{', ?' * (len(rows[0]) - 1)})", rows)

    def _delete(self, file_id: int, tables: tuple[str, ...]) -> None:
        for table in tables:
            self._database.execute(f"DELETE FROM {table} WHERE file = ?", (file_id,))

    def _affected(self) -> dict[str, int]:
        """Find the files that looked up a key which has now changed, and which of their parts did."""
        if self._is_new or not self._changed_keys:
            return {}
        wanted = lookups.fingerprints(self._changed_keys)
        ask = self._database.execute
        # The rows are read once, and to fill a large cache with them takes longer than the reading.
        (cache,) = ask("PRAGMA cache_size").fetchone()
        ask("PRAGMA cache_size = -1000")
        rows = ask("SELECT file, keys FROM lookups")
        hit = {file_id for file_id, keys in rows if lookups.mentions_any(keys, wanted)}
        ask(f"PRAGMA cache_size = {cache}")
        return {
            path: self._parts_reading(path, wanted) for path, file_id in self._ids.items() if file_id in hit
        }

    def _parts_reading(self, path: str, wanted: set[int]) -> int:
        query = "SELECT 1 FROM lookups WHERE file = ? AND fault != ''"
        if self._database.execute(query, (self._ids[path],)).fetchone():
            return WHOLE  # only linking every part can tell whether the fault is gone
        return unpack_trace(*self._trace(path)).parts_reading(wanted)

    def _trace(self, path: str) -> tuple[bytes, bytes]:
        query = "SELECT keys, parts FROM lookups WHERE file = ?"
        keys, parts = self._database.execute(query, (self._ids[path],)).fetchone()
        return keys, parts

    def _link(self, files: dict[str, int], paths: set[str]) -> int:
        # Each process works out again what all files share, so a second core buys little time for its cost.
        linking = workers.count_for(len(files), _LEAST_TO_LINK, cores_each=2)
        source = LoadedFacts if self._is_new or linking > 1 else StoredFacts
        linker = Linker(source(self._database, self._root, paths))
        collects = workers.HARDLY_EVER if self._is_new else workers.SELDOM
        for done, links in enumerate(workers.run(linker.relink, self._jobs(files), linking, collects), 1):
            if links.parts != WHOLE:
                self._make_room(links)
            self._store_links(links)
            self._progress("Linking", done, len(files))
        return len(files)

    def _jobs(self, files: dict[str, int]) -> Iterator[tuple[PackedFile, int, tuple[bytes, bytes]]]:
        for path, parts in sorted(files.items()):
            trace = b"", b""
            if parts != WHOLE:
                trace = self._trace(path)
            elif not self._is_new:
                self._forget_links(self._ids[path], _LINK_TABLES)
            query = "SELECT packed, words FROM refs WHERE file = ?"
            for packed, words in self._database.execute(query, (self._ids[path],)).fetchall():
                yield (path, packed, words), parts, trace

    def _forget_links(self, file_id: int, tables: tuple[str, ...]) -> None:
        self._delete(file_id, tables)
        self._database.execute("DELETE FROM symbols WHERE file = ? AND kind = 'route'", (file_id,))

    def _make_room(self, links: Links) -> None:
        """Delete the rows of the parts that were linked again."""
        file_id = self._ids[links.path]
        for table in _WORD_TABLES:
            rows = self._database.execute(f"SELECT rowid, name FROM {table} WHERE file = ?", (file_id,))
            stale = [(rowid,) for rowid, name in rows if part_of(name) & links.parts]
            self._database.executemany(f"DELETE FROM {table} WHERE rowid = ?", stale)
        if links.parts & TYPES:
            self._delete(file_id, _TYPE_TABLES)
        self._forget_links(file_id, ("routes",))

    def _store_links(self, links: Links) -> None:
        ids, file_id = self._ids, self._ids[links.path]
        edges = [
            (file_id, line, name, relation, caller, ids[path], key, *proof)
            for (line, name, relation, caller, path, key), proof in links.edges.items()
        ]
        self._insert("edges", edges)
        self._insert("unresolved", [(file_id, *row) for row in links.unresolved])
        pairs = [(file_id, ids[own[0]], own[1], ids[base[0]], base[1]) for own, base in links.overrides]
        self._insert("overrides", pairs)
        self._insert("outside_bases", [(file_id, *row) for row in links.outside_bases])
        self._store_routes(file_id, links)
        self._insert("mentions", [(file_id, *row) for row in links.mentions])
        keys, parts = links.trace.packed()
        self._insert("lookups", [(file_id, keys, links.fault, parts)])

    def _store_routes(self, file_id: int, links: Links) -> None:
        """Store a file's routes and their symbols, which are named by their whole paths."""
        ids, rows = self._ids, list(links.routes)
        self._insert("routes", [(file_id, *row[:-2], ids.get(row.handler_path), row.handler) for row in rows])
        titles = {row.key: f"{row.method} {row.route}" for row in reversed(rows)}
        inline = {row.key for row in rows if row.handler == row.key}
        for key, (first, last) in links.route_lines.items():
            if title := titles.get(key):
                role = "" if key in inline else "declaration"
                self._insert("symbols", [(file_id, key, title, title, "route", first, first, last, role)])
                continue
            for table in ("edges", "unresolved"):  # it only looked like a route
                query = f"UPDATE {table} SET caller = '' WHERE file = ? AND caller = ?"
                self._database.execute(query, (file_id, key))
