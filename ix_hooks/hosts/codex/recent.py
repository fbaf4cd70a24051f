"""Reads the end of a transcript. Hooks wait for it, so it loads nothing that learning needs."""

from ix_hooks.core import quick_json
from ix_hooks.events.event import KILLED
from ix_hooks.events.payload import Table, string_of, table_of, tables_of
from ix_hooks.hosts.tails import RESULTS, row_of, tail_of

# Codex gives -1 where a command has no exit code.
CUT_SHORT = (-1, *KILLED)
# A command's row holds up to 1 MB of output, and others may have followed it before it is collected.
_TAILS = (64 * 1024, 8 * 1024 * 1024)
_COMPACTION = b'"ContextCompaction"'


def command_row(transcript: str, call: str) -> Table:
    """Return what the row that ends a command says, or nothing if there is no such row."""
    if not call:
        return {}
    identity = quick_json.dumps(call).encode()
    for size in _TAILS:
        for row in _latest_rows(tail_of(transcript, size), identity):
            item = table_of(row, "item")
            if row.get("type") == "item_completed" and item.get("id") == call:
                return row
    return {}


def recent_compaction(transcript: str) -> float:
    for row in _latest_rows(tail_of(transcript), _COMPACTION):
        if isinstance(milliseconds := row.get("completed_at_ms"), int):
            return milliseconds / 1000
    return 0.0


def recent_outputs(transcript: str) -> list[str]:
    """Return the last tool results since a compaction, as the model was given them."""
    tail = tail_of(transcript).rpartition(_COMPACTION)[2]
    return [output_of(row) for row in _latest_rows(tail, b'_call_output"')]


def output_of(result: Table) -> str:
    """Return a tool's result. That of a script is a list of texts."""
    texts = (string_of(block, "text") for block in tables_of(result, "output"))
    return string_of(result, "output") or "\n".join(texts)


def _latest_rows(tail: bytes, sign: bytes) -> list[Table]:
    """List the payloads of the last few rows that hold a sign, the latest first."""
    lines = [line for line in tail.split(b"\n") if sign in line]
    return [table_of(row_of(line), "payload") for line in reversed(lines[-RESULTS:])]
