"""Which definitions a change added, changed, moved or removed.

A definition's own code is its lines without its members', and without comments and layout. So a class has not
changed because one of its methods has, and a function has not because it was moved down or reformatted.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition, Facts, unnumbered
from ix_hooks.graph.frameworks.routing.records import Route
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.lines import is_code
from ix_hooks.graph.languages.runners import is_inline_test
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.verify.base import Changes, is_source

ADDED, CHANGED, MOVED, REMOVED = "added", "changed", "moved", "removed"
_BLOCK_COMMENT = re.compile(r"^[ \t]*/\*.*?\*/", re.MULTILINE | re.DOTALL)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\w+|\S""")
# Where indentation and line breaks have a meaning.
_INDENTED = (".py", ".pyi", ".ipynb", ".hs", ".scala")
_IMPORT = re.compile(r"""(?:import|from|use|using) |\t(?:\w+ )?"[\w./-]+"$""")


class Edit(NamedTuple):
    symbol: Symbol  # as the graph has it, or as the base had it if it is removed
    change: str
    code: tuple[str, ...] = ()
    former_path: str = ""  # if it came from another file


class _Version:
    """A file at one moment."""

    def __init__(self, path: str, content: bytes) -> None:
        text = disk.decode(content, path)
        self.facts = facts_of(path, text) if text else Facts()
        text = _BLOCK_COMMENT.sub(
            lambda comment: "\n" * comment[0].count("\n"), languages.code_in(path, text)
        )
        self.lines = text.split("\n")
        self._is_indented = path.endswith(_INDENTED)
        self.by_name: dict[str, list[Definition]] = defaultdict(list)
        self._members: dict[str, list[Definition]] = defaultdict(list)
        self._by_key = {each.key: each for each in self.facts.definitions}
        for each in self.facts.definitions:
            if each.role != "local":
                self.by_name[unnumbered(each.qualified)].append(each)
                self._members[each.key.rpartition(".")[0]].append(each)

    def top_level(self) -> tuple[str, ...]:
        """Give the code outside all definitions. Imports are sorted, since tools reorder them."""
        inside = {number for each in self.facts.definitions for number in range(each.start, each.end + 1)}
        imports, others = [], []
        for number, line in enumerate(self.lines, 1):
            if _IMPORT.match(line):
                imports.append(line.strip())
            elif number not in inside and is_code(line):
                others.append(line)
        return (*sorted(imports), *self._tokens(others))

    def code(self, definition: Definition) -> tuple[str, ...]:
        owner = self._by_key.get(definition.key.rpartition(".")[0])
        if definition.kind == "field" and owner and owner.line == definition.line:
            return (definition.name,)  # the line is its owner's, as in `enum Size { S, M }`
        numbers = set(range(definition.start, min(definition.end, len(self.lines)) + 1))
        for member in self._members[definition.key]:
            numbers -= set(range(member.start, member.end + 1)) - {definition.line}
        lines = (self.lines[number - 1] for number in sorted(numbers))
        return self._tokens(filter(is_code, lines))

    def _tokens(self, lines: Iterable[str]) -> tuple[str, ...]:
        tokens = []
        for line in lines:
            if self._is_indented:
                tokens.append(line[: len(line) - len(line.lstrip())])
            tokens += _TOKEN.findall(line)
        if tokens[-1:] == [","]:
            tokens.pop()  # a list's last item gains one when another follows it
        return tuple(tokens)


def edits_in(graph: EmbeddedGraph, changes: Changes) -> list[Edit]:
    """List the edits outside the tests. A file stands for those that touch none of its definitions."""
    edits: list[Edit] = []
    for path, (before, after) in sorted(changes.items()):
        if is_source(path) and not layout.is_test(path):
            edits += _in_file(graph, path, before, after)
    return _with_moves(edits)


