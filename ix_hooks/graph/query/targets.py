"""Finds what a TARGET means: a path, `name` or `Class.method`."""

from __future__ import annotations

import posixpath

from ix_hooks.graph import languages
from ix_hooks.graph.languages import spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Symbol

MAX_ANCESTRY = 20
MAX_READ = 50


def named(graph: EmbeddedGraph, name: str) -> list[Symbol]:
    """Find a name's definitions. Fields count only where nothing else has it, so they change no meaning.

    What a notebook defines comes last of all, since no other file can use it.
    """
    found = _other_than_fields(graph, name)
    if outside := _outside_notebooks(found):
        return outside
    fields = fields_named(graph, name)
    return _outside_notebooks(fields) or found or fields


def _outside_notebooks(symbols: list[Symbol]) -> list[Symbol]:
    return [symbol for symbol in symbols if not symbol.path.endswith(".ipynb")]


def fields_named(graph: EmbeddedGraph, name: str) -> list[Symbol]:
    """Find a field by `name` or `Class.name`. Its module may come first, and the class may inherit it."""
    owner, _, member = spellings.dotted(name).rpartition(".")
    found = graph.definitions(name, fields=True)
    if not found and owner:
        owners = _dotted(graph, owner)
        own = [field for each in owners if (field := graph.symbol(each.path, f"{each.key}.{member}"))]
        found = [symbol for symbol in own or inherited(graph, owners, member) if symbol.kind == "field"]
    return [symbol for symbol in found if symbol.role != "local"] or found


def _other_than_fields(graph: EmbeddedGraph, name: str) -> list[Symbol]:
    """Find a name as any language writes it. The definitions of programs come before those of markup."""
    found = _dotted(graph, name)
    if not found and (plain := spellings.plain(name)) != name:
        found = [symbol for symbol in graph.definitions(plain) if symbol.qualified in (name, plain)]
        exact = [symbol for symbol in found if symbol.qualified == name]
        if exact or name[0] != "%":
            return exact
        return found
    if not found and (dotted := spellings.dotted(name)) != name:
        found = _dotted(graph, dotted)
    if not found and "." in name:  # a shell function's own name may hold `::`
        found = graph.definitions(name.replace(".", "::"))
    if not found and name[:1].isupper():
        found = [file for ending in spellings.TYPE_FILES for file in graph.files_named(name + ending)]
    return [symbol for symbol in found if not languages.is_declarative(symbol.path)] or found


def _dotted(graph: EmbeddedGraph, name: str) -> list[Symbol]:
    """Find a name that may begin with its module or namespace. Local definitions are a last resort."""
    found = graph.definitions(name)
    parts = name.split(".")
    for split in range(1, len(parts)):
        if not found:
            module = "/" + "/".join(parts[:split]) + "/"
            candidates = graph.definitions(".".join(parts[split:]))
            found = [symbol for symbol in candidates if module in f"/{posixpath.splitext(symbol.path)[0]}/"]
            # After a module, `name` is its own definition sooner than a member of one of its classes.
            found = [symbol for symbol in found if symbol.qualified == ".".join(parts[split:])] or found
    if not found:
        found = _in_namespace(graph, parts)
    if not found and 1 < len(parts) < 8:
        found = inherited(graph, _dotted(graph, name.rpartition(".")[0]), parts[-1])
        found = [symbol for symbol in found if symbol.kind != "field"]
    # A Java constructor has the name of its class, and the name alone means the class.
    outer = [s for s in found if s.role != "local" and not _is_eponymous_constructor(s, name)]
    return [symbol for symbol in outer if not _is_lesser_part(symbol, outer)] or found


def _is_lesser_part(symbol: Symbol, found: list[Symbol]) -> bool:
    """Let a class stand for its companion, and the shortest path for a type's parts in one folder."""
    if symbol.role not in ("companion", "partial"):
        return False
    twins = [other for other in found if other.qualified == symbol.qualified]
    if symbol.role == "companion":
        return any(other.path == symbol.path and not other.role for other in twins)
    return any(
        other.role == "partial"
        and posixpath.dirname(other.path) == posixpath.dirname(symbol.path)
        and (len(other.path), other.path, other.line) < (len(symbol.path), symbol.path, symbol.line)
        for other in twins
    )


def _in_namespace(graph: EmbeddedGraph, parts: list[str]) -> list[Symbol]:
    """Look for the namespace in each candidate's file, because a qualified name leaves it out."""
    for split in range(1, len(parts)):
        rest = ".".join(parts[split:])
        candidates = [symbol for symbol in graph.definitions(rest) if symbol.qualified == rest]
        if found := [s for s in candidates[:MAX_READ] if _is_inside(graph, s, parts[:split])]:
            return found
    return []


def _is_inside(graph: EmbeddedGraph, symbol: Symbol, spaces: list[str]) -> bool:
    if not languages.has_namespaces(symbol.path):
        return False
    lines = graph.text(symbol.path).split("\n")[: symbol.line]
    opened = spellings.namespaces("\n".join(lines), used_too="." in symbol.qualified)
    return all(space in opened or f"{space}::" in lines[-1].partition("(")[0] for space in spaces)


def inherited(graph: EmbeddedGraph, owners: list[Symbol], member: str) -> list[Symbol]:
    """Find a member in the nearest bases that have one by this name."""
    for _ in range(MAX_ANCESTRY):
        bases = {(base.path, base.key): base for owner in owners for base in graph.bases(owner)}
        owners = list(bases.values())
        if found := [own for base in owners if (own := graph.symbol(base.path, f"{base.key}.{member}"))]:
            return found
    return []


def _is_eponymous_constructor(symbol: Symbol, name: str) -> bool:
    return symbol.role == "constructor" and f".{symbol.qualified}".endswith(f".{name}.{symbol.name}")


def nearest(symbols: list[Symbol], place: str) -> list[Symbol]:
    """Keep the symbols in the smallest part of the project around a file or directory that holds any."""
    while place:
        if inside := [symbol for symbol in symbols if f"{symbol.path}/".startswith(f"{place}/")]:
            return inside
        place = posixpath.dirname(place)
    return symbols
