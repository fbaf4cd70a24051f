"""Finds an item's thread: the turns that answered it, and what was said of its subject later.

It errs towards giving too much. A later item that changes nothing costs a few tokens, and one that is left
out lets the model act on a decision that was withdrawn.
"""

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.memory.item import DOCUMENT, EXCHANGE, MEMORY, Item, select, stored_terms
from ix_hooks.memory.last_word import cues
from ix_hooks.memory.last_word.subjects import Subjects, distinctive

# The turns that may follow one directly, and the times that a subject is followed to a later item.
_MAX_REPLIES, _MAX_HOPS = 3, 2
# What it adds to the terms that a later item shares, that it speaks of a change.
_CHANGES = 0.3
_SHARE_OF_BEST = 0.5
# From this many characters, an exchange shares some words with nearly any other.
_LONG = 1200


class Threads:
    def __init__(self, database: sqlite3.Connection, scopes: list[str], asked: dict[str, float]) -> None:
        """`asked` is the worth of each term of the prompt, if there is one."""
        self._database, self._asked = database, asked
        self._subjects = Subjects(database, scopes, asked)

    def of(self, item: Item) -> list[Item]:
        """List an item with all that belongs to it, oldest first."""
        if item.source == DOCUMENT:
            return [item]
        thread = {each.id: each for each in self._with_neighbours(item)}
        latest = item
        for _ in range(_MAX_HOPS):
            later = self._later_than(latest, set(thread))
            if not later:
                break
            for each in later:
                thread |= {found.id: found for found in self._with_neighbours(each)}
            latest = later[-1]
            if _is_long(latest):
                break  # it speaks of many things, so the next would drift from the subject
        return sorted(thread.values(), key=lambda each: (each.time, each.number))

    def _with_neighbours(self, item: Item) -> list[Item]:
        """Add the question that an exchange answers, and the turns that react to it."""
        if item.source != EXCHANGE or not item.session:
            return [item]
        run = [item]
        if cues.answers(item.text):
            run[:0] = [before for before in self._beside(item, "<", 1) if cues.is_open(before.reply)]
        latest, is_passed = item, False
        for following in self._beside(item, ">", _MAX_REPLIES):
            if len(run) > 1 and _is_long(following):
                break  # it would crowd out the item itself
            if self._settles(following, latest, is_first=latest is item):
                run.append(following)
                latest = following
                continue
            if run[-1] is item and _may_react(following, item, is_passed):
                run.append(following)
            is_passed = True
            if latest is not item or not cues.is_open(item.reply):
                break  # or else the answer may come after a turn on something else
        return run

    def _beside(self, item: Item, side: str, limit: int) -> list[Item]:
        """List the exchanges of a conversation on one side, nearest first. An import may share one time."""
        order = "ASC" if side == ">" else "DESC"
        rest = f"""AND session = ? AND +source = ? AND (time, items.number) {side} (?, ?)
            ORDER BY time {order}, items.number {order} LIMIT ?"""
        values = (item.session, EXCHANGE, item.time, item.number, limit)
        return list(select(self._database, [item.scope], rest, *values))

    def _settles(self, following: Item, item: Item, is_first: bool) -> bool:
        """Say whether a turn takes up an earlier one. Of the first to do so, less is asked."""
        if cues.corrects(following.text) or cues.corrects(following.reply):
            return True
        if cues.answers(following.text) and cues.proposes(item.reply):
            return True
        if not is_first:
            return False
        if cues.answers(following.text) and cues.ends_in_question(item.reply):
            return True
        asked = stored_terms(self._database, following.number).text
        return bool(distinctive(set(asked).intersection(stored_terms(self._database, item.number).whole)))

    def _later_than(self, item: Item, known: set[str]) -> list[Item]:
        """Find the later item that is most about the subject, and the latest that comes near it."""
        subject = self._subjects.of(item)
        margins = {}
        for later in self._subjects.later_items(item, subject):
            if later.id in known:
                continue
            terms = stored_terms(self._database, later.number).whole
            margin = self._subjects.margin(subject, terms)
            shared = distinctive(subject.keys() & terms)
            if _is_long(later) and not self._has_subject(later, item):
                continue
            if cues.changes(later.text) or cues.corrects(later.reply):
                margin += _CHANGES
            elif later.source == MEMORY and shared.isdisjoint(self._asked) and 2 * len(shared) < len(terms):
                continue  # unlike a remark in a conversation, a memory names its subject
            if shared and margin >= 0:
                margins[later] = margin
        if not margins:
            return []
        best = max(margins, key=margins.__getitem__)
        if _is_long(best):
            return [best]
        near = [later for later in margins if margins[later] >= _SHARE_OF_BEST * margins[best]]
        return list(dict.fromkeys([best, max(near, key=lambda later: later.time)]))

    def _has_subject(self, later: Item, item: Item) -> bool:
        """Say whether the user's own words in a long exchange have a term of both the prompt and the item."""
        subject = self._asked.keys() & stored_terms(self._database, item.number).whole
        return bool(distinctive(subject.intersection(stored_terms(self._database, later.number).text)))


def _is_long(item: Item) -> bool:
    return len(item.text) + len(item.reply) > _LONG


def _may_react(following: Item, item: Item, is_passed: bool) -> bool:
    """Say whether a turn that shares no word may still be a reaction, as "can't be, that's mocked" is."""
    if cues.changes_subject(following.text):
        return False
    if cues.proposes(item.reply):
        return not is_passed or not cues.is_request(following.text)
    if is_passed or cues.is_request(following.text):
        return False
    return cues.is_open(item.reply) or not cues.is_order(item.text)
