"""Places in the design that deserve a look, outside tests, examples, and vendored or generated code.

A file is no orphan, and no part of a weak component, if tests or examples use it or if it has mentions. Nor
are entry points, `__init__.py`, migrations, configuration, plain browser scripts and annotated Java classes.
A cycle that has generated and written files is reported under a written one.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from ix_hooks.core.text import count
from ix_hooks.graph.languages.conventions import conventions_for
from ix_hooks.graph.query.completeness import unseen_uses
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.members import members_of
from ix_hooks.graph.structure.files import FileGraph

CYCLE, GOD, ORPHAN, WEAK = KINDS = ("import_cycle", "god_module", "orphan_file", "weak_component")
GOD_CHUNKS, GOD_FAN = 20, 15
# A god module is also this many times the size of the project's average file, in definitions or in lines.
_OUTSIZE, _LONG_FILE = 3, 1000
# So many unused files of one name (`locale/*/formats.py`), or side by side on one base, are loaded by name.
_FAMILY = 4
# Folders whose files a tool runs one after another, in any language.
_RUN_IN_TURN = re.compile(r"(?:migrations?|migrate|seeds|seeders)/", re.IGNORECASE)
# A larger group that nothing else uses is a program of its own.
_LARGEST_ISLAND = 5
# The most steps of a cycle that are put into words.
_STEPS = 4
_PASSIVE = ("variable", "field", "route", "interface", "type")


class Smell(NamedTuple):
    kind: str
    file: str
    confidence: float
    reason: str
    signals: dict[str, Any]
    files: list[str]  # all that take part


def smells(
    graph: EmbeddedGraph, code: FileGraph, god_chunks: int | None = None, god_fan: int = GOD_FAN
) -> list[Smell]:
    """List the smells in the order of `KINDS`, and the worst of each kind first."""
    found = [
        *_cycles(graph, code),
        *_god_modules(graph, code, god_chunks, god_fan),
        *_loose_ends(graph, code),
    ]
    return list(_in_written_code(found, code))


def _in_written_code(found: list[Smell], code: FileGraph) -> Iterator[Smell]:
    """Keep the smells that an edit could mend, each under a file that is not generated."""
    for smell in found:
        if written := [path for path in (smell.file, *smell.files) if not code.files[path].is_generated]:
            yield smell._replace(file=written[0])


def _cycles(graph: EmbeddedGraph, code: FileGraph) -> Iterator[Smell]:
    from ix_hooks.graph.structure.cycles import import_cycles  # which loads NetworkX

    for members, loop in sorted(import_cycles(graph, code), key=lambda cycle: -len(cycle.members)):
        unit, files = "file", members
        if members[0] not in code.files:
            unit, files = "package", [step.path for step in loop]
        way = "; ".join(f"{step.path}:{step.line} imports {step.target}" for step in loop[:_STEPS])
        if len(loop) > _STEPS:
            way += f"; and {len(loop) - _STEPS} more"
        example = ", for example" if len(loop) < len(members) else ""
        signals = {
            "unit": unit,
            "size": len(members),
            "members": members,
            "cycle": [{"path": step.path, "line": step.line, "imports": step.target} for step in loop],
        }
        reason = f"{count(len(members), unit)} import each other{example}: {way}"
        yield Smell(CYCLE, loop[0].path, 0.9, reason, signals, files)


def _god_modules(
    graph: EmbeddedGraph, code: FileGraph, least_chunks: int | None, least_fan: int
) -> Iterator[Smell]:
    filled = [file for file in code.files.values() if file.chunks and not file.is_generated]
    if not filled:
        return
    many = least_chunks or max(GOD_CHUNKS, _OUTSIZE * fmean(file.chunks for file in filled))
    long = max(_LONG_FILE, _OUTSIZE * fmean(file.lines for file in filled))
    found = []
    for path, file in code.files.items():
        fan_in, fan_out = len(code.users[path]), len(code.uses[path])
        least = many
        if file.lines >= long and not least_chunks:
            least = GOD_CHUNKS
        if file.chunks >= least and fan_in + fan_out >= least_fan and _implemented(graph, path) >= least:
            # A large library that everything uses is less of a worry than one that also uses everything.
            excess = file.chunks / many * ((fan_in + 1) * (fan_out + 1)) ** 0.5 / least_fan
            found.append((-excess, path, fan_in, fan_out))
    for excess, path, fan_in, fan_out in sorted(found):
        file = code.files[path]
        signals = {"chunks": file.chunks, "lines": file.lines, "fan_in": fan_in, "fan_out": fan_out}
        reason = (
            f"{count(file.chunks, 'definition')} in {count(file.lines, 'line')}; "
            f"used by {count(fan_in, 'file')}, uses {fan_out}"
        )
        yield Smell(GOD, path, round(0.95 - 0.45 / (1 - excess), 2), reason, signals, [path])


def _implemented(graph: EmbeddedGraph, path: str) -> int:
    """Count the definitions that do something, since a file of interfaces is meant to be used by all."""
    symbols = [symbol for symbol in graph.symbols_in(path) if symbol.role != "local"]
    interfaces = {symbol.key for symbol in symbols if symbol.kind == "interface"}
    acting = [symbol for symbol in symbols if symbol.kind not in _PASSIVE]
    return sum(symbol.key.rpartition(".")[0] not in interfaces for symbol in acting)


def _loose_ends(graph: EmbeddedGraph, code: FileGraph) -> list[Smell]:
    import networkx as nx  # slower to load than most queries are to answer

    unused = [path for path in code.files if not code.users[path]]
    names = Counter(map(posixpath.basename, unused))
    plugins = Counter((posixpath.dirname(path), target) for path in unused for target in code.uses[path])

    def is_accounted_for(path: str) -> bool:
        return (
            bool(code.tests[path] or code.examples[path])
            or names[posixpath.basename(path)] >= _FAMILY
            or any(plugins[posixpath.dirname(path), target] >= _FAMILY for target in code.uses[path])
            or conventions_for(path).is_entry_point(path, graph.text(path))
            or bool(_RUN_IN_TURN.search(path))
            or _is_used_from_aside(graph, code, path)
            or _has_unseen_uses(graph, path)
        )

    network = nx.Graph()
    network.add_nodes_from(code.files)
    network.add_edges_from((path, target) for path, targets in code.uses.items() for target in targets)
    groups = sorted(map(sorted, nx.connected_components(network)), key=lambda group: (-len(group), group))
    main_size = {code.files[group[0]].language: len(group) for group in reversed(groups)}
    found = []
    for group in groups:
        language = code.files[group[0]].language
        is_island = 1 < len(group) <= _LARGEST_ISLAND and len(group) < main_size[language]
        if is_island and not any(is_accounted_for(path) for path in group if code.files[path].definitions):
            reason = f"{', '.join(group)} are connected only to each other"
            found.append(Smell(WEAK, group[0], 0.6, reason, {"size": len(group), "members": group}, group))
            continue
        for path in group:
            is_loose = not code.users[path] and len(code.uses[path]) <= 1 and code.files[path].definitions
            if is_loose and not is_accounted_for(path):
                found.append(_unused(path, list(code.uses[path])))
    return sorted(found, key=lambda smell: (KINDS.index(smell.kind), -smell.confidence, smell.file))


def _is_used_from_aside(graph: EmbeddedGraph, code: FileGraph, path: str) -> bool:
    """Tell whether a file has a route, or a use that `code` lacks: a likely one, or one in configuration."""
    if any(symbol.kind == "route" for symbol in graph.symbols_in(path)):
        return True
    file = graph.symbol(path)
    sites = graph.callers(file) if file else []
    if file and not conventions_for(path).IMPORTS_PACKAGES:
        sites += graph.importers(file)
    return any(site.is_trusted and site.path not in code.users[path] for site in sites)


def _has_unseen_uses(graph: EmbeddedGraph, path: str) -> bool:
    file = graph.symbol(path)
    return file is not None and bool(unseen_uses(graph, file, members_of(graph, file)))


def _unused(path: str, used: list[str]) -> Smell:
    if not used:
        reason = "uses no file, and no file or test uses it"
        return Smell(ORPHAN, path, 0.8, reason, {"connections": 0}, [path])
    reason = f"uses only {used[0]}, and no file or test uses it"
    return Smell(WEAK, path, 0.4, reason, {"size": 1, "members": [path], "neighbors": 1}, [path])
