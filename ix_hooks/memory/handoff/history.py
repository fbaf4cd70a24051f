"""The stored sessions, and the task among them that a prompt takes up."""

from __future__ import annotations

import time
from contextlib import contextmanager

from ix_hooks.core import quick_json
from ix_hooks.core.search.terms import terms_of
from ix_hooks.memory.handoff import kinds
from ix_hooks.memory.handoff.outlines import Outline
from ix_hooks.memory.handoff.topics import Topic
from ix_hooks.memory.item import EXCHANGE, select
from ix_hooks.memory.keywords import oldest_kept
from ix_hooks.memory.schema import MEMORY as FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterator, Sequence

    from ix_hooks.memory.handoff.cues import Intent
    from ix_hooks.memory.handoff.place import Place
    from ix_hooks.memory.handoff.record import Record, Task
    from ix_hooks.memory.item import Item
    from ix_hooks.memory.scopes import Access

# The exchanges that are looked through. Every session's first prompt pays for the smaller number.
_WITHOUT_CUE, _WITH_CUE = 100, 1500
_MOST_WITHOUT_CUE = 3  # the records that are put together for such a prompt
_MOST_RECORDS, _MOST_EXCHANGES, _MOST_TAKEN_UP, _MOST_LATER = 12, 150, 8, 60
# Work that was left this long before the latest is not what "continue" means.
_ABANDONED = 14 * 86400
_RECENT = """SELECT session, time, text_terms, details FROM items JOIN bodies USING (number)
    WHERE scope = (SELECT number FROM scopes WHERE name = ?) AND source = 'exchange' AND category = 'other'
    AND time < ? AND NOT (expires AND time < ?) AND session != '' ORDER BY time DESC LIMIT ?"""


def own_scopes(access: Access) -> list[str]:
    """List the scopes of this project's exchanges. Work on another project is not handed over."""
    return [scope for scope in (access.own, access.conversations) if scope in access.scopes]


