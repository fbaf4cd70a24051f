"""The one way to run hooks: switch, read, handle, reply, log. Whatever happens, a hook exits 0.

`program` is a hook in a process of its own. `servers/whole_event.py` runs all of an event's hooks in one.
"""

from __future__ import annotations

import gc
import os
import sys

from ix_hooks.core import context, platform, quick_import, settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.log import Log, describe_error
from ix_hooks.events.event import AGENT_START, DEFAULT_HOST, Reply
from ix_hooks.events.hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn, TypeVar

    from ix_hooks.events.event import Event
    from ix_hooks.events.payload import Table
    from ix_hooks.events.request import Request as Request  # for the hooks, which must not load it
    from ix_hooks.hosts import Host

    T = TypeVar("T")

MAX_PAYLOAD = 64 * 1024 * 1024


def program(hook: Hook) -> Callable[[], NoReturn]:
    """Make the function that a hook's launcher calls."""
    return process(hook.name, lambda log, flags: _run_alone(hook, log, flags))


def process(name: str, work: Callable[[Log, list[str]], None]) -> Callable[[], NoReturn]:
    """Make the main function of a process that does the work with its flags, logs it, and exits 0."""

    def main() -> NoReturn:
        gc.disable()  # the process is short, and collecting during imports costs it a twentieth
        quick_import.install()
        flags = sys.argv[1:]
        try:
            platform.prepare_streams()
            with context.Context(is_timed=True):
                log = Log(name, settings.DEBUG_LOG.value(), explain="--explain" in flags)
                logged(log, lambda: work(log, flags))
        finally:
            os._exit(0)  # all output is unbuffered, and the interpreter's own shutdown would add a tenth

    return main


def read_event(host: Host, payload: Table, usual_kind: str = "") -> Event:
    """Read an event, and take up the settings that come with it."""
    event = host.read_event(payload, usual_kind)
    context.current().overrides = host.read_settings(payload, event)
    for call in event.calls():
        if call.command:
            context.current().is_powershell = call.is_powershell
    return event


def logged(log: Log, work: Callable[[], T]) -> T | None:
    """Do the work. Whatever stops it goes to the log, which ends with the run's one EXIT line."""
    try:
        return work()
    except Silence as reason:
        log.note("SKIP", str(reason))
    except BaseException as error:
        log.note("ERROR", describe_error(error))
    finally:
        for notice in context.current().take_notices():
            log.note("ERROR", notice)
        if log.is_read():
            for complaint in (*settings.config_problems(), *context.current().complaints.values()):
                log.note("ERROR", complaint)
        log.exit()
    return None


def joined(request: Request, *parts: Callable[[Request], Reply | None]) -> Reply:
    """Make one reply of parts, any of which may be silent or fail without costing the others their say.

    A part returns None where it does not apply, or raises Silence with a reason.
    """
    replies, reasons = [], []
    for part in parts:
        try:
            replies.append(part(request))
        except Silence as reason:
            reasons.append(str(reason))
        except Exception as error:
            request.log.note("ERROR", f"{type(error).__name__}: {error}")
            request.after_crash(error)
    said = [reply for reply in replies if reply]
    if not said:
        raise Silence("; ".join(dict.fromkeys(reasons)) or "no part has anything to say")
    for why in reasons:
        request.log.note("MISS", why)
    return Reply.of_all(said)


def _run_alone(hook: Hook, log: Log, flags: list[str]) -> None:
    if "--help" in flags or "-h" in flags or os.isatty(0):
        write(_usage(hook))
        raise Silence("printed the usage")
    host_name, force = read_flags(flags, log)
    # Another host may give its switches in the payload.
    if host_name == DEFAULT_HOST and not force and (off := switched_off(hook)):
        # Read in any case, or the host would write into a closed pipe.
        data = read_stdin(timeout=1 if hook.witness else 0.1)
        if hook.witness and b'"transcript_path"' in data:
            _receive(hook, host_name, data, force)
        raise off

    from ix_hooks.core.platform.deadlines import Deadline
    from ix_hooks.features import replying

    with Deadline(hook.deadline):
        host, event = _receive(hook, host_name, read_stdin(timeout=None), force)
        if not force and (off := switched_off(hook)):
            raise off
        occasions = [each for each in (event, *host.occasions(event)) if each.kind in hook.kinds]
        answers, silence = [], None
        try:
            answers.append(answer(hook, next(iter(occasions), event), log, force))
        except Silence as reason:
            silence = reason  # what was held is delivered all the same
    held = [] if force else replying.take_held(host, event)
    if silence and not held:
        raise silence
    if output := replying.output_of(host, event, answers, held):
        write_json(output)
    for request, reply in answers:
        request.answered(reply)
    if not force:
        replying.keep(host, event, output, answers, held)


