"""Where ix-hooks keeps its files, and how it creates them."""

from __future__ import annotations

import os
import sys
import time

from ix_hooks.core import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, TypeVar

    T = TypeVar("T")

APP = "ix-hooks"
# Seconds to wait on Windows for another process, such as a virus scanner, to close a file.
_IN_USE_SECONDS = 2
_VANISHING_SECONDS = 0.1
# The `winerror` for a file that another process has open.
IN_USE = 32
CAN_DELETE_OPEN_FILES = sys.platform != "win32"

_LINUX = {"cache": ".cache", "config": ".config", "data": ".local/share", "state": ".local/state"}


def location(kind: str) -> str:
    """Return the `cache`, `config`, `data` or `state` directory. It may not exist yet."""
    if home := os.environ.get("IX_HOOKS_HOME"):
        return os.path.join(os.path.abspath(os.path.expanduser(home)), kind)
    xdg = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
    if os.path.isabs(xdg):
        return os.path.join(xdg, APP)
    if sys.platform == "win32":
        # Hooks and commands must agree, and a host may keep the variable from its hooks.
        if os.path.isabs(local := os.environ.get("LOCALAPPDATA", "")):
            return os.path.normpath(os.path.join(local, APP, "Cache" if kind == "cache" else ""))
    elif xdg or context.current().is_timed:  # platformdirs would follow a relative path into the project
        return _default_location(kind)
    import platformdirs

    return str(getattr(platformdirs, f"user_{kind}_dir")(APP, appauthor=False))


def _default_location(kind: str) -> str:
    """Give platformdirs' answer, whose import would cost a hook or a query 15 ms. A test holds them equal."""
    if sys.platform != "darwin":
        folder = _LINUX[kind]
    elif kind == "cache":
        folder = "Library/Caches"
    else:
        folder = "Library/Application Support"
    return os.path.join(os.path.expanduser("~"), folder, APP)


def open_without_waiting(path: str) -> int:
    """Open a file for reading. A link is refused, and a named pipe in its place does not block."""
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import files

        return files.open_to_read(path)
    return os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)


def make_private(directory: str) -> None:
    """Create a directory with mode 0700. Unlike `os.makedirs`, new parents get that mode too."""
    if not directory or os.path.isdir(directory):
        return
    try:
        make_private(os.path.dirname(directory))
        os.mkdir(directory, 0o700)
    except OSError as error:
        if not os.path.isdir(directory):
            error.filename = directory  # a parent's name would not show which of ours was wanted
            raise


def open_private(path: str, flags: int) -> int:
    """Open a file, creating it with mode 0600 and its directory if needed."""
    try:
        return _create(path, flags)
    except FileNotFoundError:
        make_private(os.path.dirname(path))
        return _create(path, flags)


def _create(path: str, flags: int) -> int:
    if sys.platform == "win32":
        if flags & os.O_APPEND:
            from ix_hooks.core.platform.windows import files

            return when_free(files.open_to_append, path)
        flags |= os.O_BINARY
    return os.open(path, flags | os.O_CREAT, 0o600)


def when_free(use: Callable[..., T], path: str, *arguments: str) -> T:
    """Rename, delete or open a file. Windows refuses while it is open elsewhere, so wait a little."""
    if sys.platform == "win32":
        began = time.monotonic()
        while True:
            try:
                return use(path, *arguments)
            except PermissionError as error:
                # A target that is in use, and a file on its way out, are refused as if for want of a right.
                is_in_use = error.winerror == IN_USE or use is os.replace
                if time.monotonic() - began > (_IN_USE_SECONDS if is_in_use else _VANISHING_SECONDS):
                    raise
                time.sleep(0.01)
    return use(path, *arguments)


def replace(source: str, target: str) -> None:
    when_free(os.replace, source, target)


def write_whole(path: str, data: bytes, *, is_durable: bool = False) -> None:
    """Replace a file, so that a reader sees the old content or the new and never a part.

    A power cut may still leave it empty or full of zeros, unless it `is_durable`, which waits for the disk.
    """
    draft = f"{path}.{os.getpid()}.tmp"
    descriptor = open_private(draft, os.O_WRONLY | os.O_TRUNC)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            if is_durable:
                file.flush()
                os.fsync(descriptor)
        replace(draft, path)
    except BaseException as error:
        remove(draft)  # or each hook would leave one on a full disk
        if isinstance(error, OSError) and error.errno and not error.filename:
            error.filename = path  # which tells the user what disk is full
        raise


def append(path: str, data: bytes) -> None:
    """Append in one write, so that lines from parallel hooks do not mix."""
    descriptor = open_private(path, os.O_WRONLY | os.O_APPEND)
    try:
        while data:  # a disk that fills up takes a part, and only the next write says why
            data = data[os.write(descriptor, data) :]
    except OSError as error:
        error.filename = path
        raise
    finally:
        os.close(descriptor)


def read_bytes(path: str) -> bytes:
    """Read one of our own files, which another process may be replacing."""
    with when_free(lambda name: open(name, "rb"), path) as file:
        return file.read()


def read_text(path: str) -> str | None:
    """Return the content of one of our own small files, or None when it does not exist."""
    try:
        data = read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        return os.fsdecode(data)
    except UnicodeError:  # only Windows refuses what is not UTF-8, such as a line that a crash cut short
        return data.decode(errors="replace")


def remove(path: str) -> bool:
    """Delete a file, and say whether it was there."""
    try:
        when_free(os.unlink, path)
    except FileNotFoundError:
        return False
    except OSError:
        if os.path.lexists(path):
            raise
        return False  # a read-only file system refuses before it looks for the file
    return True


def remove_tree(directory: str) -> None:
    """Delete a folder with all that it holds. On Windows it may stay, empty, while a lock in it is held."""
    import shutil  # slow to load, and seldom needed

    if sys.platform == "win32":
        from ix_hooks.core.platform.windows.files import NOT_EMPTY

        def try_again(
            remover: Callable[..., object], path: str, raised: tuple[type, BaseException, object]
        ) -> None:
            error = raised[1]
            if isinstance(error, PermissionError) and remover in (os.unlink, os.rmdir):
                when_free(remover, path)
            elif getattr(error, "winerror", 0) != NOT_EMPTY:
                raise error

        shutil.rmtree(directory, onerror=try_again)
    else:
        shutil.rmtree(directory)


def is_writable(directory: str) -> bool:
    """Say whether a file can be made in a directory. On Windows `os.access` says so of them all."""
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import files

        return files.may_add_to(directory)
    return os.access(directory, os.W_OK)


def scratch_file(directory: str) -> IO[bytes]:
    """Make a file that goes when it is closed."""
    import errno
    import tempfile

    # On Windows `tempfile` takes a refusal for a name that is in use, and tries two thousand million more.
    if sys.platform == "win32" and not is_writable(directory):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), directory)
    return tempfile.TemporaryFile(dir=directory)


def file_name_for(text: str) -> str:
    """Make a safe file name that stands for any text: its readable tail, then two checksums."""
    import zlib  # not needed by a switched-off hook

    data = text.encode("utf-8", "surrogatepass")
    tail = "".join(c if c.isascii() and c.isalnum() else "-" for c in os.path.basename(text)[-40:])
    return f"{tail}-{zlib.crc32(data):08x}{zlib.adler32(data):08x}".lstrip("-")
