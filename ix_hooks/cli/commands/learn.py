"""`ix-hooks learn`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.learning import learn_transcripts
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import summarised
from ix_hooks.cli.render.text import progress_bar
from ix_hooks.core.text import count
from ix_hooks.events.event import MAIN_AGENT


@click.command("learn")
@click.argument("files", metavar="[TRANSCRIPT]...", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@summarised("learn")
def learn_command(files: tuple[str, ...]) -> Answer:
    """Learn from the hosts' past transcripts.

    It reads those given, or all of this project's. Reading one twice stores nothing twice. What was erased,
    or said while learning was off, is skipped.

    JSON keys: transcripts, exchanges, lessons, which are counts.
    """
    with progress_bar(least=2) as progress:
        counts = learn_transcripts(here().access(MAIN_AGENT), files, progress)
    new = f"{count(counts['exchanges'], 'new exchange')}, {count(counts['lessons'], 'new lesson')}"
    return Answer(counts, sentence=f"Read {count(counts['transcripts'], 'transcript')}: {new}.")
