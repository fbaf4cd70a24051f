"""`ix-hooks inventory`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import structure
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import KINDS, choice, here, limit_option
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import showing


def _print(answer: Answer) -> None:
    say(f"{answer['total']} of kind {answer['kind']}{showing(answer['shown'], answer['total'])}")
    rows = [(path, ", ".join(names)) for path, names in answer.aside["qualified"].items()]
    print_table(("File", "Names"), rows)


@click.command("inventory")
@choice("--kind", required=True, of=KINDS, help="What to list.")
@click.option("--path", default="", metavar="TEXT", help="Only files whose path contains this.")
@limit_option(50, "entries to show")
@rendered(text=_print, llm=records.inventory)
def inventory_command(**options: Any) -> Answer:
    """List the files or definitions of one kind, by file.

    JSON keys: kind, scope, total, shown, truncated, byFile (path, items).
    """
    return structure.inventory(here(), **options)
