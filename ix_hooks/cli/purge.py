"""`ix-hooks purge`."""

import os
import shutil
import sys
from pathlib import Path

import click

from ix_hooks.cli.kept import current_access
from ix_hooks.cli.output import say
from ix_hooks.core import dirs, wreck
from ix_hooks.core.errors import IxError
from ix_hooks.core.session import sessions_in
from ix_hooks.core.text import printable
from ix_hooks.lessons import keeping, state
from ix_hooks.lessons.relay import keys
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory import memories
from ix_hooks.memory.schema import MEMORY
from ix_hooks.memory.scopes import DOCUMENTS, OF_AGENT, Access, access_at


@click.command("purge")
@click.option("--project", "of_project", is_flag=True, help="What is kept for this repository.")
@click.option(
    "--all", "everything", is_flag=True, help="What is kept for every project, and the relay's keys."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def purge_command(of_project: bool, everything: bool, yes: bool) -> None:
    """Erase memories, exchanges, lessons and graphs. Settings and installed plugins stay."""
    if of_project == everything:
        raise click.UsageError("Give either --project or --all")
    access = None if everything else current_access()
    whose = access.repository if access else "every project, and the relay's keys"
    if not yes and not _confirmed(f"Erase for good all that is kept for {whose}?"):
        raise IxError("nothing was erased. Answer y, or give --yes")
    if access:
        _purge_project(access)
    else:
        _purge_all()
    say(f"Erased all that was kept for {whose}.")


def _confirmed(question: str) -> bool:
    click.echo(f"{printable(question)} [y/N] ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _purge_project(access: Access) -> None:
    def is_ours(scope: str) -> bool:
        if scope.startswith(DOCUMENTS):  # of any of its work trees
            return access_at(scope.removeprefix(DOCUMENTS)).own == access.own
        return scope.partition(OF_AGENT)[0] == access.own

    memories.purge([access.own, *filter(is_ours, memories.all_scopes())])
    keeping.purge(access.repository)
    for directory in (*sessions_in(access.directory), *([access.project.cache] if access.project else [])):
        shutil.rmtree(directory, ignore_errors=True)


def _purge_all() -> None:
    """By name, because on macOS the settings and the plugin share these directories."""
    for database in (MEMORY, LESSONS):
        database.erase()
    for file in (keys.path(), state.trial_notes()):
        dirs.remove(file)
    for copy in Path(dirs.location("data")).glob(f"{wreck.SCRATCH}*"):
        shutil.rmtree(copy, ignore_errors=True)
    for kind, name in (("cache", "graphs"), ("state", "sessions"), ("state", "projects"), ("data", "told")):
        shutil.rmtree(os.path.join(dirs.location(kind), name), ignore_errors=True)
