"""The chains of calls that connect the definitions of an answer."""

from collections import deque
from typing import NamedTuple

from ix_hooks.core.text import shell_line
from ix_hooks.graph.explore.plan import Focus, Plan, encloses, title_of
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.members import members_of
from ix_hooks.graph.query.symbols import Site, Symbol

# How many definitions a search may visit: between names, which ask for a path, and between other matches.
EFFORT, SLIGHT_EFFORT = 600, 12
MAX_CALLS, FEW_CALLS = 8, 2
MAX_ENDS, MAX_PATHS = 5, 3
LINK_WEIGHT = 0.2


class Call(NamedTuple):
    caller: Symbol
    site: Site
    callee: Symbol


def connect(graph: EmbeddedGraph, plan: Plan) -> list[list[Call]]:
    """Find the paths between a plan's definitions. Mark their call sites, and add what lies on the way."""
    if plan.kind == "trace":  # which is a path itself
        return []
    asked = [focus.symbol for focus in plan.foci if focus.reason in ("name", "route")]
    is_asked = len({symbol.name for symbol in asked}) > 1
    matched = [f.symbol for f in plan.foci if f.reason != "test" and f.symbol.kind in ("function", "method")]
    ends = (asked if is_asked else matched)[:MAX_ENDS]
    # A path may settle which of a name's definitions is meant, even one that was not to be shown.
    namesakes = [other for other in plan.others if is_asked and any(end.name == other.name for end in ends)]
    effort, depth = (EFFORT, MAX_CALLS) if is_asked else (SLIGHT_EFFORT, FEW_CALLS)
    paths: list[list[Call]] = []
    # A question usually names the caller first, and a search that succeeds is the cheaper one.
    for goal in reversed(ends):
        reached = [path[-1].callee for path in paths if _is_part(path[0].caller, goal)]
        origins = [end for end in ends + namesakes if end.name != goal.name and not _overlap(end, goal)]
        origins = [origin for origin in origins if place_among(origin, reached) == len(reached)]
        if origins and (path := _path_to(graph, goal, origins, effort, depth)):
            paths.insert(0, path)
    paths = _joined(paths)[:MAX_PATHS]
    for call in (call for path in paths for call in path):
        plan.add(Focus(_shown_with(plan, call.caller), "path", LINK_WEIGHT, {call.site.line}))
    if is_asked:
        for path in paths:  # where the goal is a class, the member that is reached
            plan.add(Focus(path[-1].callee, "path", LINK_WEIGHT))
        _settle_namesakes(plan, paths)
    if is_asked and not paths and len({end.name for end in ends}) == 2 and not _overlap(ends[0], ends[-1]):
        command = shell_line("ix-hooks", "trace", title_of(ends[0]), "--to", title_of(ends[-1]))
        plan.notes.append(f"No call path was found between them. `{command}` also follows other uses.")
    return paths


def _shown_with(plan: Plan, caller: Symbol) -> Symbol:
    """Give the planned function that holds a nested one, so that it is not cut out to stand alone."""
    if any(focus.place == (caller.path, caller.key) for focus in plan.foci):
        return caller
    functions = [focus.symbol for focus in plan.foci if focus.symbol.kind in ("function", "method")]
    return next((function for function in functions if encloses(function, caller)), caller)


def _settle_namesakes(plan: Plan, paths: list[list[Call]]) -> None:
    """Of the definitions of one name, show only those that are on a path, if any is."""
    steps = [end for path in paths for call in path for end in (call.caller, call.callee)]
    settled = {focus.symbol.name for focus in plan.foci if place_among(focus.symbol, steps) < len(steps)}
    asked = {focus.symbol.name for focus in plan.foci if focus.reason == "name"}
    for focus in [focus for focus in plan.foci if focus.symbol.name in settled & asked]:
        if place_among(focus.symbol, steps) < len(steps):
            focus.reason, focus.weight = "name", 1
        elif focus.has_namesakes:
            plan.foci.remove(focus)
            plan.others.append(focus.symbol)


def place_among(symbol: Symbol, steps: list[Symbol]) -> int:
    """Find the first step that is a definition or a part of it. One that has none comes after them all."""
    return next((place for place, step in enumerate(steps) if _is_part(step, symbol)), len(steps))


def _overlap(one: Symbol, other: Symbol) -> bool:
    return encloses(one, other) or encloses(other, one)


def _path_to(
    graph: EmbeddedGraph, goal: Symbol, origins: list[Symbol], effort: int, depth: int
) -> list[Call]:
    """Search from callee to caller, which follows overrides, constructors and requests with no more ado."""
    starts = [goal, *members_of(graph, goal)][: effort // 2]
    pending: deque[tuple[Symbol, list[Call]]] = deque((start, []) for start in starts)
    seen = {(start.path, start.key) for start in starts}
    while pending and effort:
        effort -= 1
        callee, onward = pending.popleft()
        for site in sorted(graph.runners(callee), key=lambda site: site.relation != "call"):
            if (site.path, site.caller) in seen or not _may_run(site, callee):
                continue
            if site.is_test and not any(origin.path == site.path for origin in origins):
                continue
            seen.add((site.path, site.caller))
            if caller := graph.symbol(site.path, site.caller):
                path = [Call(caller, site, callee), *onward]
                if any(_is_part(caller, origin) for origin in origins):
                    return path
                if len(path) < depth:
                    pending.append((caller, path))
    return []


def _may_run(site: Site, callee: Symbol) -> bool:
    """Tell whether a site calls a definition, or hands a function on to be called."""
    if site.relation == "value":
        return site.is_trusted and callee.kind in ("function", "method", "file")
    return site.is_trusted and site.relation in ("call", "decorator")


def _is_part(symbol: Symbol, whole: Symbol) -> bool:
    return (symbol.path, symbol.key) == (whole.path, whole.key) or encloses(whole, symbol)


def _joined(paths: list[list[Call]]) -> list[list[Call]]:
    """Make one path of two, where the second begins at the end of the first."""
    for first in paths:
        end = first[-1].callee
        for second in paths:
            if second is not first and (second[0].caller.path, second[0].caller.key) == (end.path, end.key):
                others = [path for path in paths if path is not first and path is not second]
                return _joined([first + second, *others])
    return paths
