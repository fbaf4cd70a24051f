"""What a query does when a server refuses it: see that the server works, then send less.

No status says whether the text or the server is at fault: llama.cpp answers 500 to an input over 512 tokens.
So after an error the server is sent one fixed sentence, and only if that fails too has the step failed. A
first request that times out, or a status of 401, 404 or 429, is never blamed on the text.
"""

from __future__ import annotations

import time

from ix_hooks.core.errors import IxError
from ix_hooks.memory.embeddings.embedder import PIECE, Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from ix_hooks.core.http import Client, Retry

    Result = TypeVar("Result")

# The sizes to fall back on, in bytes, which follow tokens across scripts far better than characters do.
# 512 tokens hold the first in most prose and code. A token is at least a byte, so they hold the second
# in any text, and 256 tokens hold the third.
SIZES = (1400, 500, 240)


class Deadline:
    """One time limit for several requests."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(0, self._end - time.monotonic())


def post(client: Client, body: object, retry: Retry) -> Any:
    """Return the server's reply. Raises Refused for an error that may be about the texts."""
    from ix_hooks.core.http import HttpError

    try:
        return client.request("", body, retry)
    except HttpError as error:
        if error.may_be_about_body():
            raise Refused(error.message, error.remedy) from None
        raise


def with_fallback(
    seconds: float,
    request: Callable[[float], Result],
    probe: Callable[[float], object],
    fallback: Callable[[Deadline], Result],
) -> Result:
    """Return what `request` gives or, if it is refused, what `fallback` does, all within `seconds`.

    Raises Refused only if the server has answered `probe`, and so should not be paused.
    """
    deadline = Deadline(seconds)
    try:
        return request(seconds)
    except Refused as refusal:
        message, remedy = refusal.message, refusal.remedy
    try:
        probe(deadline.left())
    except IxError:
        raise IxError(message, remedy) from None
    try:
        return fallback(deadline)
    except IxError:
        raise Refused(f"the server works, but not with this text: {message}", remedy) from None


def cut_to_piece(text: str) -> str:
    """Cut a prompt to one piece. A long one says what it wants at its beginning or its end."""
    if len(text) <= PIECE:
        return text
    return f"{text[: PIECE * 2 // 3]}\n{text[-PIECE // 4 :]}"


def cut_to_bytes(text: str, size: int) -> str:
    """Cut a prompt to `size` bytes, keeping its beginning and its end."""
    data = text.encode()
    if len(data) <= size:
        return text
    tail = size // 3
    return (data[: size - tail - 1] + b"\n" + data[-tail:]).decode(errors="ignore")
