"""What verification asks of the stored graph. The graph may lag behind the files, and is never written."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ix_hooks.core import disk
from ix_hooks.core.project import Project
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.core.work_trees import siblings
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition, Reference, pack_table, unpack
from ix_hooks.graph.index import fingerprint, source, store
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.link import lookups

References = dict[Reference, list[tuple[int, str]]]
GRAMMAR_ERROR = "syntax error"  # how a file's `problem` then begins
_ID = "(SELECT id FROM files WHERE path = ?)"


class Version(NamedTuple):
    """One file's facts at one time. With a `problem`, they may be incomplete."""

    text: str
    table: bytes
    provides: frozenset[str]
    problem: str
    # None when they are the ones in the graph.
    references: References | None
    # The keys of the definitions inside functions, which have no entry in the table.
    inner: frozenset[str] = frozenset()
    # Empty when they are the ones in the graph.
    definitions: Sequence[Definition] = ()


def bars_judging(path: str, problem: str) -> bool:
    """Tell whether a file's facts are too unsure for a checker."""
    is_tolerated = languages.spec_of(path).is_judged_with_errors and problem.startswith(GRAMMAR_ERROR)
    return bool(problem) and not is_tolerated


def parsed(path: str, text: str) -> Version:
    facts = facts_of(path, text)
    local = [each for each in facts.definitions if each.role == "local"]
    inner = frozenset(each.key for each in local if each.kind != "field")  # which no bare name means
    provides, table = frozenset(facts.provides), pack_table(facts)
    return Version(text, table, provides, facts.problem, facts.references, inner, facts.definitions)


Parse = Callable[[str, str], Version]


