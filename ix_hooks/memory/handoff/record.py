"""A session's record: its tasks, and for each what was said, changed, tested and left."""

from __future__ import annotations

import re
from functools import cached_property

from ix_hooks.memory.handoff import kinds, replies
from ix_hooks.memory.handoff.cues import Intent
from ix_hooks.memory.handoff.place import Place
from ix_hooks.memory.handoff.statements import Statement, statements_in
from ix_hooks.memory.handoff.words import distinctive, terms_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.memory.item import Item

_TURNS_TO = r"""(?ix) ^.{0,40}? \b(?: (?:new|next|different|another|separate|other|second)
    \ (?:task|topic|thing|issue|problem|bug|feature)
    | unrelated | separately | something\ else | switching\ (?:gears|topics?|to) | moving\ on
    | move\ on\ to )\b"""
_FOLLOWS_UP = r"(?i)\W*(?:also|and|but|oh|btw|one more|note|remember|fyi|it|that|this|those|they|why|still)\b"
# After this many exchanges on other things, what a reply left to do is no longer the work at hand.
LONGEST_INTERRUPTION = 12


class Todo:
    """`since` is the exchange that last named it. It `may_be_done` if files have been changed since."""

    def __init__(self, text: str, since: int, is_listed: bool = False) -> None:
        self.text = text
        self.since = since
        self.is_listed = is_listed  # on the host's list
        self.may_be_done = False

    def is_live(self, recent: int) -> bool:
        return self.is_listed or (self.since >= recent and not self.may_be_done)


class Record:
    """The exchanges of a session, oldest first, after those of the sessions that it took up."""

    def __init__(self, exchanges: list[Item]) -> None:
        self.exchanges = exchanges
        self.session = exchanges[-1].session
        self.statements: list[Statement] = []
        self.tasks = [Task(self, 0)]
        for place, item in enumerate(exchanges):
            previous = exchanges[place - 1] if place else None
            if previous and previous.session != item.session and Intent(item.text).has_cue:
                previous = None  # "ok, continue" does not answer the question that was left open
            said = statements_in(item, previous)
            if said and self.tasks[-1].is_ended_by(said[0]):
                self.tasks.append(Task(self, place))
            self.tasks[-1].add(item, said)
            self.statements += said

    def latest_task(self) -> Task:
        """Return the last task, passing over questions and finished chores that interrupted another."""
        worked = [task for task in reversed(self.tasks) if task.holds_work()]
        if not worked:
            return self.tasks[-1]
        if worked[0].is_unfinished():
            return worked[0]
        recent = worked[0].start - LONGEST_INTERRUPTION
        interrupted = (task for task in worked if any(todo.is_live(recent) for todo in task.todos()))
        return next(interrupted, worked[0])

    @cached_property
    def todos(self) -> list[Todo]:
        """List what is open on the host's list, and by the last reply that said what is left."""
        listed: dict[str, Todo] = {}
        said: list[Todo] = []
        for place, item in enumerate(self.exchanges):
            left = left_of(item)
            start = next(task.start for task in reversed(self.tasks) if task.start <= place)
            if not left and replies.says_finished(final_reply(item)) and not item.text.endswith("?"):
                listed = {number: todo for number, todo in listed.items() if todo.since < start}
                said = [todo for todo in said if todo.since < start]
            if kinds.FILES in item.details:
                for todo in (*listed.values(), *said):
                    todo.may_be_done |= todo.since >= start
                said = [todo for todo in said if not _is_done_in(item, todo.text)]
            if lines := item.details.get(kinds.TODOS):
                listed = self._updated(listed, lines, place)
                said = [todo for todo in said if todo.since < start]
            if left:
                said = [*(todo for todo in said if todo.since < start), *(Todo(text, place) for text in left)]
                # Another session's list is no longer kept up.
                listed = {number: todo for number, todo in listed.items() if self._is_of(todo, item)}
        known = terms_in(" ".join(todo.text for todo in listed.values()))
        return [*listed.values(), *(todo for todo in said if not terms_in(todo.text) <= known)]

    def _is_of(self, todo: Todo, item: Item) -> bool:
        return self.exchanges[todo.since].session == item.session

    def _updated(self, listed: dict[str, Todo], lines: list[str], place: int) -> dict[str, Todo]:
        for line in lines:
            box, (number, _, text) = line[:3], line[4:].partition(" ")
            known = listed.get(number)
            is_renumbered = text and known and not self._is_of(known, self.exchanges[place])
            if box == kinds.NEW_LIST or is_renumbered:
                listed = {}
            if box == kinds.DONE:
                listed.pop(number, None)
            elif text and (known or box == kinds.OPEN):
                listed[number] = Todo(text, place, is_listed=True)
        for todo in listed.values():
            todo.since, todo.may_be_done = place, False
        return listed


