"""The project from above: its subsystems, the links between files, its cycles and its hot spots."""

from collections import Counter

from ix_hooks.api.answers import Row
from ix_hooks.core.context import notify
from ix_hooks.core.git import GitError
from ix_hooks.core.project import Project
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.review.history import commits_up_to
from ix_hooks.graph.structure.cycles import import_cycles
from ix_hooks.graph.structure.files import file_graph
from ix_hooks.graph.structure.regions import Region, regions
from ix_hooks.graph.survey.catalogue import Catalogue
from ix_hooks.graph.survey.hot_spots import NEAR, hot_spots
from ix_hooks.graph.verify.base import Base

MAX_HOT_SPOTS = 150


def structure(catalogue: Catalogue, tests: set[Symbol]) -> Row:
    graph = catalogue.graph
    code, commits = file_graph(graph), _commits(graph.project)
    changes = Counter(path for files in commits for path in files)
    spots = hot_spots(catalogue, code, tests, changes)
    return {
        "regions": list(map(_region, regions(code))),
        "links": [
            [path, sorted(uses, key=uses.__getitem__, reverse=True)] for path, uses in code.uses.items()
        ],
        "cycles": [
            {
                "members": cycle.members,
                "loop": [
                    {"path": step.path, "line": step.line, "target": step.target} for step in cycle.loop
                ],
            }
            for cycle in sorted(import_cycles(graph, code), key=lambda cycle: -len(cycle.members))
        ],
        "hotSpots": [spot._asdict() for spot in spots[:MAX_HOT_SPOTS]],
        "commits": len(commits),
        "testedWithin": NEAR,
    }


def _region(region: Region) -> Row:
    return {"label": region.label, "files": region.files, "children": list(map(_region, region.children))}


def _commits(project: Project) -> list[set[str]]:
    if not project.is_git():
        return []
    try:
        head = Base.at(project.root, "HEAD").commit
        return commits_up_to(project.root, head) if head else []
    except GitError as error:
        notify(f"how often each file changes is not known: {error.message}")
        return []