class History:
    """The exchanges of some scopes from `before` a time, with those that are `unlearnt` as yet."""

    def __init__(self, scopes: Sequence[str], unlearnt: Sequence[Item] = (), before: float = 0) -> None:
        self._scopes = scopes
        self._unlearnt = unlearnt
        self._now = before or time.time()
        self._before = before or time.time() + 86400  # a transcript's clock may be ahead
        self._database: sqlite3.Connection | None = None

    def record(self, session: str) -> Record | None:
        from ix_hooks.memory.handoff.record import Record

        exchanges = latest = self.exchanges_of(session, self._before)
        for _ in range(_MOST_TAKEN_UP):
            earlier = [name for item in latest for name in item.details.get(kinds.CONTINUES, ())]
            if not earlier or len(exchanges) >= _MOST_EXCHANGES:
                break
            latest = self.exchanges_of(earlier[0], latest[0].time)
            exchanges = latest + exchanges
        return Record(exchanges) if exchanges else None

    def exchanges_of(self, session: str, before: float) -> list[Item]:
        rest = "AND session = ? AND time < ? ORDER BY time DESC LIMIT ?"
        items = {item.digest: item for item in self._select(rest, session, before, _MOST_EXCHANGES)}
        for item in self._unlearnt:
            if item.session == session and item.time < before:
                items[item.digest] = item
        return sorted(items.values(), key=lambda item: item.time)

    def stored(self, digests: list[str]) -> dict[str, Item]:
        rest = "AND digest IN (SELECT value FROM json_each(?))"
        return {item.digest: item for item in self._select(rest, quick_json.dumps(digests))}

    def since(self, task: Task) -> list[Item]:
        """List the exchanges of other sessions since a record began, which may have changed its course."""
        began = task.record.exchanges[0].time
        rest = "AND category = 'other' AND time > ? ORDER BY time DESC LIMIT ?"
        items = [*self._select(rest, began, _MOST_LATER + len(task.record.exchanges)), *self._unlearnt]
        own = {item.session for item in task.record.exchanges}
        others = {item.digest: item for item in items if item.session not in own and item.time > began}
        return sorted(others.values(), key=lambda item: item.time)[-_MOST_LATER:]

    def taken_up(self, prompt: str, intent: Intent, here: Place, but: str = "") -> Task | None:
        """Find the task that a prompt is about, or else the latest if it only asks to go on."""
        with self._reading():
            outlines = self._outlines(_WITH_CUE if intent.has_cue else _WITHOUT_CUE, but)
            if not outlines:
                return None
            topic = Topic(prompt, intent, self._now)
            if intent.topic and (task := self._about(topic, here, outlines)):
                return task
            if intent.goes_on or (intent.looks_back and not topic.is_distinctive()):
                return self._latest(here, outlines)
        return None

    def _about(self, topic: Topic, here: Place, outlines: list[Outline]) -> Task | None:
        likely = list(filter(topic.may_fit, outlines))
        if not topic.intent.has_cue:
            likely = likely[:_MOST_WITHOUT_CUE]
        fits = {task: topic.fit(task) for record in self._records(likely) for task in record.tasks}
        best = max(fits.values(), default=0)
        return _preferred([task for task, fit in fits.items() if fit and fit >= best - 0.15], here)

    def _latest(self, here: Place, outlines: list[Outline]) -> Task | None:
        elsewhere = [each for each in outlines if each.branch() not in ("", here.branch)]
        near = [each for each in outlines if each not in elsewhere]
        asked: list[Task] = []
        for group in (near, elsewhere):
            tasks = []
            for record in self._records(group):
                tasks.append(record.latest_task())
                if here.likeness(tasks[-1].place) == here.likeness(here) and tasks[-1].is_unfinished():
                    break  # no earlier one can be preferred
            if task := _preferred([task for task in tasks if task.holds_work()], here):
                return task
            asked += [task for task in tasks if task.statements]
        return _preferred(asked, here)

    def _records(self, outlines: list[Outline]) -> Iterator[Record]:
        records = (self.record(outline.session) for outline in outlines[:_MOST_RECORDS])
        return filter(None, records)

    def _outlines(self, limit: int, but: str) -> list[Outline]:
        """Outline the latest sessions. One that another has taken up since counts as a part of that one."""
        rows = [
            (
                item.session,
                item.time,
                " ".join(terms_of(item.text)),
                quick_json.dumps(item.details, ensure_ascii=False),
            )
            for item in self._unlearnt
        ]
        with self._reading() as database:
            if database:
                for scope in self._scopes:
                    rows += database.execute(_RECENT, (scope, self._before, oldest_kept(), limit))
        outlines: dict[str, Outline] = {}
        heirs: dict[str, Outline] = {}
        for session, moment, terms, details in sorted(rows, key=lambda row: -row[1]):
            if session == but:
                continue
            if session not in outlines:
                outlines[session] = heirs.get(session) or Outline(session, moment)
            outline = outlines[session]
            outline.terms.append(terms)
            outline.details.append(details)
            if f'"{kinds.CONTINUES}"' in details:
                for earlier in quick_json.loads(details).get(kinds.CONTINUES, ()):
                    heirs.setdefault(earlier, outline)
        return list(dict.fromkeys(outlines.values()))

    def _select(self, rest: str, *values: object) -> list[Item]:
        rest = f"AND source = ? AND NOT (expires AND time < ?) {rest}"
        with self._reading() as database:
            if not database:
                return []
            return list(select(database, self._scopes, rest, EXCHANGE, oldest_kept(), *values))

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        """Open the store, if there is one. Inner blocks share it, as to open it costs more than a query."""
        if self._database or not FILE.exists():
            yield self._database
            return
        try:
            with FILE.reading() as self._database:
                yield self._database
        finally:
            self._database = None


def _preferred(tasks: list[Task], here: Place) -> Task | None:
    """Prefer the same branch and work tree, then unfinished work, then the latest."""
    if not tasks:
        return None
    nearest = max(here.likeness(task.place) for task in tasks)
    tasks = [task for task in tasks if here.likeness(task.place) == nearest]
    latest = max(task.time for task in tasks)
    return max(tasks, key=lambda task: (task.is_unfinished() and latest - task.time < _ABANDONED, task.time))
