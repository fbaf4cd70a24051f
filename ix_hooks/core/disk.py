"""A project's files as people save them: their identity on disk, and their text."""

import codecs
import os
import time
import zlib

from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.dirs import open_without_waiting
from ix_hooks.core.platform.paths import changed_ns, is_link, long_path
from ix_hooks.core.text import unicode_form, unix_lines

MAX_BYTES = 2 * 1024 * 1024
# Nearly all of a large notebook is the images that its cells drew.
MAX_NOTEBOOK_BYTES = 64 * 1024 * 1024
# Other people's code, which is left out even when nobody thought to ignore it.
DEPENDENCIES = ("node_modules", "site-packages")
# Python and Ruby, in which a comment declares the file's encoding.
_MAY_DECLARE = (".py", ".pyw", ".pyi", ".pyx", ".rb", ".rake", ".gemspec", "Rakefile", "Gemfile")
_MARKED = ("utf-8-sig", "utf-16", "utf-32")  # by a byte-order mark
# A comment that reads as ASCII is in neither of the first two, and the others can make half a character.
_NOT_DECLARABLE = ("utf-16", "utf-32", "utf-7", "unicode-escape", "raw-unicode-escape")


class Unreadable(IxError):
    """A file that is left out. The message says why."""


def stamp(status: os.stat_result) -> str:
    """Make a stamp that changes whenever the file does. The change time catches a copy with an old date."""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"


def trusted(stamp: str) -> str:
    """Return the stamp, or nothing if the file could change again within the same tick of its clock."""
    modified, ctime, _ = stamp.split(":")
    changed_at = changed_ns(int(modified), int(ctime))
    tick = 20_000_000 if changed_at % 1_000_000_000 else 2_000_000_000
    return "" if 0 <= time.time_ns() - changed_at < tick else stamp


def changed_at(folder: str, path: str) -> float | None:
    """Return when a file or folder last changed, or None if it is not there."""
    try:
        status = os.lstat(os.path.join(folder, path))
    except (OSError, ValueError):
        return None
    return changed_ns(status.st_mtime_ns, status.st_ctime_ns) / 1e9


def checksum(data: bytes) -> str:
    return f"{len(data)}:{zlib.crc32(data):x}:{zlib.adler32(data):x}"


def current_checksum(root: str, path: str) -> str | None:
    try:
        return checksum(read(root, path))
    except Unreadable:
        return None


def read(root: str, path: str) -> bytes:
    full = long_path(os.path.join(root, path))
    if _is_behind_link(root, path):
        raise Unreadable("symbolic link")  # it may lead out of the project, or to a file indexed already
    limit = MAX_NOTEBOOK_BYTES if path.endswith(".ipynb") else MAX_BYTES
    try:
        with open(open_without_waiting(full), "rb") as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise Unreadable(f"larger than {limit >> 20} MB")
            return file.read() or b""
    except OSError as error:
        raise Unreadable(f"unreadable: {error.strerror}") from None


def text_of(root: str, path: str) -> str:
    """Return a file's text, or none at all if it cannot be read."""
    try:
        return decode(read(root, path), path)
    except Unreadable:
        return ""


def _is_behind_link(root: str, path: str) -> bool:
    while path and not is_link(f"{root}/{path}"):
        path = path.rpartition("/")[0]
    return bool(path)


def decode(data: bytes, path: str = "") -> str:
    """Return a source file's text, with `\\n` for every kind of line end. Raises Unreadable if it is binary.

    Whoever reads a project's file gives its `path`, since the language decides what a comment means.
    """
    text = _decoded(data, path)
    if text.count("\0", 0, 8000) > 2 + text.count("\n", 0, 8000) // 50:
        raise Unreadable("binary")
    return unix_lines(text)


def _decoded(data: bytes, path: str) -> str:
    """Read UTF-8, UTF-16 or UTF-32, or an encoding that a comment declares, or else Latin-1."""
    detected = unicode_form(data)
    if detected in _MARKED:
        return data.decode(detected, "replace")
    for encoding in _encodings(data, path, detected):
        try:
            return data.decode(encoding)
        except (ValueError, LookupError):
            continue
    return data.decode("latin-1")


def _encodings(data: bytes, path: str, detected: str) -> list[str]:
    """List what to try. Outside Python and Ruby, a comment's encoding counts only if UTF-8 does not fit."""
    if b"coding" not in data[:400]:
        return [detected]
    import tokenize  # few files get this far

    lines = [line.decode("ascii", "ignore").encode() for line in data[:400].splitlines()[:2]]
    is_binding = path.endswith(_MAY_DECLARE)
    if not is_binding:
        lines = [b"#" + line for line in lines if line.lstrip().startswith((b"#", b"//", b"/*"))]
    try:
        declared, _ = tokenize.detect_encoding(iter(lines).__next__)
    except SyntaxError:
        return [detected]
    if codecs.lookup(declared).name.startswith(_NOT_DECLARABLE):
        return [detected]
    if is_binding or b"\x1b$" in data:  # ISO-2022 has only seven bits, so UTF-8 always seems to fit
        return [declared, detected]
    return [detected, declared]