def _in_file(graph: EmbeddedGraph, path: str, before: bytes, after: bytes | None) -> list[Edit]:
    whole = _whole_file(graph, path, before, after)
    if not whole:
        return []
    # The selectors of a style sheet and the contents of generated code are too many to review one by one.
    if whole.symbol.is_generated or not languages.is_program(path):
        return [whole]
    try:
        old, new = _Version(path, before), _Version(path, after or b"")
    except disk.Unreadable:
        return [whole]
    edits = list(_between(graph, path, old, new))
    if new.facts.problem:  # what does not parse only seems to be gone
        edits = [edit for edit in edits if edit.change != REMOVED]
    if edits or (not new.facts.problem and old.top_level() == new.top_level()):
        return edits
    return [whole]


def _whole_file(graph: EmbeddedGraph, path: str, before: bytes, after: bytes | None) -> Edit | None:
    if after is None:
        name = path.rpartition("/")[2]
        return Edit(Symbol(path, "", name, name, "file", 1, 1, 1, "", False), REMOVED, _as_code(before))
    if file := graph.symbol(path):
        return Edit(file, CHANGED if before else ADDED, _as_code(after))
    return None  # an ignore rule leaves it out of the graph


def _as_code(content: bytes) -> tuple[str, ...]:
    return (disk.checksum(content),)


def _between(graph: EmbeddedGraph, path: str, old: _Version, new: _Version) -> Iterator[Edit]:
    for name in dict.fromkeys([*new.by_name, *old.by_name]):
        # Overloads share a name, so those that stayed the same are set aside before the rest are paired.
        were, are = _differing(name, old, new), _differing(name, new, old)
        for was, now in zip_longest(were, are):
            if now is None:
                if symbol := _removed(graph, path, old, was):
                    yield Edit(symbol, REMOVED, old.code(was))
            elif (symbol := graph.symbol(path, now.key)) and not is_inline_test(graph, symbol):
                yield Edit(symbol, CHANGED if was else ADDED, new.code(now))


def _differing(name: str, version: _Version, other: _Version) -> list[Definition]:
    unchanged = set(map(other.code, other.by_name.get(name, ())))
    return [each for each in version.by_name.get(name, ()) if version.code(each) not in unchanged]


def _removed(graph: EmbeddedGraph, path: str, old: _Version, definition: Definition) -> Symbol | None:
    """Describe what is gone. A route has no prefixes then, since only linking gives them."""
    symbol = Symbol(path, *definition, False)
    if definition.kind != "route":
        return symbol
    parts = (old.facts, *old.facts.embedded.values())
    route = next(each for facts in parts for each in map(Route._make, facts.routes) if each.key == symbol.key)
    # Much that looks like a route is none. It was one if the project still has others like it.
    query = "SELECT 1 FROM routes WHERE framework = ?"
    if not graph.database.execute(query, (route.framework,)).fetchone():
        return None
    url = "".join(part if isinstance(part, str) else "{}" for part in route.url)
    symbol.name = symbol.qualified = f"{','.join(route.methods)} /{url.lstrip('/')}"
    return symbol


def _with_moves(edits: list[Edit]) -> list[Edit]:
    """Join what was removed from one file with what was added to another under the same name.

    Their code must be the same, or that of something else which went between those two files.
    """
    removed = [edit for edit in edits if edit.change == REMOVED]
    homes = Counter(_identity(edit) for edit in removed)
    sources = {_identity(edit): edit for edit in removed if homes[_identity(edit)] == 1}
    pairs = [(sources[_identity(e)], e) for e in edits if e.change == ADDED and _identity(e) in sources]
    ways = {(was.symbol.path, now.symbol.path) for was, now in pairs if was.code == now.code}
    joined: dict[Symbol, Edit] = {}
    left = set()
    for was, now in pairs:
        if (was.symbol.path, now.symbol.path) in ways:
            change = MOVED if was.code == now.code else CHANGED
            joined[now.symbol] = now._replace(change=change, former_path=was.symbol.path)
            left.add(was.symbol)
    return [joined.get(edit.symbol, edit) for edit in edits if edit.symbol not in left]


def _identity(edit: Edit) -> tuple[str, str]:
    return edit.symbol.kind, unnumbered(edit.symbol.key) or edit.symbol.name
