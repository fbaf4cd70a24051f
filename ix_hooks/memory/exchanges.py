"""Keeps each prompt with its findings and its final reply, for a time.

An exchange also holds the prompts that were queued while the model worked, and the answers to questions that
it asked through the host's tool. It leaves out notifications, subagents, what hooks injected, slash commands
that began no edit, test run or to-do, and all tool output but a test run's summary. A prompt or a reply that
is too long loses its middle.
"""

import time
from collections.abc import Iterable

from ix_hooks.core import activity
from ix_hooks.core.markup import without_injected, without_private
from ix_hooks.core.platform import dirs
from ix_hooks.core.redact import sanitise
from ix_hooks.core.text import head_and_tail
from ix_hooks.events.transcript import Choice, Turn, masked, secrets_in
from ix_hooks.memory.findings import with_findings
from ix_hooks.memory.handoff import kinds
from ix_hooks.memory.handoff.details import details_of
from ix_hooks.memory.handoff.links import link
from ix_hooks.memory.handoff.replies import left_in
from ix_hooks.memory.item import EXCHANGE, Item
from ix_hooks.memory.keywords import oldest_kept
from ix_hooks.memory.last_word import cues
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.scopes import Access
from ix_hooks.memory.writer import Writer, prepare, writing

MAX_PROMPT, MAX_REPLY = 4000, 6000
_MAX_CLEANED, _MAX_DETAIL = 200_000, 300
_ABANDONED_SECONDS = 1800


def keep_exchanges(turns: Iterable[Turn], scope: str, access: Access) -> int:
    """Store turns, and return how many are new. One that has gone on since gets its later reply."""
    items = [item for turn in turns if _has_ended(turn) and (item := _exchange(turn, scope, access))]
    if not items and not FILE.exists():
        return 0
    link(items, scope)
    added = 0
    with writing() as writer:
        _expire(writer)
        for item in items:
            if writer.was_forgotten(item):
                continue
            if not (kept := writer.duplicate_of(item)):
                writer.add(item)
                added += 1
            elif (item.reply or not kept.reply) and _content(kept) != _content(item):
                kept.text, kept.reply, kept.details = _content(item)
                writer.replace(kept)
    return added


def unstored_exchanges(turns: Iterable[Turn], access: Access) -> list[Item]:
    """Make the exchanges that turns would give if they ended now, but for those that were forgotten."""
    items = [item for turn in turns if (item := _exchange(turn, access.own, access))]
    link(items, access.own)
    return [item for item in items if not FILE.rows("SELECT 1 FROM forgotten WHERE mark = ?", item.digest)]


def is_worth_keeping_unanswered(turn: Turn) -> bool:
    """Say whether a turn did some work, or may be the user's last word on the one before."""
    return bool(turn.tools) or cues.answers(turn.prompt) or cues.corrects(turn.prompt)


def _has_ended(turn: Turn) -> bool:
    """Say whether a turn is complete. One that was cut off is so after a time."""
    is_abandoned = is_worth_keeping_unanswered(turn) and time.time() - turn.ended > _ABANDONED_SECONDS
    return bool(turn.reply) or turn.is_over or is_abandoned


def _content(item: Item) -> tuple[str, str, dict[str, list[str]]]:
    return item.text, item.reply, item.details


def _exchange(turn: Turn, scope: str, access: Access) -> Item | None:
    if not (turn.typed() or turn.command) or 0 < turn.time < oldest_kept():
        return None
    details = details_of(turn, access.directory)
    typed = turn.typed()
    if kinds.WORK & details.keys():  # a slash command is kept only for the work that it began
        typed = "\n\n".join(filter(None, [turn.command, typed]))
    if not typed:
        return None
    item = Item(source=EXCHANGE, scope=scope, session=turn.session, time=turn.time, author=access.agent)
    item.text = _capped("\n\n".join([typed, *map(_choice_line, turn.choices)]), MAX_PROMPT)
    if not item.text:
        return None
    item.reply = _reply(turn, secrets_in(typed))
    final = _capped(masked(turn.reply, secrets_in(typed)), MAX_REPLY)
    details[kinds.LEFT] = left_in(final)
    item.details |= {kind: [_capped(text, _MAX_DETAIL) for text in texts] for kind, texts in details.items()}
    item.digest, item.expires = turn.digest(), True
    return prepare(item)


def _choice_line(choice: Choice) -> str:
    """Write a choice so that no part of the agent's question can be read as the user's answer."""
    question = " ".join(choice.question.split()).replace("[", "(").replace("]", ")")
    return f"[Asked: {question}] {choice.answer}"


def _reply(turn: Turn, secrets: list[str]) -> str:
    """Return the final reply, after what the agent found on the way to it."""
    reply = _capped(masked(turn.reply, secrets), MAX_REPLY)
    remarks = [_capped(masked(remark, secrets), MAX_REPLY) for remark in turn.remarks]
    return with_findings(remarks, reply)


def _capped(text: str, limit: int) -> str:
    """Clean a text and then cut it, since a secret that is cut in two would not be recognised."""
    rough = head_and_tail(without_private(text), _MAX_CLEANED)
    return head_and_tail(without_injected(without_private(sanitise(rough))).strip(), limit)


def _expire(writer: Writer) -> None:
    query = "SELECT number, id, digest FROM items JOIN bodies USING (number) WHERE expires AND time < ?"
    expired = writer.database.execute(query, (oldest_kept(),)).fetchall()
    if not expired:
        return
    activity.erase_quoting([mark for _, *marks in expired for mark in marks])
    for number, _, _ in expired:
        writer.remove(number)
    for backup in FILE.backups():  # or a migration's copy would keep them for ever
        dirs.remove(backup)
