"""Tells an edit that only follows a rename, which needs no tests of its own in every file."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.embedded import EmbeddedGraph


def followed_rename(graph: EmbeddedGraph, before: bytes, after: bytes) -> tuple[str, str] | None:
    """Give the old and the new name, if all that changed is that one which is gone became one that exists."""
    was, now = (re.split(r"(\w+)", side.decode(errors="replace")) for side in (before, after))
    if len(was) != len(now):
        return None
    swaps = {(old, new) for old, new in zip(was, now, strict=True) if old != new}
    if len(swaps) != 1:
        return None
    old, new = swaps.pop()
    if graph.definitions(old) or not graph.definitions(new):
        return None
    return old, new
