"""The starting points that a task's text can be trusted to name: its paths and its specific names."""

import re

from ix_hooks.graph import languages, targets
from ix_hooks.graph.protocol import Graph, Symbol

MAX_STARTS = 3
MAX_NAMES = 25
# Of a longer text, only the beginning and the end are read.
MAX_TEXT = 40_000

_ASIDE = frozenset(
    ("docs", "doc", "examples", "example", "vendor", "vendored", "third_party", "dist", "build")
)


def trusted_starts(graph: Graph, text: str) -> list[Symbol]:
    """At most one for each file. A definition stands in for its file when both are named."""
    if len(text) > MAX_TEXT:
        text = f"{text[: MAX_TEXT // 2]} {text[-MAX_TEXT // 2 :]}"
    starts = {file.path: file for file in _files(graph, text)}
    named_files = set(starts)
    for name in _specific_names(text)[:MAX_NAMES]:
        found = [s for s in targets.named(graph, name) if s.role != "local" and not _is_aside(s)]
        found = [symbol for symbol in found if symbol.path in named_files] or found
        if len({symbol.path for symbol in found}) == 1:
            known = starts.get(found[0].path)
            starts[found[0].path] = known if known and known.key else found[0]
    return [start for start in starts.values() if graph.is_current(start.path)][:MAX_STARTS]


def _files(graph: Graph, text: str) -> list[Symbol]:
    words = (word.rstrip(".").replace("\\", "/") for word in re.findall(r"[\w.@+/\\-]+", text))
    files = []
    for path in list(dict.fromkeys(filter(languages.source_language, words)))[:MAX_NAMES]:
        same_name = graph.files_named(path.rpartition("/")[2])
        # A stack trace has more than the project's path, and a person often types less.
        longer = [file for file in same_name if f"/{path}".endswith(f"/{file.path}")]
        shorter = [file for file in same_name if f"/{file.path}".endswith(f"/{path}")]
        if longer and not ("-packages/" in path and "/" not in longer[0].path):
            files.append(max(longer, key=lambda file: len(file.path)))
        elif len(shorter) == 1:
            files += shorter
    return files


def _specific_names(text: str) -> list[str]:
    """Names with an inner capital or underscore, then long words in backquotes. Common words mislead."""
    names = []
    for dotted in dict.fromkeys(re.findall(r"(?<![\w/.-])[^\W\d]\w*(?:\.[^\W\d]\w*)*(?![\w/])", text)):
        parts = dotted.split(".")
        if not languages.source_language(dotted) and len(dotted) < 200:
            if len(parts) > 1 and min(map(len, parts[-2:])) > 2:
                names.append(".".join(parts[-2:]))
            names += filter(_is_specific, reversed(parts))
    names += re.findall(r"`(\w{8,})(?:\(\))?`", text)
    return list(dict.fromkeys(names))


def _is_specific(name: str) -> bool:
    has_inner_capital = not name.isupper() and any(map(str.isupper, name[1:]))
    return len(name) > 3 and (has_inner_capital or ("_" in name and not name.startswith("__")))


def _is_aside(symbol: Symbol) -> bool:
    return symbol.is_test or not _ASIDE.isdisjoint(symbol.path.split("/")[:-1])
