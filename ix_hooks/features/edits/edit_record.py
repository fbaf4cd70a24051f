"""What one agent has changed in one work tree, kept where the other agents there can find it."""

import marshal
import os
import time

from ix_hooks.core import disk
from ix_hooks.core.platform import dirs
from ix_hooks.core.session import BASE, unpack
from ix_hooks.core.stamps import Stamps
from ix_hooks.events.request import Request
from ix_hooks.graph.verify.rewinding import unix

VERIFY, DEPENDENTS = "verify", "dependents"
# An agent that was last heard of longer ago than this is taken to be idle.
_ACTIVE_FOR = 600
_KEPT_FOR = 86400


class FileState:
    """`seen` is the file as it last was, and `before` the same without this agent's changes.

    `claimed` is the file as this agent's last change left it, at `claimed_at`. None is an absent file.
    """

    def __init__(self, seen: bytes | None) -> None:
        self.before = self.seen = self.claimed = seen
        self.at_base = _checksum(seen)
        self.claimed_at = 0.0
        self.was_named = False  # by the call that made that change
        self.is_doubtful = False
        self.is_new = False  # this agent made it, and nobody else has changed it since
        # `before` and `seen` ahead of a change that was taken for somebody else's.
        self.earlier: tuple[bytes | None, bytes | None] | None = None

    def starts_from_base(self) -> bool:
        """Tell whether nobody else's change has been taken in, and the file is not new."""
        return _checksum(self.before) == self.at_base


def _checksum(content: bytes | None) -> str:
    return "" if content is None else disk.checksum(unix(content))


class EditRecord:
    """Each hook keeps its own, since they hear of a call at different times and follow different files."""

    def __init__(self, request: Request, hook: str, pinned_at: float) -> None:
        self._request, self._pinned_at = request, pinned_at
        self._name = _file_name(request, hook, request.session.agent_key)
        self._packed = request.session.load(self._name)
        self.files: dict[str, FileState] = {}
        self.looked_at = pinned_at
        # Commands in the background, each with its directory and whether it is PowerShell.
        self.running: list[tuple[str, str, bool]] = []
        match unpack(self._packed):
            case (_, pin, looked_at, running, files) if pin == pinned_at:
                self.looked_at, self.running, self.files = looked_at, running, _states(files)

    def save(self) -> None:
        files = {path: vars(state) for path, state in self.files.items()}
        fields = (self._request.project.root, self._pinned_at, time.time(), self.running, files)
        self._request.session.save(self._name, marshal.dumps(fields, 4))
        announce(self._request)


def _file_name(request: Request, hook: str, agent_key: str) -> str:
    return f"{BASE}-{hook}-{dirs.file_name_for(f'{request.project.root} {agent_key}')}"


def _states(packed: dict[str, dict[str, object]]) -> dict[str, FileState]:
    states = {path: FileState(None) for path in packed}
    for path, fields in packed.items():
        vars(states[path]).update(fields)
    return states


def announce(request: Request) -> None:
    """Say that this agent is at work here. The note is empty: all source stays with the agent's session."""
    Stamps(request.project, request.session.is_forgetful).write(f"agents/{request.session.agent_key}")


class OtherAgents:
    """Those that work in the same tree, in any session."""

    def __init__(self, request: Request, since: float) -> None:
        self.are_active = False
        self._claims: dict[str, FileState] = {}
        directory = Stamps(request.project).path("agents")
        if request.session.is_forgetful or not os.path.isdir(directory):
            return
        for entry in os.scandir(directory):
            if entry.name == request.session.agent_key or entry.name.endswith(".tmp"):
                continue
            try:
                heard_at = entry.stat().st_mtime
            except FileNotFoundError:
                continue
            self.are_active |= time.time() - heard_at < _ACTIVE_FOR
            if time.time() - heard_at > _KEPT_FOR:
                dirs.remove(entry.path)
            elif heard_at >= since - 2:  # a file's time may be rounded down by as much
                self._read_claims(request, entry.name, since)

    def _read_claims(self, request: Request, agent_key: str, since: float) -> None:
        for hook in (VERIFY, DEPENDENTS):
            fields = unpack(request.session.load_of(agent_key, _file_name(request, hook, agent_key)))
            if not fields:
                continue
            for path, state in _states(fields[-1]).items():
                if state.claimed_at > max(since, self._claims.get(path, FileState(None)).claimed_at):
                    self._claims[path] = state

    def claimed_paths(self) -> set[str]:
        return set(self._claims)

    def claim_on(self, path: str) -> FileState | None:
        """Return the latest change that one of them made to a file."""
        return self._claims.get(path)
