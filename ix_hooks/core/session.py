"""What is remembered between the hooks of one session: its project, stamps and ledger. All disposable."""

from __future__ import annotations

import marshal
import os
import time

from ix_hooks.core import quick_json
from ix_hooks.core.platform import dirs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KEPT_DAYS = 14
# The files that hold source have names that begin so. They serve one turn, so they go after an idle day.
# Each is a marshalled tuple that begins with the root of its work tree.
BASE = "base"
BEGUN, COMPACTED = "begun", "compacted"
# The notes for the turn's summary, and the replies that wait for a later event. See activity.py.
LEDGER, HELD = "ledger", "held-replies"
HELD_MESSAGES = f"{HELD}-to-user"  # by this beginning, it is erased with the others
# The files that record a turn until it is learnt, where the host's transcript will not do, begin so.
UNLEARNT = "unlearnt"


class Session:
    """One session's files. With `force`, every stamp reads as unclaimed and nothing is written."""

    def __init__(self, session_id: str, agent_id: str = "", force: bool = False) -> None:
        self.directory = os.path.join(_sessions(), dirs.file_name_for(session_id))
        self._agent = agent_id
        # A payload typed by hand may have no session, and then there is nothing to remember it by.
        self.is_forgetful = force or not session_id

    @property
    def agent_key(self) -> str:
        """Return a file name that stands for this agent of this session, and for no other."""
        return f"{os.path.basename(self.directory)}.{dirs.file_name_for(self._agent)}"

    def load_of(self, agent_key: str, name: str) -> bytes | None:
        """Read what was saved in the session of another agent."""
        return _read(os.path.join(_sessions(), agent_key.partition(".")[0], name))

    def has(self, name: str) -> bool:
        return not self.is_forgetful and os.path.exists(self._path(name))

    def forget(self, name: str) -> None:
        if not self.is_forgetful:
            dirs.remove(self._path(name))

    def forget_all(self, beginning: str) -> None:
        """Delete the files whose names have this beginning."""
        if not self.is_forgetful:
            for path in _paths_in(self.directory, beginning):
                if not path.endswith(".tmp"):
                    dirs.remove(path)

    def project_root(self) -> str | None:
        if self.is_forgetful:
            return None
        root = dirs.read_text(self._path("project"))
        if not root or "\0" in root:  # as a power cut leaves it
            return None
        return root

    def keep_project(self, root: str) -> None:
        self.save("project", os.fsencode(root))

    def compacted_at(self) -> float:
        """Return the time of the last compaction, or 0. The model has lost what was said before it."""
        try:
            return float(self.load(COMPACTED) or 0)
        except ValueError:
            return 0.0

    def note_compaction(self, moment: float) -> None:
        self.save(COMPACTED, b"%f" % moment)

    def load(self, name: str, *, per_agent: bool = False) -> bytes | None:
        """Read what `save` kept. What is `per_agent` is forgotten with that agent's stamps."""
        if self.is_forgetful:
            return None
        return _read(self._path(name, per_agent))

    def load_json(self, name: str, default: Any, *, per_agent: bool = False) -> Any:
        """Read what was saved as JSON. A file that is absent, emptied or damaged gives the default."""
        if not (saved := self.load(name, per_agent=per_agent)):
            return default
        try:
            return quick_json.loads(saved)
        except ValueError:
            return default

    def save(self, name: str, data: bytes, *, per_agent: bool = False) -> None:
        if not self.is_forgetful:
            dirs.write_whole(self._path(name, per_agent), data)

    def save_json(self, name: str, value: object, *, per_agent: bool = False) -> None:
        self.save(name, quick_json.dumps(value).encode(), per_agent=per_agent)

    def is_claimed(self, name: str) -> bool:
        return not self.is_forgetful and os.path.exists(self._stamp(name))

    def claim(self, name: str, call: str | None = None) -> bool:
        """Claim a stamp for this agent. Of several hooks that race for it, one gets True.

        With `call`, the tool call that claimed it may do so again: a replayed payload gets the same reply.
        """
        if self.is_forgetful:
            return True
        claimant = b"" if call is None else f"call {call}".encode(errors="replace")
        try:
            with open(dirs.open_private(self._stamp(name), os.O_WRONLY | os.O_EXCL), "wb") as stamp:
                stamp.write(claimant)
        except FileExistsError:
            return bool(claimant) and dirs.read_text(self._stamp(name)) == os.fsdecode(claimant)
        return True

    def release(self, name: str) -> bool:
        """Give a stamp back, and say whether it was claimed."""
        return not self.is_forgetful and dirs.remove(self._stamp(name))

    def forget_told(self) -> None:
        """Release the stamps of what this agent was told, because its context no longer holds that."""
        if not self.is_forgetful:
            for path in _paths_in(os.path.dirname(self._stamp(""))):
                dirs.remove(path)

    def forget_told_after(self, seconds: float) -> None:
        """Release those stamps every so many seconds, for a host that drops injected text."""
        began = self.load("window", per_agent=True) or b""
        if not began.isdigit() or abs(time.time() - int(began)) >= seconds:
            self.forget_told()
            self.save("window", b"%d" % time.time(), per_agent=True)

    def file(self, name: str) -> str:
        """Return the path of a file that is appended to, and later taken."""
        return self._path(name)

    def take(self, name: str) -> bytes:
        """Read a file and delete it. Of several hooks that race for it, one gets it. `force` only reads."""
        data = os.fsencode(dirs.read_text(self._path(name)) or "")
        if data and not self.is_forgetful and not dirs.remove(self._path(name)):
            return b""
        return data

    def _path(self, name: str, per_agent: bool = False) -> str:
        if per_agent:
            return self._stamp(name)
        return os.path.join(self.directory, name)

    def _stamp(self, name: str) -> str:
        stamps = f"stamps-{dirs.file_name_for(self._agent)}"
        return os.path.join(self.directory, stamps, dirs.file_name_for(name))


