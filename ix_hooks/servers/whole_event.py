"""Runs all the hooks of one event in one process, for a host that takes one answer for each event."""

from __future__ import annotations

import time

from ix_hooks import runner
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.log import Log
from ix_hooks.core.platform.deadlines import Deadline
from ix_hooks.features import replying

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.hook import Hook
    from ix_hooks.events.payload import Table
    from ix_hooks.features.replying import Answered
    from ix_hooks.hosts import Host


def run_event(host: Host, event: Event, hooks: list[Hook], seconds: float, explain: bool) -> Table:
    """Run the hooks that an event triggers, within `seconds` together, and return the host's one answer."""
    end = time.monotonic() + seconds
    replying.take_note(host, event, hooks)
    if not settings.HOOKS.is_on():
        raise Silence("switched off by IX_HOOKS")
    answers = []
    for occasion in host.occasions(event):
        for hook in _triggered(host, occasion, hooks):
            left = max(0.1, end - time.monotonic())
            if answered := _run_among_others(hook, occasion, left, explain):
                answers.append(answered)
    held = replying.take_held(host, event)
    output = replying.output_of(host, event, answers, held)
    replying.keep(host, event, output, answers, held)
    return output


def _triggered(host: Host, event: Event, hooks: list[Hook]) -> list[Hook]:
    """List the hooks that run on an occasion. Those in the background go first, to start their jobs early."""
    found = []
    for in_background in (True, False):
        for hook in hooks:
            triggers = [each for each in hook.triggers if each.in_background == in_background]
            if any(each.matches(event) and host.runs(each, event) for each in triggers):
                found.append(hook)
    return found


def _run_among_others(hook: Hook, event: Event, seconds: float, explain: bool) -> Answered | None:
    log = Log(hook.name, settings.DEBUG_LOG.value(), explain)

    def work() -> Answered:
        if off := runner.switched_off(hook):
            raise off
        with Deadline(min(seconds, hook.deadline)):
            request, reply = runner.answer(hook, event.replace(), log, force=False)
        request.answered(reply)
        return request, reply

    return runner.logged(log, work)
