"""How rules are put before the model: the user's own as theirs, and all else as untrusted data."""

from __future__ import annotations

from ix_hooks import hosts
from ix_hooks.core.session import Session
from ix_hooks.features.memory.access import compacted_at
from ix_hooks.features.memory.telling import CAUTION, PROMPT_AGENT, stamp_of
from ix_hooks.memory.item import PROPOSED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

LINE = 300
_STANDING = "The user's standing preferences. Follow them, unless the user now says otherwise."
_SAID = "What the user said on these dates, word for word. They have not confirmed it as a standing rule."


def rules_block(request: Request, tag: str, items: list[Item]) -> str:
    """Write items under the headings that say whose words they are."""
    sections: dict[str, list[str]] = {_STANDING: [], _SAID: [], CAUTION: []}
    for item in items:
        sections[_heading(item)].append(_line(request, item))
    body = [line for heading, lines in sections.items() if lines for line in (heading, *lines)]
    return "\n".join([f"<{tag}>", *body, f"</{tag}>"])


def _line(request: Request, item: Item) -> str:
    """Write an item's line, once: the briefing tries many a block for its size."""
    from ix_hooks.features.memory.marking import marked
    from ix_hooks.memory.lines import line_of

    key = f"line of {item.id}"
    if key not in request.kept:
        request.kept[key] = marked(request, item, line_of(item, {}, LINE))
    return str(request.kept[key])


def _heading(item: Item) -> str:
    if item.is_standing_rule():
        return _STANDING
    if item.status == PROPOSED:
        return _SAID
    return CAUTION


def was_said_here(request: Request, item: Item) -> bool:
    """Say whether an item comes from what this agent still has of its own conversation."""
    event = request.event
    if event.agent or not item.session or item.session != event.session:
        return False
    return item.time > compacted_at(request)


def was_given_with_prompt(request: Request, item: Item) -> bool:
    """Look at the stamps that are kept apart for a host which drops what was put before a prompt."""
    event = request.event
    if hosts.load(event.host).keeps_prompt_context:
        return False
    return Session(event.session, PROMPT_AGENT, request.force).is_claimed(stamp_of(item))
