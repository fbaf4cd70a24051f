"""`/xp` and `openclaw agentxp`, which answer as the same verbs of `ix-hooks lessons` do in a pipe."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any

import click

from ix_hooks.api import lessons, sharing
from ix_hooks.api.records import lessons as views
from ix_hooks.api.workspace import Workspace
from ix_hooks.core import causes, context
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.privacy import switches
from ix_hooks.core.text import printable
from ix_hooks.events.event import Event
from ix_hooks.events.payload import Table
from ix_hooks.hosts.openclaw.options import CHAT, TERMINAL
from ix_hooks.lessons import reports
from ix_hooks.lessons.relay import publishing
from ix_hooks.servers.tools.tool import Answer

_View = Callable[[Any], Iterable[str]]
# By verb: the question, and its lines as text and as records.
_REPORTS: dict[str, tuple[Callable[..., Any], _View, _View]] = {
    "status": (reports.status, reports.status_lines, views.status_records),
    "diagnose": (reports.diagnose, views.diagnosis_lines, views.diagnosis_records),
    "distill": (lessons.merge, views.merge_lines, views.merge_lines),
}


def answer(event: Event, given: Table) -> Answer:
    """Run as a command and not as a hook: the user hears of every failure and notice."""
    run = _chat if event.native_name == "command" else _terminal
    with context.Context(context.current().overrides) as request:
        try:
            text, is_error = run(event, given)
        except Exception as error:
            text, is_error = f"ix-hooks: {printable(str(causes.explain(error)))}", True
    notices = (f"ix-hooks: {printable(notice)}" for notice in request.notices)
    return Answer("\n".join([text.strip(), *notices]).strip(), is_error)


def _chat(event: Event, given: Table) -> Answer:
    """Answer `/xp`. The chat's words are never options, and `unpublish` alone takes an id."""
    verb, *rest = str(given.get("args") or "").split() or ["status"]
    verb = verb.lower()
    if verb not in CHAT:
        return Answer(f"Usage: /xp {'|'.join(CHAT)}", is_error=True)
    if verb == "pause":
        switches.pause_lessons()
        return Answer(views.PAUSED)
    if verb == "resume":
        switches.resume_lessons()
        return Answer(views.RESUMED)
    if verb == "unpublish":
        result = publishing.unpublish(rest[0] if rest else "")
        return Answer(printable(result["message"]), sharing.is_undone(result))
    return Answer("\n".join(reports.status_lines(reports.status(_workspace(event).access().repository))))


def _terminal(event: Event, given: Table) -> Answer:
    words = given.get("words")
    if not (isinstance(words, list) and words):
        words = ["status"]
    verb, *rest = map(str, words)
    if verb not in TERMINAL:
        return Answer(f"Usage: openclaw agentxp {'|'.join(TERMINAL)}", is_error=True)
    parsed = _parse(verb, rest)
    options = parsed.params
    if options["help"]:
        return Answer(parsed.get_help())
    if verb != "export":
        return Answer("\n".join(_report(verb, _workspace(event).access().repository, options)))
    exported = lessons.export(_workspace(event).access().repository)
    # Our own stdout carries the bridge's reply, so what is meant for the user's goes inside that.
    if options["output"] in (None, "-", "/dev/stdout"):
        return Answer(exported.decode())
    # The command is about the workspace, but a file is named from where the user is.
    _workspace(event).save(os.path.join(str(given.get("cwd") or ""), options["output"]), [exported])
    return Answer("")


def _report(verb: str, repository: str, options: Table) -> Iterable[str]:
    ask, text, llm = _REPORTS[verb]
    report = ask(repository, dry_run=True) if options.get("dry_run") else ask(repository)
    if options["json"] or options["format"] == "json":
        return [json.dumps(report)]
    return llm(report) if options["format"] == "llm" else text(report)


def _parse(verb: str, words: list[str]) -> click.Context:
    """Read the options that this verb of `ix-hooks lessons` takes, and the host's own `--json`."""
    styles = ["json"] if verb == "export" else ["text", "json", "llm"]
    options: list[click.Parameter] = [
        click.Option(["--format"], type=click.Choice(styles, case_sensitive=False), default=styles[0]),
        click.Option(["--json"], is_flag=True, help="The same as --format json."),
        click.Option(["--help", "-h"], is_flag=True, help="Show this message."),
    ]
    if verb == "distill":
        options.append(click.Option(["--dry-run"], is_flag=True, help="Only list them."))
    if verb == "export":
        options.append(click.Option(["--output", "-o"], metavar="FILE", help="Write there."))
    command = click.Command(verb, params=options, add_help_option=False)
    try:
        return command.make_context(f"openclaw agentxp {verb}", words)
    except click.UsageError as error:
        raise IxError(error.format_message().rstrip("."), f"See `ix-hooks lessons {verb} --help`") from None


def _workspace(event: Event) -> Workspace:
    """Give the workspace, or the root until the host makes it at the first turn: it has no lessons yet."""
    return Workspace(real_path(event.cwd) if os.path.isdir(event.cwd or ".") else os.sep)
