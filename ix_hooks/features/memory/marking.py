"""Marks a line that quotes a stored item, if a file or a definition that it cites is gone."""

from __future__ import annotations

from ix_hooks.api.memory.gone import Checker, mark
from ix_hooks.features.memory.access import access_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

# For all of a hook's lines together. History that takes longer to read is read in the background.
_SECONDS = 1.0
_KEPT = "citations"


def checker_of(request: Request, seconds: float) -> Checker:
    """Make a checker for the work tree that the agent is in."""
    return Checker(access_of(request), seconds, request.project if request.known_project else None)


def marked(request: Request, item: Item, line: str, limit: int = 0) -> str:
    """Append ` [gone: …]` for what the line quotes. With a `limit`, the line is cut to make room for that."""
    if _KEPT not in request.kept:
        request.kept[_KEPT] = checker_of(request, _SECONDS)
    suffix = mark(request.kept[_KEPT].gone(item, line))
    if not suffix or not limit or len(line) + len(suffix) <= limit:
        return line + suffix
    if len(suffix) > limit // 2:
        suffix = " [gone: code that it cites]"
    if len(line) + len(suffix) > limit:
        line = line[: max(0, limit - len(suffix) - 1)].rpartition(" ")[0] + "…"
    return line + suffix
