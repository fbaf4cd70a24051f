"""`ix-hooks callees`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import listings
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, listing_options
from ix_hooks.cli.render import rendered, say
from ix_hooks.cli.render.rows import guess_mark, print_listing
from ix_hooks.core.text import count


def _print(answer: Answer) -> None:
    cells = []
    for row in answer["results"]:
        used_at = f"line {row['site']['line']}"
        if row["siteCount"] > 1:
            used_at += f" and {row['siteCount'] - 1} more"
        defined_at = f"{row['path']}:{row['lineStart']}"
        cells.append((row["qualifiedName"], defined_at, row["relation"] + guess_mark(row), used_at))
    print_listing(answer, "definition", ("Name", "Defined at", "Use", "Used at"), cells)
    if unknown := answer["summary"]["unknownReceivers"]:
        say(f"Not listed: {count(unknown, 'method call')} on a receiver of unknown type")


@click.command("callees")
@listing_options
@rendered(text=_print, llm=records.callees)
def callees_command(**options: Any) -> Answer:
    """List the project's definitions that TARGET calls or otherwise uses.

    Calls come first, fields after other uses, and guesses last. For a class or a file, it lists what that
    uses outside itself.

    JSON keys: as for callers, with one result for each definition. That has its best site, and siteCount.
    """
    return listings.callees(here(), **options)
