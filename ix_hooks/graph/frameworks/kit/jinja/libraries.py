"""Finds the function behind a template's tag, filter or global."""

from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit.jinja import records
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.languages import layout
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Value, either, likely


def registered(python: Resolver, path: str, topic: str, name: str) -> Value:
    """Find what a template has under a name: from the libraries that it loads, or from its environment."""
    loaded = python.listed(path, records.LOADS)
    ranked: dict[tuple[int, int], list[Value]] = {}
    for file, (function, library) in evidence(python, topic + name):
        if layout.is_test(file) and not layout.is_test(path):
            continue
        if library in loaded:
            rank = 1 + loaded.index(library)  # the last to be loaded wins
        elif _needs_no_loading(python, library, is_djangos=bool(loaded)):
            rank = 0
        else:
            continue
        ranked.setdefault((rank, shared_folders(path, file)), []).append(python.denote(file, function))
    if not ranked:
        return None
    best = max(ranked)
    found = either(ranked[best])
    is_ambiguous = len(set(ranked[best])) > 1 or sum(rank == best[0] for rank, _ in ranked) > 1
    return likely(found) if is_ambiguous else found


def _needs_no_loading(python: Resolver, library: str, is_djangos: bool) -> bool:
    if not library:  # it is Jinja's
        return not is_djangos
    return bool(evidence(python, records.BUILTIN + library))
