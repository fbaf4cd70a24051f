"""The files that a commit would leave out, and its uses of them."""

import os

from ix_hooks.core import git
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.verify.base import Changes, decoded
from ix_hooks.graph.verify.findings import UNDEFINED, Finding

_USED = """SELECT line, name, home.path FROM edges JOIN files home ON home.id = target_file
    WHERE file = (SELECT id FROM files WHERE path = ?) AND certain AND NOT home.is_generated
    AND via = '' AND NOT (home.language = 'go' AND target = '') ORDER BY line, name"""


def untracked_files(root: str) -> set[str]:
    """List the files that are neither in git's index nor ignored.

    While `git commit PATH` runs its hooks, the commit is in an index of its own, which git names to them.
    """
    return set(git.untracked(root, os.environ.get("GIT_INDEX_FILE", "")))


def uses_of_untracked(graph: EmbeddedGraph, changes: Changes, untracked: set[str]) -> list[Finding]:
    """Find the first new line in each file that uses each untracked one.

    An import of a Go package does not count, since it is recorded against any one of the package's files.
    """
    first: dict[tuple[str, str], Finding] = {}
    for path, (before, _) in changes.items():
        old_lines = {line.strip() for line in decoded(before, path).split("\n")}
        for line, name, home in graph.database.execute(_USED, (path,)).fetchall():
            if home in untracked and (source := graph.snippet(path, line)) not in old_lines:
                problem = f"{name} needs {home}, which git does not track"
                finding = Finding(path, line, problem, source, UNDEFINED, "add it with git add")
                first.setdefault((path, home), finding)
    return list(first.values())
