"""Finds the conflict markers that a merge has left in a file."""

import re

from ix_hooks.graph import languages
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.mentions.kinds import ending_of
from ix_hooks.graph.verify.base import Changes, decoded
from ix_hooks.graph.verify.findings import CONFLICT, Finding

# A row of `=` alone may underline a heading.
_MARKER = re.compile(r"(?m)^(?:<{7}|>{7}|\|{7}) \S.*$")
_SIGNS = (b"<<<<<<< ", b">>>>>>> ", b"||||||| ", b"<\0<\0<\0<\0", b">\0>\0>\0>\0")
_RECORDS = (".diff", ".golden", ".patch", ".rej", ".snap")
_FENCED = re.compile(r"(?ms)^(```|~~~).*?^\1")


def conflict_markers(changes: Changes) -> list[Finding]:
    """Name the first marker of each file that has gained one."""
    found = []
    for path, (before, after) in changes.items():
        markers = _markers(path, after or b"")
        if len(markers) > len(_markers(path, before)) and not _may_quote_them(path, after or b""):
            line, marker = markers[0]
            found.append(Finding(path, line, "a conflict marker is left in the file", marker, CONFLICT))
    return found


def _markers(path: str, data: bytes) -> list[tuple[int, str]]:
    if not any(sign in data for sign in _SIGNS):
        return []
    text = decoded(data, path)
    if not languages.is_program(path):
        text = _FENCED.sub(lambda block: "\n" * block[0].count("\n"), text)
    return [(text.count("\n", 0, found.start()) + 1, found[0]) for found in _MARKER.finditer(text)]


def _may_quote_them(path: str, data: bytes) -> bool:
    """Tell whether the markers may be meant: in a test's data, or in a string of a program that parses."""
    if not languages.is_program(path) or languages.is_component(path):
        return is_test(path) or ending_of(path) in _RECORDS
    from ix_hooks.graph.index.parsing import facts_of  # few files get this far

    return not facts_of(path, decoded(data, path)).problem
