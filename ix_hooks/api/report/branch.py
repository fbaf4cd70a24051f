"""A branch: what `review` says of it, and for each change the files that it reaches and its tests."""

from ix_hooks.api.answers import Row
from ix_hooks.api.report.masking import masked_name, may_quote
from ix_hooks.api.review.report import review
from ix_hooks.api.workspace import Workspace
from ix_hooks.graph.review.coverage import Coverage
from ix_hooks.graph.review.weighing import Weighed


def branch(workspace: Workspace, base: str | None) -> Row:
    answer = review(workspace, base)
    changed = answer.aside["changed"]
    for row, each in zip(answer["changed"], changed.weighed, strict=True):
        row |= _reach(each, changed.coverage)
    for row in (*answer["changed"], *answer["untested"]):
        del row["mentions"]  # a definition's own view has them
    for row in (*answer["results"], *answer["warnings"]):
        if not may_quote(row["path"]):
            row["snippet"] = ""
    return {name: _masked(value) for name, value in answer.items()}


def _masked(value: object) -> object:
    """Mask every text, since the name of a route or a test turns up in ids, reasons and the command."""
    if isinstance(value, str):
        return masked_name(value)
    if isinstance(value, list):
        return list(map(_masked, value))
    if isinstance(value, dict):
        return {name: _masked(each) for name, each in value.items()}
    return value


def _reach(each: Weighed, coverage: Coverage) -> Row:
    return {
        "key": each.edit.symbol.key,
        "reaches": list(dict.fromkeys(path for path, _ in each.impact.dependents)),
        "testFiles": list(dict.fromkeys(found.test.path for found in coverage.nearest_to(each))),
    }
