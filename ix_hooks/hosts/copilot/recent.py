"""The end of the transcript. Hooks read it, so this loads nothing that learning needs.

The host writes its rows some seconds late, so the very last may be missing.
"""

from ix_hooks.events.event import Event
from ix_hooks.events.payload import Table, string_of, table_of
from ix_hooks.hosts.copilot.results import ShellResult, without_guidance
from ix_hooks.hosts.tails import RESULTS, row_of, tail_of

# Every hook's input is logged too, so a result stands in the file several times.
_TAIL = 512 * 1024
_START, _RESULT = b'"tool.execution_start"', b'"tool.execution_complete"'


def recent_outputs(event: Event) -> list[str]:
    """Return the main agent's last tool results since a compaction."""
    if event.agent:
        return []
    tail = tail_of(event.transcript, _TAIL).rpartition(b'"session.compaction_complete"')[2]
    rows = map(row_of, _lines_with(tail, _RESULT)[-RESULTS:])
    return [without_guidance(_result_of(row)) for row in rows if not row.get("agentId")]


def command_in_shell(transcript: str, shell: str) -> str:
    """Find the command that was left running in a shell. A later read of its output does not name it."""
    tail = tail_of(transcript, _TAIL)
    for line in reversed(_lines_with(tail, _RESULT)):
        row = row_of(line)
        if ShellResult(_result_of(row)).shell != shell:
            continue
        call = string_of(table_of(row, "data"), "toolCallId").encode(errors="replace")
        for start in _lines_with(tail, _START):
            if call in start and (command := _command_of(row_of(start))):
                return command
    return ""


def _lines_with(tail: bytes, row_type: bytes) -> list[bytes]:
    return [line for line in tail.split(b"\n") if row_type in line[:50]]


def _result_of(row: Table) -> str:
    return string_of(table_of(table_of(row, "data"), "result"), "content")


def _command_of(row: Table) -> str:
    return string_of(table_of(table_of(row, "data"), "arguments"), "command")
