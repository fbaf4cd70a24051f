"""Joins nearness in meaning with the keyword scores, and says what is near enough to pass the floor.

The ranking is the mean of two z-scores, one for keywords and one for cosine similarity. An item's best piece
counts. It passes on meaning alone only if it is much nearer to the prompt than eight fixed, everyday
sentences are. The floor was set with the default local model, and has not been measured with others.
"""

import sqlite3
from collections.abc import Sequence
from functools import partial
from math import exp, log

from ix_hooks.core import settings
from ix_hooks.core.text import count
from ix_hooks.memory.embeddings import jobs, vectors
from ix_hooks.memory.embeddings.embedder import changed, shareable
from ix_hooks.memory.embeddings.failures import PAUSE, attempt
from ix_hooks.memory.embeddings.providers import configured
from ix_hooks.memory.embeddings.refusals import cut_to_piece
from ix_hooks.memory.item import MEMORY
from ix_hooks.memory.keywords import Filter
from ix_hooks.memory.schema import MEMORY as FILE

_VECTOR_SHARE = 0.5
_BY_KEYWORDS = 100
# The least spread behind a z-score. Without it, a measure that has found nothing still has a clear winner.
_WORD_NOISE, _VECTOR_NOISE = 0.15, 0.07
# Closeness runs from 0, for a text as near as unrelated ones are, to 1. The floors come from scripts/bench.
_CLOSE_NOTE, _CLOSE_PASSAGE = 0.4, 0.55
# Someone who orders work wants no reminder of every similar order.
_CLOSE_TO_A_REQUEST = 0.75


class SemanticSearch:
    """A query's vector, and the items near it. Making one calls the embedder, outside any transaction."""

    def __init__(self, text: str, wanted: Filter, is_hook: bool, problems: list[str]) -> None:
        self._embedder, self._wanted = configured(), wanted
        self.closeness: dict[int, float] = {}
        self._memories: set[int] = set()
        self._near: set[int] = set()
        scan = self._scan()
        if scan.waiting and jobs.start(wanted.scopes) and not is_hook:
            # So that what has just been stored is found.
            jobs.embedding_job().wait(settings.EMBEDDING_TIMEOUT.number())
            scan = self._scan()
        if scan.waiting:
            failure = jobs.embedding_job().failure(PAUSE)
            if failure or not is_hook:
                remedy = failure or "Wait, or run: ix-hooks memory reindex"
                waiting = count(scan.waiting, "item")
                problems.append(f"only keywords rank {waiting} not yet embedded: {remedy}")
        if scan.pieces and self._baselines and (text := cut_to_piece(shareable(text))):
            embed, limit = partial(self._embed, text, is_hook), settings.EMBEDDING_TIMEOUT
            self._query = attempt(jobs.QUERY, self._embedder.setup, limit, is_hook, embed)
            self._near = scan.nearest(self._query)

    def fuse(
        self, database: sqlite3.Connection, by_words: dict[int, float], also: Sequence[int] = ()
    ) -> dict[int, float]:
        """Score the best by either measure, and `also`, from 0 to 1. It fills `closeness`."""
        if not self._near:
            return by_words
        pool = self._near.union(sorted(by_words, key=by_words.__getitem__, reverse=True)[:_BY_KEYWORDS], also)
        found = vectors.similarities(database, self._embedder.model, self._wanted, self._query, pool)
        unrelated = sum(vectors.dot(self._query, other) for other in self._baselines) / len(self._baselines)
        boosted = {}
        for number, (cosine, boost, source) in found.items():
            self.closeness[number] = (cosine - unrelated) / max(0.05, 1 - unrelated)
            boosted[number] = self.closeness[number] * boost
            if source == MEMORY:
                self._memories.add(number)
        scored = [number for number in pool if number in found or number in by_words]
        keywords = {number: by_words.get(number, 0) for number in scored}
        words = _z_scores(keywords, _WORD_NOISE * log(2 + len(pool)))
        semantic = _z_scores(boosted, _VECTOR_NOISE)
        # An item without a vector is taken to be as near as its words say, and not to be far.
        return {
            number: 1 / (1 + exp(-(z + _VECTOR_SHARE * (semantic.get(number, z) - z)) / 2))
            for number, z in words.items()
        }

    def close(self, is_question: bool) -> set[int]:
        of_passage = _CLOSE_PASSAGE if is_question else _CLOSE_TO_A_REQUEST
        floors = dict.fromkeys(self.closeness, of_passage) | dict.fromkeys(self._memories, _CLOSE_NOTE)
        return {number for number, floor in floors.items() if self.closeness[number] >= floor}

    def _scan(self) -> vectors.Scan:
        with FILE.reading() as database:
            self._baselines = vectors.baselines(database, self._embedder.model)
            return vectors.Scan(database, self._embedder.model, self._wanted)

    def _embed(self, text: str, is_hook: bool, seconds: float) -> list[float]:
        vector = self._embedder.embed_query(text, seconds, is_hook)
        if len(vector) != len(self._baselines[0]):
            raise changed(self._embedder)
        return list(vector)


def _z_scores(values: dict[int, float], least_spread: float) -> dict[int, float]:
    mean = sum(values.values()) / (len(values) or 1)
    spread = (sum((value - mean) ** 2 for value in values.values()) / (len(values) or 1)) ** 0.5
    return {number: (value - mean) / max(spread, least_spread) for number, value in values.items()}
