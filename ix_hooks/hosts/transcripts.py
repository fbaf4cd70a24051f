"""Transcript files, whichever host wrote them."""

from collections.abc import Iterator
from pathlib import Path

from ix_hooks import hosts
from ix_hooks.events.event import DEFAULT_HOST
from ix_hooks.events.transcript import TranscriptFiles, Turn


def _readers() -> dict[str, TranscriptFiles]:
    return {name: reader for name in hosts.HOSTS if (reader := hosts.load(name).transcript_files())}


def host_of(path: str) -> str:
    """Name the host that recognises a transcript as its own. The default gets any other.

    The default is asked last, since it must read a whole file to know that it holds no conversation.
    """
    others = (name for name, reader in _readers().items() if name != DEFAULT_HOST and _has(reader, path))
    return next(others, DEFAULT_HOST)


def _has(reader: TranscriptFiles, path: str) -> bool:
    return reader.start_directory(path) is not None


def reader_of(path: str) -> TranscriptFiles:
    return _readers()[host_of(path)]


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    return reader_of(path).read_turns(path, offset)


def start_directory(path: str) -> str | None:
    """Return where the session began, or None if the file holds no conversation."""
    return reader_of(path).start_directory(path)


def all_transcripts() -> list[Path]:
    return [file for reader in _readers().values() for file in reader.all_transcripts()]
