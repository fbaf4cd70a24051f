"""What was said in other work that may overturn a record: the user's words in it, or its last reply."""

from __future__ import annotations

from ix_hooks.memory.handoff.words import distinctive
from ix_hooks.memory.last_word import cues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ix_hooks.memory.handoff.record import Task
    from ix_hooks.memory.handoff.statements import Statement
    from ix_hooks.memory.item import Item

# The beginning of a text, where its subject stands. A record quotes no more of a reply.
_HEAD = 600


def revisions_of(own: list[Statement], others: list[Statement]) -> list[Statement]:
    """Keep the words from other work that may revise something said before them."""
    return [later for later in others if any(_revises(later, earlier) for earlier in own)]


def _revises(later: Statement, earlier: Statement) -> bool:
    """Judge words from other work, which must plainly be about the same thing."""
    shared = len(later.terms & earlier.terms)
    if not shared or later.item.time <= earlier.item.time:
        return False
    if later.corrects or (not later.is_question and cues.withdraws(later.text)):
        return shared >= min(2, len(later.terms) // 3 + 1)
    return later.binds and shared >= 2


def corrections_of(task: Task, others: Sequence[Item]) -> list[Item]:
    """List the exchanges after a task that correct something, and are about its last reply. Oldest first."""
    later = [item for item in (*task.record.exchanges, *others) if item.time > task.time]
    correcting = [item for item in later if cues.corrects(item.text) or cues.corrects(item.reply)]
    if not correcting:
        return []
    subject = distinctive(task.last_step().reply[:_HEAD])
    found = [item for item in correcting if len(subject & _subject_of(item)) >= 2]
    return sorted(found, key=lambda item: item.time)


def _subject_of(item: Item) -> set[str]:
    return distinctive(f"{item.text[:_HEAD]} {item.reply[:_HEAD]}")
