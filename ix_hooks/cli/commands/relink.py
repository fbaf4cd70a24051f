"""`ix-hooks relink`."""

import os

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.upkeep.relinking import relink
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import summarised
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.text import count


@click.command("relink")
@click.argument("old", metavar="[OLD_PATH]", required=False)
@summarised("relink")
def relink_command(old: str | None) -> Answer:
    """Bring here what was kept for this repository's old path.

    Run it in a repository that has moved, or that was wrongly taken for another, to bring along its memory,
    lessons and activity. OLD_PATH may be left out if the folder kept its name.

    JSON keys: old, items, lessons.
    """
    path, items, lessons = relink(here().access(), real_path(os.path.expanduser(old)) if old else "")
    sentence = f"Moved {count(items, 'item')} and {count(lessons, 'lesson')} from {path}."
    return Answer({"old": path, "items": items, "lessons": lessons}, sentence=sentence)
