"""Reads Copilot CLI's transcripts. Rows of a kind or shape that is not known are passed over."""

import re
from collections.abc import Iterator
from pathlib import Path

from ix_hooks.events.payload import string_of, table_of
from ix_hooks.events.transcript import Turn
from ix_hooks.hosts.copilot import places
from ix_hooks.hosts.copilot.turns import Conversation
from ix_hooks.hosts.transcript_rows import first_row, oldest_first, report_broken, rows, rows_before

# The rows that bear on later turns: where the session is, what is private, and the to-do list.
# A private answer is read only together with the call that asked for it.
_LASTING = re.compile(rb'(?i)"session\.(?:start|resume|context_changed)"|<private|"ask_user"|todos')
_FIRST_ROW = 64 * 1024


def read_turns(path: str, offset: int = 0) -> Iterator[Turn]:
    """Read from an offset that an earlier turn gave. The last turn may grow, so it is read again."""
    conversation = Conversation(session=Path(path).parent.name)
    broken: list[int] = []
    with open(path, "rb") as file:
        for row in rows_before(file, offset, _LASTING):
            conversation.take(row, 0)
        conversation.begin_at(offset)
        file.seek(offset)
        for start, row in rows(file, broken):
            if ended := conversation.take(row, start):
                yield ended
    report_broken(path, broken)
    yield conversation.finished(is_over=False)


def start_directory(path: str) -> str | None:
    """Return where the session began, or None if the file is not this host's."""
    row = first_row(path, _FIRST_ROW)
    if row.get("type") != "session.start":
        return None
    return string_of(table_of(table_of(row, "data"), "context"), "cwd")


def all_transcripts() -> list[Path]:
    files = Path(places.home(), places.SESSIONS).glob(f"*/{places.TRANSCRIPT}")
    return oldest_first(files)


def is_filed_under(transcript: Path, directory: str) -> bool:
    return start_directory(str(transcript)) == directory
