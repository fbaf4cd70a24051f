"""A branch: what `review` says of it, and for each change the files that it reaches and its tests."""

from ix_hooks.api.answers import Row
from ix_hooks.api.review.report import review
from ix_hooks.api.workspace import Workspace
from ix_hooks.graph.review.coverage import Coverage
from ix_hooks.graph.review.weighing import Weighed


def branch(workspace: Workspace, base: str | None) -> Row:
    answer = review(workspace, base)
    changed = answer.aside["changed"]
    for row, each in zip(answer["changed"], changed.weighed, strict=True):
        row |= _reach(each, changed.coverage)
    return dict(answer)


def _reach(each: Weighed, coverage: Coverage) -> Row:
    return {
        "key": each.edit.symbol.key,
        "reaches": list(dict.fromkeys(path for path, _ in each.impact.dependents)),
        "testFiles": list(dict.fromkeys(found.test.path for found in coverage.nearest_to(each))),
    }
