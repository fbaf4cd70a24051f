"""`ix-hooks salvage`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.upkeep.salvaging import salvage
from ix_hooks.cli.render import summarised
from ix_hooks.core.text import count


@click.command("salvage")
@summarised("salvage")
def salvage_command() -> Answer:
    """Bring back what can still be read in damaged databases.

    A damaged memory.db or lessons.db is renamed to NAME.damaged-TIME, and a new one is begun. This copies
    every memory, exchange and lesson that is still readable, and leaves the damaged files for you to delete.

    What stood in the lost part is gone, so keep an export of what you cannot lose. Lessons' statistics,
    lessons from a relay and the record of what was forgotten do not come back.

    JSON keys: items, lessons.
    """
    counts, files = salvage()
    sentence = (
        f"Brought back {count(counts['items'], 'item')} and {count(counts['lessons'], 'lesson')} from "
        f"{' and '.join(files)}. Check what is missing before you delete anything: `ix-hooks learn` reads "
        "past transcripts again, and the `.recover` command of sqlite3 may find more."
    )
    return Answer(counts, sentence=sentence if files else "No database is damaged.")
