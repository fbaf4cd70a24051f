"""Embeds the items that have no vector from the configured model. No transaction is open while it waits.

A memory or a section is embedded in up to 16 overlapping pieces of 1,000 characters. Of an exchange, the
first two pieces of the prompt and the start of the reply are. A new model or size embeds everything again.
The store holds one model's vectors for an item, so two projects with different models keep replacing those of
`global` items.
"""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ix_hooks.core.errors import IxError
from ix_hooks.memory.embeddings import vectors
from ix_hooks.memory.embeddings.embedder import PIECE, PROBE, Embedder, Refused, changed, shareable
from ix_hooks.memory.embeddings.private_sections import private_sections
from ix_hooks.memory.item import DOCUMENT, EXCHANGE, Item, select
from ix_hooks.memory.keywords import Filter
from ix_hooks.memory.schema import MEMORY as FILE

Progress = Callable[[str, int, int], None]
Vectors = list[Sequence[float]]

_BATCH = 32
_OVERLAP, _MAX_PIECES, _PROMPT_PIECES = 150, 16, 2
# A final reply opens with its outcome. Keywords still find the rest.
_REPLY = 500
# A refused text is cut in two unless it is this short, when its length cannot be the reason.
_SHORTEST, _HALVES_OVERLAP = 200, 20
_AMONG = "AND items.number IN (SELECT value FROM json_each(?))"

# One model's cosine for unrelated texts is 0.05, and another's 0.75. How near a query is to these says
# what "unrelated" is for that model and that query.
BASELINES = [
    "Please fix the failing test and run it again.",
    "Add a function that parses the options.",
    "Can you explain what this code does?",
    "The program crashes with an error when it starts.",
    "We decided to keep the old version for now.",
    "Thanks, that looks good to me.",
    "Can you give me some tips for my plans next week?",
    "I bought a new one a few days ago, and I like it.",
]


class Outcome(NamedTuple):
    embedded: int
    refused: int


def pieces_of(item: Item) -> list[str]:
    text, reply = shareable(item.text), shareable(item.reply)
    if item.source == EXCHANGE:
        return list(filter(None, [*_cut(text)[:_PROMPT_PIECES], reply[:_REPLY]]))
    if item.source == DOCUMENT and reply:
        return [f"{text[-200:]}\n{piece}".strip() for piece in _cut(reply)]
    return _cut(text)


def _cut(text: str) -> list[str]:
    starts = range(0, max(1, len(text) - _OVERLAP), PIECE - _OVERLAP)[:_MAX_PIECES]
    return [piece for start in starts if (piece := text[start : start + PIECE].strip())]


def embed_lacking(
    embedder: Embedder, scopes: Sequence[str], recheck: bool = False, progress: Progress | None = None
) -> Outcome:
    """Embed the items that wait, and keep each batch as it arrives.

    `recheck` tests that the model's name still means the same model, and offers refused items again.
    """
    wanted = Filter(scopes)
    with FILE.reading() as database:
        known = vectors.baselines(database, embedder.model)
        if not recheck and known and not vectors.unembedded(database, embedder.model, wanted):
            return Outcome(0, 0)
    size = _calibrate(embedder, known) if recheck or not known else len(known[0])
    if recheck:
        with FILE.writing() as database:
            vectors.drop_refusals(database, embedder.model, scopes)
    with FILE.reading() as database:
        numbers = vectors.unembedded(database, embedder.model, wanted)
    embedded = refused = 0
    for start in range(0, len(numbers), _BATCH):
        if progress:
            progress("Embedding", start + 1, len(numbers))
        batch = json.dumps(numbers[start : start + _BATCH])
        with FILE.reading() as database:
            items = list(select(database, scopes, _AMONG, batch))
            private = private_sections(database, items)
        pieces = {item.number: pieces_of(item) for item in items if item.number not in private}
        distinct = dict.fromkeys(text for texts in pieces.values() for text in texts)
        # The longest are the likeliest to be refused, so they share a request and come first in it.
        found = _embed(embedder, sorted(distinct, key=lambda text: -len(text.encode())))
        if any(len(vector) != size for parts in found.values() for vector in parts):
            raise changed(embedder)
        with FILE.writing() as database:
            # An item may have been forgotten or changed meanwhile.
            now = {item.number: item.whole_text() for item in select(database, scopes, _AMONG, batch)}
            for item in items:
                if now.get(item.number) != item.whole_text():
                    continue
                texts = pieces.get(item.number, [])
                own = [vector for text in texts for vector in found[text]]
                vectors.save(database, item.number, embedder.model, own)
                if own:
                    embedded += 1
                elif texts:
                    refused += 1
    return Outcome(embedded, refused)


def _calibrate(embedder: Embedder, known: Vectors) -> int:
    """Keep the baselines, and return the size of a vector."""
    found = _embed(embedder, BASELINES)
    fresh = [vector for parts in found.values() for vector in parts]
    if not fresh or len(set(map(len, fresh))) > 1:
        raise IxError(f"{embedder.model} gives no usable vectors", "Check the model")
    is_same = bool(known) and len(known[0]) == len(fresh[0])
    is_same = is_same and (known[0] == fresh[0] or vectors.dot(known[0], fresh[0]) > 0.95)
    with FILE.writing() as database:
        if known and not is_same:
            vectors.drop_model(database, embedder.model)
        vectors.save(database, vectors.baseline_number(embedder.model), embedder.model, fresh)
    return len(fresh[0])


def _embed(embedder: Embedder, texts: list[str]) -> dict[str, Vectors]:
    """Return each text's vectors: one, several if it had to be cut, or none if it was refused.

    A refused batch is halved, so that one text, or a server's small limit, holds nothing else up.
    """
    if not texts:
        return {}
    if len(texts) == 1:
        return {texts[0]: _embed_alone(embedder, texts[0])}
    if len(texts) <= _BATCH and (found := _offer(embedder, texts, retry_refusals=False)):
        return {text: [vector] for text, vector in zip(texts, found, strict=True)}
    half = len(texts) // 2
    return _embed(embedder, texts[:half]) | _embed(embedder, texts[half:])


def _embed_alone(embedder: Embedder, text: str) -> Vectors:
    """Embed a text, in halves if it is refused whole. Only a short one is given up, after retries."""
    if len(text) <= _SHORTEST:
        return _offer(embedder, [text], retry_refusals=True)
    if found := _offer(embedder, [text], retry_refusals=False):
        return found
    middle = len(text) // 2
    halves = (text[: middle + _HALVES_OVERLAP].strip(), text[middle - _HALVES_OVERLAP :].strip())
    return [vector for half in filter(None, halves) for vector in _embed_alone(embedder, half)]


def _offer(embedder: Embedder, texts: list[str], retry_refusals: bool) -> Vectors:
    """Return the vectors, or none if the texts are at fault. If the server is, raise its error."""
    try:
        return embedder.embed(texts, retry_refusals)
    except Refused:
        embedder.embed([PROBE])
        return []
