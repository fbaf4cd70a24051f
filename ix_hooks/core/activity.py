"""The files that hold what hooks said: each session's activity, its ledger, and its held replies.

They are JSON Lines of `Entry`, as is a turn that is recorded for a host, so that one erasure reaches them
all. Hooks write them, so they are plain files under one lock: SQLite would cost a hook more than its answer.
"""

from __future__ import annotations

import os
import time

from ix_hooks.core import context, quick_json, settings
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.locks import Lock, lock
from ix_hooks.core.session import HELD, KEPT_DAYS, LEDGER, UNLEARNT, files_of_sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

MAX_TEXT = 10_000
MAX_FILE_BYTES = 256 << 10
MAX_SESSIONS = 200
# What is left of a limit that was passed, so that the next entries do not have to make room again.
_SHARE_LEFT = 0.75
_HOOK_WAIT, _COMMAND_WAIT = 0.5, 30


class Entry:
    """What one hook said on one occasion. The fields are stored by name."""

    def __init__(
        self,
        *,
        time: float,
        repository: str,
        session: str,
        agent: str,
        turn: str,
        hook: str,
        milliseconds: int,
        quotes: Sequence[str] = (),  # the ids of items and lessons, and the digests of turns not learnt yet
        text: str = "",
        tokens: int = 0,
        decision: str = "",  # `deny` or `ask`, if the text is the reason for one
        breaks: Sequence[dict[str, Any]] = (),  # see `Reply`
    ) -> None:
        self.time = float(time)
        self.repository, self.session, self.agent, self.turn = repository, session, agent, turn
        self.hook, self.milliseconds = hook, milliseconds
        self.quotes, self.text, self.tokens, self.decision = list(quotes), text, tokens, decision
        self.breaks = list(breaks)

    def replace(self, **changes: object) -> Entry:
        """Return a copy with some fields changed."""
        return Entry(**vars(self) | changes)  # type: ignore[arg-type]


def switch_that_is_off() -> str:
    """Name the setting that stops the record of activity, if one does."""
    switches = (settings.HOOKS, settings.ACTIVITY, settings.LEDGER_MODE)
    return next((switch.name for switch in switches if not switch.is_on()), "")


def parse(data: bytes) -> list[Entry]:
    entries = []
    for line in data.split(b"\n"):
        try:
            entries.append(Entry(**quick_json.loads(line)))
        except (ValueError, TypeError):
            continue  # blank, or cut short by a full disk or a killed writer
    return entries


def add(entry: Entry, began: float) -> None:
    """Add to a session's activity. The first entry of a session makes room among the others."""
    path = _path_of(entry.repository, entry.session)
    is_first = not os.path.exists(path)
    append(path, entry, began)
    if is_first and len(_paths()) > MAX_SESSIONS:
        with _locked(_HOOK_WAIT):
            for oldest in sorted(_paths(), key=os.path.getmtime)[: -int(MAX_SESSIONS * _SHARE_LEFT)]:
                dirs.remove(oldest)


def append(path: str, entry: Entry, began: float) -> None:
    """Append an entry, unless something was erased since its hook `began`: it may have read just that."""
    with _locked(_HOOK_WAIT):
        _erase_postponed()
        if began <= _last_erasure() <= time.time():
            return
        dirs.append(path, _packed([entry]))
        if os.path.getsize(path) > MAX_FILE_BYTES:
            _write(path, parse(_read(path)[-int(MAX_FILE_BYTES * _SHARE_LEFT) :]))


def entries_of(repository: str) -> list[Entry]:
    """List a repository's activity, oldest first."""
    oldest = _oldest_kept()
    erased = _postponed()
    entries = (entry for path in _paths(repository) for entry in parse(_read(path)))
    kept = [entry for entry in entries if entry.time >= oldest and str(entry.time) not in erased]
    return sorted(kept, key=lambda entry: entry.time)


def repositories() -> set[str]:
    return {entry.repository for path in _paths() for entry in _first_of(path)}


def erase(is_meant: Callable[[Entry], bool]) -> None:
    """Erase entries of every kind, in every repository.

    A sandbox lets a command write the data directory and not the state. It then leaves there the times of
    the entries, for the next hook that writes.
    """
    if not os.path.isdir(dirs.location("state")):
        return
    try:
        with _locked(_COMMAND_WAIT):
            _erase(is_meant)
    except OSError as error:
        left = [entry for path in _all_paths() for entry in parse(_read(path)) if is_meant(entry)]
        if left:
            dirs.append(_postponed_file(), "".join(f"\n{entry.time}" for entry in left).encode())
            context.notify(
                f"the record of activity cannot be changed from here ({error.strerror}). "
                "The next hook that speaks erases it there"
            )


