"""`ix-hooks disable` and `ix-hooks enable`."""

import click

from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import say
from ix_hooks.core.privacy import switches


@click.command("disable")
@click.argument("directory", metavar="[DIR]", required=False)
def disable_command(directory: str | None) -> None:
    """Silence every hook in one repository and its work trees.

    Commands still work there. What is said meanwhile is never learnt, even after `enable`. A submodule or a
    nested repository is a repository of its own.
    """
    project = here().project_at(directory)
    switches.disable(project)
    say(f"Hooks are disabled for {project.root}. `ix-hooks enable` undoes that.")


@click.command("enable")
@click.argument("directory", metavar="[DIR]", required=False)
def enable_command(directory: str | None) -> None:
    """Undo `disable`."""
    project = here().project_at(directory)
    switches.enable(project)
    say(f"Hooks are enabled for {project.root}.")
