"""Calls a tool for a host. As a program, it takes `{name, arguments, agent}` on stdin."""

import json
import sys

from ix_hooks.core import causes, context, settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.log import Log
from ix_hooks.core.redact import redact
from ix_hooks.core.text import printable
from ix_hooks.events.event import Event
from ix_hooks.events.request import Request
from ix_hooks.servers.tools.table import TOOLS
from ix_hooks.servers.tools.tool import MAX_ANSWER, Answer


def call(name: str, arguments: object, caller: Event) -> Answer:
    """Answer a call. Who calls, and from where, is the host's word in `caller`, and never an argument."""
    if name not in TOOLS:
        return Answer(f"There is no tool called {name}.", True)
    if not isinstance(arguments, dict | None):
        return Answer(f"{name}: the arguments must be an object.", True)
    with context.Context(context.current().overrides) as own:
        try:
            # Forced, since a tool is asked for: `ix-hooks disable` silences only hooks.
            request = Request(caller, Log(name, settings.DEBUG_LOG.value(), explain=False), force=True)
            text, is_error = TOOLS[name].answer(request, arguments or {})
        except IxError as error:
            text, is_error = printable(f"{name}: {error}"), True
        except Exception as error:
            text, is_error = printable(redact(f"{name}: {causes.explain(error)}")), True
    if len(text) > MAX_ANSWER:
        text = f"{text[:MAX_ANSWER]}\n… cut here. Ask for less."
    return Answer("\n".join([text, *map(printable, own.notices)]), is_error)


def main() -> None:
    asked, event = json.load(sys.stdin), Event()
    event.agent_name = asked["agent"]
    json.dump(call(asked["name"], asked["arguments"], event), sys.stdout)


if __name__ == "__main__":
    main()
