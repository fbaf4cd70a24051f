"""What has overtaken a memory, where it is given with no prompt to bear on: in a briefing, or for a file.

That happens in every session, so unlike a thread this asks for a sign that something has changed.
"""

from collections.abc import Sequence

from ix_hooks.core.search.prose import is_question, sentences_of
from ix_hooks.core.search.terms import terms_of
from ix_hooks.memory.item import EXCHANGE, MEMORY, PREFERENCE, Item
from ix_hooks.memory.last_word import cues
from ix_hooks.memory.last_word.conflicts import replaces
from ix_hooks.memory.last_word.subjects import Subjects
from ix_hooks.memory.schema import MEMORY as FILE

# What the user's sentence must share with the memory, where a rare term is worth 0.7.
_SHARED = 0.65
# The beginning of a prompt, since the rest of a long one is usually pasted.
_TYPED = 600


def last_words_on(memories: list[Item], scopes: Sequence[str]) -> list[tuple[Item, str] | None]:
    """List for each memory the latest that may replace it, or the exchange, with the user's words that do."""
    with FILE.reading() as database:
        subjects = Subjects(database, scopes, {})
        return [_last_word_on(memory, subjects) for memory in memories]


def _last_word_on(memory: Item, subjects: Subjects) -> tuple[Item, str] | None:
    subject = subjects.of(memory)
    for later in sorted(subjects.later_items(memory, subject), key=lambda item: -item.time):
        if later.source == MEMORY and replaces(later.text, memory.text):
            return later, later.text
        # Only a captured exchange is known to be the user's own words.
        is_trusted = later.expires or not memory.is_standing_rule()
        if later.source == EXCHANGE and is_trusted and _overturns(later.text[:_TYPED], memory, subject):
            return later, later.text[:_TYPED]
    return None


def _overturns(prompt: str, memory: Item, subject: dict[str, float]) -> bool:
    for sentence in sentences_of(prompt):
        shared = sum(subject.get(term, 0) for term in set(terms_of(sentence)))
        if is_question(sentence) or shared < _SHARED or sentence in memory.text:
            continue
        if cues.corrects(prompt) or cues.withdraws(sentence):
            return True
        if memory.category == PREFERENCE and cues.permits(sentence):
            return True
        if replaces(sentence, memory.text) and (cues.changes(sentence) or not cues.is_order(sentence)):
            return True
    return False
