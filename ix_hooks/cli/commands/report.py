"""`ix-hooks report`."""

import gc
import os
import webbrowser
from pathlib import Path

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.report.contents import contents
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import summarised
from ix_hooks.cli.render.report import can_draw, html_page
from ix_hooks.core.context import notify

_PRIVATE = "It is private: it holds conversations and memories, and `forget` does not reach it."


@click.command("report")
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False),
    help="Write the page here.  [default: beside the graph, outside the project]",
)
@click.option("--open", "opens", is_flag=True, help="Open it in your browser.")
@click.option(
    "--base",
    metavar="[REV]",
    is_flag=False,
    flag_value="",
    help="Add the review of this branch, against its merge base with REV or else with the main branch.",
)
@click.option(
    "--activity",
    is_flag=True,
    help="Add what the hooks told the agent, and the memories and lessons. That makes the page private.",
)
@summarised("report")
def report_command(output: str | None, opens: bool, base: str | None, activity: bool) -> Answer:
    """Write one HTML page that shows the codebase, a branch, and what the hooks did.

    It needs no server and makes no request. Without --activity it holds no conversation or memory.
    """
    workspace = here()
    # A name of its own, so that a private page never takes the place of one that is being shared.
    name = "report-private.html" if activity else "report.html"
    path = os.path.abspath(output or os.path.join(workspace.project.cache, name))
    gc.disable()  # all that is read stays in use, and scanning it again and again would add a third
    page = html_page(contents(workspace, base, activity))
    workspace.save(path, [page])
    if not can_draw():
        notify("the page has tables, and no pictures. For those, install ix-hooks with its `report` extra")
    if opens and not webbrowser.open(Path(path).as_uri()):
        notify("no browser could be started, so open the file yourself")
    return Answer(
        {"path": path, "bytes": len(page), "private": activity},
        sentence=f"Wrote {path} ({len(page) / 1e6:.1f} MB)",
        remarks=[_PRIVATE] if activity else [],
    )
