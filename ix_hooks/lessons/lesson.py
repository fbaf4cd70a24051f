"""One lesson, and how it is read."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterator
    from typing import Any

OUTCOMES = ("succeeded", "failed", "partial", "inconclusive")
# The repository of a lesson that applies in all of them.
EVERYWHERE = "*"
MAX_FIELD = 2000
COLUMNS = (
    *("number", "id", "repository", "signature", "place", "method", "what", "tried", "outcome", "learned"),
    *("tags", "source", "seen", "created", "updated", "helped", "failed", "retired", "operator"),
)


class Lesson:
    number: int | None = None  # its row, once it is stored
    id = ""
    repository = ""
    signature = ""  # of its error. Empty if it is not about one
    place = ""  # a file's name, if the fix holds only for an error that arises there
    method = ""  # the fix, without the particulars of one occasion
    what = ""  # the error's line, or the situation
    tried = ""
    outcome = "succeeded"
    learned = ""
    tags: tuple[str, ...] = ()
    source = "manual"
    seen = 1
    created = 0.0
    updated = 0.0
    helped = 0  # how often the error cleared after the lesson was given
    failed = 0
    retired = False
    operator = ""  # the key of the stranger who published it

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def searchable(self) -> str:
        """Our own sentences are left out, as every learnt lesson has the same ones."""
        own_words = (self.learned, *self.tags) if self.source != "transcript" else ()
        return "\n".join((self.what, self.tried, *own_words))

    def standing(self) -> tuple[bool, float, int, float]:
        """Higher is better: local, then by how often it helped, then how often and lately it was seen."""
        return not self.operator, (self.helped + 1) / (self.helped + self.failed + 2), self.seen, self.updated


def select(
    database: sqlite3.Connection, repository: str, rest: str = "", *values: object
) -> Iterator[Lesson]:
    """The lessons that apply in a repository. `rest` continues the WHERE clause."""
    query = f"SELECT {', '.join(COLUMNS)} FROM lessons WHERE repository IN (?, '{EVERYWHERE}') {rest}"
    for row in database.execute(query, (repository, *values)):
        fields = dict(zip(COLUMNS, row, strict=True))
        yield Lesson(**fields | {"tags": tuple(json.loads(fields["tags"]))})
