"""Finds the items that match a query, for commands and hooks alike.

A hook then drops weak matches, by a relevance floor that commands do not apply. An item passes if it covers
most of the prompt's distinctive words, if it is short and shares a few rare ones, or if the prompt names what
it ruled out. A question needs less than an instruction, and a large store asks for more. A document's section
must also have the subject in its heading, or hold a phrase of a question. An exchange whose reply begins with
"I am not sure" is given only for what the user stated in it.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp

from ix_hooks.core import quick_json, settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.privacy.faults import require_sound_settings
from ix_hooks.core.search.odds import Odds
from ix_hooks.core.search.query import Query
from ix_hooks.core.search.relevance import Floor
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.memory.item import DOCUMENT, EXCHANGE, MEMORY, Item, Terms, select, stored_terms
from ix_hooks.memory.keywords import Filter, Keywords
from ix_hooks.memory.schema import MEMORY as FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.memory.embeddings.fusion import SemanticSearch

MAX_RESULTS = 100
# How many of the best items, and of the best memories, are held against the floor.
_CANDIDATES = 8
# A reply says much, so it shares more by chance than a prompt does.
_REPLY_SHARE = 0.8
# The log odds from which an item needs no passage that covers the prompt, and below which that is not enough.
_LIKELY, _UNLIKELY = 1.0, -2
# In a crowded store some passage covers nearly any prompt, so there a prompt that is no question needs more.
_UNLIKELY_IF_CROWDED = 0
# How far the odds change the order of what is injected, which BM25 alone would give to long texts.
_ODDS_SHARE = 0.3
_RERANKED = 24
# The reranker's share of a result's score, and the score from which a result passes the floor.
_RERANKER_SHARE, _RERANKER_CLOSE = 0.8, 0.8
# "Yes, go on" is close in meaning to every earlier one, so a prompt that weighs less is left to keywords.
_MIN_PROMPT_WEIGHT = 1.5


def has_embedder() -> bool:
    """Say whether an embedder is configured, without loading any of its code."""
    if (provider := settings.EMBEDDING_PROVIDER.value()) == "auto":
        return bool(settings.EMBEDDING_KEY.value() or settings.EMBEDDING_URL.value())
    return provider != "off"


def request_embedding(scopes: Sequence[str]) -> None:
    """Embed what these scopes lack, in the background. Call it after a commit. It never fails."""
    if has_embedder():
        from ix_hooks.memory.embeddings.jobs import start

        try:
            start(scopes)
        except (IxError, OSError):
            pass  # the write stands, and the next recall reports the fault


class Hit:
    def __init__(self, item: Item, score: float) -> None:
        self.item, self.score = item, score
        self.is_relevant = False  # by its words, or by an embedder or a reranker


class Recall:
    """`problems` says which optional steps failed, and left the ranking to keywords."""

    def __init__(self, text: str, wanted: Filter) -> None:
        require_sound_settings()
        self.query, self._text, self._wanted = Query(text), text, wanted
        self.problems: list[str] = []
        self.worth = self.query.weights

    def best(self, limit: int) -> list[Hit]:
        if not FILE.exists():
            return []
        semantic = self._semantic_search(is_hook=False)
        with FILE.reading() as database:
            scores = Keywords(database, self.query, self._wanted).scores()
            if semantic:
                scores = semantic.fuse(database, scores)
            candidates = max(limit, _RERANKED if settings.RERANKER.is_on() else _CANDIDATES)
            hits = self._hits(database, scores, _highest(scores, candidates))
        return _newer_first(self._reranked(hits, is_hook=False))[:limit]

    def relevant(self) -> list[Hit]:
        """Return what passes the relevance floor, best first."""
        if not FILE.exists():
            return []
        semantic, is_reranked = None, False
        if sum(self.query.weights.values()) >= _MIN_PROMPT_WEIGHT:
            semantic, is_reranked = self._semantic_search(is_hook=True), settings.RERANKER.is_on()
        with FILE.reading() as database:
            keywords = Keywords(database, self.query, self._wanted)
            floor = Floor(self.query, keywords.counts, keywords.size)
            odds = Odds(self.query, floor.worth, keywords.counts, keywords.size)
            self.worth = odds.worth
            if not (floor.is_attainable() or odds.are_attainable() or semantic):
                return []
            scores = keywords.scores()
            numbers = _highest({number: scores[number] for number in keywords.memories}, _CANDIDATES)
            if floor.passages_can_pass() or odds.are_attainable() or is_reranked:
                numbers += _highest(scores, _CANDIDATES)
            close: set[int] = set()
            if semantic:
                scores = semantic.fuse(database, scores, numbers)
                close = semantic.close(self.query.is_question())
                numbers += _highest({number: scores[number] for number in close}, _CANDIDATES)
                if is_reranked:
                    numbers += _highest(scores, _CANDIDATES)
            hits = self._hits(database, scores, numbers)
            for hit in hits:
                terms = stored_terms(database, hit.item.number)
                log_odds = odds.of(terms.text, terms.reply)
                hit.is_relevant = hit.item.number in close or _passes(floor, odds, log_odds, hit.item, terms)
                if not semantic:
                    hit.score *= exp(_ODDS_SHARE * log_odds)
        hits.sort(key=lambda hit: -hit.score)
        if is_reranked:
            hits = self._reranked(hits, is_hook=True)
        return [hit for hit in hits if hit.is_relevant]

    def _semantic_search(self, is_hook: bool) -> SemanticSearch | None:
        if not has_embedder():
            return None
        from ix_hooks.memory.embeddings.fusion import SemanticSearch

        try:
            return SemanticSearch(self._text, self._wanted, is_hook, self.problems)
        except (IxError, OSError) as error:
            self.problems.append(f"ranked without the embedder: {error}")
            return None

    def _reranked(self, hits: list[Hit], is_hook: bool) -> list[Hit]:
        if not (hits and settings.RERANKER.is_on()):
            return hits
        from ix_hooks.memory.embeddings.reranker import rerank

        try:
            scores = rerank(self._text, [hit.item for hit in hits[:_RERANKED]], is_hook)
        except (IxError, OSError) as error:
            self.problems.append(f"ranked without the reranker: {error}")
            return hits
        if not scores:
            return hits
        best = hits[0].score or 1
        for place, hit in enumerate(hits):
            score = scores.get(place, 0)
            hit.score = _RERANKER_SHARE * score + (1 - _RERANKER_SHARE) * hit.score / best
            hit.is_relevant |= score >= _RERANKER_CLOSE
        return sorted(hits, key=lambda hit: -hit.score)

    def _hits(self, database: sqlite3.Connection, scores: dict[int, float], numbers: list[int]) -> list[Hit]:
        among = "AND items.number IN (SELECT value FROM json_each(?))"
        items = select(database, self._wanted.scopes, among, quick_json.dumps(numbers))
        return sorted((Hit(item, scores[item.number]) for item in items), key=lambda hit: -hit.score)


def _highest(scores: dict[int, float], count: int) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:count]


def _passes(floor: Floor, odds: Odds, log_odds: float, item: Item, terms: Terms) -> bool:
    if item.source == DOCUMENT:
        # A project's documents hold all of its words somewhere, so to share them is not enough.
        is_covering = floor.admits_passage(terms.reply, heading=terms.text, share=_REPLY_SHARE)
        return is_covering and odds.names_subject(terms.text, terms.reply)
    if item.source == EXCHANGE and odds.repeats_routine(terms.text):
        return False
    if log_odds >= _LIKELY:
        return True
    if item.source == MEMORY and floor.admits_note(terms.text):
        return True
    is_doubtful = log_odds < (_UNLIKELY_IF_CROWDED if odds.is_crowded else _UNLIKELY)
    if item.source == EXCHANGE and (odds.asks_afresh() or not is_doubtful) and _covers(floor, terms):
        return True
    if is_doubtful:
        return False
    if rare := odds.rare.intersection(terms.whole):
        from ix_hooks.memory.last_word.rejections import rules_out

        return rules_out(item, rare)
    return False


def _covers(floor: Floor, terms: Terms) -> bool:
    return floor.admits_passage(terms.text) or floor.admits_passage(terms.reply, share=_REPLY_SHARE)


def _newer_first(hits: list[Hit]) -> list[Hit]:
    """Lift a memory above any older one that it conflicts with. It takes that one's score."""
    from ix_hooks.memory.last_word.conflicts import replaces

    memories = sorted((hit for hit in hits if hit.item.source == MEMORY), key=lambda hit: hit.item.time)
    for place, newer in enumerate(memories):
        for older in memories[:place]:
            if older.score > newer.score and replaces(newer.item.text, older.item.text):
                newer.score = older.score
    return sorted(hits, key=lambda hit: (-hit.score, -hit.item.time))
