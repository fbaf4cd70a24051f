"""Brings a project's graph up to date with its files."""

from __future__ import annotations

import os
import sqlite3
import time
import zlib
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ix_hooks.core import context, disk
from ix_hooks.core.errors import Busy, IxError
from ix_hooks.core.platform.locks import lock
from ix_hooks.core.project import Project
from ix_hooks.core.work_trees import has_siblings
from ix_hooks.graph.history.departures import defined_in, is_on_mapped_branch, note_departures
from ix_hooks.graph.index import fingerprint, store
from ix_hooks.graph.index.first_build import first_build, mark_finished
from ix_hooks.graph.index.gone_trees import note_work_tree
from ix_hooks.graph.index.marks import mark_generated
from ix_hooks.graph.index.scan import Checksums, Listing, scan

if TYPE_CHECKING:
    from ix_hooks.graph.index.writer import Progress

_BUSY = "another map is running"


class Unwritable(IxError):
    """The graph is behind, and cannot be written, as on a full or read-only disk."""


class Outcome(NamedTuple):
    read: int = 0
    removed: int = 0
    linked: int = 0


class Changes(NamedTuple):
    changed: dict[str, str]  # new or edited files, with their stamps
    touched: dict[str, str]  # files with a new stamp and the same content
    removed: list[str]


def update(
    project: Project,
    *,
    full: bool = False,
    wait: float = float("inf"),
    progress: Progress | None = None,
    listing: Listing | None = None,
) -> Outcome:
    """Return once the graph is current. Raises Busy if that means waiting longer for another map.

    A `listing` that has only just been made spares another.
    """
    try:
        with suppress(Busy), lock(project.write_lock, 0, _BUSY):
            listing = listing or scan(project)
            return _update_or_rebuild(project, listing, full, progress)
        if not full and _is_current(project, listing):
            return Outcome()
        with lock(project.write_lock, wait, _BUSY):
            # Scan again, because the other map may have seen later changes.
            listing = scan(project)
            return _update_or_rebuild(project, listing, full, progress)
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            raise Busy("another program is writing to the graph", "Try again when it has finished") from None
        if not full and _is_current(project, listing):
            return Outcome()
        from ix_hooks.core import causes

        cause, remedy = causes.diagnose(error, project.graph_path)
        raise Unwritable(f"cannot write the graph in {project.cache}: {cause}", remedy) from error


def update_in_memory(project: Project, progress: Progress | None = None) -> None:
    """Give this request a current graph of its own, since the stored one cannot be written.

    That is how it is in an agent's sandbox. The copy begins as the stored graph, or else a sibling's.
    """
    from ix_hooks.graph.index.borrowing import nearest_sibling

    listing = scan(project)
    checksums = Checksums(project.root, listing)
    owner = project
    if not _is_usable(project):
        owner = nearest_sibling(project, checksums) or project
    # Without its side files a reader is not shielded from a map, so one that is about to begin must wait.
    with ExitStack() as held:
        with suppress(OSError, Busy):
            held.enter_context(lock(owner.write_lock, 0, _BUSY, shared=True))
        copy = store.MemoryCopy(store.open_snapshot(owner.graph_path))
    _apply(copy.database, project, listing, False, progress, checksums)
    context.current().graph_copies[project.graph_path] = copy


def pending(
    database: sqlite3.Connection, project: Project, listing: Listing, checksums: Checksums | None = None
) -> Changes:
    """Find how the files on disk differ from the graph."""
    known = dict(database.execute("SELECT path, stamp FROM files"))
    stamps = listing.all_stamps()
    if known == stamps:
        return Changes({}, {}, [])
    if checksums is None:
        checksums = Checksums(project.root, listing)
    changes = Changes({}, {}, [path for path in known if path not in stamps])
    query = "SELECT 1 FROM files WHERE path = ? AND checksum = ? AND checksum != ''"
    for path, stamp in stamps.items():
        if known.get(path) == stamp:
            continue
        if path in known and database.execute(query, (path, checksums[path])).fetchone():
            changes.touched[path] = stamp
        else:
            changes.changed[path] = stamp
    return changes


def _is_current(project: Project, listing: Listing | None = None) -> bool:
    database = store.open_snapshot(project.graph_path)
    if database is None:
        return False
    with closing(database):
        listing = listing or scan(project)
        changes = pending(database, project, listing)
        return not (changes.changed or changes.removed or attributes_differ(database, listing))


def attributes_differ(database: sqlite3.Connection, listing: Listing) -> bool:
    query = "SELECT 1 FROM meta WHERE key = 'attributes' AND value = ?"
    return not database.execute(query, (ascii(listing.attributes),)).fetchone()


def _update_or_rebuild(project: Project, listing: Listing, full: bool, progress: Progress | None) -> Outcome:
    if has_siblings(project):
        note_work_tree(project)
        may_borrow = not full and not _is_usable(project)
        if may_borrow and (outcome := _start_from_sibling(project, listing, progress)):
            return outcome
    try:
        return _update(project, listing, full, progress)
    except (sqlite3.DatabaseError, zlib.error) as error:
        if isinstance(error, sqlite3.DatabaseError) and not store.is_corruption(error):
            raise
    store.discard(project.graph_path)
    return _update(project, listing, True, progress)


def _is_usable(project: Project) -> bool:
    database = fingerprint.open_ours(project.graph_path)
    if database:
        database.close()
    return database is not None


