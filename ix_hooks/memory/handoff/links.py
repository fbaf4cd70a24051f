"""Notes on an exchange which session its own goes on from, so that the record inherits the task."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from ix_hooks.memory.handoff import kinds
from ix_hooks.memory.handoff.cues import Intent
from ix_hooks.memory.handoff.history import History
from ix_hooks.memory.handoff.record import last_place
from ix_hooks.memory.item import Item


def link(items: Sequence[Item], scope: str) -> None:
    """Link the exchanges of one transcript, in their order, and give those that are stored their ids."""
    stored = History([scope]).stored([item.digest for item in items])
    for item in items:
        if kept := stored.get(item.digest):
            _as_stored(item, kept)
    # A fork begins with turns that are stored under the session that it was forked from.
    for before, item in pairwise(items):
        if before.session != item.session and item.digest not in stored:
            item.details[kinds.CONTINUES] = [before.session]
    for _, run in groupby(items, lambda item: item.session):
        opening = next((item for item in run if not _is_greeting(item)), None)
        if opening and opening.digest not in stored and kinds.CONTINUES not in opening.details:
            _link_opening(opening, scope)


def _as_stored(item: Item, kept: Item) -> None:
    """Keep what was found when the turn was first learnt, and cannot be found again."""
    item.id, item.session = kept.id, kept.session
    for kind in (kinds.CONTINUES, kinds.BRANCH):
        if kind in kept.details:
            item.details.setdefault(kind, kept.details[kind])


def _link_opening(item: Item, scope: str) -> None:
    history = History([scope], before=item.time)
    if not all(map(_is_greeting, history.exchanges_of(item.session, item.time))):
        return
    if task := history.taken_up(item.text, Intent(item.text), last_place([item]), but=item.session):
        item.details[kinds.CONTINUES] = [task.record.session]


def _is_greeting(item: Item) -> bool:
    intent = Intent(item.text)
    return intent.is_empty() and not intent.has_cue
