"""What a search's options, and the commands around it, make of its output."""

import os

from ix_hooks.core.platform.paths import native_path, real_path
from ix_hooks.events.shell.line import Command

_SYNTAXES = {"E": "extended", "P": "extended", "F": "fixed"}
_LETTERS = {
    "after-context": "A",
    "before-context": "B",
    "context": "C",
    "extended-regexp": "E",
    "perl-regexp": "P",
    "fixed-strings": "F",
    "ignore-case": "i",
    "line-number": "n",
    "max-count": "m",
    "word-regexp": "w",
    "files-with-matches": "l",
    "count": "c",
    "only-matching": "o",
    "quiet": "q",
}
_TO_THE_END = 10**9


class Printing:
    """How a search matches and prints. `options` are grep's, and `head` for a limit on all its rows."""

    def __init__(self, options: list[tuple[str, str]], program: str = "rg") -> None:
        given = {_LETTERS.get(name, name): value for name, value in options}
        around = _number(given.get("C") or "".join(name for name, _ in options if name.isdigit())) or 0
        self.before = _number(given.get("B", str(around))) or 0
        self.after = _number(given.get("A", str(around))) or 0
        self.per_file, self.head = _number(given.get("m", "")), _number(given.get("head", ""))
        self.shows_lines = given.keys().isdisjoint("lLcoq")
        self.is_numbered, self.ignores_case, self.whole_words = "n" in given, "i" in given, "w" in given
        self.syntax = {"grep": "basic", "fgrep": "fixed"}.get(program, "extended")
        for letter in given.keys() & _SYNTAXES.keys():
            self.syntax = _SYNTAXES[letter]
        # Whether its output is only where another grep looks.
        self.feeds_a_search = False
        # The files that the line's other commands print, each with a first and a last line.
        self.viewed: list[tuple[str, int, int]] = []
        self._sieves: list[tuple[list[str], bool]] = []

    def pipe_into(self, words: list[str]) -> None:
        """Follow the output through a command. Of what most of them leave, no line is sure to be shown."""
        if words[:1] == ["head"] and (limit := _head_limit(words)) is not None:
            self.head = limit if self.head is None else min(limit, self.head)
        elif words not in (["cat"], ["uniq"], ["sort"], ["sort", "-u"]):
            self.shows_lines = False

    def sift(self, patterns: list[str], is_inverted: bool) -> None:
        """Follow the output through another grep, which picks among rows, or among lines of context."""
        if not is_inverted and (self.before or self.after):
            self.feeds_a_search = True
            return
        texts = [text for pattern in patterns for text in pattern.replace("\\", "").split("|")]
        self._sieves.append(([text.strip("^$") for text in texts], is_inverted))

    def lets_through(self, row: str) -> bool:
        return all(any(text in row for text in texts) != is_inverted for texts, is_inverted in self._sieves)

    def lines_viewed(self, path: str, length: int) -> set[int]:
        path = os.path.normpath(path)
        ranges = [(first, last) for file, first, last in self.viewed if real_path(file) == path]
        return {number for first, last in ranges for number in range(first, min(last, length) + 1)}


def viewed_by(commands: list[Command], others: list[tuple[Command, str]]) -> list[tuple[str, int, int]]:
    """Find what `cat FILE`, `sed -n 5,9p FILE`, `head FILE` and `nl FILE | sed -n 5,9p` print."""
    viewed = []
    for command, directory in others:
        pipeline = [command]
        for later in commands[commands.index(command) + 1 :]:
            if later.after not in ("|", "|&"):
                break
            pipeline.append(later)
        if command.program in ("cat", "nl"):
            pipeline = pipeline[1:] or pipeline
        if len(pipeline) == 1 and command.after != "|" and (lines := _lines_kept(pipeline[0].words)):
            files = [word for word in command.words[1:] if "." in word and "\0" not in word]
            viewed += [(os.path.join(directory, native_path(file)), *lines) for file in files[:1]]
    return viewed


def _lines_kept(words: list[str]) -> tuple[int, int] | None:
    if words[:1] in (["cat"], ["nl"]):
        return 1, _TO_THE_END
    if words[:1] == ["head"]:
        return 1, _head_limit(words) or 0
    if words[:2] == ["sed", "-n"] and words[2:]:
        first, _, last = words[2].removesuffix("p").partition(",")
        if (start := _number(first)) and (end := _number(last)):
            return start, end
    return None


def _head_limit(words: list[str]) -> int | None:
    options = "".join(word for word in words[1:] if "." not in word)
    if not options:
        return 10
    return _number(options.removeprefix("--lines=").removeprefix("-n").removeprefix("-"))


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 9 else None
