"""Finds the items that match a query, for commands and hooks alike."""

from __future__ import annotations

import json

from ix_hooks.core.query import Query
from ix_hooks.core.relevance import Floor
from ix_hooks.memory.item import DOCUMENT, MEMORY, Item, select
from ix_hooks.memory.keywords import Filter, Keywords
from ix_hooks.memory.schema import MEMORY as FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

MAX_RESULTS = 100
# How many of the best items, and of the best memories, are held against the floor.
_CANDIDATES = 8
# A reply says much, so it shares more by chance than a prompt does.
_REPLY_SHARE = 0.8


class Hit:
    is_close = False  # in meaning, by an embedder or a reranker: it passes the floor whatever its words

    def __init__(self, item: Item, score: float) -> None:
        self.item, self.score = item, score


class Recall:
    """`problems` says which optional steps failed, and left the ranking to keywords."""

    def __init__(self, text: str, wanted: Filter) -> None:
        self.query, self._wanted = Query(text), wanted
        self.problems: list[str] = []
        self.worth = self.query.weights

    def best(self, limit: int) -> list[Hit]:
        if not FILE.exists():
            return []
        with FILE.reading() as database:
            scores = Keywords(database, self.query, self._wanted).scores()
            return self._hits(database, scores, _highest(scores, limit))

    def relevant(self) -> list[Hit]:
        """Only what passes the relevance floor, best first."""
        if not FILE.exists():
            return []
        with FILE.reading() as database:
            keywords = Keywords(database, self.query, self._wanted)
            floor = Floor(self.query, keywords.counts, keywords.size)
            self.worth = floor.worth
            scores = keywords.scores() if floor.is_attainable() else {}
            numbers = _highest({number: scores[number] for number in keywords.memories}, _CANDIDATES)
            numbers += _highest(scores, _CANDIDATES) if floor.passages_can_pass() else []
            hits = self._hits(database, scores, numbers)
        return [hit for hit in hits if hit.is_close or _passes(floor, hit.item)]

    def _hits(self, database: sqlite3.Connection, scores: dict[int, float], numbers: list[int]) -> list[Hit]:
        among = "AND items.number IN (SELECT value FROM json_each(?))"
        items = select(database, self._wanted.scopes, among, json.dumps(numbers))
        return sorted((Hit(item, scores[item.number]) for item in items), key=lambda hit: -hit.score)


def _highest(scores: dict[int, float], count: int) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:count]


def _passes(floor: Floor, item: Item) -> bool:
    if item.source == MEMORY:
        return floor.admits_note(item.text)
    if item.source == DOCUMENT:
        return floor.admits_passage(item.reply, heading=item.text, share=_REPLY_SHARE)
    return floor.admits_passage(item.text) or floor.admits_passage(item.reply, share=_REPLY_SHARE)
