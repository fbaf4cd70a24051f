"""Removes credentials from text before it is stored, logged or shown to a model.

Hooks load this, so it needs only `re`, and a pattern is compiled only when one of its cues is in the text.

A credential is known by its shape (a GitHub token, a JWT, a private key), by its place (a URL's password, an
`Authorization` header, `mysql -pX`), by the `@` after it, or by its name (`TOKEN=X`, "my password is X").
Redacting takes linear time, though text packed with names such as `pw=` is far slower than prose. Doing it
again changes nothing. Text that still reveals new credentials after eight passes is replaced whole.

To count false masks, public files were redacted whole. Python 3.11.7's library with its tests (32 MB) got
103, npm with its bundled packages (8 MB) 22, and Debian's changelogs, copyright files and READMEs (15 MB) 31.
Each is an example password or a mistake.

Cut huge input to a generous length, redact it, and only then make the final cut: a token that is cut may no
longer be recognised.
"""

import re

from ix_hooks.core.redact import patterns
from ix_hooks.core.redact.invisible import has_invisible, visible
from ix_hooks.core.redact.logins import login_secret
from ix_hooks.core.redact.values import is_placeholder, is_words, named_value

__all__ = ["MASK", "has_invisible", "redact", "redact_lines", "sanitise"]

MASK = "[redacted]"

_Span = tuple[int, int]
_PASSES = 8
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-.:~"
_WORD_SHAPE = bytes(ord("w" if byte in _WORD_BYTES else " ") for byte in range(256))


def redact(text: str) -> str:
    """Put `MASK` in place of each credential."""
    return _settled(text, strip=False)


def redact_lines(lines: list[str]) -> list[str]:
    """Mask and keep each line in its place: a credential of several lines leaves a `MASK` on each."""
    return _settled("\n".join(lines), strip=False, keep_lines=True).split("\n")


def sanitise(text: str) -> str:
    """Make text fit to store. What is invisible goes first, so that it cannot hide a credential."""
    return _settled(text, strip=True)


def _settled(text: str, strip: bool, keep_lines: bool = False) -> str:
    """Mask until a pass changes nothing, since a mask changes what its neighbours look like."""
    for _ in range(_PASSES):
        if strip:
            text = visible(text)
        masked = _masked(text, keep_lines)
        if masked == text:
            return text
        text = masked
    # Text built to reveal one credential a pass would otherwise take quadratic time.
    return _mask_for(text, keep_lines)


def _mask_for(secret: str, keep_lines: bool) -> str:
    if keep_lines:
        return "\n".join(MASK if line else "" for line in secret.split("\n"))
    return MASK


def _masked(text: str, keep_lines: bool) -> str:
    # Offsets must agree with the text's, and this is the one letter that is longer in lower case.
    lower = text.replace("\u0130", "i").lower()
    spans = _by_shape(text, lower) + _by_place(text, lower) + _by_name(text, lower) + _in_logins(text)
    pieces: list[str] = []
    done = 0
    for start, end in _merged(spans):
        pieces += [text[done:start], _mask_for(text[start:end], keep_lines)]
        done = end
    return "".join([*pieces, text[done:]])


def _merged(spans: list[_Span]) -> list[_Span]:
    """Join the spans that overlap or touch."""
    merged: list[_Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def _by_shape(text: str, lower: str) -> list[_Span]:
    spans = []
    if words := _long_words(lower):
        for cues, pattern in patterns.TOKENS:
            if any(cue in words for cue in cues):
                spans += [m.span() for m in re.finditer(pattern, text, re.ASCII) if not is_words(m[0])]
    if "-----" in text and "private key" in lower:
        spans += [m.span() for m in re.finditer(patterns.PRIVATE_KEY, text) if m.lastindex]
        spans += [m.span() for m in re.finditer(patterns.PRIVATE_KEY_END, text) if m.lastindex]
    return spans


def _long_words(lower: str) -> str:
    """Pick the few words that are long enough to be a token. Searching only these keeps prose fast."""
    shape = lower.encode("ascii", "replace").translate(_WORD_SHAPE) + b" "
    words, end = [], 0
    while (start := shape.find(b"w" * patterns.SHORTEST_TOKEN, end)) >= 0:
        end = shape.find(b" ", start)
        words.append(lower[start:end])
    return " ".join(words)


def _by_place(text: str, lower: str) -> list[_Span]:
    spans = []
    for cue, place, secret in patterns.PLACES:
        at = lower.find(cue)
        if at < 0:
            continue
        match = re.compile(place).match
        while at >= 0:
            end = at + 1
            if found := match(text, at):
                end = found.end()
                matches = [found]
                if secret:
                    matches = list(re.compile(secret).finditer(text, at, end))
                for m in matches:
                    if m.lastindex and not is_placeholder(m[m.lastindex]):
                        spans.append(m.span(m.lastindex))
            at = lower.find(cue, end)
    return spans


def _in_logins(text: str) -> list[_Span]:
    spans = []
    at = 0
    while (at := text.find("@", at + 1)) >= 0:
        if not text[at - 1].isspace() and (span := login_secret(text, at)):
            spans.append(span)
    return spans


def _by_name(text: str, lower: str) -> list[_Span]:
    spans = []
    for cue in patterns.NAMES:
        at = lower.find(cue)
        while at >= 0:
            end = at + len(cue)
            if span := named_value(text, at, end):
                spans.append(span)
                end = span[1]
            at = lower.find(cue, end)
    return spans
