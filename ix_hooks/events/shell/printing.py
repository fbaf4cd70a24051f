"""Works out which lines of a file a search will print, so that a hint need not repeat them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from ix_hooks.events.shell.searches import Search

_CLASSES = {"[:space:]": r"\s", "[:blank:]": r" \t", "[:alnum:]": r"^\W_", "[:alpha:]": "A-Za-z"}
# With more repeats than this, or a repeat of a repeat, matching may take very long.
_MAX_WILDCARDS = 3
_MAX_COLUMNS = 300


class Matcher:
    """A search's patterns, as Python reads them. One that it cannot read, or not quickly, matches nothing."""

    def __init__(self, search: Search) -> None:
        self._printing = search.printing
        self._written = search.patterns
        self._compiled_patterns: list[re.Pattern[str]] | None = None

    def _patterns(self) -> list[re.Pattern[str]]:
        """Compile them when they are first needed, since a hook with nothing to say does without `re`."""
        if self._compiled_patterns is None:
            self._compiled_patterns = list(filter(None, map(self._compiled, self._written)))
        return self._compiled_patterns

    def matches(self, line: str) -> bool:
        return any(pattern.search(line, 0, _MAX_COLUMNS) for pattern in self._patterns())

    def printed(self, lines: list[str], matches_elsewhere: int) -> set[int]:
        """Give the numbers of the lines that reach the agent. Other files' matches may be printed first."""
        printing = self._printing
        if not printing.shows_lines:
            return set()
        searches = [pattern.search for pattern in self._patterns()]
        matching = sorted(
            {n for find in searches for n, line in enumerate(lines, 1) if find(line, 0, _MAX_COLUMNS)}
        )
        rows: list[int] = []  # with 0 for the `--` between groups
        for number in matching[: printing.per_file]:
            last = rows[-1] if rows else 0
            first = max(number - printing.before, last + 1)
            if rows and first > last + 1 and (printing.before or printing.after):
                rows.append(0)
            rows += range(first, min(number + printing.after, len(lines)) + 1)
        if printing.head is not None:
            context = printing.before + printing.after
            rows = rows[: max(printing.head - matches_elsewhere * (1 + context + bool(context)), 0)]
        return set(rows) - {0}

    def _compiled(self, pattern: str) -> re.Pattern[str] | None:
        import re

        printing = self._printing
        if printing.syntax == "fixed":
            pattern = re.escape(pattern)
        else:
            if printing.syntax == "basic":
                pattern = _extended(pattern)
            for posix, members in _CLASSES.items():
                pattern = pattern.replace(posix, members)
            pattern = pattern.replace(r"\<", r"\b").replace(r"\>", r"\b")
            if _may_be_slow(pattern):
                return None
        if printing.whole_words:
            pattern = rf"(?<!\w)(?:{pattern})(?!\w)"
        try:
            return re.compile(pattern, re.IGNORECASE if printing.ignores_case else 0)
        except (re.error, OverflowError, RecursionError):
            return None


def _extended(basic: str) -> str:
    """Rewrite a basic regular expression, in which `\\(` groups and `(` is itself."""
    pieces = []
    characters = iter(basic)
    for character in characters:
        if character == "\\":
            escaped = next(characters, "\\")
            pieces.append(escaped if escaped in "(){}|+?" else f"\\{escaped}")
        else:
            pieces.append(f"\\{character}" if character in "(){}|+?" else character)
    return "".join(pieces)


def _may_be_slow(pattern: str) -> bool:
    bare = pattern.replace("\\\\", "").replace("\\)", "")
    if "[[" in bare or any(repeated in bare for repeated in (")*", ")+", "){")):
        return True
    return any(part.count(".*") + part.count(".+") > _MAX_WILDCARDS for part in bare.split("|"))
