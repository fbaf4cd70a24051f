"""A result that ran into a cycle is reused, but never where it would make an answer depend on the order."""

from itertools import permutations

from ix_hooks.graph.link.lookups import Lookups

# `a`, `b` and `c` need each other, `d` needs itself, and the others only lead to those.
NEEDS = {"a": "b", "b": "cd", "c": "a", "d": "d", "e": "a", "f": "be"}


class Spelling:
    """Spells out all that a key needs, so that a value shows where each cycle was entered."""

    def __init__(self):
        self.lookups = Lookups(source=None)
        self.computed = []

    def __call__(self, key):
        return self.lookups.remember(key, "?", self._spell, key)

    def _spell(self, key):
        self.computed.append(key)
        return f"{key}({''.join(map(self, NEEDS[key]))})"


def test_no_value_depends_on_what_was_asked_before():
    alone = {key: Spelling()(key) for key in NEEDS}
    for order in permutations(NEEDS, 3):
        spelling = Spelling()
        assert [spelling(key) for key in order] == [alone[key] for key in order], order


def test_a_later_file_does_not_go_round_a_cycle_again():
    spelling = Spelling()
    spelling("a")
    spelling.lookups.finish_file("first.py")
    spelling.computed.clear()
    spelling("e")
    assert spelling.computed == ["e"]
