"""`ix-hooks mcp`."""

import os

import click

from ix_hooks.core.errors import IxError


@click.command("mcp")
@click.option(
    "--root", type=click.Path(exists=True, file_okay=False), default=".", help="The project, if not here."
)
@click.option(
    "--agent", default="mcp", show_default=True, metavar="NAME", help="The client's name, for scopes."
)
def mcp_command(root: str, agent: str) -> None:
    """Serve the tools to an MCP client, over stdio.

    It needs the `mcp` extra. `setup` does not register it in Claude Code, where a list of tools would cost
    tokens on every call.

    The caller's identity comes from --agent, and never from a tool's argument. Tools that change nothing are
    annotated as read-only. A call gives up after a minute, unless it maps the project, and an answer is cut
    at 30,000 characters, or about 7,500 tokens.
    """
    try:
        from ix_hooks.servers.mcp import serve
    except ImportError as error:
        raise IxError(
            f"the MCP SDK does not load ({error})", "Install ix-hooks with the [mcp] extra"
        ) from None
    serve(os.path.abspath(root), agent or "mcp")