class Task:
    """A run of exchanges about one thing. `request` is what the user began it with."""

    def __init__(self, record: Record, start: int) -> None:
        self.record = record
        self.start = start
        self.exchanges: list[Item] = []
        self.statements: list[Statement] = []
        self._terms: set[str] = set()

    def add(self, item: Item, said: list[Statement]) -> None:
        self.exchanges.append(item)
        self.statements += said
        texts = [item.reply[:600], *item.details.get(kinds.FILES, ()), *item.details.get(kinds.TODOS, ())]
        self._terms.update(terms_in(" ".join([*texts, *left_of(item)])), *(each.terms for each in said))

    def is_ended_by(self, said: Statement) -> bool:
        """Say whether a prompt turns to something else: it says so, or has little to do with this task."""
        if not self.statements or said.asked:
            return False
        if said.text.startswith("/") and " " not in said.text:  # as `/simplify`, which is about this task
            return False
        if re.search(_TURNS_TO, said.text):
            return True
        if said.corrects or re.match(_FOLLOWS_UP, said.text) or len(said.terms) < 2:
            return False
        changed = set(said.item.details.get(kinds.FILES, ()))
        if not changed.isdisjoint(self.files()):
            return False
        if not changed and (said.binds or (said.is_question and self.files())):  # a rule, or an aside
            return False
        return len(said.terms & self._terms) < len(said.terms) / 4

    @property
    def request(self) -> Statement | None:
        return next((each for each in self.statements if each.item.text.startswith(each.text)), None)

    @property
    def time(self) -> float:
        return self.exchanges[-1].time

    @property
    def place(self) -> Place:
        return last_place(self.exchanges)

    def files(self) -> list[str]:
        """List the files that were changed, the latest first."""
        paths = [path for item in self.exchanges for path in item.details.get(kinds.FILES, ())]
        return list(dict.fromkeys(reversed(paths)))

    def todos(self) -> list[Todo]:
        end = self.start + len(self.exchanges)
        return [todo for todo in self.record.todos if self.start <= todo.since < end]

    def last_test(self) -> tuple[str, list[str], bool]:
        """Return PASSED, FAILED or nothing; the command and summary; and whether files changed afterwards."""
        has_changed = False
        for item in reversed(self.exchanges):
            for verdict in (kinds.PASSED, kinds.FAILED):
                if verdict in item.details:
                    return verdict, item.details[verdict], has_changed or kinds.UNTESTED in item.details
            has_changed |= kinds.FILES in item.details
        return "", [], False

    def last_step(self) -> Item:
        """Return the last exchange that was more than thanks, a farewell or a question on the side."""
        has_changes = bool(self.files())
        spoken = [each.item for each in self.statements if not (has_changes and each.is_question)]
        for item in reversed(self.exchanges):
            if item in spoken or left_of(item) or kinds.WORK & item.details.keys():
                return item
        return self.exchanges[-1]

    def question(self) -> str:
        """Return what the agent asked last, unless the user has answered or turned to other work."""
        if self is not self.record.tasks[-1]:
            return ""
        return replies.question_in(final_reply(self.last_step()))

    def holds_work(self) -> bool:
        """Say whether anything was done or ordered, as against only asked about."""
        if any(kinds.WORK & item.details.keys() for item in self.exchanges):
            return True
        return any(not each.is_question for each in self.statements) or self.is_unfinished()

    def is_unfinished(self) -> bool:
        if self.todos() or self.last_test()[0] == kinds.FAILED:
            return True
        if not self.statements:
            return False
        if kinds.REMARK in self.last_step().details:  # it was cut off, which leaves no work if it only asked
            return bool(self.files()) or not all(each.is_question for each in self.statements)
        question = self.question()
        return bool(question) and not replies.is_offer(question)


def left_of(item: Item) -> list[str]:
    """List what a reply left to do. An exchange that was imported, or kept by 0.3.0, is read now."""
    if kinds.WORK_TREE in item.details:
        return item.details.get(kinds.LEFT, [])
    return replies.left_in(item.reply)


def final_reply(item: Item) -> str:
    """Return a reply without the findings that are kept before it."""
    if kinds.REMARK in item.details:
        return ""
    return item.reply.removeprefix(item.findings()).lstrip()


def last_place(exchanges: list[Item]) -> Place:
    branches = [name for item in exchanges for name in item.details.get(kinds.BRANCH, ())]
    trees = [mark for item in exchanges for mark in item.details.get(kinds.WORK_TREE, ())]
    return Place("".join(branches[-1:]), "".join(trees[-1:]))


def _is_done_in(item: Item, todo: str) -> bool:
    """Say whether a turn that changed files was about all that a to-do names."""
    terms = distinctive(todo) or terms_in(todo)
    is_several = "," in todo or " and " in todo
    if is_several:
        terms = terms_in(todo)
    return terms <= terms_in(" ".join([item.text, item.reply[:600], *item.details[kinds.FILES]]))
