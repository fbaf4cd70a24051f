"""Finds the lesson for an error, and the lessons that bear on a text.

If a lesson's fix was an edit, the error must arise in the same file. The user's own lessons rank above those
from a relay, and then those that most often cleared the error come first.
"""

from __future__ import annotations

import json
import zlib

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.lessons.lesson import EVERYWHERE, Lesson, select
from ix_hooks.lessons.schema import LESSONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ix_hooks.core.search.query import Query
    from ix_hooks.core.search.relevance import Floor
    from ix_hooks.lessons.errors import Failure

MAX_TERMS, MAX_POSTINGS = 12, 1500
_CHECKING = "test verify"
_SHORT_PROMPT = 15  # terms
_FRAMES = ('File "', "File ~", "File /", "at ", "~/", "/")


def token(repository: str, term: str) -> str:
    return f"{zlib.crc32(repository.encode()):x}_{term}"


def for_failure(repository: str, failure: Failure) -> list[Lesson]:
    """Find an error's lessons, best first. The whole signature must match, never just the error's class."""
    with LESSONS.reading() as database:
        rest = "AND signature = ? AND NOT retired AND (place IN ('', ?) OR ? = '') LIMIT 200"
        found = list(select(database, repository, rest, failure.signature, failure.place, failure.place))
        if not found and any(select(database, repository, "AND signature = '' AND method = '' LIMIT 1")):
            found = _written_about(database, repository, failure)
    usable = [lesson for lesson in found if lesson.outcome != "failed"]
    return sorted(usable, key=Lesson.rank, reverse=True)


def _written_about(database: sqlite3.Connection, repository: str, failure: Failure) -> list[Lesson]:
    """Find the lessons without a signature that have every word of the error's message."""
    from ix_hooks.core.search.terms import ENGLISH, terms_of

    message = failure.signature.partition("error: ")[2] or failure.signature
    # The plain terms, which a lesson has in whatever language it is written, less the message's stop words.
    terms = set(terms_of(message, ENGLISH)).intersection(terms_of(message)) - {"n"}
    if len(terms) < 2:
        return []
    groups = [" ".join(_quoted(place, term) for term in terms) for place in (repository, EVERYWHERE)]
    query = " OR ".join(f"({group})" for group in groups)
    rest = "AND +signature = '' AND method = '' AND NOT retired AND number IN (SELECT rowid FROM words(?))"
    return list(select(database, repository, rest, query))


def _quoted(repository: str, term: str) -> str:
    return '"' + token(repository, term).replace('"', '""') + '"'


class Search:
    """`counts` says how many lessons in view hold each of the query's terms."""

    def __init__(self, database: sqlite3.Connection, repository: str, query: Query) -> None:
        from ix_hooks.core.search.spellings import respell

        self._database, self._repository, self._query = database, repository, query
        rows = "SELECT count(*) FROM lessons WHERE repository = ?"
        sizes = {place: database.execute(rows, (place,)).fetchone()[0] for place in (repository, EVERYWHERE)}
        self.size: int = sum(sizes.values())
        self._places = [place for place, size in sizes.items() if size]
        respell(query, self._count, self.size)
        # Counting is slow enough that a long prompt can afford it only for its likeliest terms.
        self.counts = self._count(sorted(query.weights, key=lambda term: -query.weights[term])[:80])

    def _count(self, terms: Iterable[str]) -> dict[str, int]:
        tokens = json.dumps([token(place, term) for place in self._places for term in terms])
        counts: dict[str, int] = {}
        rows = "SELECT term, doc FROM json_each(?) CROSS JOIN counts ON term = value"
        for found, lessons in self._database.execute(rows, (tokens,)):
            term = found.partition("_")[2]
            counts[term] = counts.get(term, 0) + lessons
        return counts

    def best(self, limit: int) -> list[Lesson]:
        """Rank the lessons by BM25 over the rarest terms."""
        chosen: list[str] = []
        room = MAX_POSTINGS
        for term in sorted(self.counts, key=lambda term: (self._query.weights[term] < 1, self.counts[term])):
            if len(chosen) < MAX_TERMS and (self.counts[term] <= room or not chosen):
                room -= self.counts[term]
                chosen.append(term)
        if not chosen:
            return []
        places = (self._repository, EVERYWHERE)
        query = " OR ".join(_quoted(place, term) for term in chosen for place in places)
        ranked = self._database.execute("SELECT rowid FROM words(?) ORDER BY rank LIMIT ?", (query, limit))
        numbers = [number for (number,) in ranked]
        among = "AND number IN (SELECT value FROM json_each(?))"
        found = select(self._database, self._repository, among, json.dumps(numbers))
        return sorted(found, key=lambda lesson: numbers.index(lesson.number))


