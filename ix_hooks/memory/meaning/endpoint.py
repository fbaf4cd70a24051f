"""Embeddings from an OpenAI-compatible endpoint."""

from __future__ import annotations

from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.setting_values import secret
from ix_hooks.memory.meaning.embedder import Embedder, Refused, unit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ix_hooks.memory.meaning.embedder import Vector

_URL, _MODEL = "https://api.openai.com/v1", "text-embedding-3-small"
_BATCH_SECONDS, _RETRIES = 60, 3


class Endpoint(Embedder):
    def __init__(self) -> None:
        base, mark, parameters = (secret(settings.EMBEDDING_URL) or _URL).partition("?")
        self._url = f"{base.rstrip('/').removesuffix('/embeddings')}/embeddings{mark}{parameters}"
        key = secret(settings.EMBEDDING_KEY)
        if not key and not settings.EMBEDDING_URL.value():
            raise IxError(f"no endpoint is set. Set {settings.EMBEDDING_URL.name} or its key")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.model = settings.EMBEDDING_MODEL.value() or _MODEL
        self._body: dict[str, object] = {"model": self.model, "encoding_format": "float"}
        if dimensions := int(settings.EMBEDDING_DIMENSIONS.number()):
            self._body["dimensions"] = dimensions
            self.model += f" ({dimensions} dimensions)"
        self.setup = f"{self._url} {self.model} {key}"

    def embed(self, texts: list[str]) -> list[Vector]:
        return self._ask(texts, max(_BATCH_SECONDS, settings.EMBEDDING_TIMEOUT.number()), _RETRIES)

    def embed_query(self, text: str, seconds: float, is_hook: bool) -> Vector:
        return self._ask([text], seconds, 0)[0]

    def _ask(self, texts: list[str], seconds: float, retries: int) -> list[Vector]:
        # Slow to load, and not needed while a failure is remembered.
        from ix_hooks.core.http import HttpError, host_of, request_json

        try:
            reply = request_json(self._url, self._body | {"input": texts}, self._headers, seconds, retries)
        except HttpError as error:
            raise Refused(str(error)) if error.status in (400, 413, 422) else error from None
        try:
            return _vectors(reply, len(texts))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise IxError(
                f"{host_of(self._url)} did not give a vector for each text. Check the URL and the model"
            ) from None


def _vectors(reply: Any, count: int) -> list[Vector]:
    """Rows may come in any order, and some servers leave their index out."""
    rows = {row.get("index", place): row["embedding"] for place, row in enumerate(reply["data"])}
    vectors = [unit(rows[place]) for place in range(count)]
    if len(reply["data"]) != count or len(set(map(len, vectors))) != 1:
        raise ValueError
    return vectors
