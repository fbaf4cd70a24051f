"""Opens files with a choice of what others may do meanwhile, which `os.open` does not offer."""

import errno
import msvcrt
import os
import sys

from ix_hooks.core.platform.windows import api

assert sys.platform == "win32"

_READ, _WRITE = 0x80000000, 0x40000000
_APPEND = 0x00100084  # FILE_APPEND_DATA, FILE_READ_ATTRIBUTES and SYNCHRONIZE
_SHARE_READ, _SHARE_WRITE, _SHARE_DELETE = 1, 2, 4
_SHARE_ALL = _SHARE_READ | _SHARE_WRITE | _SHARE_DELETE
_OPEN_EXISTING, _OPEN_ALWAYS = 3, 4
_ADD_FILE = 2
_ALSO_DIRECTORIES = 0x02000000  # FILE_FLAG_BACKUP_SEMANTICS
_SHARING_VIOLATION = 32
_FAR_BEYOND_THE_END = 1 << 62  # nobody can read a byte that is locked
NOT_EMPTY = 145


def open_to_read(path: str) -> int:
    """Open a file that is no link, and leave the user's editor and git free to rename or delete it."""
    if os.path.islink(path):
        raise OSError(errno.ELOOP, "Is a symbolic link", path)
    return _open(path, _READ, _SHARE_ALL, _OPEN_EXISTING)


def open_to_append(path: str) -> int:
    """Open a file so that each write goes to its end. `O_APPEND` seeks first, and two writers can collide.

    Writers also take turns, since not every file system makes such a write atomic.
    """
    descriptor = _open(path, _READ | _APPEND, _SHARE_ALL, _OPEN_ALWAYS)
    try:
        api.lock_byte(msvcrt.get_osfhandle(descriptor), _FAR_BEYOND_THE_END)
    except OSError:
        pass  # a device, such as NUL, has no locks
    return descriptor


def open_locked(path: str, shared: bool) -> int | None:
    """Open a file as a lock, or return None if it is held.

    Every holder forbids writing, and an exclusive one asks to write. Like `flock`, and unlike `LockFileEx`,
    that passes to a child with the handle, and ends when the last handle closes. A scanner may still read.
    """
    try:
        return _open(path, _READ if shared else _WRITE, _SHARE_READ | _SHARE_DELETE, _OPEN_ALWAYS)
    except PermissionError as error:
        if error.winerror == _SHARING_VIOLATION:
            return None
        if not os.path.isfile(path):
            raise
    try:  # The file may only be read, so an exclusive holder forbids reading instead.
        return _open(path, _READ, _SHARE_DELETE | (_SHARE_READ if shared else 0), _OPEN_EXISTING)
    except PermissionError as error:
        if error.winerror == _SHARING_VIOLATION:
            return None
        raise


def may_add_to(directory: str) -> bool:
    try:
        handle = api.CreateFile(
            directory, _ADD_FILE, _SHARE_ALL, None, _OPEN_EXISTING, _ALSO_DIRECTORIES, None
        )
    except OSError as error:
        return error.winerror == _SHARING_VIOLATION  # which is found only after the right is granted
    api.CloseHandle(handle)
    return True


def _open(path: str, access: int, sharing: int, disposition: int) -> int:
    path = os.fspath(path)
    if "\0" in path:
        raise ValueError("embedded null character")  # as `os.open` does, where Windows would end the path
    try:
        handle = api.CreateFile(path, access, sharing, None, disposition, 0, None)
    except OSError as error:
        error.filename = path
        raise
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
