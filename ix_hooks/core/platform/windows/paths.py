"""What `paths` is on Windows, where one place has many spellings. It loads anywhere, so that it is tested."""

import ntpath
import os
import stat

_EXTENDED, _EXTENDED_SHARE = "\\\\?\\", "\\\\?\\UNC\\"
# A folder's path must leave room in MAX_PATH for a short name.
_LONGEST_PLAIN = 247
_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT
# A folder's name may have a few words. A space after a file's ending or a clause ends the path instead.
_FOLDER = r"""(?:[^\s\\/:*?"<>|.,;']+ ){0,4}[^\s\\/:*?"<>|]+"""
# A path from a drive, or one from `.\`, or one that ends in a file.
_PATH_IN_TEXT = (
    rf"(?:\\\\\?\\)?(?<!\w)[A-Za-z]:(?P<rooted>(?:\\+|/(?!/))(?:{_FOLDER}[\\/]+)*)"
    r"|(?<![\w.\\-])(?P<relative>\.\.?\\+(?:[\w.-]+\\+)*|(?:[\w.-]+\\+)+(?=[\w-]+\.\w))"
)


def forward_slashes(path: str) -> str:
    return path.replace("\\", "/")


def fold_case(path: str) -> str:
    return path.lower()


def native_path(path: str) -> str:
    r"""Respell Git Bash's `/c/a`, Cygwin's `/cygdrive/c/a`, a URL's `/c:/a` and `\\?\C:\a` as `C:\a`."""
    spelt = path.replace("/", "\\")
    if spelt.upper().startswith(_EXTENDED_SHARE):
        return "\\\\" + spelt[len(_EXTENDED_SHARE) :]
    if spelt.startswith((_EXTENDED, "\\\\.\\")) and spelt[5:6] == ":":
        return spelt[4].upper() + spelt[5:]
    if path.startswith("/"):
        first, _, rest = spelt.removeprefix("\\cygdrive")[1:].partition("\\")
        letter = first.removesuffix(":")
        if len(letter) == 1 and letter.isascii() and letter.isalpha():
            return f"{letter.upper()}:\\{rest}"
    return path


def is_absolute(path: str) -> bool:
    """Count a path from the current drive's root too, which `ntpath.isabs` stops doing in Python 3.13."""
    return path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\")


def real_path(path: str) -> str:
    """Resolve links, junctions, short names and mapped drives, and give each name its case on disk."""
    drive, rest = ntpath.splitdrive(native_path(ntpath.realpath(native_path(path))))
    if _is_share(drive):
        return drive.lower() + (rest or "\\")  # Windows gives a server's name back as it was typed
    return drive.upper() + rest


def path_below(folder: str, path: str) -> str | None:
    outer = forward_slashes(native_path(folder)).rstrip("/").split("/")
    names = forward_slashes(native_path(path)).split("/")
    if list(map(fold_case, names[: len(outer)])) != list(map(fold_case, outer)):
        return None
    return "/".join(names[len(outer) :])


def path_in(root: str, path: str, cwd: str) -> str | None:
    whole = ntpath.join(native_path(cwd), native_path(path))
    drive = ntpath.splitdrive(whole)[0]
    if _is_share(drive) and path_below(drive, root) is None:
        return None  # to resolve a word such as `//cdn.example/a.js`, Windows would log on to that server
    return path_below(root, real_path(whole))


def _is_share(drive: str) -> bool:
    return len(drive) > len("C:")


def long_path(path: str) -> str:
    """Spell an absolute path so that it opens even past MAX_PATH, which most machines still enforce."""
    if len(path) <= _LONGEST_PLAIN or path.startswith(_EXTENDED):
        return path
    path = ntpath.normpath(path)
    if path.startswith("\\\\"):
        return _EXTENDED_SHARE + path[2:]
    return _EXTENDED + path


def is_link(path: str) -> bool:
    """Count a junction too. It needs no privilege, so it is the usual link to a folder."""
    try:
        status = os.lstat(long_path(path))
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def changed_ns(modified: int, ctime: int) -> int:
    """Take the later, since `st_ctime` is the time of creation here."""
    return max(modified, ctime)


def as_posix_text(text: str) -> str:
    r"""Make each path in a text one word, with forward slashes and no drive. `App\Models\User` is no path."""
    if "\\" not in text and ":/" not in text:
        return text
    import re

    def respelt(match: re.Match[str]) -> str:
        return re.sub(r"[\\/]+", "/", match["rooted"] or match["relative"]).replace(" ", "_")

    return re.sub(_PATH_IN_TEXT, respelt, text)