def _start_from_sibling(project: Project, listing: Listing, progress: Progress | None) -> Outcome | None:
    """Make the graph out of a sibling's. None if there is none, or it proves to be damaged or locked."""
    from ix_hooks.graph.index.borrowing import draft_from, nearest_sibling

    checksums = Checksums(project.root, listing)
    if sibling := nearest_sibling(project, checksums):
        with suppress(sqlite3.Error, zlib.error), draft_from(sibling, project, checksums) as database:
            return _apply(database, project, listing, False, progress, checksums)
    return None


def _update(project: Project, listing: Listing, full: bool, progress: Progress | None) -> Outcome:
    if os.path.exists(project.graph_path):
        with closing(store.open_for_writing(project.graph_path)) as database:
            if store.format_of(database):
                return _apply(database, project, listing, full, progress)
    with first_build(project.graph_path, len(listing.stamps)) as database:
        return _apply(database, project, listing, True, progress)


def _apply(
    database: sqlite3.Connection,
    project: Project,
    listing: Listing,
    full: bool,
    progress: Progress | None,
    checksums: Checksums | None = None,
) -> Outcome:
    meta = dict(database.execute("SELECT * FROM meta")) if store.is_finished(database) else {}
    full = full or not fingerprint.is_ours(meta) or _grammar_is_back(database, project)
    if checksums is None:
        checksums = Checksums(project.root, listing)
    is_borrowed = _former_root(project, meta) != project.root
    if is_borrowed:
        database.execute("UPDATE files SET stamp = ''")  # one of ours could only match by chance
        meta["revision"] = 0
    changes = (
        Changes(listing.all_stamps(), {}, []) if full else pending(database, project, listing, checksums)
    )
    skipped = "\0".join(f"{path}\0{reason}" for path, reason in sorted(listing.skipped.items()))
    marks_all = full or is_borrowed or attributes_differ(database, listing)
    if not (marks_all or any(changes) or meta.get("skipped") != skipped.encode()):
        return Outcome()
    # One transaction, so that a reader sees the graph before the update or after it.
    database.execute("BEGIN IMMEDIATE")
    if full:
        _empty(database)
    linked = 0
    # What only a sibling has did not depart from here.
    removed = [] if is_borrowed else changes.removed
    edited = [] if full or is_borrowed else [*changes.changed, *removed]
    defined = defined_in(database, edited) if edited else set()
    if changes.changed or changes.removed or is_borrowed:
        linked = _write_files(database, project, changes, checksums, {} if full else meta, progress)
    marked = listing.stamps if marks_all else changes.changed
    mark_generated(database, project.root, listing.attributes, marked)
    if marks_all or linked or changes.removed:
        meta |= {"revision": meta.get("revision", 0) + 1, "mapped_at": time.time()}
    meta |= {
        "root": os.fsencode(project.root),
        **fingerprint.marks(meta),
        "skipped": skipped.encode(),
        "attributes": ascii(listing.attributes),
    }
    database.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())
    stamps = [(disk.trusted(stamp), path) for path, stamp in changes.touched.items()]
    database.executemany("UPDATE files SET stamp = ? WHERE path = ?", stamps)
    if full:
        for statement in store.INDEXES:
            database.execute(statement)
        mark_finished(database)
    if defined:
        defined -= defined_in(database, edited)
    database.execute("COMMIT")
    note_departures(project, defined, removed)
    if linked > 100:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return Outcome(len(changes.changed), len(changes.removed), linked)


def _former_root(project: Project, meta: dict[str, Any]) -> str:
    return os.fsdecode(meta.get("root", project.root))


def _write_files(
    database: sqlite3.Connection,
    project: Project,
    changes: Changes,
    checksums: Checksums,
    meta: dict[str, Any],
    progress: Progress | None,
) -> int:
    """Store the changes, and return how many files were linked. `meta` is empty for a full build."""
    from ix_hooks.graph.index.extractions import Extractions
    from ix_hooks.graph.index.writer import Writer  # loads the parsers

    writer = Writer(database, project.root, progress or (lambda *_: None))
    former_root = _former_root(project, meta)
    if not meta or (former_root == project.root and is_on_mapped_branch(project)):
        return writer.apply(changes.changed, changes.removed)
    earlier = Extractions(project, checksums, meta["extractor"])
    if former_root == project.root:
        # A file that is still there has left the graph because the user excluded it.
        gone = [path for path in changes.removed if not os.path.lexists(os.path.join(project.root, path))]
        earlier.add_from(database, [*changes.changed, *gone])
    else:
        writer.note_move(former_root)
    linked = writer.apply(changes.changed, changes.removed, earlier)
    earlier.save()
    return linked


def _grammar_is_back(database: sqlite3.Connection, project: Project) -> bool:
    """Tell whether a missing grammar loads now. Its files have not changed, so they would stay skipped."""
    query = """SELECT path FROM files WHERE skipped AND problem LIKE '% grammar does not load %'
        GROUP BY problem"""
    if not (paths := database.execute(query).fetchall()):
        return False
    from ix_hooks.graph.index.extract import extract_file

    return any(not extract_file(project.root, path).skipped for (path,) in paths)


def _empty(database: sqlite3.Connection) -> None:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    for (table,) in database.execute(query).fetchall():
        database.execute(f'DROP TABLE IF EXISTS "{table}"')
    for statement in store.TABLES:
        database.execute(statement)
