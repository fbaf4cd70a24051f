"""The tests for a whole change, and the parts of it that no test reaches."""

from typing import NamedTuple

from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.languages.runners import Test, testing_for
from ix_hooks.graph.query.changes import changed_symbols, hunks_between
from ix_hooks.graph.query.completeness import Unseen
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.impact import unseen_by_tests
from ix_hooks.graph.query.reach import Reached, command_for, tests_reaching
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.review.definitions import ADDED, CHANGED, REMOVED
from ix_hooks.graph.review.weighing import CutOff, Weighed
from ix_hooks.graph.verify.base import Changes

# The nearest tests are taken for each edit: an equal share of `SHARED`, but at least `LEAST`.
SHARED, LEAST = 10, 2
# A command that would name more tests names their files.
MAX_NAMED = 10
# What holds code that a test could run.
_RUNNABLE = ("function", "method", "class", "route")


class Coverage(NamedTuple):
    tests: list[Reached]
    # Each with the ways in which a test may reach it all the same.
    untested: list[tuple[Weighed, Unseen]]
    nearest: dict[Symbol, list[Reached]]

    def nearest_to(self, each: Weighed) -> list[Reached]:
        return self.nearest.get(_subject(each), [])


def coverage_of(graph: EmbeddedGraph, changes: Changes, weighed: list[Weighed], cut_off: CutOff) -> Coverage:
    """Search from each edit by itself, so that one with many tests does not crowd out another's only one."""
    subjects = _subjects(weighed)
    each_gets = max(LEAST, SHARED // max(1, len(subjects)))
    broken = [site for sites in cut_off.values() for site in sites]
    found = _changed_tests(graph, changes)
    found += tests_reaching(graph, [], SHARED, sites=broken)
    untested, nearest = [], {}
    for symbol, each in subjects.items():
        visited: list[Symbol] = []
        nearest[symbol] = tests_reaching(graph, [symbol], each_gets, visited=visited)
        found += nearest[symbol]
        if not nearest[symbol] and _wants_test(each):
            untested.append((each, unseen_by_tests(graph, [symbol], visited)))
    best: dict[Test, Reached] = {}
    for reached in sorted(found, key=lambda reached: (reached.distance, not reached.certain)):
        best.setdefault(reached.test, reached)
    return Coverage(list(best.values()), sorted(untested, key=lambda pair: bool(pair[1])), nearest)


def _subjects(weighed: list[Weighed]) -> dict[Symbol, Weighed]:
    """Choose where to search from. A route is reached as its handler is, and a new field as its type is."""
    subjects: dict[Symbol, Weighed] = {}
    for each in sorted(weighed, key=lambda each: each.route is not None):
        symbol = _subject(each)
        if each.edit.change != REMOVED and (symbol.kind in _RUNNABLE or not each.part_of):
            subjects.setdefault(symbol, each)
    return subjects


def _subject(each: Weighed) -> Symbol:
    return each.route.handler if each.route else each.edit.symbol


def _wants_test(each: Weighed) -> bool:
    return each.edit.change in (ADDED, CHANGED) and each.edit.symbol.kind in _RUNNABLE


def _changed_tests(graph: EmbeddedGraph, changes: Changes) -> list[Reached]:
    """Find the tests that changed, and the nearest of those whose helpers did."""
    found = []
    for path, (before, after) in changes.items():
        file = graph.symbol(path)
        if not file or not (file.is_test or spec_of(path).has_inline_tests):
            continue
        edited = changed_symbols(graph, path, hunks_between(before, after), new_too=True)
        if file.is_test:
            found += tests_reaching(graph, edited or [file], max(SHARED, len(edited)))
        else:
            found += [each for each in tests_reaching(graph, edited, len(edited)) if not each.distance]
    return found


def command_covering(root: str, tests: list[Test]) -> str:
    """Write a command that runs all of the tests, and is no longer than their files make it."""
    if len(tests) > MAX_NAMED:
        tests = list(dict.fromkeys(testing_for(test.path).widened(test) for test in tests))
    return command_for(root, tests)
