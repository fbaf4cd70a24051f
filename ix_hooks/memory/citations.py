"""Finds the files and definitions that a text cites, as people write them."""

from __future__ import annotations

import re
from itertools import islice

from ix_hooks.core.platform.paths import as_posix_text

# Only a word with one of these can be a citation. Plain prose is done with after one search.
_SIGN = re.compile(r"[`_/]|\w(?:[.#]\w|::|\(|[A-Z][a-z])|[a-z][A-Z]")
_WORD = r"[\w$@~./\\:#+…-]+"
_NAME = r"(?:(?:[\w$]+(?:\.|::))*([\w$]+)(?:\.|::|#))?([A-Za-z_$][\w$]*)"
_ENDED = "removed|deleted|dropped|renamed|replaced|inlined|retired|moved|merged|folded|split|gone"
# What stands before a citation in a sentence that knows it to be gone: "I removed a and", "delete the old".
_BEFORE = (
    rf"(?i)(?:^|[-—*:,]|\b(?:I|we|ve|have|and|also|then|just))\W*(?:{_ENDED})\b"
    r"(?:(?! (?:with|by|to|into|in|from|because|so|since) ).){0,90}$"
    r"|\b(?:remove|delete|drop|rename|replace|replaces|removing|deleting|rid of|formerly|former|used to be"
    r"|no longer have|no more)\W+(?:(?:the|old|unused|dead)\W+)*$"
)
# And after it: "was removed", "→ its new name", "(deleted)", "in a.py is gone".
_AFTER = (
    rf"(?i)\W*(?:\w+\W+){{0,2}}?(?:was|were|is|are|been|got)(?: now| since)? (?:{_ENDED})\b"
    r"|\W*(?:\w+\W+)?(?:no longer|used to be)\b"
    rf"|[`*() ]*(?:→|-> |[-—:(] ?(?:{_ENDED})\b|(?:deleted|removed)\W*(?:→|$))"
    rf"|[`() ]*(?:in|from) \S+ (?:was|is|has been) (?:{_ENDED})"
)
# A heading such as "Removed:", and the items of its list up to the start of one.
_LIST_OF_REMOVED = r"(?:[Rr]emoved|[Dd]eleted)[:* ]*\n+(?: *[-*] .*\n)*? *[-*] "
_PLANNED = r"(?i)\b(?:will|plan|plans|planned|going to|todo|to do|not yet|recreate|restore|bring back)\b"
_MOST_USES = 20  # of one word in one text, that are read


class Citation:
    """A word that may be a `path`, or a `name` with its `owner`, or either, as `cart.total` may."""

    def __init__(self, word: str, path: str = "", name: str = "", owner: str = "") -> None:
        self.word = word
        self.path = path
        self.name = name
        self.owner = owner


def citations(text: str, root: str) -> list[Citation]:
    """List them in order, once each. A path that is absolute counts only if it is under `root`."""
    text, root = as_posix_text(text), as_posix_text(f"{root}/")
    if not _SIGN.search(text):
        return []
    found: dict[str, Citation] = {}
    for match in re.finditer(_WORD, text):
        before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
        is_code = after == "(" or before == after == "`"
        is_candidate = is_code or _SIGN.search(match[0]) or match[0].endswith("file")
        if is_candidate and "…" not in match[0]:  # which marks a word that was cut
            for citation in _read(match[0].removeprefix(root), is_code):
                found.setdefault(citation.word, citation)
    return list(found.values())


def _read(word: str, is_code: bool) -> list[Citation]:
    word = re.sub(r"(?::\d[\d:-]*|#L\d[\dL-]*)?[.:-]*$", "", word).removeprefix("@").removeprefix("./")
    if not word or word[0] in "/~-" or word.startswith("..") or "://" in word or "\\" in word:
        return []
    if place := re.fullmatch(r"([^:#]+\.[a-z]{1,4})(?:::?|#)([\w$.:]+)", word):  # cart.py::Cart.total
        return _read(place[1], True) + _read(place[2], True)
    path = ""
    if ":" not in word and (is_code or "/" in word or "." in word or word.endswith("file")):
        path = word.rstrip("/")
    # A plain word in backticks is more often a command or a value than a folder.
    if word.isalpha() and not (word[0].isupper() and word.endswith("file")):
        path = ""
    name = re.fullmatch(_NAME, word)
    if name and (name[1] or is_code or _is_distinctive(word)):
        owner = name[1] or ""
        if owner in ("self", "this", "cls"):
            owner = ""
        return [Citation(word, path, name[2], owner)]
    return [Citation(word, path)] if path else []


def _is_distinctive(word: str) -> bool:
    """Tell whether a word cannot be prose: it has an underscore or a capital inside."""
    return bool(re.search(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|[A-Z][A-Z][a-z]{2}", word))


def is_cited_as_gone(word: str, text: str) -> bool:
    """Tell whether a text itself says that the thing was removed, or asks for that."""
    text = as_posix_text(text)
    if re.search(rf"{_LIST_OF_REMOVED}\W*{re.escape(word)}(?!\w)", text):
        return True
    return any(re.search(_BEFORE, before) or re.match(_AFTER, after) for before, after in _around(word, text))


def is_cited_as_absent(word: str, text: str) -> bool:
    """Tell whether any sentence that names the thing speaks of a removal or a plan, however loosely."""
    sentences = (before + after for before, after in _around(word, as_posix_text(text)))
    return any(re.search(rf"{_PLANNED}|\b(?:{_ENDED}|old|was|were|had)\b", one) for one in sentences)


def _around(word: str, text: str) -> list[tuple[str, str]]:
    """List the parts of its sentence before and after each use of a word."""
    parts = []
    for match in islice(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text), _MOST_USES):
        before = re.split(r"[.;!?]\s|\n", text[max(0, match.start() - 200) : match.start()])[-1]
        after = re.split(r"[.;!?]\s|\n", text[match.end() : match.end() + 200])[0]
        parts.append((before, after))
    return parts
