"""The graph as a whole: building it, its state, and all that it holds."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime

from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.backends.commands import uses_ix
from ix_hooks.api.workspace import Workspace, mapped_graph, report_config_problems
from ix_hooks.core import settings
from ix_hooks.graph.index.gone_trees import gone_graphs
from ix_hooks.graph.index.update import update
from ix_hooks.graph.query import status as states
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.export import records

SAMPLE = 10
_NO_GRAPH = states.Status(
    revision=0, mapped_at=0, languages={}, symbols=0, edges=0, skipped={}, problems={}, unindexed=[]
)


def map_project(
    workspace: Workspace, directory: str | None = None, full: bool = False, silent: bool = False
) -> Answer:
    """Bring the graph of a folder's project up to date. A `silent` answer is empty, and spares the counts."""
    project, started = workspace.project_at(directory), time.monotonic()
    report_config_problems()
    if gone_graphs(project):
        from ix_hooks.graph.index.cleanup import remove_gone_trees  # slow to load, and seldom needed

        remove_gone_trees(project)
    if silent:
        update(project, full=full)
        return Answer({})
    with workspace.watch() as progress:
        outcome = update(project, full=full, progress=progress)
    state = states.totals(mapped_graph(project))
    report = {
        "root": project.root,
        "map_rev": state.revision,
        "file_count": state.files,
        "symbol_count": state.symbols,
        "edge_count": state.edges,
        **outcome._asdict(),
        "skipped": _rows(state.skipped),
        "unindexed": state.unindexed,
    }
    return Answer(report, seconds=time.monotonic() - started)


def status(workspace: Workspace) -> Row:
    """Say which graph answers, what it holds, and what has changed since. Nothing is mapped."""
    # These are slow to load, and of no use to a map.
    from ix_hooks.core.ix.health import backend_health
    from ix_hooks.graph.index.background import map_job

    if uses_ix(workspace):
        from ix_hooks.api.backends import ix_queries

        return ix_queries.status(workspace)
    project = workspace.project
    state, stale, mapped_at = _NO_GRAPH, [], None
    if graph := EmbeddedGraph.open(project):
        state, stale = states.status(graph), states.stale_files(graph)
        moment = datetime.fromtimestamp(state.mapped_at, UTC)
        mapped_at = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {
        "backend": "ok",
        "backendName": "embedded",
        "backendSetting": settings.BACKEND.value(),
        "backendNote": backend_health(project, probe=False).summary,
        "root": project.root,
        "graphPath": project.graph_path,
        "hooksDisabled": project.is_disabled(),
        "graphCompleted": graph is not None,
        "currentRev": state.revision,
        "lastIngestAt": mapped_at,
        "lastBackgroundFailure": map_job(project.cache).failure() or None,
        "staleFiles": len(stale),
        "sampleChangedFiles": stale[:SAMPLE],
        "files": sum(state.languages.values()),
        "languages": state.languages,
        "generatedFiles": state.generated,
        "symbols": state.symbols,
        "edges": state.edges,
        "skipped": _rows(state.skipped),
        "problems": _rows(state.problems),
        "unindexed": state.unindexed,
    }


def is_unavailable(status: Row) -> bool:
    return status.get("backend") == "unavailable"


def export(workspace: Workspace) -> Iterable[Row]:
    return records(workspace.graph)


def _rows(reasons: dict[str, str]) -> list[Row]:
    return [{"path": path, "reason": reason} for path, reason in reasons.items()]
