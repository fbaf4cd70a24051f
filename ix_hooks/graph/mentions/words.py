"""Collects the words of a text, each with how it is written and its lines."""

import re
from functools import lru_cache

from ix_hooks.graph import languages
from ix_hooks.graph.mentions import DOTTED, MODULE, PATH, STRING

# By name and form, the lines.
Mentions = dict[tuple[str, str], list[int]]

WORD = r"[^\W\d][\w$]*+|\$[\w$]++"
# Any other string is data. `%s` and `{}` may stand for a part, and `()` or `?` may follow a name.
_NAME_OR_PATH = re.compile(r"(?:[\w$.:/\\#@~>*-]|%s|\{[^{}]*+\}){2,200}+(?:\(\)|[?!=])?")
# What stands between a module or a path and a name in it.
_MEMBER_SIGN = re.compile(r"->|[:#@]|%s|\$?\{[^{}]*+\}")
# A word with a hyphen inside is one word, as a file's name may be.
_PART = re.compile(rf"(?<![\w$])(?:{WORD})(?:-\w++)*+")
_FILE_ENDINGS = (*languages.ENDINGS, ".gif", ".jpg", ".json", ".md", ".png", ".svg", ".txt", ".yml")


def between(opening: str, closing: str) -> str:
    """Make the pattern of a comment. It gives up at the next opening, so many unclosed ones stay cheap."""
    return rf"{opening}(?s:(?!{opening}).)*?{closing}"


class Words:
    def __init__(self, text: str) -> None:
        # It begins with a line break, so that every line follows one.
        self.text = f"\n{text}"
        self.found: Mentions = {}
        # The names that have references, and that the text has after a dot or an arrow.
        self.members: set[str] = set()
        self._offset = self._line = 0

    def line_at(self, offset: int) -> int:
        """Count from the offset that was last asked for, which is seldom far away."""
        if offset < self._offset:
            self._line -= self.text.count("\n", offset, self._offset)
        else:
            self._line += self.text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line

    def add(self, name: str, form: str, offset: int) -> None:
        self.found.setdefault((name, form), []).append(self.line_at(offset))

    def add_string(self, string: str, offset: int, form: str = STRING) -> None:
        """Add a string, given without quotes, if it is a name. Of a path or dotted name, add the parts."""
        if string.isidentifier() and "__" not in string:
            self.add(string, form, offset)
            return
        for word, its_form in _parts_of(string, form == MODULE):
            self.add(word, its_form, offset)


@lru_cache(4096)
def _parts_of(string: str, is_module: bool) -> list[tuple[str, str]]:
    """List the words of a path or a dotted name, each with its form. A project repeats such strings."""
    if not _NAME_OR_PATH.fullmatch(string) or "://" in string:
        return []
    found: list[tuple[str, str]] = []
    for part in _MEMBER_SIGN.split(string):
        form = DOTTED
        if is_module:
            form = MODULE
        elif "/" in part or part.endswith(_FILE_ENDINGS):
            form = PATH
        for word in _PART.findall(part):
            found.append((word, form))
            if "__" in word.strip("_"):  # an ORM's `author__name`
                found += [(name, form) for name in word.split("__") if name]
    return found
