"""Masks what a prompt marked private when it comes back later, without keeping its text.

Each event has a process of its own, so a span is known again by its length and its checksum.
That does not hide a short span from someone who can read the state directory and try every text.
"""

import zlib

from ix_hooks.core.session import Session

_FILE = "private-checksums"
# As in `events/transcript.py`, a shorter span would be found by chance.
_SHORTEST, _MOST = 4, 200


def note(session: Session, prompt: str) -> None:
    if "<private" not in prompt.lower():
        return
    from ix_hooks.core.markup import private_spans

    spans = [_encoded(span) for span in map(str.strip, private_spans(prompt)) if len(span) >= _SHORTEST]
    known = [*_known(session), *((len(span), zlib.crc32(span)) for span in spans)]
    session.save(_FILE, b"".join(b"%d %d\n" % each for each in list(dict.fromkeys(known))[-_MOST:]))


def masked(session: Session, text: str) -> str:
    if not (known := set(_known(session))):
        return text
    data = _encoded(text)
    for length in sorted({length for length, _ in known}, reverse=True):
        view = memoryview(data)
        windows = (view[at : at + length] for at in range(len(data) - length + 1))
        for span in {bytes(window) for window in windows if (length, zlib.crc32(window)) in known}:
            data = data.replace(span, "…".encode())
    return data.decode(errors="replace")


def _known(session: Session) -> list[tuple[int, int]]:
    numbers = [int(word) for word in (session.load(_FILE) or b"").split() if word.isdigit()]
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
