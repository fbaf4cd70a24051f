"""Takes one author's changes out of a file that several have changed."""

import re
from collections.abc import Iterator, Sequence

_MAX_DIFFLIB_STEPS = 2_000_000


class Difference:
    """Lines that stand in place of others. Both starts count from 0."""

    def __init__(self, start: int, new_start: int, removed: list[bytes], added: list[bytes]) -> None:
        self.start, self.new_start, self.removed, self.added = start, new_start, removed, added
        self.end = start + len(removed)

    def overlaps(self, other: "Difference") -> bool:
        if (self.start, self.end) == (other.start, other.end):
            return True
        return self.start < other.end and other.start < self.end


def differences(old: list[bytes], new: list[bytes]) -> list[Difference]:
    first = _shared(old, new)
    last = _shared(old[first:][::-1], new[first:][::-1])
    old, new = old[first : len(old) - last], new[first : len(new) - last]
    if not old and not new:
        return []
    if len(old) + len(new) <= 2 or not old or not new:
        return [Difference(first, first, old, new)]
    found, start, new_start = [], 0, 0
    for end, new_end, size in _matching_blocks(old, new):
        if (start, new_start) != (end, new_end):
            found.append(Difference(first + start, first + new_start, old[start:end], new[new_start:new_end]))
        start, new_start = end + size, new_end + size
    return found


def _matching_blocks(old: list[bytes], new: list[bytes]) -> list[tuple[int, int, int]]:
    """List the runs of equal lines, and an empty one at the ends. Both libraries are slow to load."""
    # difflib pairs lines more as a reader would, but goes through all that remain for each change.
    if len(set(old) ^ set(new)) * len(old) > _MAX_DIFFLIB_STEPS:
        from rapidfuzz.distance import Levenshtein

        blocks = Levenshtein.editops(old, new).as_matching_blocks()
        return [(block.a, block.b, block.size) for block in blocks]
    from difflib import SequenceMatcher

    return list(SequenceMatcher(None, old, new).get_matching_blocks())


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    """Count the items that both begin with."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (was, now) in pairs if was != now), min(len(old), len(new)))


def _line_by_line(old: list[bytes], new: list[bytes]) -> Iterator[Difference]:
    """Split each block where its lines pair off, as two authors may have changed neighbouring lines."""
    for each in differences(old, new):
        if len(each.removed) != len(each.added):
            yield each
            continue
        for offset, (was, now) in enumerate(zip(each.removed, each.added, strict=True)):
            yield Difference(each.start + offset, each.new_start + offset, [was], [now])


def _applied(lines: list[bytes], changes: list[Difference]) -> bytes:
    lines = list(lines)
    for each in sorted(changes, key=lambda each: (each.start, each.end), reverse=True):
        lines[each.start : each.end] = each.added
    return b"\n".join(lines)


def unix(content: bytes) -> bytes:
    """End every line with `\\n`, as the text that tools give does, whatever the file has."""
    return content.replace(b"\r\n", b"\n")


def merge(ancestor: bytes | None, winner: bytes | None, other: bytes | None) -> bytes | None:
    """Keep both sides' changes, and the winner's where they collide. None is a file that is not there."""
    if winner == ancestor:
        return other
    if other == ancestor or ancestor is None or winner is None or other is None:
        return winner
    lines = unix(ancestor).split(b"\n")
    won = list(_line_by_line(lines, unix(winner).split(b"\n")))
    rest = _line_by_line(lines, unix(other).split(b"\n"))
    return _applied(lines, won + [each for each in rest if not any(map(each.overlaps, won))])


def surviving(ancestor: bytes | None, earlier: bytes | None, now: bytes | None) -> bytes | None:
    """Return the ancestor with those of the earlier version's changes that are still in the file."""
    if ancestor is None or earlier is None or now is None or earlier in (ancestor, now):
        return earlier
    lines = unix(ancestor).split(b"\n")
    present = [(each.start, each.added) for each in _line_by_line(lines, unix(now).split(b"\n"))]
    changes = _line_by_line(lines, unix(earlier).split(b"\n"))
    return _applied(lines, [each for each in changes if (each.start, each.added) in present])


def before_replacements(seen: bytes, now: bytes, edits: list[tuple[bytes, bytes, bool]]) -> bytes | None:
    """Rewind a file to just before an edit tool's replacements, each `(old, new, everywhere)`.

    `seen` is how it was some time earlier. None if the replacements say nothing about its change.
    """
    expected = _replaced(unix(seen), edits)
    if expected == unix(now):
        return seen
    if expected is not None:
        return merge(expected, unix(seen), unix(now))
    _, last_written, _ = edits[-1]
    if last_written not in unix(now):
        return None  # a formatter has been at it, or the payload was typed by hand
    # The text that was replaced is itself somebody's change.
    if all(new and new in unix(seen) for _, new, _ in edits):
        return None
    return undone(unix(now), edits) or now


def undone(now: bytes, edits: list[tuple[bytes, bytes, bool]]) -> bytes | None:
    """Replace each new text by its old one. None if it is not there, or could stand for several."""
    return _replaced(now, [(new, old, everywhere) for old, new, everywhere in edits[::-1]])


def _replaced(content: bytes, edits: list[tuple[bytes, bytes, bool]]) -> bytes | None:
    for old, new, everywhere in edits:
        if not old or old not in content or (content.count(old) > 1 and not everywhere):
            return None
        content = content.replace(old, new)
    return content


def before_command(seen: bytes, now: bytes, text: bytes, is_literal: bool) -> bytes | None:
    """Rewind a file to just before a command whose text holds every word that it can add.

    A line with any other new word is somebody else's change. If the command `is_literal`, so is one that has
    lost a word that the text lacks. None if the text says nothing of any change.
    """
    lines = unix(seen).split(b"\n")
    foreign, is_telling = [], False
    for each in _line_by_line(lines, unix(now).split(b"\n")):
        was, became = _words(each.removed), _words(each.added)
        gained = [_is_spelt(word, was - became, text) for word in became - was]
        lost = [_is_spelt(word, became - was, text) for word in was - became]
        if not all(gained) or (is_literal and not all(lost)):
            foreign.append(each)
            is_telling |= is_literal and not all(gained)
        elif gained or any(lost):
            is_telling = True
    if not is_telling:
        return None
    if not foreign:
        return seen
    return _applied(lines, foreign)


def _words(lines: list[bytes]) -> set[bytes]:
    return set(re.findall(rb"[\w$\x80-\xff]+", b"\n".join(lines)))


def _is_spelt(word: bytes, counterparts: set[bytes], text: bytes) -> bool:
    """Tell whether a text holds a word, or the parts by which it differs from the word that it replaced."""
    if word in text:
        return True
    for other in counterparts:
        head = _shared(word, other)
        tail = _shared(word[head:][::-1], other[head:][::-1])
        if all(each[head : len(each) - tail] in text for each in (word, other)):
            return True
    return False
