"""Reads a session from a file: what `opencode export` prints, or only its list of messages."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ix_hooks.events.payload import Table, tables_of
from ix_hooks.events.transcript import Turn
from ix_hooks.hosts.opencode.messages import turns_of

_OPENING = re.compile(rb'\s*(?:\[\s*)?\{\s*"info"\s*:')


def all_transcripts() -> list[Path]:
    return []  # OpenCode keeps its sessions in a database


def is_filed_under(transcript: Path, directory: str) -> bool:
    return False


def start_directory(path: str) -> str | None:
    if not (turns := turns_of(_messages(path))):
        return None
    return turns[0].directory


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    yield from turns_of(_messages(path))


def _messages(path: str) -> list[Table]:
    with open(path, "rb") as file:
        if not _OPENING.match(opening := file.read(100)):
            return []
        try:
            document = json.loads(opening + file.read())
        except (ValueError, RecursionError):
            return []
    if isinstance(document, list):
        document = {"messages": document}
    return tables_of(document, "messages")
