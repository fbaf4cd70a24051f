"""Which symbols the working tree's diff touches."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.core import git
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.languages.lines import is_code, is_decorator, may_open_definition, opens_definition
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Site, Symbol
from ix_hooks.graph.verify.base import Base, is_source
from ix_hooks.graph.verify.rewinding import differences


class Hunk(NamedTuple):
    above: int  # the number of the line above it, in the new text
    removed: list[str]
    added: list[str]


def hunks_between(before: bytes, after: bytes | None) -> list[Hunk]:
    hunks = []
    for each in differences(before.splitlines(), (after or b"").splitlines()):
        removed = [line.decode(errors="replace") for line in each.removed]
        added = [line.decode(errors="replace") for line in each.added]
        hunks.append(Hunk(each.new_start, removed, added))
    return hunks


def changed_symbols(
    graph: EmbeddedGraph, path: str, hunks: list[Hunk], new_too: bool = False
) -> list[Symbol]:
    """Find the innermost definitions around the changed lines. The graph must be current."""
    symbols = [symbol for symbol in graph.symbols_in(path) if symbol.role not in ("local", "declaration")]
    old_words = {word for hunk in hunks for line in hunk.removed for word in re.findall(r"[\w$]+", line)}
    added = {hunk.above + 1 + offset for hunk in hunks for offset in range(len(hunk.added))}
    changed: dict[str, Symbol] = {}
    spanning = _by_line(symbols)
    for first, last in (lines for hunk in hunks for lines in _touched(hunk)):
        around = [symbol for symbol in spanning[first] if last <= symbol.end]
        around.sort(key=lambda symbol: (symbol.end - symbol.start, -len(symbol.key)))
        old = [symbol for symbol in around if symbol.line not in added or symbol.name in old_words]
        innermost = [symbol for symbol in around if symbol.kind != "field"][:1]
        if fields := [symbol for symbol in old if symbol.kind == "field"]:
            # A field stands in for its class, but not for the method that assigns it.
            innermost = [symbol for symbol in innermost if symbol.kind in ("function", "method")] + fields[:1]
        changed.update((symbol.key, symbol) for symbol in innermost if new_too or symbol in old)
    return list(changed.values())


def _by_line(symbols: list[Symbol]) -> defaultdict[int, list[Symbol]]:
    spanning = defaultdict(list)
    for symbol in symbols:
        for line in range(symbol.start, symbol.end + 1):
            spanning[line].append(symbol)
    return spanning


def cut_off_users(
    graph: EmbeddedGraph, base: Base, files: dict[str, list[Hunk]]
) -> dict[tuple[str, str], list[Site]]:
    """Find the sites that the changes have cut off from a definition, by its file and key."""
    if all(stays_inside_bodies(graph, path, hunks) for path, hunks in files.items()):
        return {}
    from ix_hooks.graph.verify.former_users import former_users  # slow to load, and seldom needed

    return former_users(Project(base.root), base, files)


def stays_inside_bodies(graph: EmbeddedGraph, path: str, hunks: list[Hunk]) -> bool:
    """Tell whether all that was taken out was indented further than the function above it."""
    functions = _by_line([s for s in graph.symbols_in(path) if s.kind in ("function", "method")])
    lines = graph.text(path).split("\n")
    for above, removed, _ in hunks:
        around = [s for s in functions[above] if s.line <= above and s.end <= len(lines)]
        depths = [_indent(lines[function.line - 1]) for function in around]
        if any(_indent(line) <= min(depths, default=len(line)) for line in filter(is_code, removed)):
            return False
    return True


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def uncommitted(
    graph: EmbeddedGraph, project: Project, revision: str = "HEAD"
) -> tuple[list[Symbol], list[Site]]:
    """Find what differs from a revision, new files included, and the sites that use what is gone."""
    root = project.root
    base = Base.at(root, revision)
    changes = base.differing(set(filter(is_source, base.candidates)))
    files = {path: hunks_between(before, after) for path, (before, after) in changes.items()}
    cut_off = cut_off_users(graph, base, files)
    broken = [site for sites in cut_off.values() for site in sites]
    symbols: list[Symbol] = []
    for path, hunks in files.items():
        file = graph.symbol(path)
        changed = changed_symbols(graph, path, hunks, new_too=True)
        # A change outside every definition, to an import for one, may affect all of them.
        is_explained = changed or any(home == path for home, _ in cut_off)
        is_loose = not is_explained and any(lines for hunk in hunks for lines in _touched(hunk))
        if file and is_loose:
            changed = [file]
        symbols += changed
    new = git.untracked(root)
    staged = ("-z", "--name-only", "--diff-filter=A", base.commit or "HEAD")
    new += git.entries(git.run(git.command(root, "diff-index", *staged)))
    # A file whose name cannot be asked of git counts as changed throughout.
    odd = sorted(path for path in base.candidates if not path.isprintable())
    paths = filter(languages.source_language, new + odd)
    return symbols + [file for path in paths if (file := graph.symbol(path))], broken


def _touched(hunk: Hunk) -> Iterator[tuple[int, int]]:
    """Yield the ranges of new lines that a definition must span to count as changed."""
    code = [number for number, line in enumerate(hunk.added, hunk.above + 1) if is_code(line)]
    yield from zip(code, code, strict=True)
    gone = [line for line in hunk.removed if is_code(line)]
    if code or not gone:
        return
    if is_decorator(gone[0]) and not any(map(may_open_definition, gone)):
        below = hunk.above + 1 + bool(hunk.added)
        yield below, below  # a decorator belongs to the definition below the gap
    elif gone[0][0].isspace() and not is_decorator(gone[0]) and not opens_definition(gone[0]):
        # Indented lines that declare nothing came from the body above the gap, even from its very end.
        yield hunk.above, hunk.above
    else:
        yield hunk.above, hunk.above + 1
