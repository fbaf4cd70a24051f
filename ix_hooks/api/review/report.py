"""All that a reviewer wants to know of a branch."""

from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.queries.verification import Outcome, compare
from ix_hooks.api.review.bases import fork_point
from ix_hooks.api.review.changed import MENTIONS, Changed, named
from ix_hooks.api.workspace import Workspace
from ix_hooks.core.context import notify
from ix_hooks.core.git import GitError
from ix_hooks.graph.index.parsing import sharing_facts
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.rows import unseen_rows
from ix_hooks.graph.review.history import absent_companions
from ix_hooks.graph.review.untracked import untracked_files, uses_of_untracked
from ix_hooks.graph.review.weighing import is_unused
from ix_hooks.graph.verify.base import Base
from ix_hooks.graph.verify.gaps import NOT_CODE

COMPANIONS = 3


def review(workspace: Workspace, base: str | None = None, tracked: bool = False) -> Answer:
    """Review the work tree against its merge base with `base`, or with the main branch.

    With `tracked`, files that git does not track are no part of the change, as they are none of a commit.
    """
    fork, root = fork_point(workspace, base), workspace.project.root
    untracked = untracked_files(root) if tracked else set()
    start = Base(root, fork.commit, {}, untracked)
    graph = workspace.graph
    with sharing_facts():
        outcome = compare(workspace, start)
        changed = Changed(workspace, start, outcome.changes)
    if untracked:
        outcome = _as_committed(graph, outcome, untracked)
    # A binary file has no entry among the changes.
    paths = {*outcome.changes, *(gap.path for gap in outcome.unchecked if gap.reason == NOT_CODE)}
    unused = [named(each) for each in changed.weighed if is_unused(graph, each)]
    untested = [
        named(each) | unseen_rows(graph, unseen, MENTIONS) for each, unseen in changed.coverage.untested
    ]
    report = {
        "base": fork.commit or "HEAD",
        "against": fork.against,
        "files": len(paths),
        "changed": changed.rows(),
        **outcome.rows(),
        "untested": untested,
        "unused": _outermost(unused),
        "usuallyChanged": _companions(start, paths),
        "tests": changed.tests(),
        "command": changed.command(),
    }
    return Answer(report, has_tests=graph.has_tests(), changed=changed)


def _as_committed(graph: EmbeddedGraph, outcome: Outcome, untracked: set[str]) -> Outcome:
    """Drop what was found in untracked files, and add that the change cannot do without some."""
    breaks = [found for found in outcome.breaks if found.path not in untracked]
    return outcome._replace(
        breaks=sorted(breaks + uses_of_untracked(graph, outcome.changes, untracked)),
        warnings=[found for found in outcome.warnings if found.path not in untracked],
        unchecked=[gap for gap in outcome.unchecked if gap.path not in untracked],
    )


def _outermost(rows: list[Row]) -> list[Row]:
    """Leave out the members of a type that is listed itself."""
    listed = {(row["path"], row["qualifiedName"]) for row in rows}
    return [row for row in rows if (row["path"], row.get("partOf")) not in listed]


def _companions(base: Base, paths: set[str]) -> list[Row]:
    if not paths:
        return []
    try:
        found = absent_companions(base.root, base.commit, paths)
    except GitError as error:
        notify(f"the files that usually change with these are not known: {error.message}")
        return []
    return [
        {"path": each.path, "with": each.changed, "together": each.together, "commits": each.commits}
        for each in found[:COMPANIONS]
    ]
