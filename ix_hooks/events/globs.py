"""Matches paths against the globs of a host's file-finding tool."""

import re

_PARTS = r"\*\*/|\*\*|\[[^]/]+\]|."
_PLAIN = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")"}
MAX_STARS = 8
MAX_LENGTH = 1000


def matching(pattern: str, paths: list[str]) -> list[str]:
    """The paths that a glob matches. As in ripgrep, one without a slash matches at any depth."""
    pattern = pattern.removeprefix("./")
    if pattern.count("*") > MAX_STARS or len(pattern) > MAX_LENGTH:
        return []  # each star multiplies the matcher's backtracking
    pieces, depth = [], 0
    for part in re.findall(_PARTS, pattern if "/" in pattern else f"**/{pattern}", re.DOTALL):
        depth += (part == "{") - (part == "}")
        if len(part) > 2 and part[0] == "[":
            negated = part[1] in "!^"
            pieces.append(
                f"[{'^' * negated}{re.escape(part[1 + negated : -1]).replace(re.escape('-'), '-')}]"
            )
        else:
            pieces.append("|" if part == "," and depth else _PLAIN.get(part) or re.escape(part))
    try:
        return list(filter(re.compile("".join(pieces), re.DOTALL).fullmatch, paths))
    except (re.error, RecursionError):
        return []
