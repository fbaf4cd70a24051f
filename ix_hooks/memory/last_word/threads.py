"""Finds an item's thread: the turns that answered it, and what was said of its subject later.

It errs towards giving too much. A later item that changes nothing costs a few tokens, and one that is left
out lets the model act on a decision that was withdrawn.
"""

from math import log

from ix_hooks.core.search.common_words import COMMON, listed_among
from ix_hooks.core.search.odds import WINDOW, discounted
from ix_hooks.core.search.query import COMMON_WEIGHT, best_window, is_slight
from ix_hooks.core.search.relevance import rarity
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.memory.item import DOCUMENT, EXCHANGE, MEMORY, OPEN, Item, Terms, select, stored_terms
from ix_hooks.memory.keywords import Filter, Vocabulary
from ix_hooks.memory.last_word import cues

# The turns that may follow one directly, and the times that a subject is followed to a later item.
_MAX_REPLIES, _MAX_HOPS = 3, 2
# What the search for later items may cost.
_SUBJECT_TERMS, _SEARCHED_TERMS, _MAX_POSTINGS, _CANDIDATES = 60, 12, 400, 6
# What a term says of the subject, by where it stands. One in both the prompt and the item counts 1.
_IN_PROMPT, _IN_TEXT, _IN_REPLY = 0.6, 0.7, 0.5
_CORRECTS = 0.3
_NEEDED, _BY_CROWDING, _BY_LENGTH = 0.3, 0.05, 0.14
_FEW_ITEMS, _FEW_PAIRS = 10, 400
_SHARE_OF_BEST = 0.5


class Threads:
    def __init__(self, database: sqlite3.Connection, scopes: list[str], asked: dict[str, float]) -> None:
        """`asked` is the worth of each term of the prompt, if there is one."""
        self._database, self._asked = database, asked
        self._wanted = Filter(scopes, (MEMORY, EXCHANGE), statuses=[OPEN])
        self._vocabulary = Vocabulary(database, scopes)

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
        return not self._distinctive(self._terms(following).text).isdisjoint(self._terms(item).whole)

    def _later_than(self, item: Item, known: set[str]) -> list[Item]:
        """Find the later item that is most about the subject, and the latest that comes near it."""
        subject = self._subject_of(item)
        scores = {}
        for later in self._candidates(item, subject):
            terms = self._terms(later).whole
            if later.id in known or not self._distinctive(list(subject.keys() & terms)):
                continue
            score = best_window([[term] for term in terms], subject, WINDOW)[0]
            if cues.changes(later.text) or cues.corrects(later.reply):
                score += _CORRECTS
            if (margin := score - self._needed(len(terms), len(subject))) >= 0:
                scores[later] = margin
        if not scores:
            return []
        best = max(scores, key=scores.__getitem__)
        near = [later for later in scores if scores[later] >= _SHARE_OF_BEST * scores[best]]
        return list(dict.fromkeys([best, max(near, key=lambda later: later.time)]))

    def _needed(self, length: int, subject: int) -> float:
        """Return what an item of this length must share, since chance grows with it and with the store."""
        crowding = log(max(1, self._vocabulary.size / _FEW_ITEMS))
        return _NEEDED + crowding * (_BY_CROWDING + _BY_LENGTH * log(max(1, length * subject / _FEW_PAIRS)))

    def _subject_of(self, item: Item) -> dict[str, float]:
        """Weigh the terms of an item, or of a long one's beginning and best passage, and the prompt's."""
        terms = self._terms(item)
        _, first, _ = best_window([[term] for term in terms.reply], self._asked, _SUBJECT_TERMS)
        start = max(0, first - _SUBJECT_TERMS // 2)
        weights = dict.fromkeys(terms.reply[start : start + _SUBJECT_TERMS], _IN_REPLY)
        weights |= dict.fromkeys(terms.text[:_SUBJECT_TERMS], _IN_TEXT)
        distinctive = self._distinctive(list(weights))
        counts = self._vocabulary.count(weights)
        for term in weights:
            weights[term] *= rarity(counts.get(term, 1), self._vocabulary.size)
            if term not in distinctive:
                weights[term] *= COMMON_WEIGHT
        subject = discounted(weights)
        held = set(terms.whole)
        for term, worth in self._asked.items():
            subject[term] = worth if term in held else _IN_PROMPT * worth
        return subject

    def _candidates(self, item: Item, subject: dict[str, float]) -> list[Item]:
        counts = self._vocabulary.count(subject)
        query = f"""SELECT number, text_length + reply_length
            FROM words CROSS JOIN items ON number = words.rowid
            WHERE words MATCH ? AND (time, number) > (?, ?) AND {self._wanted.condition}"""
        scores: dict[int, float] = {}
        room = _MAX_POSTINGS
        shared = [term for term in counts if counts[term] > 1 or term in self._asked]
        for term in sorted(shared, key=subject.__getitem__, reverse=True)[:_SEARCHED_TERMS]:
            if counts[term] > room:
                continue
            room -= counts[term]
            tokens = " OR ".join(f'"{token}"' for token in self._vocabulary.tokens[term])
            for number, length in self._database.execute(
                query, (tokens, item.time, item.number, *self._wanted.values)
            ):
                scores.setdefault(number, -self._needed(length, len(subject)))
                scores[number] += subject[term]
        best = sorted(scores, key=lambda number: (scores[number], number), reverse=True)[:_CANDIDATES]
        among = "AND items.number IN (SELECT value FROM json_each(?))"
        return list(select(self._database, self._wanted.scopes, among, str(best)))

    def _terms(self, item: Item) -> Terms:
        return stored_terms(self._database, item.number)

    def _distinctive(self, terms: list[str]) -> set[str]:
        return {term for term in terms if len(term) > 2 or not is_slight(term)} - listed_among(COMMON, terms)


def _may_react(following: Item, item: Item, is_passed: bool) -> bool:
    """Say whether a turn that shares no word may still be a reaction, as "can't be, that's mocked" is."""
    if cues.changes_subject(following.text):
        return False
    if cues.proposes(item.reply):
        return not is_passed or not cues.is_request(following.text)
    if is_passed or cues.is_request(following.text):
        return False
    return cues.is_open(item.reply) or not cues.is_order(item.text)