def search(repository: str, text: str, limit: int) -> list[Lesson]:
    """Search with no relevance floor, for a person or a tool. An error's own lessons come first."""
    from ix_hooks.core.privacy.faults import require_sound_settings
    from ix_hooks.core.search.query import Query
    from ix_hooks.lessons.errors import find_failure

    require_sound_settings()
    if not LESSONS.exists():
        return []
    found = []
    if failure := find_failure(text):
        found = for_failure(repository, failure)
    with LESSONS.reading() as database:
        found += Search(database, repository, Query(text)).best(limit)
    return list({lesson.id: lesson for lesson in found}.values())[:limit]


def for_prompt(repository: str, text: str) -> list[Lesson]:
    """Find the lessons that pass the relevance floor: one for each error, local ones first."""
    from ix_hooks.core.search.query import Query
    from ix_hooks.core.search.relevance import Floor

    query = Query(text)
    with LESSONS.reading() as database:
        found = Search(database, repository, query)
        floor = Floor(query, found.counts, found.size)
        if not floor.is_attainable():
            return []
        lessons = found.best(8)
    best: dict[str, Lesson] = {}
    for lesson in lessons:
        if not lesson.retired and _is_relevant(lesson, query, floor):
            error = lesson.signature or lesson.id
            best[error] = max(best.get(error, lesson), lesson, key=Lesson.rank)
    return sorted(best.values(), key=lambda lesson: bool(lesson.operator))


def _without_paths(text: str) -> str:
    """Keep only the last part of each path, since any prompt may name the same folders."""
    return " ".join(word.rpartition("/")[2] for word in text.split())


def _is_relevant(lesson: Lesson, query: Query, floor: Floor) -> bool:
    """Say whether a prompt asks for a lesson. A learnt one must be named by its file, definition or error,
    because it is full of paths and names that any prompt about the project shares.
    """
    from ix_hooks.core.search.query import best_window
    from ix_hooks.core.search.terms import ENGLISH, terms_of

    if lesson.source != "transcript":
        return floor.admits_note(terms_of(lesson.searchable()), least=1.5)
    if not lesson.signature:
        if query.weights.keys().isdisjoint(terms_of(_CHECKING, ENGLISH)):
            return False  # the tests for a change are named when it has been made
        names = ("/".join(word.strip("(),").split("/")[-2:]) for word in lesson.what.split()[1:])
        # A traceback passes through many files that nobody means to change.
        said = "\n".join(line for line in query.text.split("\n") if not line.lstrip().startswith(_FRAMES))
        return any(name in said for name in names if not name.isalpha() or not name[1:].islower())
    if len(query.weights) <= _SHORT_PROMPT:
        return floor.admits_note(terms_of(_without_paths(f"{lesson.signature}\n{lesson.method}")), least=1.5)
    error = dict.fromkeys(terms_of(lesson.signature, ENGLISH), 1.0)
    shared = best_window([[term] for term in terms_of(query.text, ENGLISH)], error, len(error) + 5)[0]
    return shared >= 0.8 * len(error)
