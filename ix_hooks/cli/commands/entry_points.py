"""`ix-hooks entry-points`."""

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
    say(f"{count(summary['total'], 'entry point')}{showing(summary['shown'], summary['total'])}")
    rows = [
        (f"{row['path']}:{row['line']}", row["qualifiedName"], row["reason"]) for row in answer["results"]
    ]
    print_table(("Place", "Name", "Why"), rows)
    if answer["routeFiles"]:
        say(f"{count(summary['routes'], 'route')}, which `ix-hooks routes` lists. Most are declared in:")
        cells = [(row["path"], count(row["routes"], "route")) for row in answer["routeFiles"]]
        print_table(("File", "Routes"), cells)


@click.command("entry-points")
@limit_option(PAGE)
@rendered(text=_print, llm=records.entry_points)
def entry_points_command(**options: Any) -> Answer:
    """List where the project's programs begin, and the files that declare its routes.

    It finds main functions, what packaging files name, and the files that frameworks start from.

    JSON keys: results (name, kind, path, line, reason), routeFiles (path, routes), summary (total, shown,
    truncated, routes).
    """
    return routes.entry_points(here(), **options)
