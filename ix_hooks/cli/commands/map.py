"""`ix-hooks map`."""

import atexit
import gc

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import index
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import print_records, rendered


def _print(answer: Answer) -> None:
    print_records(records.map_report(answer))


@click.command("map")
@click.argument("directory", metavar="[DIR]", required=False)
@click.option("--full", is_flag=True, help="Read every file again, changed or not.")
@click.option("--silent", is_flag=True, help="Print nothing on stdout.")
@rendered(text=_print, llm=records.map_project)
def map_command(directory: str | None, full: bool, silent: bool) -> Answer:
    """Bring the graph up to date.

    DIR stands for its git repository. A folder outside git, or one that git ignores, becomes a project.

    Every query does this first. If another map holds the graph for over three seconds, the query answers from
    the previous graph and says so.

    Outside git, .gitignore files are read directly. Source may be UTF-8, UTF-16, UTF-32, Latin-1 or an
    encoding that a `coding` comment declares, with any line ends. A file with a syntax error is indexed
    without the faulty part. A file is a test if its name or a folder above it says so. C and C++ are read
    without a build, so a call gets a guess for each variant of an #if.

    On Windows, an edit that keeps a file's size and modification time needs --full.

    JSON keys: root, file_count, symbol_count, edge_count, map_rev, read, removed, linked, skipped, unindexed.
    """
    atexit.register(gc.freeze)  # the collections of the exit would add a tenth to a small update
    answer = index.map_project(here(), directory, full, silent)
    if silent:
        click.get_current_context().exit()
    return answer
