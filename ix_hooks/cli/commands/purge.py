"""`ix-hooks purge`."""

import sys

import click

from ix_hooks.api.purging import purge_all, purge_repository
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import say
from ix_hooks.core.errors import IxError
from ix_hooks.core.text import printable


@click.command("purge")
@click.option("--project", "of_project", is_flag=True, help="What is kept for this repository's work trees.")
@click.option(
    "--all", "everything", is_flag=True, help="What is kept for every project, and the relay's keys."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def purge_command(of_project: bool, everything: bool, yes: bool) -> None:
    """Erase memories, exchanges, lessons and graphs.

    Documents and the record of activity go too, and nothing that was said before is learnt again. Settings,
    installed plugins, the hosts' transcripts and your debug log stay.

    --project also drops the graph and documents of any folder that is gone, which may have been one of its
    work trees. It leaves what is kept of an earlier, unrelated repository at the same path.

    After --all, a lesson that you have published can no longer be withdrawn, since that takes the relay's
    keys.
    """
    if of_project == everything:
        raise click.UsageError("Give either --project or --all")
    access = None if everything else here().access()
    whose = access.repository if access else "every project, and the relay's keys"
    if not yes and not _confirmed(f"Erase for good all that is kept for {whose}?"):
        raise IxError("nothing was erased", "Answer y, or give --yes")
    if access:
        purge_repository(access)
    else:
        purge_all()
    say(f"Erased all that was kept for {whose}.")


def _confirmed(question: str) -> bool:
    click.echo(f"{printable(question)} [y/N] ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