def held_for(agent_id: str) -> str:
    """Name the file of the context that waits for one agent of a session."""
    if agent_id:
        return f"{HELD}-for-{dirs.file_name_for(agent_id)}"
    return HELD


def prune_sessions() -> None:
    """Delete the state of sessions and projects that have long been idle."""
    for directory in (_sessions(), os.path.join(dirs.location("state"), "projects")):
        for path in _paths_in(directory):
            try:
                _prune(path)
            except OSError:
                continue  # another process is pruning too


def _prune(directory: str) -> None:
    idle_days = (time.time() - os.path.getmtime(directory)) / 86400
    if idle_days > KEPT_DAYS:
        import shutil  # slow to load, and seldom needed

        shutil.rmtree(directory, ignore_errors=True)
    elif idle_days > 1:
        for path in _paths_in(directory, BASE):
            os.truncate(path, 0)  # unlike deleting, this leaves the session idle


def sessions_in(root: str) -> list[str]:
    """List the directories of the sessions that began in a work tree, or that hold source from it."""
    return [path for path in _paths_in(_sessions()) if os.path.isdir(path) and root in _roots_of(path)]


def files_of_sessions(beginning: str) -> list[str]:
    """List the files, in every session, whose names have this beginning."""
    return [path for directory in _paths_in(_sessions()) for path in _paths_in(directory, beginning)]


def _roots_of(directory: str) -> list[object]:
    roots: list[object] = [dirs.read_text(os.path.join(directory, "project"))]
    for path in _paths_in(directory, BASE):
        roots += unpack(_read(path))[:1]
    return roots


def _paths_in(directory: str, beginning: str = "") -> list[str]:
    if not os.path.isdir(directory):
        return []
    return [os.path.join(directory, name) for name in os.listdir(directory) if name.startswith(beginning)]


def unpack(packed: bytes | None) -> tuple[Any, ...]:
    """Load a marshalled tuple. It is empty if the file was absent, emptied or damaged."""
    try:
        value = marshal.loads(packed or b"")
    except (EOFError, ValueError, TypeError):
        return ()
    return value if isinstance(value, tuple) else ()


def _read(path: str) -> bytes | None:
    try:
        return dirs.read_bytes(path)
    except FileNotFoundError:
        return None


def _sessions() -> str:
    return os.path.join(dirs.location("state"), "sessions")
