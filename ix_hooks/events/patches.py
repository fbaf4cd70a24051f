"""Reads diffs, and the input of `apply_patch`, the edit tool of OpenAI's models in several hosts."""

import re
from collections.abc import Iterator

from ix_hooks.events.event import Replacement

_PATCHED = r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"


def patched_paths(patch: str) -> list[str]:
    """List the files that a patch adds, changes, moves or deletes. They may be relative."""
    return [path.strip() for path in re.findall(_PATCHED, patch)]


def replacements_in(patch: str) -> Iterator[Replacement]:
    """Give each hunk that has old text as a replacement."""
    _, *sections = re.split(_PATCHED, patch)
    for path, section in zip(sections[::2], sections[1::2], strict=True):
        for hunk in re.split(r"(?m)^@@.*$", section):
            if old := lines_marked(hunk, " ", "-"):
                yield Replacement(path.strip(), old, lines_marked(hunk, " ", "+"))


def hunks_of(diff: str) -> str:
    """Drop the heading of one file's unified diff, whose lines begin with `-` and `+` too."""
    return diff.partition("\n@@")[2].partition("\n")[2]


def lines_marked(hunks: str, *signs: str) -> str:
    """Return the lines that begin with one of the signs, without it."""
    return "\n".join(line[1:] for line in hunks.split("\n") if line.startswith(signs))
