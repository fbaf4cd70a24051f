"""A SQLite file of the user's data. It is migrated after a backup, and never discarded or overwritten.

Every connection holds a shared lock. Creating, migrating and setting aside take it exclusively, so no
process can write to a file that has been moved, nor move the new file that replaced a damaged one.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress

from ix_hooks.core.context import current, notify
from ix_hooks.core.errors import Busy, IxError
from ix_hooks.core.platform import dirs, locks
from ix_hooks.core.sqlite import migrations, sqlite3
from ix_hooks.core.sqlite.migrations import APPLICATION_ID, Migration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TIMEOUT = 60
MAX_BYTES = 4 << 30
HEADER_BYTES = 100
# A larger file may take longer to migrate than a hook has.
QUICK_MIGRATION_BYTES = 1 << 20
# In the order of removal: a log that outlived its database would be taken for that of the next.
_SUFFIXES = ("-wal", "-shm", "")


class Foreign(sqlite3.DatabaseError):
    """A file that SQLite accepts, but that is empty or another program's."""


class Database:
    """One such file. `migrations` is append-only: its version is how many of them it has been through."""

    def __init__(self, name: str, migrations: Sequence[Migration]) -> None:
        self.name, self.migrations = name, migrations

    @property
    def path(self) -> str:
        return os.path.join(dirs.location("data"), self.name)

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Open one snapshot, which waits for no writer."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Open a transaction that is on the disk when the block ends, or else is rolled back."""
        return self._transaction("BEGIN IMMEDIATE")

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run one query. A file that does not exist has no rows, and is not created."""
        if not self.exists():
            return []
        with self.reading() as database:
            return database.execute(query, values).fetchall()

    def require_room(self, database: sqlite3.Connection) -> None:
        """Refuse a new row if the file is full. It can still be read and erased from."""
        pages = _pragma(database, "page_count") - _pragma(database, "freelist_count")
        if pages * _pragma(database, "page_size") > MAX_BYTES:
            raise IxError(
                f"{self.path} holds more than {MAX_BYTES >> 30} GB, and takes no more",
                "Make room with `ix-hooks purge --project` in an old project, or with `forget`",
            )

    def set_aside_files(self) -> list[str]:
        return [path for path in self._beside("damaged-") if not path.endswith(("-wal", "-shm"))]

    def backups(self) -> list[str]:
        return self._beside("backup-")

    def scrub(self) -> None:
        """Clear deleted rows from free pages, the write-ahead log and backups, and say where any remain."""
        for path in self.set_aside_files():
            notify(f"the damaged file {path} may still hold some of it. Delete it when you no longer need it")
        if not self.exists():
            return
        with self._transaction(begin="") as database:
            database.execute("VACUUM")
            if _pragma(database, "wal_checkpoint(TRUNCATE)"):
                notify(f"another program holds {self.path}, so traces remain until it lets go")
        for backup in self.backups():
            dirs.remove(backup)

    def erase(self) -> None:
        """Delete the file with its backups and damaged copies. Only the user may ask for this."""
        with self._lock(TIMEOUT):
            files = [self.path + suffix for suffix in _SUFFIXES]
            for path in (*files, *self.backups(), *self._beside("damaged-")):
                dirs.remove(path)

    def damage(self) -> str:
        """Say what is wrong with the file, if anything, without changing it."""
        if self._is_emptied():
            return "it has been emptied"
        if dirs.is_writable(os.path.dirname(self.path)):
            database = self._connect()
        else:
            database = self._connect_read_only(immutable=not os.path.exists(f"{self.path}-wal"))
        try:
            with closing(database):
                self._version(database)
                verdict: str = database.execute("PRAGMA integrity_check(1)").fetchone()[0]
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            return str(error)
        return "" if verdict == "ok" else verdict

    def set_aside(self) -> bool:
        """Move the file away if it is damaged, and say whether it was."""
        with self._lock(TIMEOUT):
            if not self.exists() or not (fault := self.damage()):
                return False  # another process may have been first
            aside = f"{self.path}.damaged-{time.strftime('%Y%m%dT%H%M%S')}-{os.urandom(2).hex()}"
            for suffix in _SUFFIXES:
                if os.path.exists(self.path + suffix):
                    dirs.replace(self.path + suffix, aside + suffix)
        notify(f"{self.name} was damaged ({fault}). It is kept as {aside}, and a new one was begun")
        return True

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            database, held = self._open()
        except (OSError, sqlite3.Error) as error:
            if begin != "BEGIN" or not (frozen := self._open_frozen()):
                raise self._explained(error) from error
            database, held = frozen
        try:
            with held:  # closing the connection rolls back what was not committed
                database.execute(begin)
                yield database
                database.commit()
        except sqlite3.Error as error:
            if _is_damage(error) and self.set_aside():
                raise IxError(f"{self.name} was damaged, and has been set aside", "Try again") from None
            raise self._explained(error) from error

    def _open(self) -> tuple[sqlite3.Connection, ExitStack]:
        """Connect to the file in its current format. The stack closes the connection, and then its lock."""
        end = time.monotonic() + TIMEOUT
        while time.monotonic() < end:
            try:
                with ExitStack() as held:
                    held.enter_context(self._lock_shared())
                    if database := self._connect_if_current(held):
                        return database, held.pop_all()
            except sqlite3.Error as error:
                if not _is_damage(error):
                    raise
                self.set_aside()
            else:
                started = time.monotonic()
                if self._migrate():
                    end += time.monotonic() - started  # that was work, and not waiting
        raise Busy(f"another process holds {self.path}", "Try again when it has finished")

    def _open_frozen(self) -> tuple[sqlite3.Connection, ExitStack] | None:
        """Connect for reading where SQLite cannot make its side files. The lock keeps every writer away."""
        if not self.exists():
            return None
        # The caller has the first cause to report.
        with suppress(OSError, sqlite3.Error, IxError), ExitStack() as held:
            held.enter_context(self._lock(wait=1))
            log = f"{self.path}-wal"
            if os.path.exists(log) and os.path.getsize(log):
                return None
            database = held.enter_context(closing(self._connect_read_only(immutable=True)))
            if self._version(database) == len(self.migrations):
                database.execute("PRAGMA temp_store = MEMORY")
                return database, held.pop_all()
        return None

    def _is_emptied(self) -> bool:
        """Say whether the header is gone. SQLite would take the file for a new one, and hide the loss."""
        return os.path.getsize(self.path) < HEADER_BYTES

    def _beside(self, label: str) -> list[str]:
        directory = os.path.dirname(self.path)
        if not os.path.isdir(directory):
            return []
        names = [name for name in os.listdir(directory) if name.startswith(f"{self.name}.{label}")]
        return [os.path.join(directory, name) for name in sorted(names)]

    def _lock(self, wait: float, shared: bool = False) -> locks.Lock:
        return locks.lock(f"{self.path}.lock", wait, f"another process holds {self.path}", shared)

    def _lock_shared(self) -> locks.Lock:
        if lock := locks.try_lock(f"{self.path}.lock", shared=True):
            return lock
        if _has_deadline():
            from ix_hooks.core.sqlite import upgrading

            upgrading.wait_if_under_way(self.path)
        return self._lock(TIMEOUT, shared=True)

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, isolation_level=None, timeout=TIMEOUT)

    def _connect_read_only(self, immutable: bool) -> sqlite3.Connection:
        """Connect without changing the file. SQLite still makes side files unless it is `immutable`."""
        from pathlib import Path  # slow to load, and seldom needed

        return sqlite3.connect(f"{Path(self.path).as_uri()}?mode=ro&immutable={immutable:d}", uri=True)

    def _connect_if_current(self, held: ExitStack) -> sqlite3.Connection | None:
        if not self.exists():
            return None
        if self._is_emptied():
            raise Foreign("it has been emptied")
        database = held.enter_context(closing(self._connect()))
        if self._version(database) != len(self.migrations):
            return None
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA fullfsync = ON")  # macOS does not reach the disk without it
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")
        return database

    def _version(self, database: sqlite3.Connection) -> int:
        version = _pragma(database, "user_version")
        if version > len(self.migrations):
            raise IxError(
                f"{self.path} is in format {version}, from a newer ix-hooks; this one reads up to "
                f"{len(self.migrations)}",
                "Upgrade ix-hooks",
            )
        is_ours = _pragma(database, "application_id") == APPLICATION_ID
        if not is_ours and database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise Foreign("it is another program's database")
        return version

    def _migrate(self) -> bool:
        """Create or migrate the file, and return whether this process did."""
        if _has_deadline() and self.exists() and os.path.getsize(self.path) > QUICK_MIGRATION_BYTES:
            from ix_hooks.core.sqlite import upgrading

            upgrading.request(self.path, self.migrations[0].__module__)
            return False
        try:
            with self._lock(wait=0):
                if not self.exists():
                    migrations.create(self.path)
                with closing(self._connect()) as database:
                    migrations.migrate(database, self.path, self._version(database), self.migrations)
        except Busy:  # another process is at it, or is about to be, so the caller looks again
            time.sleep(0.005 + os.urandom(1)[0] / 10_000)
            return False
        return True

    def _explained(self, error: OSError | sqlite3.Error) -> IxError:
        from ix_hooks.core import causes

        return causes.cannot_use(self.path, error)


def _has_deadline() -> bool:
    return current().deadline < float("inf")


def _pragma(database: sqlite3.Connection, name: str) -> int:
    return int(database.execute(f"PRAGMA {name}").fetchone()[0])


def _is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, Foreign) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
