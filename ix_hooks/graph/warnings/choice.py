"""Chooses the few warnings that are given.

The likeliest come first, and each file before any file twice. None stands on a line that has a break.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.verify.findings import Finding

MAX_WARNINGS = 3
# What a suspicion rests on, the strongest first.
LINKED, NAMED, REPEATED, COPIED, ALIKE = range(5)


class Suspicion(NamedTuple):
    grounds: int
    finding: Finding


def ranked(suspicions: Iterable[Suspicion], breaks: Iterable[Finding]) -> list[Finding]:
    """Order the warnings, one for a line and none beside a break. Each file has a turn before any has two."""
    taken = {(each.path, each.line) for each in breaks}
    turns: Counter[str] = Counter()
    order = {}
    for grounds, found in sorted(suspicions):
        if (found.path, found.line) not in taken:
            taken.add((found.path, found.line))
            turns[found.path] += 1
            order[found] = (turns[found.path], grounds, is_test(found.path))
    return sorted(order, key=order.__getitem__)


def likeliest(warnings: list[Finding]) -> list[Finding]:
    """Keep the first few of a ranking. Each says how many more places have its very problem."""
    left_out = Counter(each.problem for each in warnings[MAX_WARNINGS:])
    kept = []
    for each in warnings[:MAX_WARNINGS]:
        if more := left_out.pop(each.problem, 0):
            each = each._replace(advice="; ".join(filter(None, (each.advice, f"{more} more like this"))))
        kept.append(each)
    return kept
