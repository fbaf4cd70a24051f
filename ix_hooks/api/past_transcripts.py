"""Finds the transcripts that the hosts have kept of a repository's sessions."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from ix_hooks import hosts
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import path_below, real_path
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.session import Session
from ix_hooks.events.transcript import Turn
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
        if place := _place_in(here, repository, directory):
            yield str(file), place
        elif not os.path.isdir(directory) and reader_of(str(file)).is_filed_under(file, here.directory):
            yield str(file), here.directory


def stored_sessions_of(here: Access) -> Iterator[tuple[str, str, list[Turn]]]:
    """Give the repository's sessions that hosts keep in no file, each with its host and its directory."""
    repository = (here.project or Project(here.directory)).repository()
    place_of = cache(lambda directory: _place_in(here, repository, directory))
    for name in hosts.HOSTS:
        for directory, turns in hosts.load(name).stored_sessions(lambda each: bool(place_of(each))):
            yield name, place_of(directory), turns


def _place_in(here: Access, repository: str, directory: str) -> str:
    """Return where in the repository a session counts as having begun, if it was the repository's."""
    if os.path.isdir(directory):
        return directory if _repository_at(directory) == repository else ""
    if here.project and (path_below(here.directory, directory) or path_below(repository, directory)):
        return here.directory
    return ""


def _repository_at(directory: str) -> str:
    project = find_project(directory)
    if project is None or project.is_too_wide():
        return real_path(directory)
    return project.repository()
