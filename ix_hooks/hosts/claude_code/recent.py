"""What the agent has just been shown. A hint reads it, so it loads nothing that transcripts need."""

from ix_hooks.events.event import Event
from ix_hooks.events.payload import table_of, tables_of, text_in
from ix_hooks.hosts.tails import RESULTS, row_of, tail_of


def recent_outputs(event: Event) -> list[str]:
    """Return the last tool results since a compaction. A subagent's event names its parent's transcript."""
    if event.agent:
        return []
    tail = tail_of(event.transcript).rpartition(b'"compact_boundary"')[2]
    rows = [row for row in tail.split(b"\n") if b'"tool_result"' in row]
    return [output for row in rows[-RESULTS:] for output in _results_in(row)]


def _results_in(line: bytes) -> list[str]:
    row = row_of(line)
    if row.get("isSidechain"):
        return []
    blocks = tables_of(table_of(row, "message"), "content")
    return [text_in(block) for block in blocks if block.get("type") == "tool_result"]
