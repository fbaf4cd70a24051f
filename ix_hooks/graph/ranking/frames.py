"""The source files that a line of text mentions, alone or in a stack frame."""

import re

from ix_hooks.graph import languages
from ix_hooks.graph.ranking.paths import is_ranked

_PATH = re.compile(r"(?<![\w.@+/\\-])[\w.@+/\\-]+\.[a-z]{1,6}\b")
# What `_PATH` leaves of a path on Windows: its drive, and the folders up to the last space.
_DRIVE = re.compile(r"""(?:file:///)?\b[A-Za-z]:(?:[\\/][^:*?"<>|()]*(?:\([\w ]+\)[^:*?"<>|()]*)?)?$""")
# What follows a path in Python's frames, in those of other languages and of pytest, in a web link,
# and in the errors of Microsoft's compilers.
_PLACE = re.compile(
    r'", line (\d{1,7})(?:, in (\w+))?|(?::|#L| on line )(\d{1,7})(?:: in (\w+))?| in (\w+)\('
    r"|\((\d{1,7})(?:,\d+)?\) ?:"
)
# What comes before it in Java's and JavaScript's.
_CALLER = re.compile(r"\bat (?:async |new )?([\w.$<>/]+) ?\((?:\w+:)?$")
# How much of a line is read on each side of a path.
_NEAR = 200


class Place:
    """A path in the text, with the line and the function that stand beside it, if any do."""

    def __init__(self, path: str, line: int, function: str, depth: int | None) -> None:
        self.path, self.line, self.function = path, line, function
        # For a stack frame, a number that is lowest for the innermost.
        self.depth = depth


def places_in(line: str, number: int) -> list[Place]:
    """Find the places in a line. `number` is that of the line in its text, from 0."""
    places = []
    for match in _PATH.finditer(line):
        path = re.sub(r"\\+", "/", match[0]).removeprefix("@")  # which is how Claude Code marks a file
        if is_ranked(path):
            places.append(_frame(path, match, number) or _place(path, match, number))
    return places


def _before(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - _NEAR) : match.start()]
    if "\\" in match[0] or match[0].startswith("/"):
        return _DRIVE.sub("", before)
    return before


def _frame(path: str, match: re.Match[str], number: int) -> Place | None:
    pattern = languages.spec_of(path).stack_frame
    frame = pattern and re.search(pattern, f"{_before(match)}\0{match.string[match.end() :][:_NEAR]}")
    if not frame:
        return None
    return Place(path, int(frame["line"]), frame.groupdict().get("function") or "", number)


def _place(path: str, match: re.Match[str], number: int) -> Place:
    line = match.string
    after = _PLACE.match(line, match.end())
    given = after.groups("") if after else ("",) * 6
    function, depth = given[1] or given[3] or given[4], None
    if caller := _CALLER.search(_before(match)):
        *owner, function = caller[1].rpartition("/")[2].split(".")
        if "/" not in path:  # only the class's package tells the folder
            path = "/".join([*owner[:-1], path])
        depth = number
    elif given[0] or function or (after and line.startswith(("File ", "~/"))):
        depth = -number  # Python prints the innermost frame last
    elif after and _before(match).strip() in ("", "at") and number:
        depth = number
    return Place(path, int(given[0] or given[2] or given[5] or 0), function, depth)
