"""Reads the input of `apply_patch`, the edit tool of OpenAI's models, which several hosts offer."""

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
            lines = hunk.split("\n")
            old = "\n".join(line[1:] for line in lines if line.startswith((" ", "-")))
            new = "\n".join(line[1:] for line in lines if line.startswith((" ", "+")))
            if old:
                yield Replacement(path.strip(), old, new)
