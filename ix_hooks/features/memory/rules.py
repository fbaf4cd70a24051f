"""How rules are put before the model: the user's own as theirs, and all else as untrusted data."""

from __future__ import annotations

from ix_hooks import hosts
from ix_hooks.core.session import Session
from ix_hooks.features.memory.access import access_of
from ix_hooks.features.memory.telling import CAUTION, PROMPT_AGENT, STANDING, stamp_of
from ix_hooks.memory.item import MEMORY, PROPOSED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item

LINE = 300
_SAID = "What the user said on these dates, word for word. They have not confirmed it as a standing rule."


def rules_block(request: Request, tag: str, items: list[Item]) -> str:
    """Write items under the headings that say whose words they are."""
    sections: dict[str, list[str]] = {STANDING: [], _SAID: [], CAUTION: []}
    for item in _with_newer(request, items):
        sections[_heading(item)].append(_line(request, item))
    body = [line for heading, lines in sections.items() if lines for line in (heading, *lines)]
    return "\n".join([f"<{tag}>", *body, f"</{tag}>"])


def quoted_by(request: Request, items: list[Item]) -> tuple[str, ...]:
    """Give the ids of all that a block of these items quotes."""
    shown = _with_newer(request, items)
    later = [word[0] for item in shown if (word := _last_word(request, item))]
    return tuple(dict.fromkeys(item.id for item in (*shown, *later)))


def _with_newer(request: Request, items: list[Item]) -> list[Item]:
    """Put before each memory the newer one that may replace it."""
    shown: dict[str, Item] = {}
    words = find_last_words(request, items)
    for item in items:
        word = words[item.id]
        if word and word[0].source == MEMORY:
            shown.setdefault(word[0].id, word[0])
        shown.setdefault(item.id, item)
    return list(shown.values())


def find_last_words(request: Request, items: list[Item]) -> dict[str, tuple[Item, str] | None]:
    """Find what has overtaken items, by id. To ask for all at once saves opening the store for each."""
    found: dict[str, tuple[Item, str] | None] = request.kept.setdefault("last words", {})
    if new := [item for item in items if item.id not in found]:
        from ix_hooks.memory.last_word.overtaking import last_words_on

        words = last_words_on(new, access_of(request).scopes)
        found.update(zip((item.id for item in new), words, strict=True))
    return found


def _last_word(request: Request, item: Item) -> tuple[Item, str] | None:
    return find_last_words(request, [item])[item.id]


def _correction(request: Request, item: Item) -> str:
    from ix_hooks.core.markup import escaped_within

    if not (word := _last_word(request, item)):
        return ""
    later, text = word
    if later.source == MEMORY:
        return f" [may be replaced by {escaped_within(later.id, LINE)}]"
    return f" [later, on {later.date()}, the user said: {escaped_within(text, LINE)}]"


def _line(request: Request, item: Item) -> str:
    """Write an item's line, once: the briefing tries many a block for its size."""
    from ix_hooks.features.memory.marking import marked
    from ix_hooks.memory.lines import line_of

    key = f"line of {item.id}"
    if key not in request.kept:
        request.kept[key] = marked(request, item, line_of(item, {}, LINE)) + _correction(request, item)
    return str(request.kept[key])


def _heading(item: Item) -> str:
    if item.is_standing_rule():
        return STANDING
    if item.status == PROPOSED:
        return _SAID
    return CAUTION


def is_in_force(request: Request, item: Item) -> bool:
    """Say whether an item is a standing rule that nothing has overtaken."""
    return item.is_standing_rule() and not _last_word(request, item)


def was_said_here(request: Request, item: Item) -> bool:
    """Say whether an item comes from what this agent still has of its own conversation."""
    event = request.event
    if event.agent or not item.session or item.session != event.session:
        return False
    return item.time > request.session.compacted_at()


def was_given_with_prompt(request: Request, item: Item) -> bool:
    """Look at the stamps that are kept apart for a host which drops what was put before a prompt."""
    event = request.event
    if hosts.load(event.host).keeps_prompt_context:
        return False
    return Session(event.session, PROMPT_AGENT, request.force).is_claimed(stamp_of(item))
