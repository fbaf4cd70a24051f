"""Finding the lines that differ, in a short file and in one with thousands of changes."""

import pytest

from ix_hooks.graph.verify.rewinding import differences


@pytest.mark.parametrize("functions", [3, 3000])
def test_each_changed_line_is_a_difference_of_its_own(functions):
    def lines(added):
        return [
            line for n in range(functions) for line in (b"def f%d():" % n, b"  %d + %d" % (n, added), b"")
        ]

    found = differences(lines(1), [b"import tax", *lines(2)])
    expected = [(3 * n + 1, 3 * n + 2, [b"  %d + 1" % n], [b"  %d + 2" % n]) for n in range(functions)]
    described = [(each.start, each.new_start, each.removed, each.added) for each in found]
    assert described == [(0, 0, [], [b"import tax"]), *expected]