class Index:
    """A work tree that has no graph yet borrows a sibling's, which is like its own graph being behind."""

    def __init__(self, project: Project, parse: Parse = parsed) -> None:
        self._root, self.parse = project.root, cache(parse)
        self._open(project)
        # The files whose stored facts have been used.
        self.consulted: set[str] = set()
        self.is_borrowed = False
        self.version = cache(self._version)
        # What git found for a word and an ending, kept here for all the moments of one comparison.
        self.searches: dict[tuple[str, str], set[str]] = {}
        if not self.database:
            self.is_borrowed = any(map(self._open, siblings(project)))

    def _open(self, project: Project) -> bool:
        self.database = store.open_snapshot(project.graph_path)
        # Facts from another version of the extractor cannot be compared with ours.
        if not fingerprint.is_ours(dict(self._rows("SELECT * FROM meta"))):
            self.close()
        return self.database is not None

    def close(self) -> None:
        if self.database:
            self.database.close()
        self.database = None

    def _rows(self, query: str, *values: str) -> sqlite3.Cursor | tuple[()]:
        return self.database.execute(query, values) if self.database else ()

    def _column(self, query: str, *values: str) -> list[Any]:
        return [row[0] for row in self._rows(query, *values)]

    def _version(self, path: str, data: bytes) -> Version:
        """Give the facts in some content of a file, which is parsed only if the graph holds another."""
        query = "SELECT packed, problem FROM tables JOIN files ON id = file WHERE path = ? AND checksum = ?"
        try:
            text = disk.decode(data, path)
            for table, problem in self._rows(query, path, disk.checksum(data)):
                query = f"SELECT key FROM symbols WHERE file = {_ID} AND role = 'local' AND kind != 'field'"
                keys = self._column(query, path)
                return Version(text, table, self.provides(path), problem, None, frozenset(keys))
            is_minified = languages.source_language(path) and source.is_minified(path, text)
            if is_minified or len(data) > disk.MAX_BYTES:
                raise disk.Unreadable("generated")
            return self.parse(path, text)
        except (disk.Unreadable, ValueError) as reason:
            return Version("", b"", frozenset(), str(reason), {})

    def definitions(self, path: str, data: bytes) -> Sequence[Definition]:
        """List the definitions in some content of a file."""
        version = self.version(path, data)
        if version.references is not None:
            return version.definitions
        return self.mapped_definitions(path)

    def mapped_definitions(self, path: str) -> list[Definition]:
        query = f"""SELECT key, name, qualified, kind, line, start, stop, role FROM symbols
            WHERE file = {_ID} AND key != '' """
        return [Definition(*row) for row in self._rows(query, path)]

    def table(self, path: str) -> bytes:
        self.consulted.add(path)
        return b"".join(self._column(f"SELECT packed FROM tables WHERE file = {_ID}", path))

    def provides(self, path: str) -> frozenset[str]:
        return frozenset(self._column(f"SELECT name FROM provides WHERE file = {_ID}", path))

    def references(self, path: str) -> References:
        """Read those that are in the file's own language."""
        self.consulted.add(path)
        packed = self._column(f"SELECT packed FROM refs WHERE file = {_ID}", path)
        by_language = unpack(packed[0]) if packed else []
        return by_language[0][1] if by_language else {}

    def paths(self) -> list[str]:
        return self._column("SELECT path FROM files WHERE language IS NOT NULL AND language != ''")

    def paths_at(self, path: str, most: int) -> list[str]:
        """Find a file among `paths`, or some of those in a folder, which is given with its slash."""
        query = "SELECT path FROM files WHERE path BETWEEN ? AND ? AND language != '' LIMIT ?"
        last = f"{path}\U0010ffff" if path.endswith("/") else path
        try:
            return self._column(query, path, last, str(most))
        except UnicodeEncodeError:  # such a name is never mapped
            return []

    def has_more_files_than(self, number: int) -> bool:
        return bool(self._column("SELECT 1 FROM files LIMIT 1 OFFSET ?", str(number)))

    def is_current(self, path: str) -> bool:
        """Tell whether the graph holds a file as it is on disk."""
        for stamp, checksum in self._rows("SELECT stamp, checksum FROM files WHERE path = ?", path):
            with suppress(OSError):
                if stamp == disk.stamp(os.lstat(os.path.join(self._root, path))):
                    return True
            return bool(checksum == disk.current_checksum(self._root, path))
        return False

    def homes(self, name: str) -> list[str]:
        """Find the files that define a name at their top level."""
        query = (
            "SELECT DISTINCT path FROM symbols JOIN files ON id = file WHERE name = ? AND qualified = name"
        )
        return self._column(query, name)

    def mentioning(self, word: str) -> list[str]:
        return self._column("SELECT DISTINCT path FROM mentions JOIN files ON id = file WHERE name = ?", word)

    def ranked_under(self, term: str) -> list[str]:
        return self._column("SELECT path FROM postings JOIN files ON id = file WHERE term = ?", term)

    def has_problem(self, path: str) -> bool:
        problems = self._column("SELECT problem FROM files WHERE path = ?", path)
        return any(bars_judging(path, problem) for problem in problems)

    def with_problems(self) -> list[str]:
        return self._column("SELECT path FROM files WHERE problem != '' AND NOT skipped")

    def providers(self, name: str) -> list[str]:
        return self._column("SELECT path FROM provides JOIN files ON id = file WHERE name = ?", name)

    def readers(self, keys: Iterable[lookups.Key], among: Iterable[str] | None = None) -> set[str]:
        """Find the files whose links looked up one of these keys, whether or not they found it."""
        if not (wanted := lookups.fingerprints(keys)):
            return set()
        query = "SELECT path, keys FROM lookups JOIN files ON id = file"
        rows: Iterable[Any]
        if among is None:
            rows = self._rows(query)
        else:
            rows = (row for path in among for row in self._rows(f"{query} WHERE path = ?", path))
        return {path for path, packed in rows if lookups.mentions_any(packed, wanted)}

    def possible_users(self, homes: Iterable[str], names: Iterable[str]) -> set[str]:
        """Find the files that may use some definitions, of which these are the files and the names.

        A use has an edge if it was mapped while the definition was there, and else it is a mention.
        """
        query = f"SELECT path FROM files WHERE id IN (SELECT file FROM edges WHERE target_file = {_ID})"
        linked = {path for home in homes for path in self._column(query, home)}
        return linked.union(*map(self.mentioning, names))

    def users(self, path: str, key: str) -> list[tuple[str, str]]:
        """Find the files that use a definition or one of its overloads, each with its name for it."""
        query = f"""SELECT DISTINCT path, name FROM edges JOIN files ON id = file
            WHERE target_file = {_ID} AND target >= ? AND target < ?"""
        if "#" in key.rpartition(".")[2]:
            key = key.partition("#")[0]
        return list(self._rows(query, path, key, f"{key}$"))  # "$" is the character after "#"

    def subclasses(self, path: str, key: str) -> list[tuple[str, str]]:
        query = f"""SELECT DISTINCT path, caller FROM edges JOIN files ON id = file
            WHERE target_file = {_ID} AND target = ? AND relation = 'inherits'"""
        return list(self._rows(query, path, key))
