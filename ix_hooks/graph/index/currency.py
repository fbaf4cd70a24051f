"""Tells whether a graph is current without listing the project, from what git has to look at anyway.

A file that git finds unchanged is as it was when git last wrote its index. If a map has come since then, the
graph can lack only the files that git names.
"""

from __future__ import annotations

import os

from ix_hooks.core import disk
from ix_hooks.core.project import Project, own_git_directory
from ix_hooks.graph.index.background import map_job

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Collection

    from ix_hooks.graph.query.embedded import EmbeddedGraph

# What decides which files are mapped, and how.
RULE_FILES = (".gitignore", ".ixignore", ".gitattributes")


def is_mapped_kind(path: str) -> bool:
    from ix_hooks.graph.languages import language_of
    from ix_hooks.graph.mentions.kinds import kind_of

    return bool(language_of(path) or kind_of(path))


def has_followed_git(project: Project, database: sqlite3.Connection, index_written: float = 0) -> bool:
    """Tell whether a map has looked at the files since git last wrote any, as a checkout or a stash does.

    A caller who has followed the files since git wrote its index at some time gives that time. Even
    `git status` writes the index anew.
    """
    if os.path.exists(os.path.join(project.root, ".gitmodules")):
        return False  # a submodule has an index of its own
    written = index_written or _changed_at(own_git_directory(project.root), "index")
    return written < _looked_at(project, database)


def is_current(graph: EmbeddedGraph, listed: Collection[str], uncommitted: Collection[str]) -> bool:
    """Tell whether a map would find nothing to do. `listed` is all that git tracks or does not ignore."""
    from ix_hooks.graph.ranking.paths import is_catalogue
    from ix_hooks.graph.verify import left_out
    from ix_hooks.graph.verify.base import is_own

    project, database = graph.project, graph.database
    if not has_followed_git(project, database):
        return False
    mapped = {path for (path,) in database.execute("SELECT path FROM files")}
    if not mapped.issubset(listed):
        return False
    rules = [path for path in uncommitted if path.endswith(RULE_FILES)]
    if any(_changed_at(project.root, path) >= _looked_at(project, database) for path in rules):
        return False
    if not all(map(graph.is_current, mapped.intersection(uncommitted))):
        return False
    others = [path for path in uncommitted if path not in mapped and is_own(path)]
    new = [path for path in others if is_mapped_kind(path) or is_catalogue(path)]
    new = [path for path in new if os.path.lexists(os.path.join(project.root, path))]
    return len(left_out.by_user(project.root, new)) == len(new)


def _looked_at(project: Project, database: sqlite3.Connection) -> float:
    """Return when the last map that succeeded began. Of one in the foreground, only the end is known."""
    job = map_job(project.cache)
    if job.failure():
        return 0
    if began := job.last_began():
        return began
    return float(database.execute("SELECT total(value) FROM meta WHERE key = 'mapped_at'").fetchone()[0])


def _changed_at(folder: str, path: str) -> float:
    """Return when a file last changed. One that is not there may have gone just now."""
    changed_at = disk.changed_at(folder, path)
    return float("inf") if changed_at is None else changed_at
