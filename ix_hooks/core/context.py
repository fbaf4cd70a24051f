"""What belongs to one request: its settings, its deadline and its notices.

A hook, a command, a tool call and a job each run inside `with Context():`. The code below them finds it by
`current()`, so that two requests in one process share nothing, and none changes `os.environ`.
"""

from __future__ import annotations

from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CURRENT: ContextVar[Context] = ContextVar("context")


class Context:
    """`overrides` holds the settings that a host gave, by variable name. They beat the environment.

    A request that `is_timed` has a budget for its start-up, as hooks and the graph's queries do.
    """

    def __init__(self, overrides: dict[str, str] | None = None, *, is_timed: bool = False) -> None:
        self.overrides = overrides or {}
        self.is_timed = is_timed
        # By path: the values of `config.toml` as this request first read them, and the file's faults.
        self.config: dict[str, tuple[dict[str, Any], list[str]]] = {}
        # By setting: a value that was not understood.
        self.complaints: dict[str, str] = {}
        # On the monotonic clock.
        self.deadline = float("inf")
        self.notices: list[str] = []
        # Whether the agent's shell is PowerShell, if the event shows.
        self.is_powershell: bool | None = None
        # The process groups of the programs that the request is waiting for, on any thread.
        self.children: set[int] = set()
        # By path: a copy in memory that stands in for a graph which is behind and cannot be written.
        self.graph_copies: dict[str, Any] = {}
        # By command line: what git said of the whole work tree, for all the hooks of one event.
        self.git_answers: dict[tuple[str, ...], bytes] = {}

    def __enter__(self) -> Context:
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        _CURRENT.reset(self._token)

    def take_notices(self) -> list[str]:
        taken, self.notices = self.notices, []
        return taken


def current() -> Context:
    """Return the context of the request under way. A caller that opened none is given a plain one."""
    if _CURRENT.get(None) is None:
        _CURRENT.set(Context())
    return _CURRENT.get()


def notify(notice: str) -> None:
    """Record what the user should hear of although the work went on. A command prints it; a hook logs it."""
    current().notices.append(notice)
