"""The base of a turn in each work tree that a session works in, and the time of an agent's last call.

The base is the work tree as it was when the prompt arrived, or HEAD if no prompt was seen. A merge, rebase,
cherry-pick, reset or checkout of another commit moves it to the tree that it leaves. Nothing is said about
that batch, except for the markers in a conflicted file that the agent has edited, staged or committed.

All of a file that the agent creates is new code. For what is removed from it later, it joins the base as
first written.
"""

from __future__ import annotations

import time

from ix_hooks.core.session import BASE
from ix_hooks.events.event import EDIT, OTHER_WRITER, SHELL, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.graph.verify.base import Base

_TURN = "turn"


def may_have_written(call: Event) -> bool:
    if call.action != SHELL:
        return call.action in (EDIT, OTHER_WRITER)
    from ix_hooks.events.shell.effects import may_write

    return may_write(call.command, call.is_powershell)


def file_name(request: Request) -> str:
    tree = request.project
    if tree.root == request.home.root and not request.event.is_in_further_root:
        return BASE
    return f"{BASE}-{tree.key}"


def begin_turn(request: Request) -> None:
    """Forget all that was kept of the last turn's source, in every work tree: the user has edited since."""
    request.session.forget_all(BASE)
    request.session.save(_TURN, b"%f" % time.time())


def began(request: Request) -> float:
    """Return when the prompt arrived, or 0 if none was seen."""
    return _time(request.session.load(_TURN))


def previous_call(request: Request, hook: str) -> float:
    """Return when a hook last ran for this agent in this turn, which was before its present call."""
    turn, name = began(request), f"{hook} ran"
    if not turn:
        return 0
    previous = _time(request.session.load(name, per_agent=True))
    request.session.save(name, b"%f" % time.time(), per_agent=True)
    return max(turn, previous)


def _time(saved: bytes | None) -> float:
    try:
        return float(saved or 0)
    except ValueError:
        return 0


def has_base(request: Request) -> bool:
    return request.session.has(file_name(request))


def pinned(request: Request) -> Base | None:
    from ix_hooks.graph.verify.base import Base  # a call that only read does not load it

    base = Base.unpacked(request.session.load(file_name(request)) or b"")
    if base and base.root == request.project.root:
        return base
    return None


def pin(request: Request) -> None:
    from ix_hooks.graph.verify.base import Base

    # Should this fail or run out of time, neither an older base nor HEAD may stand in.
    request.session.save(file_name(request), b"")
    request.session.save(file_name(request), Base.pin(request.project.root).packed())


def try_to_pin(request: Request) -> str:
    """Pin the base, and say what was done."""
    from ix_hooks.core.git import GitError
    from ix_hooks.features.edits import edit_record

    try:
        pin(request)
    except GitError as error:
        return f"cannot pin the base: {error}"
    edit_record.announce(request)
    return f"pinned the base of this turn in {request.project.root}"
