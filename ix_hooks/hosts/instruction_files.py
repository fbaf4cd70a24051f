"""Reads a file that a host loads. Its text is only compared with what is stored, and never shown."""

import os
import re

from ix_hooks.core import disk

_IMPORT_DEPTH = 4
_MAX_FILES = 100
_CODE = r"(?s)```.*?```|`[^`\n]*`"


def read_file(path: str) -> str:
    """Follow links, as the host does. A file that is missing or unreadable has no text."""
    if not os.path.isfile(path):
        return ""
    return disk.text_of(*os.path.split(os.path.realpath(path)))


def upwards(directory: str) -> list[str]:
    folders = []
    while directory != os.path.dirname(directory):
        folders.append(directory)
        directory = os.path.dirname(directory)
    return folders


def folders_down_to(directory: str) -> list[str]:
    """List the folders from the repository's root to a directory, or it alone if it is in none."""
    folders = [os.path.abspath(directory)]
    while not os.path.exists(os.path.join(folders[0], ".git")):
        parent = os.path.dirname(folders[0])
        if parent == folders[0]:
            return folders[-1:]
        folders.insert(0, parent)
    return folders


def files_below(folder: str, ending: str) -> list[str]:
    found = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return [file for file in found if file.endswith(ending)]


def with_imports(files: list[str]) -> dict[str, str]:
    """Return the texts of the files and of all that they import, by path."""
    texts: dict[str, str] = {}
    for file in files:
        _load(file, texts, _IMPORT_DEPTH)
    return texts


def _load(file: str, texts: dict[str, str], depth: int) -> None:
    """Add a file's text, and that of the files which it names after an `@`."""
    if file in texts or len(texts) >= _MAX_FILES or not (text := read_file(file)):
        return
    if text.startswith("---") and "\npaths:" in text[3:].partition("\n---")[0]:
        return  # it is loaded only when one of those files is read
    if "<!--" in text:
        text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
    texts[file] = text
    if depth and "@" in text:
        for name in re.findall(r"(?<!\S)@([\w~./-]*\w)", re.sub(_CODE, "", text)):
            named = os.path.join(os.path.dirname(file), os.path.expanduser(name))
            _load(os.path.normpath(named), texts, depth - 1)
