"""Finds the places that still hold what an edit replaced, and measures how like the edited place each is."""

from collections.abc import Iterator
from functools import cached_property

from ix_hooks.graph.warnings.code import Code, Tokens, overlap, words_in
from ix_hooks.graph.warnings.corpus import Corpus
from ix_hooks.graph.warnings.edits import Edit
from ix_hooks.graph.warnings.survey import is_compound

# In tokens: how far two places are compared, and how much of their surroundings counts.
_REACH, _SURROUNDINGS = 80, 50
# Code that stands in more files than this needs more context to mean anything.
_MAX_FILES = 8
_MAX_IN_A_FILE = 20
# So many of the places where one edit was made are compared.
_MAX_MODELS = 4
# The words that are added on the left and on the right, to make a common stretch rare.
_WIDER = ((4, 0), (0, 4), (2, 2))


class Place:
    """Where the old tokens of an edit stand. So many tokens to the `left` and `right` agree as well."""

    def __init__(self, edit: Edit, code: Code, start: int) -> None:
        self.edit, self.code, self.start = edit, code, start
        self.end = start + edit.end - edit.start
        ours, theirs = code.tokens, edit.code.tokens
        self.left = _agreeing(_leftwards(ours, start), _leftwards(theirs, edit.start))
        self.right = _agreeing(ours[self.end : self.end + _REACH], theirs[edit.end : edit.end + _REACH])
        self.shared = set(words_in(ours[start - self.left : self.end + self.right]))

    @property
    def line(self) -> int:
        if self.start == self.end and self.left >= self.right:  # an addition goes after what agrees
            return self.code.line_at(self.start - 1)
        return self.code.line_at(self.start)

    @cached_property
    def likeness(self) -> float:
        """Compare the words around the two places, in any order."""
        edit = self.edit
        return overlap(_around(self.code, self.start, self.end), _around(edit.code, edit.start, edit.end))

    def has_the_lines(self) -> bool:
        """Tell whether the lines that were edited stand here whole, or for an addition, the line above."""
        edit, code = self.edit, self.edit.code
        first = code.line_at(max(0, edit.start - (not edit.old)))
        last = code.line_at(max(0, edit.end - 1))
        return edit.start - self.left <= code.starts[first - 1] and code.starts[last] <= edit.end + self.right

    def is_done(self) -> bool:
        """Tell whether the new tokens are here already, as they are where the edit was made."""
        old, new = (f" {' '.join(tokens)} " for tokens in (self.edit.old, self.edit.new))
        if not self.edit.new or new in old:
            return False
        margin = len(self.edit.new) + (8 if words_in(self.edit.new) else 0)
        return new in f" {' '.join(self.code.tokens[max(0, self.start - margin) : self.end + margin])} "


class Places:
    """All that were found for one edit, which was made once or more. The best come first.

    Where the old code `is_common`, only the places that agree in more than it are listed.
    """

    def __init__(self, corpus: Corpus, edits: list[Edit]) -> None:
        self._corpus, self.edits = corpus, edits
        self.is_common = False
        best: dict[tuple[str, int], Place] = {}
        for edit in edits[:_MAX_MODELS]:
            for place in self._places_of(edit):
                known = best.setdefault((place.code.path, place.start), place)
                if len(known.shared) < len(place.shared):
                    best[place.code.path, place.start] = place
        wanting = [place for place in best.values() if not place.is_done()]
        self.all = sorted(wanting, key=lambda place: -len(place.shared))

    def _places_of(self, edit: Edit) -> Iterator[Place]:
        for left, right in _least_context(edit.old):
            if (found := self._with_context(edit, left, right)) is None:
                self.is_common = True
                break
            yield from found
        if self.is_common:
            for left, right in _WIDER:
                yield from self._with_context(edit, left, right) or ()

    def _with_context(self, edit: Edit, left: int, right: int) -> list[Place] | None:
        """Find an edit's old tokens with so many words beside them. None stands for too many places."""
        start, end = edit.code.widened(edit.start, edit.end, left, right)
        wanted = edit.code.tokens[start:end]
        if (paths := self._corpus.may_hold(words_in(wanted)[:12], like=edit.code.path)) is None:
            return None
        holders = [code for code in map(self._corpus.now, paths) if code.holds(wanted)]
        if len(holders) > _MAX_FILES:
            return None
        offset = edit.start - start
        return [
            Place(edit, code, at + offset) for code in holders for at in code.find(wanted)[:_MAX_IN_A_FILE]
        ]

    @cached_property
    def pattern(self) -> Place:
        """Give the place of the first edit, with the context that all the others have too."""
        first = self.edits[0]
        others = [Place(first, edit.code, edit.start) for edit in self.edits]
        pattern = others[0]
        pattern.left, pattern.right = min(each.left for each in others), min(each.right for each in others)
        pattern.shared = set.intersection(*(each.shared for each in others))
        return pattern

    def fits_pattern(self, place: Place) -> bool:
        return place.left >= self.pattern.left and place.right >= self.pattern.right

    def comparable(self, place: Place) -> list[Place]:
        """List the places that agree about as well as one does, itself among them."""
        return [other for other in self.all if len(other.shared) >= 0.7 * len(place.shared)]


def _least_context(old: Tokens) -> list[tuple[int, int]]:
    """Say how many words on the left and right make an edit's old tokens worth a search, in each way."""
    words = words_in(old)
    if len(words) > 1 or any(map(is_compound, words)):
        return [(0, 0)]
    if words:
        return [(1, 0), (0, 1)]
    if old:
        return [(1, 1)]
    return [(1, 1), (2, 0), (0, 2)]


def _leftwards(tokens: Tokens, position: int) -> Tokens:
    return tokens[max(0, position - _REACH) : position][::-1]


def _agreeing(one: Tokens, other: Tokens) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))


def _around(code: Code, start: int, end: int) -> set[str]:
    return set(words_in(code.tokens[max(0, start - _SURROUNDINGS) : end + _SURROUNDINGS]))
