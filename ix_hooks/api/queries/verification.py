"""What the changes since a revision have broken."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from ix_hooks.api.workspace import Workspace
from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.core.git import UnsafeRepository
from ix_hooks.core.redact import redact
from ix_hooks.core.text import count, shorten
from ix_hooks.graph.index.update import pending
from ix_hooks.graph.languages.labels import label
from ix_hooks.graph.query.leftovers import altered_definitions, left_behind
from ix_hooks.graph.query.mentions import Mention, mentions_of, probable
from ix_hooks.graph.query.rows import Row
from ix_hooks.graph.verify.base import Base, Changes, is_merging
from ix_hooks.graph.verify.comparison import Comparison
from ix_hooks.graph.verify.conflicts import conflict_markers
from ix_hooks.graph.verify.findings import Finding
from ix_hooks.graph.verify.gaps import NOT_CODE, WHOLE_TREE, Gap, gaps, in_other_languages
from ix_hooks.graph.verify.present import NeedsMap
from ix_hooks.graph.warnings.choice import likeliest
from ix_hooks.graph.warnings.losses import Losses
from ix_hooks.graph.warnings.search import search

SNIPPET = 200
MAX_MENTIONING = 20


class Outcome(NamedTuple):
    changes: Changes
    breaks: list[Finding]
    warnings: list[Finding]
    unchecked: list[Gap]
    uncompared: Sequence[Gap] = ()  # the same, without the files that only mention what changed

    def rows(self) -> Row:
        return {
            "results": [_row(found) for found in self.breaks],
            "warnings": [_row(found) for found in self.warnings],
            "unchecked": [gap._asdict() for gap in self.unchecked],
        }


def verify(workspace: Workspace, base: str | None = None) -> Row:
    """Compare the work tree with `base`. Without one that is HEAD, unless a merge is under way."""
    revision = "HEAD" if base is None else base
    commit = base_at(workspace, revision)
    if base is None and is_merging(commit.root):
        notify("a merge or rebase is under way, so nothing was compared. Give --base to check it anyway")
        changes = commit.changes()
        outcome = Outcome(
            changes, conflict_markers(changes), [], [Gap(WHOLE_TREE, "a merge or rebase is under way")]
        )
    else:
        outcome = compare(workspace, commit)
    return {"base": revision, **outcome.rows()}


def base_at(workspace: Workspace, revision: str) -> Base:
    project = workspace.project
    if not project.is_git():
        message = f"{project.root} has no commit to compare with"
        raise IxError(message, "Run `git init`", code="not_a_repository")
    try:
        return Base.at(project.root, revision)
    except UnsafeRepository as error:
        message, rows = f"nothing was checked: {error.message}", [Gap(WHOLE_TREE, error.message)._asdict()]
        raise IxError(message, error.remedy, code="unknown_base", unchecked=rows) from None
    except IxError as error:
        raise IxError(error.message, error.remedy, code="unknown_base") from None


def compare(workspace: Workspace, base: Base) -> Outcome:
    changes = base.changes()
    if uncovered := in_other_languages(changes):
        names = ", ".join(sorted(set(map(label, uncovered))))
        notify(f"{count(len(uncovered), 'changed file')} not checked, as verify does not cover {names}")
    try:
        return _compare(workspace, base, changes)
    except NeedsMap:
        # An answer from a graph that is behind will not do, so wait for any other map.
        workspace.fresh_graph(wait=float("inf")).close()
        return _compare(workspace, base, changes)


def _compare(workspace: Workspace, base: Base, changes: Changes) -> Outcome:
    project = workspace.project
    with closing(Comparison(project, base, changes)) as comparison:
        breaks = sorted(comparison.broken_sites() + comparison.broken_files())
        unchecked, losses = gaps(comparison), Losses(comparison)
    by_path = {gap.path: gap for gap in _mentioning(workspace, changes, breaks)}
    by_path |= {gap.path: gap for gap in unchecked if gap.reason != NOT_CODE or gap.path not in by_path}
    listing = comparison.listing
    # The graph is opened anew, since to find the mentions it may just have been built.
    with closing(Comparison(project, base, changes)) as comparison:
        comparison.listing = listing
        warnings = _warnings(comparison, losses, breaks)
    return Outcome(changes, breaks, warnings, sorted(by_path.values()), unchecked)


def _warnings(comparison: Comparison, losses: Losses, breaks: list[Finding]) -> list[Finding]:
    if not comparison.changes:
        return []
    unmapped = comparison.listing().all_stamps()
    if database := comparison.index.database:
        unmapped = pending(database, comparison.project, comparison.listing()).changed
    return likeliest(search(comparison, losses, breaks, unmapped))


def _mentioning(workspace: Workspace, changes: Changes, breaks: list[Finding]) -> list[Gap]:
    """List the files that name a removed or changed definition in a place that cannot be checked."""
    broken = {(found.path, found.line) for found in breaks}
    first: dict[str, Gap] = {}
    for mentions, about in _doubts(workspace, changes):
        for mention in mentions:
            if (mention.path, mention.line) not in broken:
                first.setdefault(mention.path, Gap(mention.path, f"line {mention.line} mentions {about}"))
    return list(first.values())[:MAX_MENTIONING]


def _doubts(workspace: Workspace, changes: Changes) -> Iterator[tuple[list[Mention], str]]:
    for path, sides in changes.items():
        if not sides[0]:
            continue
        gone, changed = altered_definitions(path, *sides)
        for symbol in gone:
            yield left_behind(workspace.graph, symbol), f"{symbol.name}, which is gone"
        for symbol in changed:
            yield probable(mentions_of(workspace.graph, symbol)), f"{symbol.name}, whose parameters differ"


def _row(found: Finding) -> Row:
    snippet = shorten(redact(found.source[:1000]), SNIPPET)
    return {
        "path": found.path,
        "line": found.line,
        "problem": redact(found.message()),
        "snippet": snippet,
        "kind": found.kind,
    }
