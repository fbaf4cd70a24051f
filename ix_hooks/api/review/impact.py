"""What all the changes since a revision affect, taken together."""

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries.impact import LIMIT, dependent_lists, risk_summary
from ix_hooks.api.queries.routes import route_row
from ix_hooks.api.review.bases import fork_point
from ix_hooks.api.review.changed import Changed
from ix_hooks.api.workspace import Workspace
from ix_hooks.core.text import count
from ix_hooks.graph.index.parsing import sharing_facts
from ix_hooks.graph.languages import layout
from ix_hooks.graph.query.completeness import MAX_REASONS, Unseen
from ix_hooks.graph.query.impact import Impact, indirect
from ix_hooks.graph.query.routes import routes_reaching
from ix_hooks.graph.query.rows import unseen_rows
from ix_hooks.graph.review.definitions import REMOVED
from ix_hooks.graph.review.weighing import RISKS, Weighed
from ix_hooks.graph.verify.base import Base


def impact_since(workspace: Workspace, base: str, depth: int = 1, limit: int = LIMIT) -> Answer:
    fork = fork_point(workspace, base)
    start = Base(workspace.project.root, fork.commit, {}, set())
    graph = workspace.graph
    with sharing_facts():
        changed = Changed(workspace, start, start.changes())
    weighed = changed.weighed
    whole = _together(weighed)
    dependents = sorted(whole.dependents, key=lambda place: layout.is_test(place[0]))
    files = list(dict.fromkeys(path for path, _ in dependents))
    test_files = list(filter(layout.is_test, files))
    risk = min([whole.risk, *(each.risk for each in weighed)], key=RISKS.index)
    extent = f"{count(len(dependents), 'dependent')} in {count(len(files), 'file')}"
    present = [each.edit.symbol for each in weighed if each.edit.change != REMOVED]
    further = indirect(graph, present, dependents, depth)
    routes = [each.route for each in weighed if each.route] + routes_reaching(graph, present)
    routes = list(dict.fromkeys(routes))
    longest = max(len(weighed), len(dependents), len(further), len(routes), len(changed.coverage.tests))
    report = {
        "base": fork.commit or "HEAD",
        "changed": changed.rows()[:limit],
        "depth": depth,
        "riskLevel": risk,
        "riskSummary": risk_summary(risk, whole, f"{extent} ({count(len(test_files), 'test file')})"),
        **unseen_rows(graph, whole.unseen),
        "summary": {
            "changed": len(weighed),
            "dependents": len(dependents),
            "testFiles": len(test_files),
            "indirectDependents": len(further),
        },
        **dependent_lists(graph, dependents[:limit], further[:limit]),
        "routes": list(map(route_row, routes[:limit])),
        "truncated": longest > limit,
        "testFiles": test_files[:limit],
        "tests": changed.tests()[:limit],
        "testCommand": changed.command(),
    }
    return Answer(report, revision=base)


def _together(weighed: list[Weighed]) -> Impact:
    dependents = dict.fromkeys(place for each in weighed for place in each.impact.dependents)
    mentions = {(found.path, found.line): found for each in weighed for found in each.impact.unseen.mentions}
    reasons = [
        f"{each.edit.symbol.qualified}: {reason}"
        for each in weighed
        for reason in each.impact.unseen.reasons
        if not each.route
    ]
    return Impact([], [], [], [], list(dependents), Unseen(list(mentions.values()), reasons[:MAX_REASONS]))
