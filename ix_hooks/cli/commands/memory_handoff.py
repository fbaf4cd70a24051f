"""`ix-hooks memory handoff`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.records import record
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import rendered, say, say_lines

_NONE = "No session of this project has work to hand over. `ix-hooks learn` reads past transcripts."


def _print_handoff(found: Answer) -> None:
    if not found["session"]:
        say(_NONE)
        return
    say_lines([f"Session {found['session']}", *found["text"].split("\n")])


def _records(found: Answer) -> list[str]:
    if not found["session"]:
        return [record("handoff", note=_NONE)]
    return [record("handoff", **found)]


@click.command("handoff")
@click.option("--session", metavar="ID", default="", help='Default: the one that "continue" would get here.')
@click.option("--agent", default="", metavar="NAME", help="Act with this agent's access.")
@rendered(text=_print_handoff, llm=_records)
def handoff_command(session: str, agent: str) -> Answer:
    """Show a session's task, where it stood, and what is left.

    JSON keys: session, time, branch, text. If there is no record, text is empty and the others are null.
    """
    from ix_hooks.api.memory.handoff import handoff  # which the other commands need not wait for

    return handoff(here().access(agent), session)
