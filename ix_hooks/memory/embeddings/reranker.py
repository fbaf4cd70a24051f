"""Reorders the best results with a cross-encoder behind an HTTP endpoint.

A reply may hold `results` or `data`, with `relevance_score` or `score`, as probabilities or logits. It has
been run with llama.cpp's `llama-server` b9222 and ms-marco-MiniLM-L6-v2. What is particular to Pinecone
follows its documentation. No hosted reranker has been run.
"""

from __future__ import annotations

from contextlib import suppress
from math import isfinite, tanh

from ix_hooks.core import settings
from ix_hooks.core.config.setting_values import secret
from ix_hooks.core.errors import IxError
from ix_hooks.core.search.query import Query, excerpt
from ix_hooks.memory.embeddings.embedder import PROBE, Refused, shareable
from ix_hooks.memory.embeddings.failures import attempt
from ix_hooks.memory.embeddings.private_sections import private_sections
from ix_hooks.memory.embeddings.refusals import (
    SIZES,
    Deadline,
    cut_to_bytes,
    cut_to_piece,
    post,
    with_fallback,
)
from ix_hooks.memory.item import Item
from ix_hooks.memory.schema import MEMORY as FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
            remedy = f"Set {settings.RERANKER_URL.name}"
            raise IxError(f"{settings.RERANKER.name} is on without an endpoint", remedy)
        self.provider = settings.RERANKER_PROVIDER.value()
        if self.provider == "auto":
            host = self._url.partition("//")[2].partition("/")[0].lower()
            self.provider = next((name for name in _PROVIDERS if name in host), "jina")
        self.model = settings.RERANKER_MODEL.value() or _PROVIDERS[self.provider]

    def scores(self, query: str, texts: list[str], is_hook: bool) -> dict[int, float]:
        """Score texts from 0 to 1, by place. One that the server refuses or leaves out has no score."""
        passages = dict(enumerate(texts))

        def work(seconds: float) -> dict[int, float]:
            return with_fallback(
                seconds,
                request=lambda left: self._ask(query, passages, left),
                probe=lambda left: self._ask(PROBE, {0: PROBE}, left),
                fallback=lambda deadline: self._ask_with_less(query, passages, deadline),
            )

        setup = f"{self._url} {self.provider} {self.model} {self._key}"
        return _probabilities(attempt("reranker", setup, settings.RERANKER_TIMEOUT, is_hook, work))

    def _ask_with_less(self, query: str, passages: dict[int, str], deadline: Deadline) -> dict[int, float]:
        """Shorten whatever is long. If length is not the reason, leave out the passages that are refused."""
        for size in SIZES:
            with suppress(Refused):
                return self._ask(*_shortened(query, passages, size), deadline.left())
        query, passages = _shortened(query, passages, SIZES[0])
        self._ask(query, {0: PROBE}, deadline.left())  # raises if the query is at fault
        if scores := self._ask_in_halves(query, passages, deadline):
            return scores
        raise Refused("every passage was refused")

    def _ask_in_halves(self, query: str, passages: dict[int, str], deadline: Deadline) -> dict[int, float]:
        """Score what can be scored of passages that were refused together."""
        scores: dict[int, float] = {}
        rows, middle = list(passages.items()), len(passages) // 2
        if middle:
            for half in (dict(rows[:middle]), dict(rows[middle:])):
                try:
                    scores |= self._ask(query, half, deadline.left())
                except Refused:
                    scores |= self._ask_in_halves(query, half, deadline)
        return scores

    def _ask(self, query: str, passages: dict[int, str], seconds: float) -> dict[int, float]:
        from ix_hooks.core.http import NO_RETRY, Client

        # Longest first: llama.cpp works through them in order, and refuses one only when it gets there.
        places = sorted(passages, key=lambda place: -len(passages[place].encode()))
        texts = [passages[place] for place in places]
        body: dict[str, object] = {"model": self.model, "query": query, "documents": texts}
        count_field = "top_k" if self.provider == "voyage" else "top_n"
        body[count_field] = len(texts)
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        if self.provider == "pinecone":
            body |= {"documents": [{"text": text} for text in texts], "rank_fields": ["text"]}
            headers = {"Api-Key": self._key, "X-Pinecone-API-Version": "2024-10"}
            # Its default model refuses a long pair unless told otherwise. Cohere's has no such parameter.
            if not self.model.startswith("cohere"):
                body["parameters"] = {"truncate": "END"}
        client = Client(self._url, seconds, headers, limit=1 << 20)
        reply = post(client, body, NO_RETRY)
        try:
            return _scores(reply, places)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            remedy = f"Check {settings.RERANKER_URL.name} and {settings.RERANKER_PROVIDER.name}"
            raise IxError(f"{client.host} did not answer with scores", remedy) from None


def rerank(text: str, items: list[Item], is_hook: bool) -> dict[int, float]:
    """Score items against a query, by their place. The result is empty if none of the query may be sent."""
    reranker = Reranker()
    query = Query(shareable(text))
    if not query.text:
        return {}
    with FILE.reading() as database:
        private = private_sections(database, items)
    passages = []
    for item in items:
        whole = "" if item.number in private else f"{shareable(item.text)}\n{shareable(item.reply)}"
        passages.append(excerpt(whole, query.weights, _PASSAGE) or "…")
    return reranker.scores(cut_to_piece(query.text), passages, is_hook)


def _shortened(query: str, passages: dict[int, str], size: int) -> tuple[str, dict[int, str]]:
    """Cut so that the query and any one passage, which a model reads together, fit in `size` bytes."""
    weights = Query(query).weights
    longest = max(len(passage.encode()) for passage in passages.values())
    query = cut_to_bytes(query, max(size // 3, size - longest))
    room = size - len(query.encode())
    return query, {place: _excerpt_within(passage, weights, room) for place, passage in passages.items()}


def _excerpt_within(passage: str, weights: dict[str, float], size: int) -> str:
    if len(passage.encode()) <= size:
        return passage
    characters = len(passage) * size // len(passage.encode())
    return excerpt(passage, weights, characters).encode()[:size].decode(errors="ignore")


def _scores(reply: Any, places: list[int]) -> dict[int, float]:
    scores = {}
    for row in reply.get("results") or reply["data"]:
        score = row.get("relevance_score")
        if score is None:
            score = row["score"]
        if type(row["index"]) is not int or row["index"] < 0 or not isfinite(score):
            raise ValueError
        scores[places[row["index"]]] = float(score)
    if not scores:
        raise ValueError
    return scores


def _probabilities(scores: dict[int, float]) -> dict[int, float]:
    if min(scores.values()) >= 0 and max(scores.values()) <= 1:
        return scores
    # They are logits: all of them, or their order would change. This is the sigmoid, safe from overflow.
    return {place: (1 + tanh(score / 2)) / 2 for place, score in scores.items()}
