"""`ix-hooks clean`."""

from collections.abc import Iterator

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.records import record
from ix_hooks.cli.render import rendered, say
from ix_hooks.core.text import count
from ix_hooks.graph.index.cleanup import remove_leftovers


def _print(answer: Row) -> None:
    if not answer["results"]:
        say("Nothing to remove: every graph has its project.")
        return
    for row in answer["results"]:
        say(f"  {row['root']}" if row["root"] else f"  {row['path']} (unreadable)")
    verb = "Would remove" if answer["dryRun"] else "Removed"
    say(f"{verb} {count(len(answer['results']), 'graph')}, {answer['bytes'] / 1e6:.1f} MB.")


def _records(answer: Row) -> Iterator[str]:
    yield record("clean", graphs=len(answer["results"]), bytes=answer["bytes"], dry_run=answer["dryRun"])
    yield from (record("graph", **row) for row in answer["results"])


@click.command("clean")
@click.option("--dry-run", is_flag=True, help="Only list them.")
@rendered(text=_print, llm=_records)
def clean_command(dry_run: bool) -> Row:
    """Remove graphs that are unreadable or have lost their project.

    It leaves one that a map is writing. Without this command, old files are removed at these times:

    \b
    Copies of uncommitted files         After an idle day
    Session state and activity          After 14 days
    The graph of a removed work tree    At the next map
    The graph of another lost folder    After 14 days
    The record of failed commands       After a year
    The debug log                       At 32 MB it becomes FILE.1
    Backups from before a migration     All but the last two; all at a `forget`

    JSON keys: bytes, dryRun, results (root, path, bytes).
    """
    leftovers = list(remove_leftovers(dry_run))
    rows = [{"root": old.root or None, "path": str(old.directory), "bytes": old.size} for old in leftovers]
    return {"results": rows, "bytes": sum(old.size for old in leftovers), "dryRun": dry_run}
