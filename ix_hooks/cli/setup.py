"""`ix-hooks setup`."""

import click

from ix_hooks.cli.output import say
from ix_hooks.core import config
from ix_hooks.core.errors import IxError
from ix_hooks.hosts import claude_code


@click.command("setup")
@click.argument("host", type=click.Choice(["claude-code"]))
@click.option("--remove", is_flag=True, help="Take the plugin out again.")
def setup_command(host: str, remove: bool) -> None:
    """Register the plugin with a host. Run it again after an upgrade."""
    if remove:
        removed = claude_code.remove()
        say(
            "Removed the plugin from Claude Code."
            if removed
            else "The plugin was not installed in Claude Code."
        )
        return
    if claude_code.is_plugins_own_command():
        raise IxError(
            "this copy came with the plugin, which is installed already. There is nothing to set up"
        )
    claude_code.install()
    say("Installed the plugin in Claude Code. It starts with your next session.")
    say(f"Search hints and edit reports are off until you switch them on in {config.path()}:")
    say("  grep_intercept = true")
    say("  edit_dependents = true")
