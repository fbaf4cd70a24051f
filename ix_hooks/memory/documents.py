"""Which documents are in view, and whether a section may still be cited.

A project's documents are its `.md`, `.markdown` and `.mdx` files that git and `.ixignore` do not ignore.
Links are not followed. A hook that finds a section's file changed leaves the section out and starts a scan. A
configured path that is absolute is in view from every project, and a relative one is looked for in each.
"""

import os

from ix_hooks.core import disk, settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.paths import is_absolute, real_path
from ix_hooks.core.text import printable
from ix_hooks.memory.item import DOCUMENT, Item
from ix_hooks.memory.scopes import DOCUMENTS, Access


def configured_paths(access: Access) -> list[tuple[str, str]]:
    """List each real path of `documents.paths`, with its pattern if it has one."""
    found = []
    for entry in setting_values.entries(settings.DOCUMENT_PATHS) or ():
        path, pattern = entry, ""
        if isinstance(entry, dict):
            path, pattern = entry.get("path"), entry.get("pattern", "")
        if not path or not isinstance(path, str) or not isinstance(pattern, str):
            raise IxError(f"{entry} in {settings.DOCUMENT_PATHS.name} is not a path", "Correct it")
        path = os.path.expanduser(path)
        if is_absolute(path):
            found.append((real_path(path), pattern))
        elif access.project and (inside := access.project.relative(path)) is not None:
            # A relative path applies to every project, so a link in one must not lead it elsewhere.
            found.append((os.path.normpath(os.path.join(access.directory, inside)), pattern))
    return found


def scope_of(access: Access, path: str) -> str:
    """Name the scope of a path's documents. Each work tree has its own, since its branch may differ."""
    if access.project and access.project.relative(path) is not None:
        return DOCUMENTS + printable(access.directory)
    return DOCUMENTS + printable(path)


def document_roots(access: Access) -> list[tuple[str, str]]:
    """List the project and the configured paths, each with its pattern."""
    if access.project:
        return [(access.directory, ""), *configured_paths(access)]
    return configured_paths(access)


def document_scopes(access: Access) -> list[str]:
    if not settings.DOCUMENTS.is_on():
        return []
    return list(dict.fromkeys(scope_of(access, path) for path, _ in document_roots(access)))


def stamp_of(access: Access, path: str) -> str:
    """Return a file's stamp, if it exists. `path` is as cited: from the project's root, or absolute."""
    try:
        return disk.stamp(os.lstat(os.path.join(access.directory, path)))
    except OSError:
        return ""


def is_current(access: Access, item: Item) -> bool:
    return item.source != DOCUMENT or stamp_of(access, item.path) == item.metadata
