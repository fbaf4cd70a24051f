"""Finds the tags of HTML and XML. No tree is built, so nothing can be malformed or nested too deeply."""

import re

# Everything after a tag's name. A quotation mark counts only after `=`.
ATTRIBUTES = r"""(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
COMMENT = r"<!--.*?(?:-->|\Z)"
TAG = re.compile(rf"{COMMENT}|<(?P<name>[A-Za-z][\w:-]*+)(?P<attributes>{ATTRIBUTES})>", re.DOTALL)
ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")

# Each value, with its offset.
Attributes = dict[str, tuple[str, int]]


def attributes(tag: re.Match[str], fold_case: bool = False) -> Attributes:
    """Those with a value, in the match's group `attributes`."""
    return {
        (match[1].lower() if fold_case else match[1]): (match[last], match.start(last))
        for match in ATTRIBUTE.finditer(tag.string, *tag.span("attributes"))
        if (last := match.lastindex or 1) > 1
    }
