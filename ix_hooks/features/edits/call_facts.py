"""What the host tells of a call only at PostToolUse, handed on from `ix-ingest` to `ix-verify`.

`ix-verify` hears of a batch of calls, which lacks their times. `ix-ingest` has them and runs anyway, so no
further process is needed to learn them.
"""

import marshal
import time

from ix_hooks.core import settings
from ix_hooks.core.platform import dirs
from ix_hooks.core.session import BASE, unpack
from ix_hooks.events.event import Event
from ix_hooks.events.request import Request

# The host does not wait for `ix-ingest`, so it may still be starting.
_WAIT = 0.5


class CallFacts:
    """`started` is a little late, by the time that a hook takes to start. It is 0 if unknown."""

    def __init__(
        self, started: float = 0, changed_files: tuple[str, ...] = (), overwritten: str | None = None
    ) -> None:
        self.started, self.changed_files, self.overwritten = started, changed_files, overwritten


def _own(call: Event) -> CallFacts:
    started = 0 if call.seconds is None else time.time() - call.seconds
    return CallFacts(started, call.changed_files, call.overwritten)


def _name(call: Event) -> str:
    return f"{BASE}-call-{dirs.file_name_for(call.call)}"


def hand_on(request: Request) -> None:
    event = request.event
    is_wanted = settings.VERIFY.is_on() or settings.TESTS_TO_RUN.is_on()
    if event.call and event.seconds is not None and is_wanted:
        facts = _own(event)
        if facts.overwritten and not _may_be_copied(request):
            facts.overwritten = None
        fields = (request.project.root, facts.started, facts.changed_files, facts.overwritten)
        request.session.save(_name(event), marshal.dumps(fields))


def _may_be_copied(request: Request) -> bool:
    """Say whether the file that a call overwrote is one that `ix-verify` compares."""
    from ix_hooks.core.git import GitError
    from ix_hooks.graph.verify import left_out
    from ix_hooks.graph.verify.base import is_watched

    tree, event = request.project, request.event
    paths = [tree.relative(path, event.cwd) or "" for path in event.paths]
    if not paths or not all(map(is_watched, paths)):
        return False
    try:
        return not left_out.by_user(tree.root, paths) and not left_out.by_git(tree.root, paths)
    except GitError:
        return False


def facts_of(request: Request, call: Event, may_wait: bool) -> CallFacts:
    if request.session.is_forgetful:
        return CallFacts()  # a payload that is piped by hand did not just happen
    if not request.event.batch or call.seconds is not None:
        return _own(call)
    if may_wait and call.call and request.session.project_root():
        deadline = time.monotonic() + _WAIT
        while not request.session.has(_name(call)) and time.monotonic() < deadline:
            time.sleep(0.01)
    return CallFacts(*unpack(request.session.load(_name(call)))[1:])
