"""`ix-hooks setup`."""

import click

from ix_hooks.cli.output import say
from ix_hooks.core.errors import IxError
from ix_hooks.hosts import claude_code
from ix_hooks.hosts.rivals import find_rivals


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
    say("Search hints and edit reports are off until you switch them on:")
    say("  ix-hooks config grep_intercept on")
    say("  ix-hooks config edit_dependents on")
    for rival in find_rivals(claude_code.installed_plugins()):
        say(f"Warning: {rival.problem}. {rival.remedy}")
