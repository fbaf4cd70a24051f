"""What the embedded graph holds, what it left out, and how far behind it is."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from ix_hooks.graph.index.scan import scan
from ix_hooks.graph.index.update import attributes_differ, pending
from ix_hooks.graph.languages.labels import label
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.query.embedded import EmbeddedGraph

if TYPE_CHECKING:  # which loads much that a map does not need
    from ix_hooks.graph.query.rows import Row


class Status(NamedTuple):
    revision: int
    mapped_at: float
    languages: dict[str, int]
    symbols: int
    edges: int
    skipped: dict[str, str]
    problems: dict[str, str]
    # Each `ending` of source that no language reads, with how many `files` have it, the most frequent first.
    unindexed: list[Row]
    generated: int = 0


class Totals(NamedTuple):
    """The part of a `Status` that is quick to count, which is what a map reports."""

    revision: int
    files: int
    symbols: int
    edges: int
    skipped: dict[str, str]
    unindexed: list[Row]


def totals(graph: EmbeddedGraph) -> Totals:
    ask = graph.database.execute
    meta = dict(ask("SELECT * FROM meta"))
    unlisted = meta["skipped"].decode().split("\0")
    skipped = dict(zip(unlisted[::2], unlisted[1::2], strict=False))
    skipped.update(ask("SELECT path, problem FROM files WHERE skipped AND language IS NOT NULL"))
    (files,) = ask("SELECT count(*) FROM files WHERE is_source AND NOT skipped").fetchone()
    # Each of those files is a symbol too. SQLite counts a whole table without reading its rows.
    symbols = ask("SELECT count(*) FROM symbols").fetchone()[0] - files
    (edges,) = ask("SELECT count(*) FROM edges").fetchone()
    return Totals(meta["revision"], files, symbols, edges, dict(sorted(skipped.items())), _unindexed(graph))


def status(graph: EmbeddedGraph) -> Status:
    ask = graph.database.execute
    problems = dict(ask("SELECT path, problem FROM files WHERE problem != '' AND NOT skipped"))
    problems.update(ask("SELECT path, fault FROM lookups JOIN files ON id = file WHERE fault != ''"))
    sources = ask("SELECT path FROM files WHERE is_source AND NOT skipped")
    total = totals(graph)
    return Status(
        total.revision,
        ask("SELECT value FROM meta WHERE key = 'mapped_at'").fetchone()[0],
        dict(sorted(Counter(label(path) for (path,) in sources).items())),
        total.symbols,
        total.edges,
        total.skipped,
        dict(sorted(problems.items())),
        total.unindexed,
        generated=ask(
            "SELECT count(*) FROM files WHERE is_source AND NOT skipped AND is_generated"
        ).fetchone()[0],
    )


def _unindexed(graph: EmbeddedGraph) -> list[Row]:
    others = graph.database.execute("SELECT path FROM files WHERE language IS NULL")
    endings = sorted(kinds.ending_of(path) for (path,) in others)
    counted = Counter(ending for ending in endings if ending in kinds.UNREAD)
    return [{"ending": ending, "files": files} for ending, files in counted.most_common()]


def stale_files(graph: EmbeddedGraph) -> list[str]:
    listing = scan(graph.project)
    changes = pending(graph.database, graph.project, listing)
    stale = [*changes.changed, *changes.removed]
    if attributes_differ(graph.database, listing):
        stale.append(".gitattributes")  # which stands for all such files
    return sorted(stale)
