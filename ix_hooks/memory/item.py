"""One thing that is kept, and how it is read."""

from __future__ import annotations

import time

from ix_hooks.core import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterator, Sequence
    from typing import Any

MEMORY, EXCHANGE, DOCUMENT = SOURCES = ("memory", "exchange", "document")
CATEGORIES = ("preference", "fact", "decision", "goal", "bug", "entity", "other")
OPEN, CLOSED, SUPERSEDED = STATUSES = ("open", "closed", "superseded")
# The status of a rule that was noticed. It is no memory yet, so it is listed only when asked for.
PROPOSED = "proposed"
PREFERENCE = "preference"
# The author of what the user stored, confirmed or typed. In a file, anyone can claim that.
USER, IMPORTED_USER = "user", "user, imported"
IMPORTANCE = 0.7
MAX_TEXT = 100_000
# Begins the first paragraph of an exchange's reply, if that holds what the agent found on the way.
MID_TURN = "[Mid-turn]"

ITEM_COLUMNS = ("source", "session", "time", "category", "importance", "status", "expires")
BODY_COLUMNS = ("id", "digest", "author", "successor", "metadata", "path", "line", "text", "reply")


class Item:
    """A memory; an exchange, whose `text` is the prompt; or a section, with its headings as `text` and its
    body as `reply`."""

    def __init__(
        self,
        *,
        number: int = 0,  # its row, once it is stored
        id: str = "",
        source: str = MEMORY,
        scope: str = "",
        text: str = "",
        reply: str = "",
        session: str = "",
        time: float = 0.0,
        category: str = "other",
        importance: float = IMPORTANCE,
        status: str = OPEN,
        successor: str = "",  # the id of the memory that superseded it
        author: str = "",
        expires: bool = False,
        digest: str = "",  # equal for duplicates
        metadata: str = "",  # what Memex kept with it; for a section, its file's stamp
        path: str = "",
        line: int = 0,
        details: dict[str, list[str]] | None = None,  # texts by their kind, which are not searched
    ) -> None:
        self.number = number
        self.id = id
        self.source = source
        self.scope = scope
        self.text = text
        self.reply = reply
        self.session = session
        self.time = time
        self.category = category
        self.importance = importance
        self.status = status
        self.successor = successor
        self.author = author
        self.expires = expires
        self.digest = digest
        self.metadata = metadata
        self.path = path
        self.line = line
        self.details = details or {}

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Item:
        """Make an item of stored columns, leaving out those that only the index uses."""
        fields = {name: row[name] for name in ("number", "scope", *ITEM_COLUMNS, *BODY_COLUMNS)}
        # A damaged file is read as it is, and one in the first format has no details.
        return cls(**fields, details=quick_json.loads(row.get("details") or "{}"))

    @property
    def paths(self) -> list[str]:
        """List the globs of the files that it is tied to."""
        return self.details.get("paths", [])

    def findings(self) -> str:
        """Return the marked paragraph with which an exchange's reply may begin, or nothing."""
        return self.reply.partition("\n")[0] if self.reply.startswith(MID_TURN) else ""

    def is_standing_rule(self) -> bool:
        """Say whether it is an open preference that the user has stored or confirmed."""
        return (self.source, self.category, self.status, self.author) == (MEMORY, PREFERENCE, OPEN, USER)

    def given_author(self) -> str:
        return USER if self.author == IMPORTED_USER else self.author

    def whole_text(self) -> str:
        return "\n\n".join(filter(None, (self.text, self.reply)))

    def holds(self, needle: str) -> bool:
        """Say whether any stored text holds this one, which is in lower case."""
        details = (text for texts in self.details.values() for text in texts)
        return needle in "\n".join([self.whole_text(), self.metadata, *details]).casefold()

    def date(self) -> str:
        return time.strftime("%Y-%m-%d", time.localtime(self.time))


class Terms:
    """An item's terms as they were indexed. To read them costs far less than to make them again."""

    def __init__(self, text: str, reply: str) -> None:
        self.text, self.reply = text.split(), reply.split()
        self.whole = self.text + self.reply


def stored_terms(database: sqlite3.Connection, number: int) -> Terms:
    query = "SELECT text_terms, reply_terms FROM bodies WHERE number = ?"
    return Terms(*database.execute(query, (number,)).fetchone())


def select(
    database: sqlite3.Connection, scopes: Sequence[str], rest: str = "", *values: object
) -> Iterator[Item]:
    """Yield the items of these scopes: the only way to read any. `rest` continues the WHERE clause."""
    fields = ("number", *ITEM_COLUMNS, *BODY_COLUMNS, "details")
    query = f"""SELECT scopes.name, items.{", ".join(fields)}
        FROM items JOIN bodies USING (number) JOIN scopes ON scopes.number = scope
        WHERE scopes.name IN (SELECT value FROM json_each(?)) {rest}"""
    for row in database.execute(query, (quick_json.dumps(scopes), *values)):
        yield Item.from_row(dict(zip(("scope", *fields), row, strict=True)))
