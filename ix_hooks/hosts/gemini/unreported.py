"""What no payload says: who made a call, that the history was compacted, and that a prompt is a retry.

Hooks read it from the end of the transcript, so this loads nothing that the transcript's reader needs.
"""

import os

from ix_hooks.core.platform import dirs
from ix_hooks.core.session import Session
from ix_hooks.events.event import PROMPT, STOP, Event
from ix_hooks.events.payload import Table, string_of, table_of, tables_of
from ix_hooks.hosts.tails import RESULTS, row_of, tail_of

# What the host makes the model say after the summary. Inside a string its quotes would be escaped.
COMPACTION_REPLY = "Got it. Thanks for the additional context!"
_COMPACTION = b'"type":"gemini","content":[{"text":"%s"}]' % COMPACTION_REPLY.encode()
_TAIL = 128 * 1024
_SEARCHED, _LAST_PROMPT = "transcript-searched", "last-prompt"
# The owner of stamps that must outlive a compaction, which releases an agent's own.
_WATCHER = "transcript watcher"


def subagent(event: Event, given: object) -> tuple[str, str]:
    """Return the id and the type of the subagent that made a call, or nothing for the main agent.

    A subagent's payload is like its parent's, whose transcript then shows it to be waiting for one.
    """
    if not os.path.isdir(os.path.join(os.path.dirname(event.transcript), event.session or "none")):
        return "", ""  # the folder of the subagents' transcripts
    rows = [row for row in tail_of(event.transcript).split(b"\n") if b'"toolCalls"' in row]
    calls = tables_of(row_of(rows[-1]), "toolCalls") if rows else []
    waiting = [call for call in calls if call.get("status") == "scheduled"]
    if any((call.get("name"), call.get("args")) == (event.tool, given) for call in waiting):
        return "", ""
    for call in waiting:
        if call.get("name") == "invoke_agent":
            return string_of(call, "id"), string_of(table_of(call, "args"), "agent_name")
    return "", ""


def is_first_call(event: Event) -> bool:
    return Session(event.session, event.agent).claim("first call")


def has_new_compaction(event: Event) -> bool:
    """Say, once for each, that the transcript shows a compaction. PreCompress fires without one too."""
    session = Session(event.session, _WATCHER)
    if session.is_forgetful:
        return False
    bookmark = session.load(_SEARCHED) or b""
    start = int(bookmark) if bookmark.isdigit() else 0
    added = _read_from(event.transcript, start)
    if len(added) > _TAIL:  # seldom, since writing costs more than reading this much again
        session.save(_SEARCHED, b"%d" % (start + len(added) - len(_COMPACTION)))
    at = added.rfind(_COMPACTION)
    return at >= 0 and session.claim(f"compaction at {start + at}")


def recent_outputs(event: Event) -> list[str]:
    """Return the last tool results since a compaction. A subagent's event names its parent's transcript."""
    if event.agent:
        return []
    rows = tail_of(event.transcript).rpartition(_COMPACTION)[2].split(b"\n")
    results = [row for row in rows if b'"type":"user"' in row and b'"functionResponse"' in row]
    return [output_of(part) for row in results[-RESULTS:] for part in tables_of(row_of(row), "content")]


def output_of(part: Table) -> str:
    return string_of(table_of(table_of(part, "functionResponse"), "response"), "output")


def watch_for_retry(event: Event) -> None:
    """Note a prompt that was another hook's demand to go on. The transcript may show it as the user's.

    That comes out at the turn's end, which names the prompt that the turn began with.
    """
    session = Session(event.session)
    if event.kind == PROMPT:
        session.save(_LAST_PROMPT, _mark(event.prompt).encode())
    elif event.kind == STOP and event.prompt:
        last = (session.load(_LAST_PROMPT) or b"").decode(errors="replace")
        if last and last != _mark(event.prompt):
            Session(event.session, _WATCHER).claim(f"retry {last}")


def was_retry(session: str, prompt: str) -> bool:
    return Session(session, _WATCHER).is_claimed(f"retry {_mark(prompt)}")


def _mark(prompt: str) -> str:
    """Make a checksum. Payload and transcript join a prompt's parts with different spaces."""
    return dirs.file_name_for(f"{''.join(prompt[:2000].split())[:500]}/")


def _read_from(path: str, start: int) -> bytes:
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read()
    except OSError:
        return b""
