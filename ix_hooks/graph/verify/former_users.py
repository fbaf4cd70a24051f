"""The sites that provably used a definition at a base, and no longer do.

The graph holds only the present, so these are found by linking them against the changed files' old facts.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing

from ix_hooks.core.project import Project
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link.edges import proven_targets
from ix_hooks.graph.link.resolver import Symbol
from ix_hooks.graph.query.embedded import ranked
from ix_hooks.graph.query.symbols import Site
from ix_hooks.graph.verify.base import Base, is_source
from ix_hooks.graph.verify.comparison import Comparison, may_break, suspects
from ix_hooks.graph.verify.judge import Judge, Suspects
from ix_hooks.graph.verify.quota import Quota


def former_users(project: Project, base: Base, changed: Iterable[str]) -> dict[Symbol, list[Site]]:
    """Find the former users, by the file and key of the definition."""
    changes = base.differing(set(filter(is_source, changed)))
    with closing(Comparison(project, base, changes)) as comparison:
        return former_users_in(comparison)


def former_users_in(comparison: Comparison) -> dict[Symbol, list[Site]]:
    deltas = {path: comparison.delta(path) for path in comparison.changes}
    if not any(map(may_break, deltas, deltas.values())):
        return {}

    def ask(judges: Iterator[Judge]) -> list[tuple[Symbol, Site]]:
        return [each for judge in judges for each in _cut_off(judge, suspects(judge), comparison.quota)]

    users: dict[Symbol, list[Site]] = {}
    for target, site in comparison.judged(deltas, ask):
        users.setdefault(target, []).append(site)
    return {target: ranked(users[target], target[0]) for target in sorted(users)}


def _cut_off(judge: Judge, where: Suspects, quota: Quota) -> Iterator[tuple[Symbol, Site]]:
    files_found = 0
    for path in reversed(judge.in_turn(where.files)):
        if quota.is_enough(files_found) or quota.is_over():
            return
        if path in judge.now.world.paths and (found := list(_cut_off_in(judge, path, where.names))):
            files_found += 1
            yield from found


def _cut_off_in(judge: Judge, path: str, names: set[str] | None) -> Iterator[tuple[Symbol, Site]]:
    # A changed file's references fit only its new table, so there just the removals are undone.
    earlier = judge.undone if path in judge.deltas else judge.before
    for reference, places in judge.now.world.references(path).items():
        if judge.is_suspect(path, reference, names) and not proven_targets(
            judge.now.resolver, path, reference
        ):
            for target in proven_targets(earlier.resolver, path, reference):
                for line, caller in dict.fromkeys(places):
                    yield target, Site(path, line, reference[1], caller, True, layout.is_test(path))
