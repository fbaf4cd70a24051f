"""Whether a change to some files should be reviewed first: for the `ix-decide` tool, and OpenClaw's gate."""

import os
from typing import TYPE_CHECKING, NamedTuple

from ix_hooks.core import settings
from ix_hooks.core.text import count, printable
from ix_hooks.events.event import Silence
from ix_hooks.events.request import Request
from ix_hooks.graph.languages import source_language
from ix_hooks.graph.protocol import risk_level
from ix_hooks.hooks.graph_access import answering_ix, ready_graph

if TYPE_CHECKING:
    from ix_hooks.core.ix.client import Ix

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
        # Ix may call a file risky for its name alone.
        files = [file for file in self.files if file.dependents or _is_at_least(file.level, "medium")]
        files.sort(key=lambda file: (-_LEVELS.index(file.level), -file.dependents))
        parts = [f"{f.path} has {count(f.dependents, 'dependent')} ({f.level} risk)" for f in files[:_NAMED]]
        if len(files) > 1:
            parts.append(f"{self.dependents} in all, for {count(len(files), 'file')}")
        return printable(f"{'; '.join(parts)}.")


def _is_at_least(level: str, least: str) -> bool:
    return _LEVELS.index(level) >= _LEVELS.index(least)


def decide(request: Request, paths: tuple[str, ...], tolerance: str = "medium") -> Decision:
    """Raises Silence if there is no graph to ask."""
    project = request.project
    existing, others = [], []
    inside = {given: project.relative(given, request.event.cwd) for given in paths}
    for path in dict.fromkeys(path for path in inside.values() if path is not None):
        if os.path.isdir(whole := os.path.join(project.root, path)):
            others.append(Assessment(path or ".", "unknown", remark="a folder; name its files"))
        elif os.path.exists(whole):
            existing.append(path)
        else:
            others.append(Assessment(path, "low", remark="new"))
    others += [Assessment(p, "unknown", remark="outside the project") for p in inside if inside[p] is None]

    ix = answering_ix(request) if existing else None
    measured, dependents = _ask_ix(ix, existing) if ix else _ask_graph(request, existing)
    review, critical = THRESHOLDS[tolerance]
    is_critical = dependents >= critical or any(file.level == "critical" for file in measured)
    # Our own levels begin at five dependents, so a high tolerance must pass over `medium` to mean anything.
    is_risky = any(_is_at_least(file.level, "high" if tolerance == "high" else "medium") for file in measured)
    return Decision([*measured, *others], dependents, is_risky or dependents >= review, is_critical)


def _ask_graph(request: Request, paths: list[str]) -> tuple[list[Assessment], int]:
    """Each file, and their dependents in all."""
    users = {}
    if code := list(filter(source_language, paths)):
        graph = ready_graph(request)
        request.log.command("ix-hooks", "impact", code[0])
        users = {
            path: {user for user, _ in graph.dependent_files(path)} for path in code if graph.symbol(path)
        }
    files = [
        Assessment(path, risk_level(len(users[path])), len(users[path])) if path in users else _unknown(path)
        for path in paths
    ]
    return files, len(set().union(*users.values()))


def _ask_ix(ix: "Ix", paths: list[str]) -> tuple[list[Assessment], int]:
    """A file that Ix fails on does not void what it has said of the others."""
    from ix_hooks.core.ix.client import Unavailable

    files: list[Assessment] = []
    for place, path in enumerate(paths):
        try:
            files.append(_assessed_by(ix, path))
        except Unavailable as failure:
            if all(file.level == "unknown" for file in files):
                raise Silence(str(failure)) from None
            files += [Assessment(rest, "unknown", remark="Ix did not answer") for rest in paths[place:]]
            break
    return files, sum(file.dependents for file in files)  # Ix does not say who they are


def _assessed_by(ix: "Ix", path: str) -> Assessment:
    from ix_hooks.core.ix.replies import miss, table, word
    from ix_hooks.hooks.ix_access import may_be_code
    from ix_hooks.hooks.ix_edits import dependents_in

    if not may_be_code(path):
        return _unknown(path)
    impact = ix.ask("impact", target=path, seconds=settings.IMPACT_TIMEOUT.number())
    if not impact or miss(impact, path):  # the figures of a miss may be those of another file
        return _unknown(path)
    level = word(impact.get("riskLevel"))
    dependents = dependents_in(table(impact.get("summary")))
    return Assessment(path, level if level in _LEVELS else "unknown", dependents)


def _unknown(path: str) -> Assessment:
    return Assessment(path, "unknown", remark="not in the graph")
