"""Finds the mentions that may mean a definition or a file, the likeliest first. Hints load this.

Those in tests, migrations and generated code rank last, and each file is listed once before any twice.
"""

from __future__ import annotations

from ix_hooks.core import quick_json
from ix_hooks.graph import languages
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.query.likelihood import EVIDENT, POSSIBLE, PROBABLE, Neighbours, Subject, alias_of
from ix_hooks.graph.query.symbols import Site, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from ix_hooks.graph.query.embedded import EmbeddedGraph

_AMONG = "IN (SELECT value FROM json_each(?))"
_ROWS = f"""SELECT name, path, is_test, is_generated, form, lines
    FROM mentions JOIN files ON id = file WHERE name {_AMONG}"""
# The word, its file, whether that is a test and whether generated, the form, and the lines.
MentionRow = tuple[str, str, bool, bool, str, str]
_DEFINED = f"SELECT name, path, line FROM symbols JOIN files ON id = file WHERE name {_AMONG}"


class Mention(Site):
    __slots__ = ("is_generated", "weight", "word")

    def __init__(
        self, word: str, path: str, line: int, is_test: bool, is_generated: bool, weight: int = POSSIBLE
    ) -> None:
        super().__init__(path, line, "mention", "", False, is_test)
        self.word, self.is_generated = word, is_generated
        self.weight = weight


def mentions_of(graph: EmbeddedGraph, target: Symbol, members: Iterable[Symbol] = ()) -> list[Mention]:
    """List the mentions of a target, and of its `members`, that lie outside it."""
    subjects = subjects_by_word(graph, target, members, Neighbours(graph))
    words = (quick_json.dumps(list(subjects)),)
    definitions = set(graph.database.execute(_DEFINED, words))
    found: dict[tuple[str, int], Mention] = {}
    for mention in weighed(target, subjects, graph.database.execute(_ROWS, words).fetchall(), definitions):
        first = found.setdefault((mention.path, mention.line), mention)
        first.weight = max(first.weight, mention.weight)
    return ranked(found.values(), target.path)


def subjects_by_word(
    graph: EmbeddedGraph, target: Symbol, members: Iterable[Symbol], neighbours: Neighbours
) -> dict[str, list[Subject]]:
    subjects: dict[str, list[Subject]] = {}
    for subject in _subjects(graph, target, members, neighbours):
        subjects.setdefault(subject.word, []).append(subject)
    return subjects


def weighed(
    target: Symbol,
    subjects: dict[str, list[Subject]],
    rows: Iterable[MentionRow],
    definitions: set[tuple[str, str, int]],
) -> Iterator[Mention]:
    """Give the mentions in some rows that may mean the target. The lines of `definitions` are none."""
    for word, path, is_test, is_generated, form, lines in rows:
        if target.is_test and not is_test:
            continue
        numbers = set(map(int, lines.split()))
        weights = [subject.weight(path, form, numbers) for subject in subjects[word]]
        weight = max(weights)
        is_of_member = subjects[word][weights.index(weight)].symbol.key not in ("", target.key)
        # Among all the names that a class or a file holds, some everyday word is always found by chance.
        if weight < (PROBABLE if is_of_member else POSSIBLE):
            continue
        for line in numbers:
            if not _is_within(target, path, line) and (word, path, line) not in definitions:
                yield Mention(word, path, line, is_test, is_generated, weight)


def _subjects(
    graph: EmbeddedGraph, target: Symbol, members: Iterable[Symbol], neighbours: Neighbours
) -> Iterator[Subject]:
    for symbol in (target, *members):
        yield Subject(symbol, neighbours)
    if alias := alias_of(target):
        yield Subject(target, neighbours, alias)
    # Whoever imports a default export gives it any name, so its file stands for it.
    if _is_default_export(graph, target) and (file := graph.symbol(target.path)):
        yield Subject(file, neighbours)


def _is_default_export(graph: EmbeddedGraph, symbol: Symbol) -> bool:
    if not symbol.key or "." in symbol.key or languages.source_language(symbol.path) != "typescript":
        return False
    if languages.is_component(symbol.path):
        return symbol.kind == "class" and symbol.start == 1
    if graph.snippet(symbol.path, symbol.line).startswith("export default"):
        return True
    lines = graph.text(symbol.path).replace(";", "").split("\n")
    return f"export default {symbol.name}" in lines or f"module.exports = {symbol.name}" in lines


def probable(mentions: list[Mention]) -> list[Mention]:
    """Leave out those that are merely possible, for a report that nobody asked for."""
    return [mention for mention in mentions if mention.weight >= PROBABLE]


def files_naming(graph: EmbeddedGraph, file: Symbol) -> set[str]:
    """Find the files that evidently use a file or its top-level definitions, quickly enough for a hook."""
    defined = [symbol for symbol in graph.symbols_in(file.path) if "." not in symbol.key]
    return {mention.path for mention in mentions_of(graph, file, defined) if mention.weight == EVIDENT}


def _is_within(target: Symbol, path: str, line: int) -> bool:
    if target.kind == "folder":
        return not target.path or path.startswith(f"{target.path}/")
    return path == target.path and target.start <= line <= target.end


def ranked(mentions: Iterable[Mention], home: str) -> list[Mention]:
    """Order by weight, with tests and generated code last. Each file gets a turn before any has a second."""
    turns: dict[str, int] = {}
    nearness: dict[str, int] = {}
    order = {}
    for mention in sorted(mentions, key=lambda mention: (-mention.weight, mention.path, mention.line)):
        path = mention.path
        if path not in turns:
            turns[path], nearness[path] = 0, shared_folders(home, path)
        turns[path] += 1
        is_aside = mention.is_test or mention.is_generated or "/migrations/" in path
        order[mention] = (mention.weight == POSSIBLE, is_aside, turns[path], -mention.weight, -nearness[path])
    return sorted(order, key=order.__getitem__)
