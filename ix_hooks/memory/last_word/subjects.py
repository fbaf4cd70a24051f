"""An item's subject as weighted terms, and the later items that share it."""

from collections.abc import Collection, Sequence
from math import log

from ix_hooks.core import quick_json
from ix_hooks.core.search.common_words import COMMON, listed_among
from ix_hooks.core.search.odds import WINDOW, discounted
from ix_hooks.core.search.query import COMMON_WEIGHT, best_window, is_slight
from ix_hooks.core.search.relevance import rarity
from ix_hooks.core.search.terms import terms_of
from ix_hooks.core.sqlite import sqlite3
from ix_hooks.memory.item import EXCHANGE, MEMORY, OPEN, PROPOSED, Item, Terms, select, stored_terms
from ix_hooks.memory.keywords import Filter, Vocabulary

# What a search may cost.
_SUBJECT_TERMS, _SEARCHED_TERMS, _MAX_POSTINGS, _CANDIDATES = 60, 12, 400, 6
# What a term says of the subject, by where it stands. One in both the prompt and the item counts 1.
_IN_PROMPT, _IN_TEXT, _IN_REPLY = 0.6, 0.7, 0.5
# What a later item must share. In a store of more than a few items that grows, and most for long texts.
_NEEDED, _BY_CROWDING, _BY_LENGTH = 0.3, 0.05, 0.14
_FEW_ITEMS, _FEW_PAIRS = 10, 400


def distinctive(terms: Collection[str]) -> set[str]:
    """Leave out common words and small numbers. A port or an error code is distinctive."""
    return {term for term in terms if len(term) > 2 or not is_slight(term)} - listed_among(COMMON, terms)


class Subjects:
    def __init__(self, database: sqlite3.Connection, scopes: Sequence[str], asked: dict[str, float]) -> None:
        """`asked` is the worth of each term of the prompt, if there is one."""
        self._database, self._asked = database, asked
        self._wanted = Filter(scopes, (MEMORY, EXCHANGE), statuses=[OPEN])
        self._vocabulary = Vocabulary(database, scopes)

    def of(self, item: Item) -> dict[str, float]:
        """Weigh the terms of an item, or of a long one's beginning and best passage, and the prompt's."""
        terms = stored_terms(self._database, item.number)
        if item.status == PROPOSED:  # which is not indexed
            terms = Terms(" ".join(terms_of(item.text)), "")
        _, first, _ = best_window([[term] for term in terms.reply], self._asked, _SUBJECT_TERMS)
        start = max(0, first - _SUBJECT_TERMS // 2)
        weights = dict.fromkeys(terms.reply[start : start + _SUBJECT_TERMS], _IN_REPLY)
        weights |= dict.fromkeys(terms.text[:_SUBJECT_TERMS], _IN_TEXT)
        telling, counts = distinctive(weights), self._vocabulary.count(weights)
        for term in weights:
            weights[term] *= rarity(counts.get(term, 1), self._vocabulary.size)
            if term not in telling:
                weights[term] *= COMMON_WEIGHT
        subject, held = discounted(weights), set(terms.whole)
        for term, worth in self._asked.items():
            subject[term] = worth if term in held else _IN_PROMPT * worth
        return subject

    def later_items(self, item: Item, subject: dict[str, float]) -> list[Item]:
        """Find the few items after this one that have most of its subject, for their length."""
        counts = self._vocabulary.count(subject)
        searched = [term for term in counts if counts[term] > 1 or term in self._asked]
        margins: dict[int, float] = {}
        room = _MAX_POSTINGS
        for term in sorted(searched, key=subject.__getitem__, reverse=True)[:_SEARCHED_TERMS]:
            if counts[term] > room:
                continue
            room -= counts[term]
            for number, length in self._holders(term, item):
                margins.setdefault(number, -self._needed(length, len(subject)))
                margins[number] += subject[term]
        best = sorted(margins, key=lambda number: (margins[number], number), reverse=True)[:_CANDIDATES]
        among = "AND items.number IN (SELECT value FROM json_each(?))"
        return list(select(self._database, self._wanted.scopes, among, quick_json.dumps(best)))

    def margin(self, subject: dict[str, float], terms: list[str]) -> float:
        """Return how much more of the subject one passage of these terms has than chance would give it."""
        shared = best_window([[term] for term in terms], subject, WINDOW)[0]
        return shared - self._needed(len(terms), len(subject))

    def _holders(self, term: str, after: Item) -> list[tuple[int, int]]:
        query = f"""SELECT number, text_length + reply_length
            FROM words CROSS JOIN items ON number = words.rowid
            WHERE words MATCH ? AND (time, number) > (?, ?) AND {self._wanted.condition}"""
        tokens = " OR ".join(f'"{token}"' for token in self._vocabulary.tokens[term])
        return self._database.execute(
            query, (tokens, after.time, after.number, *self._wanted.values)
        ).fetchall()

    def _needed(self, length: int, subject: int) -> float:
        crowding = log(max(1, self._vocabulary.size / _FEW_ITEMS))
        return _NEEDED + crowding * (_BY_CROWDING + _BY_LENGTH * log(max(1, length * subject / _FEW_PAIRS)))
