"""Tells an edit that only follows a rename, which is no news in every further file."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.verify.base import Changes


def renames_in(graph: EmbeddedGraph, changes: Changes) -> dict[str, tuple[str, str]]:
    """Give the old and the new name for each file whose whole change is a rename."""
    found = {path: _rename(graph, before or b"", after or b"") for path, (before, after) in changes.items()}
    return {path: names for path, names in found.items() if names}


def _rename(graph: EmbeddedGraph, before: bytes, after: bytes) -> tuple[str, str] | None:
    """Give both names, if all that changed is that one which is not defined became one that is."""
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
