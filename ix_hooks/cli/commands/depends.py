"""`ix-hooks depends`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import navigation
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, integer, target_options
from ix_hooks.cli.render import Branch, print_tree, rendered, say, trees
from ix_hooks.cli.render.rows import title
from ix_hooks.graph.query.walks import CAP, DEPTH, MAX_DEPTH


def _print(answer: Answer) -> None:
    print_tree(Branch(title(answer), "", trees.branches(answer["tree"])))
    if not answer["tree"]:
        say("The graph knows of nothing that depends on it")
    elif notice := trees.limit_notice(answer["traversal"]["truncated"], answer["traversal"]["depthLimited"]):
        say(notice)


@click.command("depends")
@target_options
@integer("--depth", 1, MAX_DEPTH, default=DEPTH, help="Steps to follow.")
@integer("--cap", 1, default=CAP, help="The most rows to show.")
@rendered(text=_print, llm=records.depends)
def depends_command(**options: Any) -> Answer:
    """Show what depends on TARGET, and what depends on that, as a tree.

    JSON keys: resolvedTarget, tree (rows of name, kind, path, line, rel, certain, site and children), and
    traversal (nodesVisited, maxDepthReached, truncated by the cap, depthLimited).
    """
    return navigation.depends(here(), **options)
