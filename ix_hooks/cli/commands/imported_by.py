"""`ix-hooks imported-by`."""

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
    rows = answer["results"]
    cells = [(f"{r['path']}:{r['site']['line']}{guess_mark(r)}", r["site"]["snippet"]) for r in rows]
    print_listing(answer, "importing file", ("Site", "Code"), cells)
    if others := answer["summary"]["otherUsers"]:
        say(f"Also used in {count(others, 'file')} with no import of its own; see `ix-hooks callers`")


@click.command("imported-by")
@listing_options
@rendered(text=_print, llm=records.imported_by)
def imported_by_command(**options: Any) -> Answer:
    """List the files that import TARGET: a file, or a definition by its name.

    An import of a Go package is recorded against just one of its files. For the others, use callers or
    depends.

    JSON keys: as for callers, with one result for each file. summary.otherUsers counts the files that use
    TARGET without importing it.
    """
    return listings.imported_by(here(), **options)
