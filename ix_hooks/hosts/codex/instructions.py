"""The instruction files that Codex puts before the model by itself. CLAUDE.md is not one of them."""

import os

from ix_hooks.hosts.instruction_files import folders_down_to, read_file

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


def _text_in(folder: str) -> str:
    texts = (read_file(os.path.join(folder, name)) for name in _NAMES)
    return next(filter(None, texts), "")
