"""Notes what each map finds to have left the graph, as git knows nothing of code that was never committed.

The file has the rows of `removals`, under the branch that was mapped. What leaves with a change of branch is
not noted: it may only be missing because it is not merged yet.
"""

from __future__ import annotations

import posixpath
import time
from contextlib import suppress

from ix_hooks.core import quick_json
from ix_hooks.core.platform import dirs
from ix_hooks.core.project import Project, own_git_directory
from ix_hooks.core.stamps import Stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

DEPARTED = "removals-mapped"
# A variable may be a setting, which only its file's former text would show.
IS_CODE = "kind NOT IN ('file', 'field', 'route', 'variable') AND role != 'local'"
_MAX_ROWS = 2000

# A name, its file, and its qualified name.
Defined = set[tuple[str, str, str]]


def defined_in(database: sqlite3.Connection, paths: list[str]) -> Defined:
    query = f"""SELECT name, path, qualified FROM files JOIN symbols ON id = file
        WHERE path IN (SELECT value FROM json_each(?)) AND {IS_CODE}"""
    return set(database.execute(query, (quick_json.dumps(paths),)))


def note_departures(project: Project, definitions: Defined, files: list[str]) -> None:
    path, branch, now = Stamps(project).path(DEPARTED), _branch(project), str(int(time.time()))
    mapped_branch, *older = (dirs.read_text(path) or "\n").split("\n")[:-1] or [""]
    rows = [(name, now, "", file, "", qualified) for name, file, qualified in sorted(definitions)]
    rows += [(f"/{posixpath.basename(file)}", now, "", file, "", "") for file in files]
    new = ["\t".join(row) for row in rows if "".join(row).isprintable()]
    if mapped_branch != branch:
        new = []
    elif not new:
        return
    with suppress(OSError):  # the map matters more
        dirs.write_whole(path, "\n".join([branch, *[*new, *older][:_MAX_ROWS], ""]).encode(errors="replace"))


def is_on_mapped_branch(project: Project) -> bool:
    return (dirs.read_text(Stamps(project).path(DEPARTED)) or "").startswith(f"{_branch(project)}\n")


def _branch(project: Project) -> str:
    return (dirs.read_text(f"{own_git_directory(project.root)}/HEAD") or "no git").strip()
