"""Walks of several steps: trees of dependents and dependencies, and the path between two definitions."""

from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.members import is_within
from ix_hooks.graph.query.rows import Row, described
from ix_hooks.graph.query.steps import Step, Steps
from ix_hooks.graph.query.symbols import CONTAINERS, Symbol, grounds

DEPTH, CAP = 3, 100
# Trees are nested in JSON and printed by recursion.
MAX_DEPTH = 100
PATH_CAP = 5000


class Tree(NamedTuple):
    rows: list[Row]
    nodes: int
    depth: int
    is_capped: bool
    goes_deeper: bool


def depends(graph: EmbeddedGraph, symbol: Symbol, depth: int = DEPTH, cap: int = CAP) -> Row:
    tree = _tree(graph, symbol, partial(Steps(graph).upstream, kind="depends"), depth, cap)
    return {
        "resolvedTarget": described(symbol),
        "semantics": "downstream_dependents",
        "tree": tree.rows,
        "traversal": {
            "nodesVisited": tree.nodes,
            "maxDepthReached": tree.depth,
            "truncated": tree.is_capped,
            "depthLimited": tree.goes_deeper,
        },
    }


def trace(
    graph: EmbeddedGraph,
    symbol: Symbol,
    direction: str = "both",
    kind: str = "mixed",
    depth: int = DEPTH,
    cap: int = CAP,
) -> Row:
    steps = Steps(graph)
    start = _start(graph, symbol, kind)
    answer: Row = {
        "mode": "directional",
        "target": described(start),
        "direction": direction,
        "kind": kind,
        "depth": depth,
    }
    for side, onward in (("upstream", steps.upstream), ("downstream", steps.downstream)):
        if direction in (side, "both"):
            tree = _tree(graph, start, partial(onward, kind=kind), depth, cap)
            summary = {"nodes_visited": tree.nodes, "max_depth": tree.depth}
            limits = {"truncated": tree.is_capped, "depth_limited": tree.goes_deeper}
            answer[side] = {"tree": tree.rows, "summary": summary | limits}
    return answer


def _start(graph: EmbeddedGraph, symbol: Symbol, kind: str) -> Symbol:
    """Start a walk along imports from a definition's file, because imports join files."""
    if kind == "imports":
        return graph.symbol(symbol.path) or symbol
    return symbol


def _tree(
    graph: EmbeddedGraph, root: Symbol, onward: Callable[[Step], list[Step]], depth: int, cap: int
) -> Tree:
    """Fill a tree breadth first, so that the cap cuts what is furthest away."""
    top: Row = {}
    start = Step(root.path, root.key)
    pending: deque[tuple[Step, Row, tuple[tuple[str, str], ...]]] = deque([(start, top, (start.place,))])
    expanded = {start.place}
    nodes = deepest = 0
    is_capped = goes_deeper = False
    while pending and not (is_capped or goes_deeper):
        at, parent, trail = pending.popleft()
        steps = onward(at)
        if len(trail) > depth:
            goes_deeper = any(step.place not in expanded for step in steps)
            continue
        is_capped = nodes + len(steps) > cap
        for step in steps[: cap - nodes]:
            row = _row(graph, step)
            parent.setdefault("children", []).append(row)
            nodes, deepest = nodes + 1, len(trail)
            if step.place in trail:
                row["cycle"] = True
            elif step.place in expanded:
                row["repeated"] = True
            # Nothing is built on a guess. And a file's top-level use of a definition does not make all
            # the users of that file users of the definition.
            elif (step.certain or step.likely) and (step.key or not root.key):
                expanded.add(step.place)
                pending.append((step, row, (*trail, step.place)))
    return Tree(top.get("children", []), nodes, deepest, is_capped, goes_deeper)


def _row(graph: EmbeddedGraph, step: Step) -> Row:
    symbol = graph.symbol(*step.place) or graph.symbol(step.path)
    row = described(symbol) if symbol else {}
    if step.rel:
        row |= {"rel": step.rel, "certain": step.certain, **grounds(step.certain, step.likely)}
    if step.site:
        row["site"] = {"path": step.site[0], "line": step.site[1]}
    if step.through:
        row["through"] = step.through
    return row


def path_between(
    graph: EmbeddedGraph,
    origin: Symbol,
    goal: Symbol,
    kind: str = "mixed",
    depth: int = MAX_DEPTH,
    cap: int = PATH_CAP,
) -> Row:
    """Find the shortest chain of certain calls; failing that, of any uses, with ever less confidence."""
    steps = Steps(graph, goal)
    origin, goal = _start(graph, origin, kind), _start(graph, goal, kind)
    if not origin.key and kind != "contains":
        goal = graph.symbol(goal.path) or goal  # a walk from a file goes from file to file
    attempts = [(kind, "certain"), (kind, "likely"), (kind, "guess")]
    if kind == "mixed":
        attempts.insert(0, ("calls", "certain"))

    @cache
    def search(edges: str, least: str) -> tuple[list[Step], bool]:
        onward = partial(steps.downstream, kind=edges, least=least)
        return _shortest(origin, goal, onward, depth, cap, exactly=kind == "contains")

    for attempt in attempts:
        path, is_cut = search(*attempt)
        if path:
            break
        if search(*attempts[-1]) == ([], False):  # no edge at all leads there
            is_cut = False
            break
    is_certain = bool(path) and all(step.certain for step in path)
    return {
        "mode": "path",
        "from": described(origin),
        "to": described(goal),
        "kind": kind,
        "path": [_row(graph, step) for step in path],
        "summary": {
            "path_length": len(path),
            "certain": is_certain,
            **grounds(is_certain, bool(path) and all(step.certain or step.likely for step in path)),
            "truncated": is_cut,
        },
    }


def _shortest(
    origin: Symbol, goal: Symbol, onward: Callable[[Step], list[Step]], depth: int, cap: int, exactly: bool
) -> tuple[list[Step], bool]:
    """Return the path, or none and whether a limit ended the search. A member stands for its container."""
    start = Step(origin.path, origin.key)
    if start.place == (goal.path, goal.key):
        return [start], False
    members_count = goal.kind in CONTAINERS and not exactly
    # What follows a class or a method depends on whether it was called or only mentioned.
    seen = {(start.place, False)}
    pending = deque([[start]])
    is_cut = False
    while pending:
        path = pending.popleft()
        for step in onward(path[-1]):
            state = (step.place, step.rel == "calls")
            if state in seen:
                continue
            if len(path) > depth:
                return [], True
            is_goal = step.key == goal.key or (members_count and is_within(step.key, goal.key))
            if step.path == goal.path and is_goal:
                return [*path, step], False
            if len(seen) > cap:
                is_cut = True
            else:
                seen.add(state)
                pending.append([*path, step])
    return [], is_cut
