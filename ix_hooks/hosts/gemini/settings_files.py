"""Reads Gemini CLI's files of settings, which are JSON with comments."""

import os

from ix_hooks.events.payload import Table, table_of
from ix_hooks.hosts.commented_json import read_settings
from ix_hooks.hosts.gemini.places import home


def paths(directory: str) -> list[str]:
    """List the user's file and the project's, which overrides it."""
    return [os.path.join(folder, "settings.json") for folder in (home(), os.path.join(directory, ".gemini"))]


def section(directory: str, name: str) -> Table:
    users, projects = (table_of(read_settings(path), name) for path in paths(directory))
    return users | projects
