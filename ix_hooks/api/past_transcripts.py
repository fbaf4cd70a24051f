"""Finds the transcripts that the hosts have kept of a repository's sessions."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import path_below, real_path
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.session import Session
from ix_hooks.hosts.transcripts import all_transcripts, reader_of, start_directory
from ix_hooks.memory.scopes import Access

_PATH = "transcript-path"


def note_transcript(bookmarks: Session, path: str) -> None:
    """Note where a transcript is. A terminal that erases may not have the host's CLAUDE_CONFIG_DIR."""
    if not bookmarks.has(_PATH):
        bookmarks.save(_PATH, os.fsencode(os.path.abspath(path)))


def bookmark_of(path: str) -> int:
    """Return the offset from which a transcript is still to be learnt. It is 0 if the file was replaced."""
    status = os.stat(path)
    inode, _, offset = (Session(f"transcript {path}").load("offset") or b"").partition(b" ")
    if inode == b"%d" % status.st_ino and offset.isdigit() and int(offset) <= status.st_size:
        return int(offset)
    return 0


def known_transcripts() -> list[Path]:
    """List those in the hosts' folders, and those elsewhere that a hook has lately learnt from."""
    notes = Path(dirs.location("state"), "sessions").glob(f"*/{_PATH}")
    noted = [Path(path) for note in notes if (path := dirs.read_text(str(note)))]
    return list(dict.fromkeys([*all_transcripts(), *noted]))


def transcripts_of(here: Access, files: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Pick those of every work tree and subfolder, each with the directory in which it began.

    A folder's name alone cannot tell `app/x` from `app-x`.
    """
    repository = (here.project or Project(here.directory)).repository()
    for file in files:
        if not file.is_file() or (directory := start_directory(str(file))) is None:
            continue
        if os.path.isdir(directory):
            if _repository_at(directory) == repository:
                yield str(file), directory
        elif reader_of(str(file)).is_filed_under(file, here.directory) or (
            here.project and (path_below(here.directory, directory) or path_below(repository, directory))
        ):
            yield str(file), here.directory


def _repository_at(directory: str) -> str:
    project = find_project(directory)
    if project is None or project.is_too_wide():
        return real_path(directory)
    return project.repository()
