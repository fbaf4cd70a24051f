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

    It needs no server and makes no request. Without --activity it holds no conversation or memory. The file
    has mode 0600, and gives a line of configuration by its place alone.

    \b
      Map             The subsystems or folders, and which uses which
      A definition    Its callers, callees, nearest tests and mentions
      Hot spots       The 150 files most used, often changed and little tested
      Cycles, Routes  What smells and routes list
      Branch          The review, as a picture
      Activity        What the agent was told, its cost, what became of each
                      break, and the memories and lessons

    Every picture has a list beside it for the keyboard, and the view and the theme are in the URL. A crowded
    picture has at most 30 boxes and only the chief arrows; point at a box to see all of its own. The key /
    goes to the search.

    The page is coarser than the commands. A definition has up to three mentions, and one inside a function
    counts as that function. Its nearest tests are test code within eight calls that nothing else calls, so a
    setUp may be among them. A function counts as tested within three calls of a test, which is not line
    coverage: what a framework calls counts as untested. Activity has only the runs in which a hook spoke; the
    log command times them all.

    A reported break is fixed if verify, against the commit of that time, no longer finds it. It is not known
    if:

    \b
      - its work tree is gone, is in a merge or rebase, or has left commits of
        that work on another branch;
      - verify has doubts of its file, or cannot read a changed source file;
      - a break that was never reported may be the same one, edited or moved;
      - the turn changed a file that had uncommitted work, and the reported
        line still stands;
      - five later commits had breaks too.

    JSON keys: path, bytes, private.
    """
    workspace = here()
    # A name of its own, so that a private page never takes the place of one that is being shared.
    name = "report-private.html" if activity else "report.html"
    path = os.path.abspath(output or os.path.join(workspace.project.cache, name))
    gc.disable()  # all that is read stays in use, and scanning it again and again would add a third
    page = html_page(contents(workspace, base, activity))
    workspace.save(path, [page])
    if not can_draw():
        notify("the page lacks its two charts. For those, install ix-hooks with its `report` extra")
    if opens and not webbrowser.open(Path(path).as_uri()):
        notify("no browser could be started, so open the file yourself")
    return Answer(
        {"path": path, "bytes": len(page), "private": activity},
        sentence=f"Wrote {path} ({len(page) / 1e6:.1f} MB)",
        remarks=[_PRIVATE] if activity else [],
    )
