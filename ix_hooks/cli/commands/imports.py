"""`ix-hooks imports`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import listings
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, listing_options
from ix_hooks.cli.render import rendered, say
from ix_hooks.cli.render.rows import guess_mark, print_listing


def _print(answer: Answer) -> None:
    cells = [
        (row["path"] + guess_mark(row), f"line {row['site']['line']}", ", ".join(records.imported_names(row)))
        for row in answer["results"]
    ]
    print_listing(answer, "imported project file", ("File", "Imported at", "Names"), cells)
    if answer.aside["target"].key:
        say(f"These are the imports of the whole of {answer.aside['target'].path}")


@click.command("imports")
@listing_options
@rendered(text=_print, llm=records.imports)
def imports_command(**options: Any) -> Answer:
    """List the project's files that TARGET's file imports, with the names that it takes from each.

    JSON keys: as for callers, with one result for each file. That has its best site, and names.
    """
    return listings.imports(here(), **options)
