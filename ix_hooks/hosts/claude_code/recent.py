"""What the agent has just been shown. A hint reads it, so it loads nothing that transcripts need."""

import json
import os

from ix_hooks.events.event import Event
from ix_hooks.events.payload import table_of, tables_of, text_in

_TAIL = 128 * 1024
_RESULTS = 4


def recent_outputs(event: Event) -> list[str]:
    """Return the last tool results since a compaction. A subagent's event names its parent's transcript."""
    if event.agent or not os.path.isfile(event.transcript):
        return []
    try:
        with open(event.transcript, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
            tail = file.read().rpartition(b'"compact_boundary"')[2]
    except OSError:
        return []
    rows = [row for row in tail.split(b"\n") if b'"tool_result"' in row]
    return [output for row in rows[-_RESULTS:] for output in _results_in(row)]


def _results_in(line: bytes) -> list[str]:
    try:
        row = json.loads(line)
    except ValueError:  # the tail begins inside a row, and the last may be half written
        return []
    if not isinstance(row, dict) or row.get("isSidechain"):
        return []
    blocks = tables_of(table_of(row, "message"), "content")
    return [text_in(block) for block in blocks if block.get("type") == "tool_result"]
