"""Reads a host's file of settings, which is JSON that may have comments and trailing commas."""

import json
import re

from ix_hooks.events.payload import Table
from ix_hooks.hosts.instruction_files import read_file

# The first group keeps a string as it is.
_STRING = r'(?s)("(?:\\.|[^"\\])*")'
_COMMENT = rf"{_STRING}|//[^\n]*|/\*.*?\*/"
_TRAILING_COMMA = rf"{_STRING}|,(?=\s*[]}}])"


def read_settings(path: str) -> Table:
    """Read a file. One that is missing or not understood sets nothing."""
    text = re.sub(_COMMENT, r"\1", read_file(path))  # first, since one may follow the last comma
    try:
        found = json.loads(re.sub(_TRAILING_COMMA, r"\1", text))
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
