"""Ranks items by their words: BM25 over the FTS5 postings, each exchange together with its conversation.

A query matches on any of its rarest terms. Recency and importance only decide between near equals.

FTS5's own BM25 would not do: it cannot score an exchange with its conversation, nor bound its work.
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

from ix_hooks.core import quick_json, settings
from ix_hooks.core.search.query import Query
from ix_hooks.core.search.spellings import respell
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.memory.item import CLOSED, EXCHANGE, MEMORY, OPEN, SOURCES

# What a query may cost: the rarest terms are read until either runs out.
MAX_TERMS, MAX_POSTINGS = 24, 2500
_SATURATION, _CONVERSATION_SATURATION = 1.5, 2.5
_CONVERSATION_SHARE = 0.65
_REPLY_WEIGHT = 0.35
# Typical sizes: a prompt and a reply in terms, and the exchanges of a conversation that match.
_TEXT, _REPLY, _CONVERSATION = 30, 150, 6
_HALF_LIFE = 30 * 86400


class Filter:
    """Which items a search may return. `condition` is SQL over `items`, with `values` as its parameters."""

    def __init__(
        self,
        scopes: Sequence[str],
        sources: Sequence[str] = SOURCES,
        category: str = "",
        not_session: str = "",
        statuses: Sequence[str] = (OPEN, CLOSED),
        compacted: float = 0,  # what `not_session` said before this time is wanted after all
    ) -> None:
        self.scopes = scopes
        self.condition = "NOT (expires AND time < ?) AND instr(?, source) AND instr(?, status)"
        self.values: list[object] = [oldest_kept(), " ".join(sources), " ".join(statuses)]
        if category:
            self.condition += " AND category = ?"
            self.values.append(category)
        if not_session:
            self.condition += " AND (session != ? OR time < ?)"
            self.values += [not_session, compacted]


def oldest_kept() -> float:
    """Return the time before which a captured exchange has expired."""
    days = settings.EXCHANGE_DAYS.number()
    return time.time() - days * 86400 if days else 0.0


def boost(source: str, moment: float, importance: float) -> float:
    """Return the factor for recency and importance, which only decide between near equals."""
    freshness = 0.5
    if source in (MEMORY, EXCHANGE):
        freshness = 0.5 ** (max(0.0, time.time() - moment) / _HALF_LIFE)
    return (0.85 + 0.15 * freshness) * (0.79 + 0.3 * importance)


class Vocabulary:
    """The terms of some scopes, which hold `size` items together."""

    def __init__(self, database: sqlite3.Connection, scopes: Sequence[str]) -> None:
        self._database = database
        rows = "SELECT number, items FROM scopes WHERE items AND name IN (SELECT value FROM json_each(?))"
        sizes = dict(database.execute(rows, (quick_json.dumps(scopes),)))
        self.size = sum(sizes.values())
        self._scopes = list(sizes)
        self.tokens: dict[str, dict[str, None]] = {}

    def count(self, terms: Iterable[str]) -> dict[str, int]:
        """Count the items that hold each term, and note the tokens under which they do."""
        tokens = quick_json.dumps([f"{scope}_{term}" for scope in self._scopes for term in terms])
        counts: dict[str, int] = {}
        rows = "SELECT token, items FROM json_each(?) CROSS JOIN counts ON token = value"
        for token, items in self._database.execute(rows, (tokens,)):
            term = token.partition("_")[2]
            counts[term] = counts.get(term, 0) + items
            self.tokens.setdefault(term, {})[token] = None
        return counts


class Keywords:
    """`counts` says how many items in view hold each of the query's terms, which are respelt for them."""

    def __init__(self, database: sqlite3.Connection, query: Query, wanted: Filter) -> None:
        self._database, self._query, self._wanted = database, query, wanted
        self._vocabulary = Vocabulary(database, wanted.scopes)
        self.size = self._vocabulary.size
        respell(query, self._vocabulary.count, self.size)
        self.counts = self._vocabulary.count(query.weights)
        self.memories: set[int] = set()

    def scores(self) -> dict[int, float]:
        """Score the matching items, by number, and note in `memories` which of them are memories."""
        scores: dict[int, float] = {}
        facts: dict[int, tuple[str, str, float, float]] = {}
        by_term: list[tuple[float, dict[str, float]]] = []
        for term, weight in self._terms_to_read():
            in_sessions: dict[str, float] = {}
            for number, frequency, session, source, moment, importance in self._postings(term):
                scores[number] = scores.get(number, 0) + weight * frequency / (frequency + _SATURATION)
                facts[number] = (session, source, moment, importance)
                in_sessions[session] = in_sessions.get(session, 0) + frequency
            by_term.append((weight, in_sessions))
        sizes = Counter(fact[0] for fact in facts.values())
        conversations = dict.fromkeys(sizes, 0.0)
        for weight, in_sessions in by_term:
            for session, frequency in in_sessions.items():
                damping = _CONVERSATION_SATURATION * max(1, sizes[session] / _CONVERSATION)
                conversations[session] += weight * frequency / (frequency + damping)
        for number, (session, source, moment, importance) in facts.items():
            if session:
                scores[number] += _CONVERSATION_SHARE * (conversations[session] - scores[number])
            scores[number] *= boost(source, moment, importance)
            if source == MEMORY:
                self.memories.add(number)
        return scores

    def _terms_to_read(self) -> list[tuple[str, float]]:
        def weight(term: str) -> float:
            rarity = log(1 + (self.size - self.counts[term] + 0.5) / (self.counts[term] + 0.5))
            # In a large store a word's count already says that it is common.
            return float(rarity * self._query.weights[term] ** 0.5)

        chosen: list[tuple[str, float]] = []
        room = MAX_POSTINGS
        for term in sorted(self.counts, key=lambda term: (-weight(term), term)):
            if len(chosen) < MAX_TERMS and (self.counts[term] <= room or not chosen):
                room -= self.counts[term]
                chosen.append((term, weight(term)))
        return chosen

    def _postings(self, term: str) -> list[tuple[int, float, str, str, float, float]]:
        rows = f"""SELECT doc,
                in_text / (0.5 + 0.5 * text_length / {_TEXT})
                    + {_REPLY_WEIGHT} * (everywhere - in_text) / (0.5 + 0.5 * reply_length / {_REPLY}),
                CASE source WHEN '{EXCHANGE}' THEN session ELSE '' END, source, time, importance
            FROM (SELECT doc, total(col = 'text') AS in_text, count(*) AS everywhere
                FROM postings WHERE term = ? GROUP BY doc)
            CROSS JOIN items ON number = doc WHERE {self._wanted.condition}"""
        values = self._wanted.values
        tokens = self._vocabulary.tokens[term]
        return [row for token in tokens for row in self._database.execute(rows, (token, *values))]
