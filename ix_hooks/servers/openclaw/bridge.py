"""`ix-openclaw`: what the shim runs. One of OpenClaw's events in, its answer or nothing out.

To see what the hooks make of an event, pipe `{"hook", "event", "ctx"}` into `ix-openclaw --explain`. If
Python is missing, fails or is too slow, the agent carries on, and OpenClaw's log has the cause once.
"""

import json
import os
import sys

from ix_hooks import hosts, runner
from ix_hooks.core import context, platform, settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.log import Log
from ix_hooks.core.session import Session, prune_sessions
from ix_hooks.events.event import PROMPT, SESSION_END, STOP
from ix_hooks.events.payload import Table, parse, table_of
from ix_hooks.features.session_news import is_asked_to_capture
from ix_hooks.hooks import all_hooks
from ix_hooks.servers.whole_event import run_event

USAGE = """Usage: ix-openclaw [--explain] < PAYLOAD

Answers one event of OpenClaw. The plugin's shim runs it; --explain says on stderr what each hook did.

  echo '{"hook": "before_tool_call", "event": {"toolName": "edit", "params": {"path": "cart.py"}}}' |
    ix-openclaw --explain"""
NUDGE = "When you learn a lasting fact, preference or decision, save it in one sentence with memory_store."
# The shim gives up after 12 s, and the host after 15.
_SECONDS = 10


def main() -> None:
    platform.prepare_streams()
    if {"-h", "--help"} & set(sys.argv) or os.isatty(0):
        print(USAGE)
        return
    with context.Context(is_timed=True):
        log = Log("ix-openclaw", settings.DEBUG_LOG.value(), "--explain" in sys.argv)
        answer = runner.logged(log, lambda: _answer(log))
    if answer:
        print(json.dumps(answer))


def _answer(log: Log) -> Table:
    host = hosts.load("openclaw")
    payload = parse(runner.read_stdin(timeout=None))
    event = runner.read_event(host, payload)
    if event.native_name in ("tool_execute", "command", "cli"):
        from ix_hooks.servers.openclaw.commands import answer

        context.current().is_timed = False
        return answer(event, table_of(payload, "event"))
    if not event.kind:
        raise Silence(f"{event.native_name or '`hook`'} is not an event that we answer", "See --help")
    output = run_event(host, event, all_hooks(), _SECONDS, explain="--explain" in sys.argv)
    # The host has no event for the start of a session, so what `ix-session` does elsewhere is done here.
    if event.kind == PROMPT and is_asked_to_capture(event.agent_name):
        output["appendSystemContext"] = NUDGE
        from ix_hooks.features.delivery import record_aside

        record_aside(event, log, NUDGE)
    elif event.kind == STOP:
        from ix_hooks.core import activity  # no tool call pays for it

        prune_sessions()
        activity.prune()
    elif event.kind == SESSION_END:
        from ix_hooks.features.memory.telling import PROMPT_AGENT  # no tool call pays for it

        for agent in ("", PROMPT_AGENT):  # the next conversation may have the same id
            Session(event.session, agent).forget_told()
    return output
