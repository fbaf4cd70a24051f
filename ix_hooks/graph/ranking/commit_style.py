"""Takes out of a task what the conventions of commits and tickets add, since it says nothing of the code."""

import re

_TYPES = (
    "build",
    "chore",
    "ci",
    "docs",
    "feat",
    "feature",
    "fix",
    "perf",
    "refactor",
    "style",
    "test",
    "bug",
)
_TRAILERS = ("closes", "fixes", "resolves", "refs", "ref", "change-id", "cc", "see")


def without_conventions(text: str) -> str:
    """Turn `fix(api): reject long names (#12)` into `api: reject long names`, and drop trailers."""
    title, *rest = text.split("\n")
    lines = [_without_type(title), *(_without_type(line) for line in rest if not _is_trailer(line))]
    if "#" in title:
        lines[0] = re.sub(r" ?\(#\d+\)", "", lines[0])
    return "\n".join(lines).strip()


def _without_type(line: str) -> str:
    """Keep the scope, which is often a folder's name. A squashed commit has such a line for each part."""
    head, colon, subject = line.partition(": ")
    kind, _, scope = head.lstrip("* ").rstrip("!)").partition("(")
    if not colon or kind.lower() not in _TYPES:
        return line
    return f"{scope}: {subject}" if scope else subject


def _is_trailer(line: str) -> bool:
    key, _, value = line.strip().lower().partition(" ")
    if key.endswith("-by:"):
        return True
    return key.rstrip(":") in _TRAILERS and value.strip("#., 0123456789") == ""
