"""Reads a host's file of settings, which is JSON that may have comments and trailing commas."""

import json
import re

from ix_hooks.events.payload import Table
from ix_hooks.hosts.instruction_files import read_file

# The first group keeps a string as it is.
_NOT_JSON = r'(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[]}])'


def read_settings(path: str) -> Table:
    """Read a file. One that is missing or not understood sets nothing."""
    try:
        found = json.loads(re.sub(_NOT_JSON, r"\1", read_file(path)))
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
