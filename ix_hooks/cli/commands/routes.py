"""`ix-hooks routes`."""

from typing import Any

import click

from ix_hooks.api.answers import PAGE, Answer
from ix_hooks.api.queries import routes
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import here, limit_option
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import showing
from ix_hooks.core.text import count


def _print(answer: Answer) -> None:
    summary = answer["summary"]
    say(f"{count(summary['total'], 'route')}{showing(summary['shown'], summary['total'])}")
    rows = [(r["method"], r["route"], r["handler"], f"{r['path']}:{r['line']}") for r in answer["results"]]
    print_table(("Method", "Route", "Handler", "Place"), rows)
    if summary["inTests"]:
        say(f"Not listed: {count(summary['inTests'], 'route')} in tests, which --tests adds")
    if not summary["total"]:
        say(records.UNREAD_ROUTES)


@click.command("routes")
@click.argument("pattern", required=False)
@limit_option(PAGE)
@click.option("--all", "everything", is_flag=True, help="Show every row.")
@click.option("--tests", is_flag=True, help="Also list the routes that tests declare.")
@rendered(text=_print, llm=records.routes)
def routes_command(**options: Any) -> Answer:
    """List the routes that the project serves, with their prefixes and their handlers.

    PATTERN is a part of a route's path, name or handler, or a URL that it serves. A method may come first, as
    in "POST /shelves/3".

    A route is listed once for each method and each place where it is mounted, with its parameters as its
    framework writes them. Its method is ANY if it takes all. A prefix that is unknown, such as a setting from
    the environment, is taken to be empty. Where the handler has no name or is not the project's, the place is
    that of the declaration.

    JSON keys: results (method, route, handler, the handler's path and line, name, framework, declared),
    summary (total, shown, truncated, inTests).
    """
    return routes.routes(here(), **options)
