"""Finds what a TARGET means: a path, `name` or `Class.method`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.protocol import Graph, Symbol

MAX_ANCESTRY = 20


def named(graph: Graph, name: str) -> list[Symbol]:
    """The definitions of a name, which may begin with its module. Local ones come only as a last resort."""
    found = graph.definitions(name)
    if not found and "::" in name:
        return named(graph, name.removeprefix("crate::").replace("::", "."))
    parts = name.split(".")
    for split in range(1, len(parts)):
        if not found:
            module = "/" + "/".join(parts[:split]) + "/"
            candidates = graph.definitions(".".join(parts[split:]))
            found = [symbol for symbol in candidates if module in f"/{os.path.splitext(symbol.path)[0]}/"]
            # After a module, `name` is its own definition sooner than a member of one of its classes.
            found = [symbol for symbol in found if symbol.qualified == ".".join(parts[split:])] or found
    if not found and 1 < len(parts) < 8:
        found = _inherited(graph, named(graph, name.rpartition(".")[0]), parts[-1])
    # A Java constructor has the name of its class, and the name alone means the class.
    outer = [
        s for s in found if s.role != "local" and not (s.role == "constructor" and _is_eponymous(s, name))
    ]
    return outer or found


def _inherited(graph: Graph, owners: list[Symbol], member: str) -> list[Symbol]:
    """A member of the nearest bases that have one by this name."""
    for _ in range(MAX_ANCESTRY):
        owners = list(
            {(base.path, base.key): base for owner in owners for base in graph.bases(owner)}.values()
        )
        if found := [own for base in owners if (own := graph.symbol(base.path, f"{base.key}.{member}"))]:
            return found
    return []


def _is_eponymous(constructor: Symbol, name: str) -> bool:
    return f".{constructor.qualified}".endswith(f".{name}.{constructor.name}")


def nearest(symbols: list[Symbol], place: str) -> list[Symbol]:
    """Those in the smallest part of the project around a file or directory that holds any."""
    while place:
        if inside := [symbol for symbol in symbols if f"{symbol.path}/".startswith(f"{place}/")]:
            return inside
        place = os.path.dirname(place)
    return symbols
