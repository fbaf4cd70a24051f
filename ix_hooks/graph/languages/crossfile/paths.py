"""Turns a path, as far as a file's own text spells it out, into an expression."""

import posixpath
import re
from urllib.parse import unquote

from ix_hooks.graph import languages
from ix_hooks.graph.facts import Expr

# In a path that is being pieced together: the project's root, and a part that only running the code tells.
ROOT, UNKNOWN = "\1", "\0"
# Variables that are built from each other can double at every line.
MAX_PATH = 400
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//")


def folder_of(path: str) -> str:
    """A file's folder, as the beginning of a path."""
    return posixpath.dirname(f"{ROOT}/{path}")


def folders_above(path: str) -> list[str]:
    """Nearest first, each with its slash. The root is empty."""
    return [path[: at + 1] for at in range(len(path) - 1, -1, -1) if path[at] == "/"] + [""]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def file_named(text: str) -> Expr:
    """The file at a path that a program opens. None if it can be no indexed file."""
    if len(text) > MAX_PATH or not languages.source_language(text):
        return None
    if UNKNOWN in text:
        tail = posixpath.normpath(text.rpartition(UNKNOWN)[2].partition("/")[2])
        return ("file_ending", re.sub(r"^(\.\./)+", "", tail)) if tail != "." else None
    if text.startswith(f"{ROOT}/"):
        return ("file", posixpath.normpath(text[1:].lstrip("/")))
    return None if text.startswith(("/", "~")) else ("file_from_workdir", posixpath.normpath(text))


def file_at_url(path: str, url: str) -> Expr:
    """The file that a URL in the document `path` leads to."""
    text = unquote(re.split("[?#]", url.strip(), maxsplit=1)[0])
    if _SCHEME.match(text) or not languages.source_language(text):
        return None
    if UNKNOWN in text:
        return file_named(text)
    if text.startswith("/"):
        return ("file_on_site", posixpath.normpath(text[1:]))
    return file_named(f"{folder_of(path)}/{text}")