def read_flags(flags: list[str], log: Log) -> tuple[str, bool]:
    """Return the host's name, and whether `--force` is given."""
    host_name = DEFAULT_HOST
    remaining = iter(flags)
    for flag in remaining:
        if flag == "--host":
            host_name = next(remaining, "")
        elif flag.startswith("--host="):
            host_name = flag.removeprefix("--host=")
        elif flag not in ("--explain", "--force"):
            log.note("ERROR", f"unknown argument {flag}; see --help")
    return host_name, "--force" in flags


def _receive(hook: Hook, host_name: str, data: bytes, force: bool) -> tuple[Host, Event]:
    from ix_hooks import hosts  # not loaded by a hook that is switched off
    from ix_hooks.events.payload import parse
    from ix_hooks.features.replying import take_note

    host = hosts.load(host_name)
    event = read_event(host, parse(data), hook.kinds[0])
    if not force:
        take_note(host, event, [hook])
    return host, event


def answer(hook: Hook, event: Event, log: Log, force: bool) -> tuple[Request, Reply]:
    """Let one hook answer an event. Raises Silence if it has nothing to say."""
    from ix_hooks.events.request import Request

    log.tool = event.tool
    if event.kind not in hook.kinds:
        raise Silence(f"{event.native_name} is not an event for this hook", "See --help")
    request = Request(event, log, force)
    if hook.needs_project:
        _ = request.project  # which is Silence outside one
    try:
        return request, _handle_if_sound(hook, request)
    except Exception as error:
        if not isinstance(error, Silence):
            request.after_crash(error)
        raise


def _handle_if_sound(hook: Hook, request: Request) -> Reply:
    """Let the hook answer, as far as it may while the settings have a fault."""
    if not hook.uses_store and not hook.tells_faults:
        return hook.handle(request)
    from ix_hooks.core.privacy.faults import describe_faults, is_untold

    if not (fault := describe_faults()):
        return hook.handle(request)
    from ix_hooks import hosts

    event = request.event
    is_seen = event.kind != AGENT_START and hosts.load(event.host).reaches_user(event)
    can_tell = hook.tells_faults and is_seen
    try:
        if hook.uses_store:
            raise Silence(fault)
        reply = hook.handle(request)
    except Silence:
        if can_tell and (request.force or is_untold()):
            return Reply(message=f"[ix] {fault}")
        raise
    if can_tell and (request.force or is_untold()):
        reply.message = f"[ix] {fault}\n{reply.message}".rstrip()
    return reply


def switched_off(hook: Hook) -> Silence | None:
    if not settings.HOOKS.is_on():
        return Silence("switched off by IX_HOOKS", "Unset it, or pass --force")
    if hook.switches and not any(switch.is_on() for switch in hook.switches):
        return Silence("switched off", f"Set {hook.switches[0].name}=on, or pass --force")
    return None


def read_stdin(timeout: float | None) -> bytes:
    chunks: list[bytes] = []
    size = 0
    try:
        while platform.has_input(timeout) and (chunk := os.read(0, 1 << 20)):
            chunks.append(chunk)
            if (size := size + len(chunk)) > MAX_PAYLOAD:
                raise Silence(f"the payload is larger than {MAX_PAYLOAD >> 20} MB")
    except OSError as error:
        raise Silence(f"cannot read stdin: {error.strerror}") from None
    return platform.as_utf8(b"".join(chunks))


def write_json(output: Table) -> None:
    from ix_hooks.core import quick_json  # not loaded by a hook that is switched off

    write(quick_json.dumps(output) + "\n")


def write(text: str) -> None:
    data = text.encode()
    while data:
        data = data[os.write(1, data) :]


def _usage(hook: Hook) -> str:
    switches = "".join(f"  {s.name} (now {s.value()})\n" for s in (*hook.switches, settings.HOOKS))
    return f"""Usage: {hook.name} [--explain] [--force] [--host NAME] < PAYLOAD

{hook.summary}
It reads one JSON payload on stdin, and prints one JSON reply or nothing.

Options:
  --explain  Say on stderr why it spoke or did not, and the remedy.
  --force    Ignore switches and once-per-session stamps, and claim none.
  --host     The host whose payload and reply these are: {DEFAULT_HOST} unless it is given.

Switches:
{switches}
Sample payload, for the project in the current directory:
  echo '{hook.sample}' | {hook.name} --force --explain
"""
