"""The tags around what we inject, and around what must never be stored."""

import re

from ix_hooks.core.text import printable

MEMORY_TAG, BRIEFING_TAG, LESSON_TAG = "relevant-memories", "project-briefing", "external_experience"
_INJECTED = (MEMORY_TAG, BRIEFING_TAG, LESSON_TAG, "system-reminder")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escaped(text: str) -> str:
    """Text on one line that cannot open or close a tag."""
    return printable(" ".join(text.split())).translate(_ESCAPES)


def escaped_within(text: str, limit: int) -> str:
    """Escaped, and then cut to a length without leaving half an entity."""
    safe = escaped(text)
    if len(safe) <= limit:
        return safe
    half = safe.rfind("&", max(0, limit - 5), limit - 1)
    return safe[: half if half >= 0 and ";" not in safe[half : limit - 1] else max(0, limit - 1)] + "…"


def without_private(text: str) -> str:
    return _split(text, "private")[0]


def private_spans(text: str) -> list[str]:
    return _split(text, "private")[1]


def without_injected(text: str) -> str:
    """Without the blocks and `[ix]` lines that we or the host put into a conversation."""
    for tag in _INJECTED:
        # A tag that is only named in a sentence opens no block.
        if f"<{tag}" in text and (f"</{tag}>" in text or re.search(rf"(?m)^[ \t>]*<{tag}", text)):
            text = _split(text, tag)[0]
    return re.sub(r"(?m)^[ \t>]*\[ix\] .*\n?", "", text) if "[ix] " in text else text


def _split(text: str, tag: str) -> tuple[str, list[str]]:
    """The text outside a tag, and the spans inside it. Tags nest; one left open runs to the end."""
    if "<" not in text:
        return text, []
    outside: list[str] = []
    inside: list[str] = []
    depth = position = 0
    for match in re.finditer(rf"<(/?){tag}(?:\s[^<>]{{0,200}})?>", text, re.IGNORECASE):
        (inside if depth else outside).append(text[position : match.start()])
        depth, position = max(0, depth + (-1 if match[1] else 1)), match.end()
    (inside if depth else outside).append(text[position:])
    return "".join(outside), inside
