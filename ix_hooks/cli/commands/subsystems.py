"""`ix-hooks subsystems`."""

from typing import Any

import click

from ix_hooks.api.queries import regions
from ix_hooks.api.queries.regions import Regions
from ix_hooks.api.records.regions import listed, subsystems, surroundings
from ix_hooks.cli.inputs import here, integer, pick_option
from ix_hooks.cli.render import Branch, print_table, print_tree, rendered, say
from ix_hooks.cli.render.mermaid import Diagram
from ix_hooks.cli.render.rows import showing
from ix_hooks.core.text import count
from ix_hooks.graph.structure.regions import LEVELS, Region, links_between, walk

# The most that leave one box.
ARROWS = 3


def _print(answer: Regions) -> None:
    view = answer.for_readers()
    if view.smelly is not None:
        _print_scores(view)
        return
    if not view.tree:
        say("No regions: outside tests, no file uses another")
    elif not view.chosen:
        highest = view.focus.level if view.focus else view.levels()
        say(f"No region at that level; the highest here is {highest}")
    else:
        _print_tree(view)
    if view.focus:
        _print_profile(view, view.focus)


def _print_tree(view: Regions) -> None:
    shown, total = view.shown(), len(list(walk(view.tree)))
    title = f"{count(total, 'region')} of {count(view.placed(), 'file')}"
    if unplaced := len(view.code.files) - view.placed():
        title += f"; {count(unplaced, 'unlinked file')} left out"
    if len(view.chosen) < total:
        title = f"{len(view.chosen)} of the {title}"
    outermost = [_branch(view, region, shown) for region in shown if region.parent not in shown]
    print_tree(outermost[0] if view.focus in shown else Branch(title, "", outermost))
    if len(shown) < len(view.chosen):
        say(f"{len(view.chosen) - len(shown)} more; name a region to see its parts, or raise --limit")


def _branch(view: Regions, region: Region, shown: list[Region]) -> Branch:
    parts = [_branch(view, child, shown) for child in region.children if child in shown]
    notes = [view.explained(region)]
    if view.detailed and not parts:
        notes.append(listed(region.files, view.limit))
    detail = f"{count(len(region.files), 'file')}, {_links(region.cohesion, region.coupling)}"
    return Branch(region.label, detail, [*(Branch(note) for note in notes if note), *parts])


def _links(cohesion: float, coupling: float) -> str:
    return f"cohesion {cohesion:.2f}, coupling {coupling:.2f}"


def _print_profile(view: Regions, region: Region) -> None:
    lists, tests = surroundings(view, region)
    say("")
    for name, text in (*lists.items(), ("tests", count(tests, "file"))):
        if text:
            say(f"{name.replace('_', ' ').capitalize()}: {text}")
    say("")
    code, files = view.code, region.files[: view.limit]
    say(f"Files, the most central first{showing(len(files), len(region.files))}")
    rows = [(path, f"used by {len(code.users[path])}", f"uses {len(code.uses[path])}") for path in files]
    print_table(("File", "In", "Out"), rows)


def _print_scores(view: Regions) -> None:
    rows, total = view.scores(listed), len(view.chosen)
    say(f"{count(total, 'region')}, the least healthy first{showing(len(rows), total)}")
    cells = []
    for row in rows:
        files = f"{count(row['files'], 'file')}, {row['smell_files']} with a smell"
        cells.append(
            (row["name"], f"health {row['health']:.2f}", files, _links(row["cohesion"], row["coupling"]))
        )
    print_table(("Region", "Health", "Files", "Links"), cells)
    for row in rows:
        for key in filter(row.get, ("explanation", "members")):
            say(f"{row['name']}: {row[key]}")


def _draw(answer: Regions) -> None:
    """Draw the outermost regions, or one region's parts; for a region without parts, its files."""
    view = answer.for_readers()
    inner = [region for region in view.chosen if region is not view.focus]
    boxes = [region for region in inner if region.parent not in inner]
    nodes: dict[str, tuple[str, ...]]
    if view.focus and not boxes:
        nodes = {path: (path,) for path in view.focus.files}
        links = [(path, target, n) for path in nodes for target, n in view.code.uses[path].items()]
    else:
        nodes = {
            r.label: (r.label, f"{count(len(r.files), 'file')}, cohesion {r.cohesion:.2f}") for r in boxes
        }
        links = [(start.label, end.label, n) for start, end, n in links_between(view.code, boxes)]
    diagram, drawn = Diagram(), list(nodes)[: view.limit]
    for key in drawn:
        diagram.node(key, *nodes[key])
    weaker = 0
    for key in drawn:
        leaving = sorted((link for link in links if link[0] == key and link[1] in drawn), key=lambda x: -x[2])
        weaker += len(leaving[ARROWS:])
        for start, end, n in leaving[:ARROWS]:
            diagram.edge(start, end, str(n))
    cuts = []
    if len(drawn) < len(nodes):
        cuts.append(f"{len(nodes) - len(drawn)} more (raise --limit)")
    if weaker:
        cuts.append(count(weaker, "weaker arrow"))
    if cuts:
        diagram.note(f"Not drawn, {' and '.join(cuts)}")
    if not nodes:
        diagram.note("No regions")
    diagram.print()


@click.command("subsystems")
@click.argument("region", required=False)
@click.option("--list", "as_scores", is_flag=True, help="Score each region's health, worst first.")
@click.option("--detailed", is_flag=True, help="Name each region's files.")
@integer("--level", 1, len(LEVELS), help="Only modules (1), subsystems (2) or systems (3).")
@click.option("--explain", is_flag=True, help="Say in words how each region stands to the others.")
@pick_option
@integer("--limit", 0, help=f"The most regions or files to show.  [default: {regions.LIMIT}; all as JSON]")
@rendered(text=_print, llm=subsystems, json=Regions.as_json, mermaid=_draw)
def subsystems_command(**options: Any) -> Regions:
    """Group the files into regions that work together, with the cohesion and coupling of each.

    REGION is a label, a part of one, or the path of a file or folder. It shows one region with its parts,
    neighbours and files. A folder that several regions share lists them, and a miss is the error
    unknown_target.

    A link is a pair of files of which one certainly uses the other. The Louvain method groups the files by
    their links, with a mild pull from each file's folder. Tests, examples and vendored code are in no region.
    A file without links goes with its folder, or is unplaced. A region that is mostly generated is listed
    last. The same code and version of NetworkX give the same regions, but an edit can move borders and
    labels.

    \b
      cohesion    The share of its files' outgoing links that stay inside
      coupling    The share of its links that cross its border
      confidence  Inner links, against the least that would connect its files
      health      The mean of cohesion and the share of files without a smell

    mermaid draws the outermost regions, or the parts or files of REGION, with the three strongest arrows from
    each.

    JSON keys: file_count, unplaced_files, region_count, levels, map_rev, truncated, and regions (id, label,
    label_kind, level, files, children, parent_id, cohesion, coupling, confidence, signals, key_files). A
    label is also the id. --detailed adds members, and --explain adds explanation, uses, used_by, interface
    and tests. REGION adds target, with all of these. --list gives scores (name, level, health, files,
    chunks_per_file, smell_files, cohesion, coupling).
    """
    return regions.subsystems(here(), **options)
