"""`ix-decide`: whether a change to some files should be reviewed first."""

import os
from typing import NamedTuple

from ix_hooks.core import settings
from ix_hooks.core.text import count, printable
from ix_hooks.events.request import Request
from ix_hooks.graph.languages import source_language
from ix_hooks.graph.protocol import risk_level
from ix_hooks.hooks.graph_access import answering_ix, ready_graph

# By tolerance: the dependents from which a change is reviewed, and from which it is critical.
THRESHOLDS = {"low": (3, 10), "medium": (5, 20), "high": (10, 40)}
_LEVELS = ("unknown", "low", "medium", "high", "critical")
_NAMED = 3


class Assessment(NamedTuple):
    path: str
    level: str
    dependents: int = 0
    remark: str = ""


class Decision(NamedTuple):
    files: list[Assessment]
    dependents: int
    needs_review: bool
    is_critical: bool

    def level(self) -> str:
        return max((file.level for file in self.files), key=_LEVELS.index, default="unknown")

    def reason(self) -> str:
        files = sorted((file for file in self.files if file.dependents), key=lambda file: -file.dependents)
        parts = [f"{f.path} has {count(f.dependents, 'dependent')} ({f.level} risk)" for f in files[:_NAMED]]
        total = [f"{self.dependents} in all, for {count(len(files), 'file')}"] if len(files) > 1 else []
        return printable(f"{'; '.join([*parts, *total])}.")


def decide(request: Request, paths: tuple[str, ...], tolerance: str = "medium") -> Decision:
    """Raises Silence if there is no graph to ask."""
    project = request.project
    inside = {given: project.relative(given, request.event.cwd) for given in paths}
    files = [
        Assessment(given, "unknown", remark="outside the project") for given in paths if not inside[given]
    ]
    known = [path for path in dict.fromkeys(inside.values()) if path]
    files += [
        Assessment(p, "low", remark="new") for p in known if not os.path.exists(os.path.join(project.root, p))
    ]
    measured, dependents = _measure(
        request, [p for p in known if os.path.exists(os.path.join(project.root, p))]
    )
    review, critical = THRESHOLDS[tolerance]
    worst = max((_LEVELS.index(file.level) for file in measured), default=0)
    is_critical = _LEVELS[worst] == "critical" or dependents >= critical
    # Our own levels begin at five dependents, so a high tolerance must pass over `medium` to mean anything.
    is_risky = worst >= _LEVELS.index("high" if tolerance == "high" else "medium")
    return Decision(
        [*measured, *files], dependents, is_critical or is_risky or dependents >= review, is_critical
    )


def _measure(request: Request, paths: list[str]) -> tuple[list[Assessment], int]:
    """Each file, and their dependents in all."""
    if paths and (ix := answering_ix(request)):
        from ix_hooks.core.ix.replies import miss, table, word
        from ix_hooks.hooks.ix_access import may_be_code, quietly
        from ix_hooks.hooks.ix_edits import dependents_in

        files = []
        for path in paths:
            with quietly(request):
                impact = (
                    ix.ask("impact", target=path, seconds=settings.IMPACT_TIMEOUT.number())
                    if may_be_code(path)
                    else {}
                )
            level = word(impact.get("riskLevel")) if impact and not miss(impact, path) else ""
            dependents = dependents_in(table(impact.get("summary")))
            files.append(Assessment(path, level if level in _LEVELS else "unknown", dependents))
        return files, sum(file.dependents for file in files)  # Ix does not say who they are
    users = {}
    if code := list(filter(source_language, paths)):
        graph = ready_graph(request)
        request.log.command("ix-hooks", "impact", *code[:1])
        users = {
            path: {user for user, _ in graph.dependent_files(path)} for path in code if graph.symbol(path)
        }
    files = [
        Assessment(path, risk_level(len(users[path])), len(users[path]))
        if path in users
        else Assessment(path, "unknown", remark="not in the graph")
        for path in paths
    ]
    return files, len(set().union(*users.values()))
