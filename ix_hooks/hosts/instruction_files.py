"""Reads a file that a host loads. Its text is only compared with what is stored, and never shown."""

import os

from ix_hooks.core import disk


def read_file(path: str) -> str:
    """Follow links, as the host does. A file that is missing or unreadable has no text."""
    if not os.path.isfile(path):
        return ""
    return disk.text_of(*os.path.split(os.path.realpath(path)))
