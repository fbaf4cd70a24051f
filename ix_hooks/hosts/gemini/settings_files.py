"""Reads Gemini CLI's files of settings, which are JSON with comments."""

import json
import os
import re

from ix_hooks.events.payload import Table, table_of
from ix_hooks.hosts.gemini.payloads import home
from ix_hooks.hosts.instruction_files import read_file

_STRING_OR_COMMENT = r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'


def paths(directory: str) -> list[str]:
    """List the user's file and the project's, which overrides it."""
    return [os.path.join(folder, "settings.json") for folder in (home(), os.path.join(directory, ".gemini"))]


def section(directory: str, name: str) -> Table:
    users, projects = (table_of(read(path), name) for path in paths(directory))
    return users | projects


def read(path: str) -> Table:
    """Read a file. One that is missing or not understood sets nothing."""
    try:
        found = json.loads(re.sub(_STRING_OR_COMMENT, r"\1", read_file(path)))
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
