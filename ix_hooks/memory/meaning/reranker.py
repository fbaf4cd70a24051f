"""Reorders the best results with a cross-encoder behind an HTTP endpoint."""

from __future__ import annotations

from math import isfinite, tanh

from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.query import Query, excerpt
from ix_hooks.core.setting_values import secret
from ix_hooks.memory.meaning.embedder import shareable
from ix_hooks.memory.meaning.failures import attempt
from ix_hooks.memory.meaning.withheld import withheld
from ix_hooks.memory.schema import MEMORY as FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ix_hooks.memory.recall import Hit

# The reranker's share of a result's score.
_SHARE = 0.8
# From this score on, a result passes the floor whatever its words.
_CLOSE = 0.8
_PASSAGE = 1500
# The word in each provider's host name, and its usual model.
_PROVIDERS = {
    "jina": "jina-reranker-v2-base-multilingual",
    "siliconflow": "BAAI/bge-reranker-v2-m3",
    "voyage": "rerank-2",
    "pinecone": "bge-reranker-v2-m3",
}


class Reranker:
    def __init__(self) -> None:
        self._url, self._key = secret(settings.RERANKER_URL), secret(settings.RERANKER_KEY)
        if not self._url:
            raise IxError(
                f"{settings.RERANKER.name} is on without an endpoint. Set {settings.RERANKER_URL.name}"
            )
        self.provider = settings.RERANKER_PROVIDER.value()
        if self.provider == "auto":
            host = self._url.partition("//")[2].partition("/")[0].lower()
            self.provider = next((name for name in _PROVIDERS if name in host), "jina")
        self.model = settings.RERANKER_MODEL.value() or _PROVIDERS[self.provider]

    def scores(self, query: str, texts: list[str], is_hook: bool) -> dict[int, float]:
        """From 0 to 1, by place. A text that the reply leaves out has none."""
        setup = f"{self._url} {self.provider} {self.model} {self._key}"
        limit = settings.RERANKER_TIMEOUT
        return attempt("reranker", setup, limit, is_hook, lambda seconds: self._ask(query, texts, seconds))

    def _ask(self, query: str, texts: list[str], seconds: float) -> dict[int, float]:
        from ix_hooks.core.http import host_of, request_json

        body: dict[str, object] = {"model": self.model, "query": query, "documents": texts}
        body["top_k" if self.provider == "voyage" else "top_n"] = len(texts)
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        if self.provider == "pinecone":
            body |= {"documents": [{"text": text} for text in texts], "rank_fields": ["text"]}
            headers = {"Api-Key": self._key, "X-Pinecone-API-Version": "2024-10"}
        reply = request_json(self._url, body, headers, seconds, limit=1 << 20)
        try:
            return _scores(reply, len(texts))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            remedy = f"Check {settings.RERANKER_URL.name} and {settings.RERANKER_PROVIDER.name}"
            raise IxError(f"{host_of(self._url)} did not answer with scores. {remedy}") from None


def rerank(text: str, hits: list[Hit], how_many: int, is_hook: bool) -> list[Hit]:
    """`hits` come best first. Those after the first `how_many` keep their order, behind the others."""
    reranker, query = Reranker(), Query(shareable(text))
    if not query.text:
        return hits
    items = [hit.item for hit in hits[:how_many]]
    with FILE.reading() as database:
        private = withheld(database, items)
    texts = ["" if i.number in private else f"{shareable(i.text)}\n{shareable(i.reply)}" for i in items]
    passages = [excerpt(text, query.weights, _PASSAGE) or "…" for text in texts]
    scores, best = reranker.scores(query.text, passages, is_hook), hits[0].score or 1
    for place, hit in enumerate(hits):
        hit.score = _SHARE * scores.get(place, 0) + (1 - _SHARE) * hit.score / best
        hit.is_close = hit.is_close or scores.get(place, 0) >= _CLOSE
    return sorted(hits, key=lambda hit: -hit.score)


def _scores(reply: Any, count: int) -> dict[int, float]:
    scores = {}
    for row in reply.get("results") or reply["data"]:
        score = row["score"] if row.get("relevance_score") is None else row["relevance_score"]
        if type(row["index"]) is not int or not 0 <= row["index"] < count or not isfinite(score):
            raise ValueError
        scores[row["index"]] = float(score)
    if min(scores.values()) >= 0 and max(scores.values()) <= 1:
        return scores
    # They are logits: all of them, or their order would change. This is the sigmoid, safe from overflow.
    return {place: (1 + tanh(score / 2)) / 2 for place, score in scores.items()}
