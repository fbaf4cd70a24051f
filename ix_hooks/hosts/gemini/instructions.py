"""The instruction files that Gemini CLI puts before the model by itself. CLAUDE.md is not one of them."""

import os

from ix_hooks.events.payload import string_of, table_of
from ix_hooks.hosts.commented_json import read_settings
from ix_hooks.hosts.gemini import settings_files
from ix_hooks.hosts.gemini.places import home
from ix_hooks.hosts.instruction_files import folders_down_to, read_file, with_imports


def instructions(directory: str) -> list[str]:
    return [*_loaded(directory).values(), _own_memory(directory)]


def is_loaded(directory: str, path: str) -> bool:
    """Count also a file of a folder below, which comes with the first result from that folder."""
    if os.path.basename(path) in _names(directory):
        return True
    return os.path.realpath(os.path.join(directory, path)) in map(os.path.realpath, _loaded(directory))


def _loaded(directory: str) -> dict[str, str]:
    folders = [home(), *folders_down_to(directory)]
    names = _names(directory)
    return with_imports([os.path.join(folder, name) for folder in folders for name in names])


def _names(directory: str) -> list[str]:
    chosen = settings_files.section(directory, "context").get("fileName")
    names = chosen if isinstance(chosen, list) else [chosen]
    return ["GEMINI.md", *(name for name in names if isinstance(name, str))]


def _own_memory(directory: str) -> str:
    projects = table_of(read_settings(os.path.join(home(), "projects.json")), "projects")
    name = string_of(projects, os.path.normcase(directory))
    return read_file(os.path.join(home(), "tmp", name, "memory", "MEMORY.md")) if name else ""
