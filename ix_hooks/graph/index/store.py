"""The embedded graph's SQLite file. It is a cache: one that is corrupt or of another format is rebuilt."""

import gc
import os

from ix_hooks.core import context
from ix_hooks.core.platform import dirs
from ix_hooks.core.sqlite import sqlite3

FORMAT = 5
# The file of `extractions.py`, beside the graph of a repository's main work tree.
EXTRACTIONS = "extractions.db"

TABLES = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value)",
    # `problem` says why a file was skipped or read only in part. Configuration has `is_source` 0,
    # and a file that is only searched for mentions has no language either.
    # `looks_generated` goes by the file alone, and `is_generated` by git's attributes too.
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT, is_source INTEGER, is_test INTEGER,
        stamp TEXT, checksum TEXT, skipped INTEGER, problem TEXT,
        looks_generated INTEGER, is_generated INTEGER)""",
    # What extraction found, packed: the part that other files look into, and the references to link.
    "CREATE TABLE tables (file INTEGER PRIMARY KEY, packed BLOB)",
    # `words` are the candidates for mentions.
    "CREATE TABLE refs (file INTEGER PRIMARY KEY, packed BLOB, words BLOB)",
    # `link/parts.py` packs the keys that a file looked up, and which of its parts needed each.
    "CREATE TABLE lookups (file INTEGER PRIMARY KEY, keys BLOB, fault TEXT, parts BLOB)",
    "CREATE TABLE provides (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID",
    # The qualified name is nearly always the key. It is stored, as `unlike_key`, only where it is not.
    """CREATE TABLE symbols (
        file INTEGER, key TEXT, name TEXT, unlike_key TEXT, kind TEXT, line INTEGER, start INTEGER,
        stop INTEGER, role TEXT, qualified TEXT AS (coalesce(nullif(unlike_key, ''), key)),
        PRIMARY KEY (file, key)) WITHOUT ROWID""",
    # A target is named by key and not by line, so an edge outlives an edit that only moves its target.
    """CREATE TABLE edges (
        file INTEGER, line INTEGER, name TEXT, relation TEXT, caller TEXT,
        target_file INTEGER, target TEXT, certain INTEGER, likely INTEGER, via TEXT)""",
    """CREATE TABLE unresolved (
        file INTEGER, line INTEGER, name TEXT, relation TEXT, caller TEXT, wanted_path TEXT, wanted TEXT,
        inferred INTEGER)""",
    "CREATE TABLE overrides (file INTEGER, method_file INTEGER, method TEXT, base_file INTEGER, base TEXT)",
    """CREATE TABLE outside_bases (
        file INTEGER, key TEXT, base TEXT, PRIMARY KEY (file, key, base)) WITHOUT ROWID""",
    # A row for each method of a route, and each place where it is mounted. `link.edges.RouteRow` explains it.
    """CREATE TABLE routes (
        file INTEGER, key TEXT, method TEXT, route TEXT, name TEXT, framework TEXT,
        handler_file INTEGER, handler TEXT)""",
    # `lines` are numbers with spaces between. `graph/mentions` explains the forms.
    "CREATE TABLE mentions (file INTEGER, name TEXT, form TEXT, lines TEXT)",
    # The text index, which `ranking/index.py` explains. Tests and vendored code have no rows in it.
    "CREATE TABLE postings (term TEXT, file INTEGER, places TEXT, PRIMARY KEY (term, file)) WITHOUT ROWID",
    "CREATE TABLE passages (file INTEGER PRIMARY KEY, packed BLOB, terms TEXT)",
    "CREATE TABLE lengths (file INTEGER PRIMARY KEY, length INTEGER)",
)
# A full build creates these last, which is faster than keeping them up row by row.
INDEXES = (
    "CREATE INDEX provides_name ON provides (name)",
    "CREATE INDEX symbols_name ON symbols (name)",
    "CREATE INDEX edges_file ON edges (file)",
    "CREATE INDEX edges_target ON edges (target_file, target, file, certain, likely)",
    "CREATE INDEX unresolved_file ON unresolved (file)",
    "CREATE INDEX unresolved_name ON unresolved (name)",
    "CREATE INDEX mentions_file ON mentions (file)",
    "CREATE INDEX mentions_name ON mentions (name, file)",
    "CREATE INDEX routes_file ON routes (file)",
    "CREATE INDEX routes_handler ON routes (handler_file, handler)",
    "CREATE INDEX overrides_file ON overrides (file)",
    "CREATE INDEX overrides_method ON overrides (method_file, method)",
)


class _Snapshot(sqlite3.Connection):
    path = ""

    def __del__(self) -> None:
        """Close it, because a command reads until it ends and Python 3.13 warns of one that is left open."""
        try:
            self.close()
        except sqlite3.ProgrammingError:
            pass  # it never opened, or belongs to another thread


class MemoryCopy:
    """A graph in memory, for as long as this object lives. It begins as a copy of `original`, or empty."""

    def __init__(self, original: sqlite3.Connection | None) -> None:
        self._address = f"file:{os.urandom(8).hex()}?mode=memory&cache=shared"
        self.database = self.connect()
        if original:
            original.backup(self.database)

    def connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._address, uri=True, isolation_level=None, factory=_Snapshot)
        database.execute("PRAGMA temp_store = MEMORY")  # a sandbox may have no folder for temporary files
        return database


def open_snapshot(path: str) -> sqlite3.Connection | None:
    """Open a read-only view that stays as it is while a map writes. None without a finished graph."""
    try:
        database = connect_read_only(path)
    except sqlite3.Error:
        return None
    try:
        database.execute("BEGIN")
        if is_finished(database):
            return database
    except sqlite3.DatabaseError:
        pass
    database.close()
    return None


def connect_read_only(path: str) -> sqlite3.Connection:
    copy: MemoryCopy | None = context.current().graph_copies.get(path)
    if copy:
        return copy.connect()
    # In an agent's sandbox SQLite may not make its side files. Without a log, the file alone is whole.
    is_frozen = not dirs.is_writable(os.path.dirname(path)) and not os.path.exists(f"{path}-wal")
    address = f"{uri_of(path)}?mode=ro&immutable={is_frozen:d}"
    snapshot = sqlite3.connect(address, uri=True, isolation_level=None, timeout=1, factory=_Snapshot)
    snapshot.path = path
    return snapshot


def uri_of(path: str) -> str:
    # Every byte is escaped, which spares a hook from loading urllib.
    return "file:" + "".join(f"%{byte:02x}" for byte in os.fsencode(path))


def damage(path: str) -> str:
    """Say what is wrong with the file's content, if anything. A file that cannot be opened raises."""
    if not os.path.exists(path):
        return ""
    database = connect_read_only(path)
    try:
        if not format_of(database):
            return ""  # a first build is writing it, or the next one will discard it
        verdict: str = database.execute("PRAGMA quick_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
        verdict = str(error)
    finally:
        database.close()
    return "" if verdict == "ok" else verdict


def is_finished(database: sqlite3.Connection) -> bool:
    return format_of(database) == FORMAT


def format_of(database: sqlite3.Connection) -> int:
    """Read the format's stamp. It is 0 until a build has finished."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def open_for_writing(path: str) -> sqlite3.Connection:
    if not os.path.exists(path):
        os.close(dirs.open_private(path, os.O_RDWR))  # SQLite gives its side files the same mode
    database = sqlite3.connect(path, isolation_level=None, timeout=2)
    try:
        tune(database, journal="WAL")
    except sqlite3.Error:
        database.close()
        raise
    return database


def tune(database: sqlite3.Connection, journal: str, cache: int = 20_000) -> None:
    """Set up a connection for writing. `cache` is in kilobytes."""
    database.execute("PRAGMA page_size = 8192")
    database.execute(f"PRAGMA journal_mode = {journal}")
    database.execute("PRAGMA secure_delete = OFF")  # some builds zero every page that is freed
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute(f"PRAGMA cache_size = -{cache}")


def is_corruption(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return True
    # A SQLite without JSON1 says the same of `json_each`, which no rebuild would bring.
    return "no such table" in str(error) and "json_" not in str(error)


def discard(path: str) -> None:
    """Delete a graph. On Windows that waits a little for other processes' readers, and fails if one stays."""
    if not dirs.CAN_DELETE_OPEN_FILES:
        _close_snapshots(path)
    for suffix in ("-wal", "-shm", ""):
        dirs.remove(path + suffix)


def _close_snapshots(path: str) -> None:
    """Close this process's views of a graph. The traceback of the error that showed the damage holds one.

    They are looked for now, so that no hook pays for keeping a list. A cursor would keep the file open too.
    """
    alive = gc.get_objects()
    snapshots = [each for each in alive if isinstance(each, _Snapshot) and each.path == path]
    cursors = [each for each in alive if isinstance(each, sqlite3.Cursor) and each.connection in snapshots]
    for close in [each.close for each in cursors] + [each.close for each in snapshots]:
        try:
            close()
        except sqlite3.ProgrammingError:
            pass  # it is closed already, or belongs to another thread
