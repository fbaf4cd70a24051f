"""What one look at a session's latest rows shows, before any of them is parsed."""

from ix_hooks.core import quick_json
from ix_hooks.memory.handoff import kinds


class Outline:
    def __init__(self, session: str, moment: float) -> None:
        self.session = session
        self.time = moment
        self.terms: list[str] = []  # of each prompt
        self.details: list[str] = []  # as JSON, the latest first

    def text(self) -> str:
        return " ".join([*self.terms, *self.details]).lower()

    def todos(self) -> str:
        return f"{self._texts(kinds.TODOS)} {self._texts(kinds.LEFT)}".strip()

    def files(self) -> str:
        return self._texts(kinds.FILES)

    def may_be_unfinished(self) -> bool:
        """Look for a sign of open work. Of an exchange without details, nothing is known."""
        signs = (kinds.TODOS, kinds.LEFT, kinds.FAILED, kinds.REMARK)
        return not all(self.details) or any(map(self._texts, signs))

    def branch(self) -> str:
        rows = (quick_json.loads(row) for row in self.details if f'"{kinds.BRANCH}"' in row)
        return next((str(row[kinds.BRANCH][0]) for row in rows if row.get(kinds.BRANCH)), "")

    def _texts(self, kind: str) -> str:
        """Return the texts of one kind in lower case, as they stand in the JSON."""
        opening = f'"{kind}": ['
        lists = [row.partition(opening)[2] for row in self.details if opening in row]
        return " ".join(texts.partition('"]')[0] for texts in lists).lower()
