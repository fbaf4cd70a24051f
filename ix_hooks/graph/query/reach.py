"""The tests that reach a symbol through the graph, nearest first.

A step is a certain or likely caller, a call through a base, a request to a route, a view's rendering of a
template, a pytest fixture, or a set-up method. A doubtful step makes the row a guess. That is a guessed call,
or a use of a class where the target is a method that the project never calls by name, such as `__eq__`.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.core.text import in_turn
from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.languages.runners import Test, has_runner, testing_for
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.members import members_of
from ix_hooks.graph.query.symbols import Site, Symbol

MAX_DISTANCE = 14
# What a step adds to the distance when it is only a guess.
GUESS = 2


class Reached(NamedTuple):
    test: Test
    distance: int
    certain: bool
    # The last step before the test. Tests that share it probably exercise the same thing.
    via: str
    is_trusted: bool  # whether every step is certain or likely


class Step(NamedTuple):
    symbol: Symbol
    line: int
    certain: bool
    via: str
    is_trusted: bool = True


def tests_reaching(
    graph: EmbeddedGraph,
    targets: list[Symbol],
    limit: int,
    *,
    sites: list[Site] | None = None,
    proven: bool = False,
    effort: int = 3000,
    spread: int = MAX_DISTANCE,
    visited: list[Symbol] | None = None,
) -> list[Reached]:
    """Find the best `limit` tests for some symbols and for some broken `sites`.

    The search walks from callee to caller, one distance at a time, and visits at most `effort` definitions.
    It adds them to `visited`, if that is given. With `proven`, it takes no step that is a guess.
    It goes no further than `spread` beyond the nearest test that can be run.
    """
    levels: list[list[Step]] = [[] for _ in range(MAX_DISTANCE + GUESS + 1)]
    starts = [start for target in targets for start in (target, *members_of(graph, target))]
    levels[0] = [Step(start, start.line, True, "") for start in starts]
    levels[1] = [step for site in sites or () if (step := _step(graph, site, True, ""))]
    seen: set[tuple[str, str]] = set()
    found: dict[Test, Reached] = {}
    for distance in range(MAX_DISTANCE + 1):
        steps = sorted(levels[distance], key=lambda step: not step.certain)
        onward = [step for step in steps if not _collect(_tests_at(graph, step), step, distance, found)]
        if sum(reached.distance <= distance for reached in found.values()) >= limit:
            break
        if any(each.distance + spread <= distance and has_runner(each.test.path) for each in found.values()):
            break
        for step in onward:
            symbol = step.symbol
            _collect(_tests_prepared(graph, step), step._replace(via=symbol.key), distance + 1, found)
            if (symbol.path, symbol.key) not in seen and len(seen) < effort:
                seen.add((symbol.path, symbol.key))
                if visited is not None and symbol.key:
                    visited.append(symbol)
                for cost, following in _users(graph, step, is_target=not distance):
                    if following.is_trusted or not proven:
                        levels[distance + cost].append(following)
    return _ranked(list(found.values()), targets)[:limit]


def command_for(root: str, tests: list[Test]) -> str:
    """Write one shell line that runs the tests from the project's root."""
    by_language: dict[str, list[Test]] = {}
    for test in tests:
        by_language.setdefault(spec_of(test.path).name, []).append(test)
    lines = (line for own in by_language.values() for line in testing_for(own[0].path).commands(root, own))
    return in_turn(*lines)


def _may_be_test(symbol: Symbol) -> bool:
    return symbol.is_test or spec_of(symbol.path).has_inline_tests


def _step(graph: EmbeddedGraph, site: Site, certain: bool, via: str) -> Step | None:
    """Step to the definition around a site. In a test file, a function inside another counts as the outer."""
    symbol, key = graph.symbol(site.path, site.caller), site.caller
    while symbol and symbol.role == "local" and _may_be_test(symbol):
        key = key.rpartition(".")[0]
        outer = graph.symbol(site.path, key)
        if outer or not key:
            symbol = outer
    return Step(symbol, site.line, certain, via) if symbol else None


def _tests_at(graph: EmbeddedGraph, step: Step) -> list[Test]:
    if not _may_be_test(step.symbol):
        return []
    return testing_for(step.symbol.path).tests_at(graph, step.symbol, step.line)


def _tests_prepared(graph: EmbeddedGraph, step: Step) -> list[Test]:
    if not _may_be_test(step.symbol):
        return []
    return testing_for(step.symbol.path).tests_prepared_by(graph, step.symbol, step.line)


def _collect(tests: list[Test], step: Step, distance: int, found: dict[Test, Reached]) -> bool:
    """Add the tests that a step has arrived at. Returns whether there are any."""
    for test in tests:
        if test not in found or distance < found[test].distance:
            found[test] = Reached(test, distance, step.certain, step.via, step.is_trusted)
    return bool(tests)


def _users(graph: EmbeddedGraph, step: Step, is_target: bool) -> Iterator[tuple[int, Step]]:
    symbol = step.symbol
    # A mention in an annotation runs nothing, though it is all that can depend on a type.
    sites = [s for s in graph.runners(symbol) if s.relation != "type" or is_target]
    for site in sites:
        if following := _step(graph, site, step.certain and site.certain, symbol.key):
            cost = 1 if site.is_trusted else GUESS
            yield cost, following._replace(is_trusted=step.is_trusted and site.is_trusted)
    if symbol.kind == "method" and symbol.role != "constructor":
        owner = testing_for(symbol.path).stand_in(graph, symbol, sites)
        if owner:
            yield GUESS, Step(owner, owner.line, False, symbol.key, is_trusted=False)


def _ranked(found: list[Reached], targets: list[Symbol]) -> list[Reached]:
    """Order equally near tests: those named after the target first, and different routes in turn."""
    wanted = _words(" ".join(f"{target.path.rpartition('/')[2]} {target.qualified}" for target in targets))
    shared = {reached: wanted & _words(f"{reached.test.path} {reached.test.name}") for reached in found}
    frequency = Counter(word for words in shared.values() for word in words)

    def likeness(reached: Reached) -> float:
        return round(sum(math.log((len(found) + 1) / frequency[word]) for word in shared[reached]), 6)

    turns: Counter[tuple[int, str]] = Counter()
    order: dict[Reached, tuple[int, ...]] = {}
    for reached in sorted(found, key=lambda r: (-likeness(r), r.test.path, r.test.line, r.test.name)):
        turns[reached.distance, reached.via] += 1
        turn = turns[reached.distance, reached.via]
        order[reached] = (reached.distance, not reached.certain, turn, len(order))
    return sorted(found, key=order.__getitem__)


def _words(text: str) -> set[str]:
    words = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", text)
    return {word.lower().removesuffix("s")[:6] for word in words} - {"test"}
