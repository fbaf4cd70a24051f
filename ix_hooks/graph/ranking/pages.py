"""Signals from what a user of a web application sees: its URLs, its texts, and the templates of its views."""

from collections.abc import Iterator

from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking import labels, requests
from ix_hooks.graph.ranking.paths import is_template
from ix_hooks.graph.ranking.words import Words

# A view with more templates than this is a dispatcher.
MAX_TEMPLATES = 3
_USED = """SELECT DISTINCT other.path FROM edges
    JOIN files own ON own.id = file JOIN files other ON other.id = target_file
    WHERE own.path = ? AND (caller = ? OR caller GLOB ?) AND (certain OR likely) AND other.id != own.id"""


class Lead:
    """A signal for a file. One that `is_outright` counts as naming the file."""

    def __init__(
        self, path: str, signal: str, value: float, is_outright: bool, symbol: Symbol | None
    ) -> None:
        self.path, self.signal, self.value = path, signal, value
        self.is_outright, self.symbol = is_outright, symbol


def leads(graph: EmbeddedGraph, words: Words, text: str) -> Iterator[Lead]:
    for handlers in requests.handlers(graph, text):
        files = len({handler.path for handler in handlers})
        for handler in handlers:
            is_definition = handler.kind not in ("file", "route")
            yield Lead(handler.path, "route", 1 / files, True, handler if is_definition else None)
            for template in templates_of(graph, handler.path, handler.key):
                yield Lead(template, "rendered", 0.4 / files, False, None)
    for paths in labels.showing(graph, words, text):
        for path in paths:
            yield Lead(path, "label", 1 / len(paths), len(paths) == 1, None)


def templates_of(graph: EmbeddedGraph, path: str, key: str) -> list[str]:
    """List the templates that a view renders, be it a function or a class."""
    if is_template(path):
        return []
    used = graph.database.execute(_USED, (path, key, f"{key}.*"))
    templates = sorted(target for (target,) in used if is_template(target))
    return templates if len(templates) <= MAX_TEMPLATES else []
