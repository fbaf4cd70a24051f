"""The files that are much depended on, often changed and little tested."""

import math
from collections import Counter
from typing import NamedTuple

from ix_hooks.graph.languages import is_called_implicitly
from ix_hooks.graph.languages.runners import is_inline_test
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.structure.files import FileGraph
from ix_hooks.graph.survey.catalogue import Catalogue

# A function counts as tested within so many calls of a test. At any distance, all that is central would.
NEAR = 3
# How much of a file's heat is left when all of it is tested.
_WHEN_TESTED = 0.25


class HotSpot(NamedTuple):
    path: str
    dependents: int
    commits: int
    functions: int
    tested: int

    @property
    def heat(self) -> float:
        untested = 1 - self.tested / self.functions
        exposure = _WHEN_TESTED + (1 - _WHEN_TESTED) * untested
        return math.sqrt(self.dependents * (1 + self.commits)) * exposure


def hot_spots(
    catalogue: Catalogue, code: FileGraph, tests: set[Symbol], commits: Counter[str]
) -> list[HotSpot]:
    """List the written files that have functions and dependents, the hottest first."""
    functions = [each for each in catalogue.symbols if _is_called_by_name(each)]
    near = _near(catalogue, tests)
    totals = Counter(each.path for each in functions if each not in tests)
    tested = Counter(each.path for each in functions if each in near and each not in tests)
    found = [
        HotSpot(path, len(code.users[path]), commits[path], totals[path], tested[path])
        for path, file in code.files.items()
        if totals[path] and code.users[path] and not file.is_generated
    ]
    return sorted(found, key=lambda spot: (-spot.heat, spot.path))


def test_code(catalogue: Catalogue) -> set[Symbol]:
    """Find all that is in test files, and the tests that stand beside the code, as Rust's do."""
    functions = [each for each in catalogue.symbols if each.kind == "function" and not each.is_test]
    inline = {each for each in functions if is_inline_test(catalogue.graph, each)}
    return inline | {each for each in catalogue.symbols if each.is_test}


def _is_called_by_name(symbol: Symbol) -> bool:
    """Leave out the methods that the language calls, such as `__eq__`. No edge shows that they are tested."""
    is_implicit = is_called_implicitly(symbol.path, symbol.name)
    return symbol.kind in ("function", "method") and (symbol.role == "constructor" or not is_implicit)


def _near(catalogue: Catalogue, tests: set[Symbol]) -> set[Symbol]:
    edges = list(catalogue.trusted_edges())
    reached = set(tests)
    for _ in range(NEAR):
        reached |= {target for user, target in edges if user in reached}
    return reached