def erase_quoting(ids: Sequence[str]) -> None:
    """Erase the entries that quote any of these items or lessons."""
    if meant := set(ids):
        erase(lambda entry: not meant.isdisjoint(entry.quotes))


def prune() -> None:
    """Drop the entries that are too old. Only the first of a file is read, unless it is one of them."""
    oldest = _oldest_kept()
    stale = [path for path in _paths() if not any(entry.time >= oldest for entry in _first_of(path))]
    if stale or _postponed():
        with _locked(_HOOK_WAIT):
            _erase_postponed()
            for path in stale:
                _drop(path, lambda entry: entry.time < oldest)


def move(old: str, new: str) -> None:
    """Give a repository's activity to another."""
    if not _paths(old):
        return
    with _locked(_COMMAND_WAIT):
        for path in _paths(old):
            if moved := [entry.replace(repository=new) for entry in parse(_read(path))]:
                target = _path_of(new, moved[0].session)
                _write(target, sorted([*moved, *parse(_read(target))], key=lambda entry: entry.time))
            dirs.remove(path)


def _erase(is_meant: Callable[[Entry], bool]) -> None:
    for path in _all_paths():
        _drop(path, is_meant)
    os.close(dirs.open_private(_erasure_mark(), os.O_WRONLY))
    now = time.time()
    os.utime(_erasure_mark(), (now, now))  # the file system's own clock runs behind


def _erase_postponed() -> None:
    if erased := _postponed():
        for path in _all_paths():
            _drop(path, lambda entry: str(entry.time) in erased)
        dirs.remove(_postponed_file())


def _postponed() -> set[str]:
    return set((dirs.read_text(_postponed_file()) or "").split())


def _drop(path: str, is_meant: Callable[[Entry], bool]) -> None:
    """Rewrite a file without some entries, and without what cannot be read, which might hold anything."""
    data = _read(path)
    kept = [entry for entry in parse(data) if not is_meant(entry)]
    if not kept or path.endswith(".tmp"):  # the draft of a writer that was killed
        dirs.remove(path)
    elif _packed(kept) != data:
        try:
            _write(path, kept)
        except OSError:
            dirs.remove(path)  # on a full disk, better to lose the rest than to keep these


def _write(path: str, entries: list[Entry]) -> None:
    dirs.write_whole(path, _packed(entries))


def _packed(entries: list[Entry]) -> bytes:
    # The line end comes first, to part an entry from one that was cut short.
    return "".join(f"\n{quick_json.dumps(vars(entry))}" for entry in entries).encode()


def _read(path: str) -> bytes:
    return os.fsencode(dirs.read_text(path) or "")


def _first_of(path: str) -> list[Entry]:
    try:
        with open(path, "rb") as file:
            return parse(file.readline() + file.readline())
    except FileNotFoundError:
        return []


def _oldest_kept() -> float:
    """Return the time before which entries have expired. None is kept longer than an exchange would be."""
    days = min(KEPT_DAYS, settings.EXCHANGE_DAYS.number() or KEPT_DAYS)
    return time.time() - days * 86400


def _last_erasure() -> float:
    try:
        return os.path.getmtime(_erasure_mark())
    except FileNotFoundError:
        return 0


def _all_paths() -> list[str]:
    return [*_paths(), *(path for kind in (LEDGER, HELD, UNLEARNT) for path in files_of_sessions(kind))]


def _paths(repository: str = "") -> list[str]:
    """List one repository's files, or else everything in the directory."""
    directory = _directory()
    if not os.path.isdir(directory):
        return []
    names = os.listdir(directory)
    if repository:
        beginning = f"{dirs.file_name_for(repository)}."
        names = [name for name in names if name.startswith(beginning) and not name.endswith(".tmp")]
    return [f"{directory}{os.sep}{name}" for name in names]


def _path_of(repository: str, session: str) -> str:
    return os.path.join(_directory(), f"{dirs.file_name_for(repository)}.{dirs.file_name_for(session)}")


def _directory() -> str:
    return os.path.join(dirs.location("state"), "activity")


def _erasure_mark() -> str:
    return f"{_directory()}.erased"


def _postponed_file() -> str:
    return os.path.join(dirs.location("data"), "activity.postponed")


def _locked(wait: float) -> Lock:
    return lock(f"{_directory()}.lock", wait, "another process is writing the record of activity")
