"""What a class or a file holds."""

from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import CONTAINERS, Symbol


def members_of(graph: EmbeddedGraph, target: Symbol) -> list[Symbol]:
    if target.kind not in (*CONTAINERS, "type"):
        return []
    inside = [s for s in graph.symbols_in(target.path) if s.role not in ("local", "declaration")]
    inside = [symbol for symbol in inside if symbol.key != target.key]
    return [s for s in inside if is_within(s.key, target.key)] + graph.methods_elsewhere(target)


def is_within(key: str, outer: str) -> bool:
    """Tell whether a definition is, or is inside, another of the same file. The empty key is the file's."""
    return not outer or key == outer or key.startswith(f"{outer}.")
