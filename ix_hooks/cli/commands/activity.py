"""`ix-hooks activity`."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

import click

from ix_hooks.api.activity import list_activity
from ix_hooks.api.answers import PAGE, Answer, Row
from ix_hooks.api.records import record
from ix_hooks.cli.inputs import here, limit_option
from ix_hooks.cli.render import rendered, say
from ix_hooks.core.text import count
from ix_hooks.events.event import MAIN_AGENT

_DECISIONS = {"deny": "denied the call", "ask": "asked you first"}


def _heading(row: Row) -> str:
    about = [count(row["tokens"], "token"), f"{row['milliseconds']} ms"]
    if row["decision"]:
        about.insert(0, _DECISIONS[row["decision"]])
    if row["agent"] != MAIN_AGENT:
        about.insert(0, f"agent {row['agent']}")
    local = datetime.fromisoformat(row["time"]).astimezone()
    return f"{local:%Y-%m-%d %H:%M:%S}  {row['hook']} ({', '.join(about)})"


def _print(answer: Answer) -> None:
    for session, rows in groupby(answer["results"], key=lambda row: row["session"]):
        say(f"Session {session}")
        for row in rows:
            say(f"  {_heading(row)}")
            for line in row["text"].split("\n"):
                say(f"    {line}")
    if answer["truncated"]:
        say(f"{answer['total'] - len(answer['results'])} earlier; raise --limit to see them")
    if answer["note"]:
        say(f"{answer['note']}.")


def _records(answer: Answer) -> Iterator[str]:
    rows = answer["results"]
    yield record(
        "activity", shown=len(rows), total=answer["total"], truncated=answer["truncated"], note=answer["note"]
    )
    yield from (record("entry", **row) for row in rows)


@click.command("activity")
@click.option("--session", metavar="ID", default="", help="Only this session. The id's beginning will do.")
@limit_option(PAGE, "entries to show, the latest ones")
@rendered(text=_print, llm=_records)
def activity_command(session: str, limit: int) -> Answer:
    """List what each hook told the model.

    It covers all the work trees of this repository, or this folder outside one, and needs no debug log.

    An entry is the context that was delivered, or the reason for denying a call or asking you about it. What
    a host drops is left out, and so is a message that only you see. A hook that is run with --force, or
    without a session, records nothing. The line that OpenClaw adds to every system prompt is listed once in a
    session, as ix-openclaw.

    An entry is cut at 10,000 characters. A session keeps up to 256 KB, and up to 200 sessions are kept.

    JSON keys: results, total, truncated, and note, which says why nothing is being recorded or why the list
    is empty. A result has:

    \b
      time           ISO, in UTC; the text format shows local time
      session, hook  Where it was said, and by which hook
      text           What was said, with credentials masked
      agent          A subagent's id, OpenClaw's name for the agent, or main
      decision       deny, ask or empty
      tokens         The size, at four characters a token
      milliseconds   The hook's time, without the interpreter's start

    In Python, `ix_hooks.api.activity.list_activity` returns the same.
    """
    return list_activity(here().access(), session, limit)
