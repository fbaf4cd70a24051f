"""`ix-hooks trace`."""

from itertools import pairwise
from typing import Any

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.queries import navigation
from ix_hooks.api.records.navigation import label, sides, trace
from ix_hooks.cli.inputs import choice, complete_target, here, integer, path_option, pick_option
from ix_hooks.cli.render import Branch, print_table, print_tree, rendered, say, trees
from ix_hooks.cli.render.mermaid import Diagram
from ix_hooks.graph.query.steps import EDGE_KINDS
from ix_hooks.graph.query.walks import CAP, DEPTH, MAX_DEPTH, PATH_CAP

_CAVEATS = {"certain": "", "likely": ", which is only likely", "guess": ", which rests on a guess"}


def _print(answer: Row) -> None:
    if "to" in answer:
        _print_path(answer)
        return
    target = answer["target"]
    for side, rows, summary in sides(answer):
        print_tree(
            Branch(f"{side.capitalize()} of {label(target)}", trees.where(target), trees.branches(rows))
        )
        if not rows:
            say("  nothing that the graph knows of")
        elif notice := trees.limit_notice(summary["truncated"], summary["depth_limited"]):
            say(notice)


def _print_path(answer: Row) -> None:
    if not answer["path"]:
        say(_no_path(answer))
        return
    caveat = _CAVEATS[answer["summary"]["confidence"]]
    say(f"Path from {label(answer['from'])} to {label(answer['to'])}{caveat}:")
    cells = []
    for row in answer["path"]:
        step = trees.step(row) if "rel" in row else "start"
        site = f"from line {row['site']['line']}" if "site" in row else ""
        cells.append((step, label(row), trees.where(row), site))
    print_table(("Step", "Name", "Defined at", "Site"), cells)


def _no_path(answer: Row) -> str:
    ends = f"from {label(answer['from'])} to {label(answer['to'])}"
    if answer["summary"]["truncated"]:
        return f"No path {ends} within the limits; raise --depth or --cap"
    return f"The graph has no path {ends}. It cannot see dynamic calls; try the other way round too"


def _draw(answer: Row) -> None:
    if "to" in answer:
        _draw_path(answer)
        return
    diagram = Diagram()
    trees.draw_node(diagram, answer["target"], marked=True)
    for side, rows, summary in sides(answer):
        trees.draw_tree(diagram, answer["target"], rows)
        if notice := trees.limit_notice(summary["truncated"], summary["depth_limited"]):
            diagram.note(f"{side.capitalize()}. {notice}")
    diagram.print()


def _draw_path(answer: Row) -> None:
    diagram, steps = Diagram("TD"), answer["path"] or [answer["from"], answer["to"]]
    for end in (steps[0], steps[-1]):
        trees.draw_node(diagram, end, marked=True)
    for before, row in pairwise(answer["path"]):
        trees.draw_tree(diagram, before, [row])
    if not answer["path"]:
        diagram.note(_no_path(answer))
    diagram.print()


@click.command("trace")
@click.argument("target", shell_complete=complete_target)
@click.option("--upstream", is_flag=True, help="Only what leads to TARGET.")
@click.option("--downstream", is_flag=True, help="Only what TARGET leads to.")
@click.option("--to", metavar="TARGET", shell_complete=complete_target, help="Find the path to this instead.")
@choice("--kind", of=EDGE_KINDS, default="mixed", show_default=True, help="The type of edge to follow.")
@integer("--depth", 1, MAX_DEPTH, help=f"Steps to follow.  [default: {DEPTH}; with --to, {MAX_DEPTH}]")
@integer("--cap", 1, help=f"The most nodes in each direction.  [default: {CAP}; with --to, {PATH_CAP}]")
@path_option
@pick_option
@click.option("--to-path", metavar="TEXT", help="As --path, for --to.")
@integer("--to-pick", 1, metavar="N", help="As --pick, for --to.")
@rendered(text=_print, llm=trace, mermaid=_draw)
def trace_command(**options: Any) -> Row:
    """Follow the edges into and out of TARGET, or find the path from it to another.

    --kind chooses the edges:

    \b
      calls           Calls and decorators
      imports         Imports, from file to file
      contains        From a file or class to its members
      mixed, depends  Calls, values, types, inheritance and imports

    A tree is filled nearest first. A definition is expanded once; its other rows are marked repeated, or
    cycle below itself. A guess is labelled and never expanded. Downstream, a call of a class goes on to its
    constructor, and a call of a method to its overrides. Fields are left out there, unless --to names one.

    --to gives the shortest chain of certain calls. Failing that it takes any certain uses, then likely steps,
    and then guesses. Reaching a member counts as reaching its class or file. If there is no path, path is
    empty and the exit status is 0.

    In mermaid, arrows run from the user to the used, and an edge that is not certain is dashed.

    JSON keys: mode, target, direction, kind, depth, upstream and downstream. The last two each have a tree
    and a summary (nodes_visited, max_depth, truncated, depth_limited). With --to: from, to, path, and summary
    (path_length, certain, truncated).
    """
    return navigation.trace(here(), **options)
