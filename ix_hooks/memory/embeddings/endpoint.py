"""Embeddings from an OpenAI-compatible endpoint.

It has been run with llama.cpp's `llama-server` b9222 and all-MiniLM-L6-v2. What is particular to Voyage
follows its API reference and its users' reports. Voyage, OpenAI and Ollama have not been run.
"""

from __future__ import annotations

from contextlib import suppress

from ix_hooks.core import settings
from ix_hooks.core.config.setting_values import secret
from ix_hooks.core.errors import IxError
from ix_hooks.memory.embeddings.embedder import PROBE, Embedder, Refused, Vector, unit
from ix_hooks.memory.embeddings.refusals import SIZES, Deadline, cut_to_bytes, post, with_fallback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ix_hooks.core.http import HttpError

_URL, _MODEL = "https://api.openai.com/v1", "text-embedding-3-small"
_BATCH_SECONDS, _RETRIES = 60, 3


class Endpoint(Embedder):
    def __init__(self) -> None:
        base, mark, parameters = (secret(settings.EMBEDDING_URL) or _URL).partition("?")
        self._url = f"{base.rstrip('/').removesuffix('/embeddings')}/embeddings{mark}{parameters}"
        key = secret(settings.EMBEDDING_KEY)
        if not key and not settings.EMBEDDING_URL.value():
            raise IxError("no endpoint is set", f"Set {settings.EMBEDDING_URL.name} or its key")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.model = settings.EMBEDDING_MODEL.value() or _MODEL
        self._body: dict[str, object] = {"model": self.model}
        # Voyage refuses two of OpenAI's fields, and some other servers refuse a request without the first.
        dimensions_field = "output_dimension"
        if "voyage" not in f"{base} {self.model}".lower():
            self._body["encoding_format"] = "float"
            dimensions_field = "dimensions"
        if dimensions := int(settings.EMBEDDING_DIMENSIONS.number()):
            self._body[dimensions_field] = dimensions
            self.model += f" ({dimensions} dimensions)"
        self.setup = f"{self._url} {self.model} {key}"

    def embed(self, texts: list[str], retry_refusals: bool = True) -> list[Vector]:
        seconds = max(_BATCH_SECONDS, settings.EMBEDDING_TIMEOUT.number())
        return self._ask(texts, seconds, _RETRIES, retry_refusals)

    def embed_query(self, text: str, seconds: float, is_hook: bool) -> Vector:
        return with_fallback(
            seconds,
            request=lambda left: self._ask([text], left)[0],
            probe=lambda left: self._ask([PROBE], left),
            fallback=lambda deadline: self._embed_shortened(text, deadline),
        )

    def _embed_shortened(self, text: str, deadline: Deadline) -> Vector:
        *versions, shortest = dict.fromkeys(cut_to_bytes(text, size) for size in SIZES)
        for version in versions:
            with suppress(Refused):
                return self._ask([version], deadline.left())[0]
        return self._ask([shortest], deadline.left())[0]

    def _ask(
        self, texts: list[str], seconds: float, retries: int = 0, retry_refusals: bool = True
    ) -> list[Vector]:
        # Slow to load, and not needed while a failure is remembered.
        from ix_hooks.core.http import Client, Retry

        def is_worth_retrying(error: HttpError, attempt: int) -> bool:
            return retry_refusals or error.retry_after > 0 or not error.may_be_about_body()

        client = Client(self._url, seconds, self._headers)
        reply = post(client, self._body | {"input": texts}, Retry(retries, condition=is_worth_retrying))
        try:
            return _vectors(reply, len(texts))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            # This too may be about one text, for which a model gives NaN.
            message = f"{client.host} did not give a vector for each text"
            raise Refused(message, "Check the URL and the model") from None


def _vectors(reply: Any, count: int) -> list[Vector]:
    """Read a reply's vectors. Rows may come in any order, and some servers leave their index out."""
    rows = {row.get("index", place): row["embedding"] for place, row in enumerate(reply["data"])}
    vectors = [unit(rows[place]) for place in range(count)]
    if len(reply["data"]) != count or len(set(map(len, vectors))) != 1:
        raise ValueError
    return vectors
