"""The instruction files that Codex puts before the model by itself. CLAUDE.md is not one of them."""

import os

from ix_hooks.hosts.instruction_files import read_file

# In each folder, it loads the first of these that is there.
_NAMES = ("AGENTS.override.md", "AGENTS.md")
# It stops loading a project's files when they have come to this size.
_MAX_CHARS = 32 * 1024
_HOSTS_FOLDERS = {".agents", ".codex", ".claude"}


def instructions(home: str, directory: str) -> list[str]:
    project = "\n\n".join(filter(None, map(_text_in, folders_down_to(directory))))
    return [_text_in(home), project[:_MAX_CHARS]]


def loads_document(directory: str, path: str) -> bool:
    """Count also the skills and settings of hosts, and the file that AGENTS.md is a link to."""
    *folders, name = path.split("/")
    if name in _NAMES or _HOSTS_FOLDERS.intersection(folders):
        return True
    linked = os.path.realpath(os.path.join(directory, "AGENTS.md"))
    return linked == os.path.realpath(os.path.join(directory, path))


def folders_down_to(directory: str) -> list[str]:
    """List the folders from the repository's root to a directory, or it alone if it is in none."""
    folders = [os.path.abspath(directory)]
    while not os.path.exists(os.path.join(folders[0], ".git")):
        parent = os.path.dirname(folders[0])
        if parent == folders[0]:
            return folders[-1:]
        folders.insert(0, parent)
    return folders


def _text_in(folder: str) -> str:
    texts = (read_file(os.path.join(folder, name)) for name in _NAMES)
    return next(filter(None, texts), "")
