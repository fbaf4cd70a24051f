"""Brings the stored sections up to date with the documents on disk."""

import os
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ix_hooks.core import disk
from ix_hooks.core.context import notify
from ix_hooks.core.listing import project_files, storable
from ix_hooks.core.platform.paths import forward_slashes, path_below
from ix_hooks.core.project import Project
from ix_hooks.core.redact import sanitise
from ix_hooks.memory.documents import document_roots, document_scopes, scope_of, stamp_of
from ix_hooks.memory.item import DOCUMENT, Item
from ix_hooks.memory.memories import all_scopes
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.scopes import DOCUMENTS, Access
from ix_hooks.memory.sections import sections
from ix_hooks.memory.writer import writing

MAX_FILES = 10_000
_ENDINGS = (".md", ".markdown", ".mdx")
# Files for one transaction, so that a first scan does not keep other writers waiting.
_BATCH = 50
_STORED = """SELECT path, metadata, items.number FROM scopes JOIN items ON scope = scopes.number
    JOIN bodies ON bodies.number = items.number WHERE name = ?"""


class Scan(NamedTuple):
    files: int = 0
    read: int = 0
    removed: int = 0


def index_documents(access: Access, full: bool = False) -> Scan:
    if not (scopes := document_scopes(access)):
        return Scan()
    wanted = _files(access)
    scans = [_index(access, scope, wanted[scope], full) for scope in scopes]
    return Scan(*map(sum, zip(*scans, strict=True)))


def drop_vanished(access: Access) -> None:
    """Drop the documents of folders that are gone, since work trees come and go."""
    for scope in all_scopes():
        path = scope.removeprefix(DOCUMENTS)
        # With a backslash, the name may be an escaped spelling of the path.
        if path != scope and "\\" not in forward_slashes(path) and not os.path.exists(path):
            _index(access, scope, set(), full=False)


def _files(access: Access) -> dict[str, set[str]]:
    """List the documents of each scope, spelt as they are cited."""
    found: dict[str, set[str]] = defaultdict(set)
    for root, pattern in document_roots(access):
        paths = [path for path in _under(root, pattern) if storable(path) == path]
        found[scope_of(access, root)].update(_as_cited(access, path) for path in paths)
    return found


def _as_cited(access: Access, path: str) -> str:
    if access.project and (inside := path_below(access.directory, path)):
        return inside
    return os.path.normpath(path)


def _under(root: str, pattern: str) -> list[str]:
    if os.path.isfile(root):
        return [root]
    if not os.path.isdir(root):
        return []
    matches = GitIgnoreSpec.from_lines([pattern]).match_file if pattern else _is_markdown
    paths = sorted(filter(matches, project_files(Project(root))), key=lambda path: (path.count("/"), path))
    if len(paths) > MAX_FILES:
        notify(f"{root} has more than {MAX_FILES:,} documents, and the deepest are left out")
    return [os.path.join(root, path) for path in paths[:MAX_FILES]]


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(_ENDINGS)


def _index(access: Access, scope: str, paths: set[str], full: bool) -> Scan:
    stamps = {path: stamp for path in paths if (stamp := stamp_of(access, path))}
    stored = {path: stamp for path, stamp, _ in FILE.rows(_STORED, scope)}
    changed = sorted(path for path in stamps if full or stored.get(path) != stamps[path])
    gone = sorted(stored.keys() - stamps.keys())
    work, read = [*gone, *changed], 0
    for at in range(0, len(work), _BATCH):
        batch = {path: _items(access, scope, path, stamps.get(path)) for path in work[at : at + _BATCH]}
        read += sum(map(bool, batch.values()))
        if any(items or path in stored for path, items in batch.items()):
            _replace(scope, batch)
    return Scan(len(stamps), read, len(gone))


def _replace(scope: str, batch: dict[str, list[Item]]) -> None:
    with writing() as writer:
        query = f"{_STORED} AND path IN ({', '.join('?' * len(batch))})"
        for _, _, number in writer.database.execute(query, (scope, *batch)).fetchall():
            writer.remove(number)
        for items in batch.values():
            for item in items:
                writer.add(item)


def _items(access: Access, scope: str, path: str, stamp: str | None) -> list[Item]:
    if not stamp:
        return []
    folder, name = access.directory, path
    if os.path.isabs(path):
        folder, name = os.path.split(path)
    changed_at = int(stamp.partition(":")[0]) / 1e9
    section = partial(Item, source=DOCUMENT, scope=scope, path=path, metadata=stamp, time=changed_at)
    return [
        section(line=line, text=heading or os.path.basename(path), reply=body)
        for line, heading, body in sections(disk.text_of(folder, name))
        if sanitise(body).strip()
    ]
