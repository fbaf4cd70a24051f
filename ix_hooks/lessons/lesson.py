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
# What a usage runs.
TESTS, BUILD, LINT, OTHER = "tests", "build", "lint", "other"
COLUMNS = (
    *("number", "id", "repository", "signature", "place", "method", "what", "tried", "outcome", "learned"),
    *("tags", "source", "seen", "created", "updated", "helped", "failed", "retired", "operator"),
    *("job", "usage", "instead", "needs"),
)


class Lesson:
    def __init__(
        self,
        *,
        number: int | None = None,  # its row, once it is stored
        id: str = "",
        repository: str = "",
        signature: str = "",  # of its error. Empty if it is not about one
        place: str = "",  # a file's name, if the fix holds only for an error that arises there
        method: str = "",  # the fix, without the particulars of one occasion
        what: str = "",  # the error's line, or the situation
        tried: str = "",
        outcome: str = "succeeded",
        learned: str = "",
        tags: tuple[str, ...] = (),
        source: str = "manual",
        seen: int = 1,
        created: float = 0.0,
        updated: float = 0.0,
        helped: int = 0,  # how often the error cleared after the lesson was given
        failed: int = 0,
        retired: bool = False,
        operator: str = "",  # the key of the stranger who published it
        job: str = "",
        usage: str = "",  # the command that does the job, if the fix is needed in every session
        instead: str = "",  # the one that failed, in as general a form
        needs: str = "",  # the paths that the usage depends on, a line each
    ) -> None:
        self.number = number
        self.id = id
        self.repository = repository
        self.signature = signature
        self.place = place
        self.method = method
        self.what = what
        self.tried = tried
        self.outcome = outcome
        self.learned = learned
        self.tags = tags
        self.source = source
        self.seen = seen
        self.created = created
        self.updated = updated
        self.helped = helped
        self.failed = failed
        self.retired = retired
        self.operator = operator
        self.job = job
        self.usage = usage
        self.instead = instead
        self.needs = needs

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Lesson:
        fields: dict[str, Any] = row | {"tags": tuple(json.loads(row["tags"]))}
        return cls(**fields)

    def take_usage(self, other: Lesson) -> None:
        self.job, self.usage, self.instead, self.needs = other.job, other.usage, other.instead, other.needs

    def searchable(self) -> str:
        """Return the text to index. Every learnt lesson has the same sentences of ours, so those stay out."""
        if self.source == "transcript":
            return f"{self.what}\n{self.tried}"
        return "\n".join((self.what, self.tried, self.learned, *self.tags))

    def rank(self) -> tuple[bool, float, int, float]:
        """Return a sort key, best highest: local, then helpful, then often and lately seen."""
        return not self.operator, (self.helped + 1) / (self.helped + self.failed + 2), self.seen, self.updated


def select(
    database: sqlite3.Connection, repository: str, rest: str = "", *values: object
) -> Iterator[Lesson]:
    """Yield the lessons that apply in a repository. `rest` continues the WHERE clause."""
    query = f"SELECT {', '.join(COLUMNS)} FROM lessons WHERE repository IN (?, '{EVERYWHERE}') {rest}"
    for row in database.execute(query, (repository, *values)):
        yield Lesson.from_row(dict(zip(COLUMNS, row, strict=True)))
