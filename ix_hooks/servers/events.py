"""`ix-event`: answers one event of a host with all of its hooks, in one process."""

from __future__ import annotations

import os

from ix_hooks import hosts, runner
from ix_hooks.core.errors import Silence
from ix_hooks.events.payload import parse
from ix_hooks.hooks import all_hooks
from ix_hooks.servers.whole_event import run_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.core.log import Log

USAGE = """Usage: ix-event --host NAME [--explain] < PAYLOAD

Runs all the hooks of one event, and prints the host's one JSON reply or nothing.

Options:
  --explain  Say on stderr why each hook spoke or did not.
  --host     The host whose payload and reply these are.

Sample payload, for the project in the current directory:
  echo '{"hook_event_name": "UserPromptSubmit", "prompt": "How do we deploy?"}' |
    ix-event --host codex --explain
"""
# The hosts are told to wait 15 s.
_SECONDS = 10


def _answer(log: Log, flags: list[str]) -> None:
    if "--help" in flags or "-h" in flags or os.isatty(0):
        runner.write(USAGE)
        raise Silence("printed the usage")
    data = runner.read_stdin(timeout=None)
    host_name, force = runner.read_flags(flags, log)
    if force:
        raise Silence("--force is for one hook", f"Run that hook's own command with --host {host_name}")
    host = hosts.load(host_name)
    event = runner.read_event(host, parse(data))
    log.tool = event.tool
    if not event.kind:
        raise Silence(f"{event.native_name or 'the payload'} is not an event that we answer", "See --help")
    if output := run_event(host, event, all_hooks(), _SECONDS, explain="--explain" in flags):
        try:
            runner.write_json(output)
        except BrokenPipeError:
            raise Silence("the host has exited without waiting for the reply") from None


main = runner.process("ix-event", _answer)
