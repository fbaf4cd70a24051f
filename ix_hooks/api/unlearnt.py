"""Reads turns that no learner has had yet, for a hook that cannot wait for one. It stores none of them."""

import os
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice

from ix_hooks.api.past_transcripts import bookmark_of
from ix_hooks.api.withholding import Sieve
from ix_hooks.core.privacy.journal import EXCHANGES, Journal, exclusive
from ix_hooks.core.privacy.switches import keeps_exchanges
from ix_hooks.core.repository import first_seen
from ix_hooks.events.transcript import Turn
from ix_hooks.hosts.transcripts import read_turns
from ix_hooks.memory.exchanges import unstored_exchanges
from ix_hooks.memory.item import Item
from ix_hooks.memory.scopes import Access

# Of a transcript that has more to read, the end is read.
_MOST_BYTES, _MOST_TURNS = 48 << 20, 60


def unlearnt_exchanges(paths: Sequence[str], access: Access) -> dict[str, list[Item]]:
    """Make exchanges of the turns since each bookmark, the one under way too, as far as they may be kept."""
    journal = Journal()
    return {path: exchanges_among(read_turns(path, _start(path)), access, journal) for path in paths}


def exchanges_among(turns: Iterable[Turn], access: Access, journal: Journal | None = None) -> list[Item]:
    """Make exchanges of the latest of some turns, as far as they may be kept."""
    if not keeps_exchanges(access.agent) or access.own not in access.scopes:
        return []
    since = first_seen(access.repository)
    latest = list(deque(turns, _MOST_TURNS))
    with exclusive():
        sieve = Sieve(access, journal or Journal())
        sieve.note_read(latest)
        allowed = [turn for turn in latest if turn.time >= since and sieve.allows(turn, EXCHANGES)]
    return unstored_exchanges(allowed, access)


def _start(path: str) -> int:
    offset, tail = bookmark_of(path), os.path.getsize(path) - _MOST_BYTES
    if offset >= tail:
        return offset
    with open(path, "rb") as file:
        file.seek(tail)
        return tail + len(file.readline())


def opening_prompts(path: str, most: int) -> list[str]:
    """List what began the first turns in which the model did or said anything."""
    return [turn.typed() or turn.command for turn in islice(filter(_has_answer, read_turns(path)), most)]


def _has_answer(turn: Turn) -> bool:
    return bool(turn.reply or turn.tools)
