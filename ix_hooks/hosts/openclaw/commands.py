"""What is asked for by name in OpenClaw: a tool, `/xp` in the chat, and `openclaw agentxp`."""

import os

from ix_hooks.events.event import Event
from ix_hooks.events.openclaw import Table
from ix_hooks.hosts.tools.calling import call
from ix_hooks.hosts.tools.tool import Answer, command_line

CHAT = ("status", "pause", "resume", "unpublish")
TERMINAL = ("status", "diagnose", "distill", "export")


def answer(event: Event, given: Table) -> Table:
    if event.host_name == "tool_execute":
        result = call(str(given.get("name")), given.get("params"), event)
    elif event.host_name == "command":
        verb, *rest = str(given.get("args") or "").split() or ["status"]
        # The chat's words are never options. `unpublish` alone takes an id.
        operands = ["--", *rest[:1]] if verb.lower() == "unpublish" else []
        result = _lessons("/xp", CHAT, verb.lower(), operands, event)
    else:
        words = given.get("words")
        verb, *rest = map(str, words) if isinstance(words, list) and words else ["status"]
        for place, word in enumerate(rest[:-1]):
            if word in ("--output", "-o"):  # the command runs in the workspace, and the user may be elsewhere
                rest[place + 1] = os.path.join(str(given.get("cwd") or ""), rest[place + 1])
        result = _lessons("openclaw agentxp", TERMINAL, verb, rest, event)
    return {"text": result.text, "isError": result.is_error}


def _lessons(name: str, verbs: tuple[str, ...], verb: str, rest: list[str], event: Event) -> Answer:
    if verb not in verbs:
        return Answer(f"Usage: {name} {'|'.join(verbs)}", is_error=True)
    return command_line(event.cwd, "lessons", verb, *rest)
