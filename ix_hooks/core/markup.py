"""The tags around what we inject, and around what must never be stored."""

import re

from ix_hooks.core.text import printable

MEMORY_TAG, BRIEFING_TAG, LESSON_TAG = "relevant-memories", "project-briefing", "external_experience"
HANDOFF_TAG = "session-handoff"
FILE_TAG = "file-memories"
_INJECTED = (FILE_TAG, HANDOFF_TAG, MEMORY_TAG, BRIEFING_TAG, LESSON_TAG, "system-reminder")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escaped(text: str) -> str:
    """Put text on one line, where it cannot open or close a tag."""
    return printable(" ".join(text.split())).translate(_ESCAPES)


def escaped_within(text: str, limit: int) -> str:
    """Escape text, and cut it to a length without leaving half an entity."""
    safe = escaped(text)
    if len(safe) <= limit:
        return safe
    return re.sub(r"&[a-z]*$", "", safe[: max(0, limit - 1)]) + "…"


def unattributed(text: str) -> str:
    """Alter the labels by which we give words as the user's, in a text that anyone may have written."""
    if "User:" in text:
        text = re.sub(
            r"(?<!class )\bUser:(?=\s)", "User,", text
        )  # which spares `class User:` and `User::new`
    return text.replace("[later, on ", "(later, on ")


def without_private(text: str) -> str:
    return _split(text, "private")[0]


def private_spans(text: str) -> list[str]:
    return _split(text, "private")[1]


def without_injected(text: str) -> str:
    """Remove the blocks and `[ix]` lines that we or the host put into a conversation."""
    for tag in _INJECTED:
        # A tag that is only named in a sentence opens no block.
        if f"<{tag}" in text and (f"</{tag}>" in text or re.search(rf"(?m)^[ \t>]*<{tag}", text)):
            text = _split(text, tag)[0]
    if "[ix] " in text:
        text = re.sub(r"(?m)^[ \t>]*\[ix\] .*\n?", "", text)
    return text


def _split(text: str, tag: str) -> tuple[str, list[str]]:
    """Return the text outside a tag, and the spans inside it. Tags nest; one left open runs to the end."""
    if "<" not in text:
        return text, []
    first, *rest = re.split(rf"<(/?){tag}(?:\s[^<>]{{0,200}})?>", text, flags=re.IGNORECASE)
    outside, inside, depth = [first], [], 0
    for slash, following in zip(rest[::2], rest[1::2], strict=True):
        depth = max(0, depth - 1) if slash else depth + 1
        if depth:
            inside.append(following)
        else:
            outside.append(following)
    return "".join(outside), inside
