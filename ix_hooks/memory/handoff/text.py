"""A task's record as a few escaped lines, of about 400 tokens at most."""

from __future__ import annotations

import time

from ix_hooks.core.markup import escaped, escaped_within
from ix_hooks.core.search.prose import sentences_of
from ix_hooks.core.text import count
from ix_hooks.memory.handoff import kinds, replies
from ix_hooks.memory.handoff.record import LONGEST_INTERRUPTION, final_reply, left_of
from ix_hooks.memory.handoff.revisions import corrections_of, revisions_of
from ix_hooks.memory.handoff.statements import chosen, statements_in
from ix_hooks.memory.item import EXCHANGE, MID_TURN, Item

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ix_hooks.memory.handoff.record import Task, Todo
    from ix_hooks.memory.handoff.statements import Statement

MAX_TEXT = 1700
# The most that each part may take. What the others leave goes to the user's words, and then to the reply.
_TASK, _TODOS, _FILES, _TEST, _QUESTION, _REPLY, _LONG_REPLY = 320, 420, 170, 90, 160, 160, 420
_LONG_TASK, _CORRECTION = 800, 320
_LEAST_SAID = 360  # or a crowded record would give the task without the words that revise it
_STATEMENT_LIMITS, _MOST_STATEMENTS = (700, 450, 300, 200), 80
_IMPORTED = "It was imported from a file, so who said what is only as the file claims."
_SAID = "The user said, in this order (the later word wins):"


class Text:
    """`quoted` holds the exchanges that `lines` draw on. `later` are those of other sessions since."""

    def __init__(self, task: Task, later: Sequence[Item] = ()) -> None:
        self._task = task
        self.todos = _todos_for(task)
        corrections = corrections_of(task, later)[-1:]
        state = [*map(_correction, corrections), self._files(), self._test(), *self._todo_lines()]
        state = list(filter(None, [*state, self._question(), self._since()]))
        opening = self._opening(MAX_TEXT - _size(state) - _REPLY - _LEAST_SAID)
        room = MAX_TEXT - _size([*opening, *state])
        self.statements, said = self._said(later, max(_LEAST_SAID, room - _size([self._standing(_REPLY)])))
        standing = self._standing(min(_LONG_REPLY, room - _size(said) - 1))
        findings = self._findings(min(_LONG_REPLY, room - _size([*said, standing]) - 1))
        self.lines = list(filter(None, [*opening, *said, findings, standing, *state]))
        sources = [*task.exchanges, *corrections, *(each.item for each in self.statements)]
        sources += [task.record.exchanges[todo.since] for todo in self.todos]
        self.quoted = list(dict.fromkeys(sources))

    def quotes_prompt(self, item: Item) -> bool:
        return any(escaped(item.text) in line for line in self.lines)

    def quotes_in_full(self, item: Item) -> bool:
        """Say whether an exchange has nothing to add to these lines."""
        whole = "\n".join(self.lines)
        has_prompt = self.quotes_prompt(item) or not statements_in(item, None)
        sentences = [each for each in sentences_of(item.reply) if not each.endswith(":")]  # but headings
        return has_prompt and all(escaped(replies.plain(each)).rstrip(".") in whole for each in sentences)

    def as_item(self) -> Item:
        """Return the lines as one exchange of the task's time, whose citations can be checked."""
        scope = self._task.exchanges[-1].scope
        return Item(source=EXCHANGE, scope=scope, text="\n".join(self.lines), time=self._task.time)

    def _opening(self, room: int) -> list[str]:
        heading, request = [self._heading()], self._task.request
        if not all(item.expires for item in self._task.record.exchanges):
            heading.append(_IMPORTED)
        if not request:
            return heading
        # A task that came with all its instructions has the room of those that did not follow.
        others = sum(len(each.text) for each in self._task.record.statements if each is not request)
        limit = min(_LONG_TASK - others, room - _size(heading))
        return [*heading, f"Task: {request.quoted(max(_TASK, limit))}"]

    def _heading(self) -> str:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(self._task.time))
        if branch := self._task.place.branch:
            return f"Last worked on {when}, on the branch {escaped_within(branch, 60)}."
        return f"Last worked on {when}."

    def _said(self, later: Sequence[Item], room: int) -> tuple[list[Statement], list[str]]:
        task, request = self._task, self._task.request
        own = task.record.statements[-_MOST_STATEMENTS:]
        if request and request not in own:
            own.insert(0, request)
        end = task.exchanges[-1].time
        other = [each for each in own if each.item.time > end]
        other += [each for item in later for each in statements_in(item, None)]
        own = [each for each in own if each.item.time <= end]
        pool = sorted([*own, *revisions_of(own, other)], key=lambda each: each.item.time)
        room -= len(_SAID) + 80  # and the notes on what is left out, and on when a thing was said
        for limit in _STATEMENT_LIMITS:  # cut them shorter only if that keeps an instruction
            picked = chosen(pool, request, room, limit)
            if all(each in (*picked, request) for each in pool if each.binds):
                break
        if not picked:
            return [], []
        lines = [_SAID]
        earlier = [each for each in picked if request and pool.index(each) < pool.index(request)]
        if earlier:
            lines.append(f"- before this task: {'; '.join(each.quoted(limit) for each in earlier)}")
        after = [each for each in picked if each.item.time > end]
        for each in picked:
            if each not in (*earlier, *after):
                label = "" if each in own else "in another session: "
                lines.append(f"- {label}{each.quoted(limit)}")
        if after:
            lines.append(f"- since then: {'; '.join(each.quoted(limit) for each in after)}")
        left_out = [
            each for each in task.statements if each not in (*picked, request) and not each.is_question
        ]
        if left_out:
            lines.append(f"- ({count(len(left_out), 'more message')} not shown)")
        return picked, lines

    def _standing(self, limit: int) -> str:
        """Quote the beginning of the last reply, without what other lines give."""
        item = self._task.last_step()
        label, text = "Last reply: ", final_reply(item)
        if remarks := item.details.get(kinds.REMARK):
            label, text = "The last turn had not ended. The agent had said: ", remarks[0]
        if text == kinds.NOTHING:
            return "The last turn had not ended."
        given = [*left_of(item), self._task.question()]
        sentences = [replies.plain(each) for each in sentences_of(replies.without_code(text))]
        sentences = [each for each in sentences if not any(_is_mostly(part, each) for part in given)]
        if left_of(item) and sentences and sentences[-1].endswith(":"):
            sentences.pop()  # the heading of the to-dos
        if not sentences:
            return ""
        return label + escaped_within(" ".join(sentences), max(40, limit - len(label)))

    def _findings(self, limit: int) -> str:
        """Quote what the agent last found in mid-turn, if there is room to spare."""
        having = [item for item in self._task.exchanges if item.findings() and final_reply(item)]
        if not having or limit < _REPLY:
            return ""
        found = having[-1].findings().removeprefix(MID_TURN)
        return escaped_within(f"The agent found on the way: {replies.plain(found)}", limit)

    def _files(self) -> str:
        files = self._task.files()
        if not files:
            return ""
        return f"Files changed: {_fitting(files, _FILES, ', ')}"

    def _test(self) -> str:
        verdict, texts, has_changed = self._task.last_test()
        if not verdict:
            return ""
        command, *summary = (escaped_within(text, _TEST) for text in texts)
        line = f"Last test run: `{command}` {verdict}"
        if summary:
            line += f" ({summary[0]})"
        if has_changed:
            line += "; files were changed after it"
        return line

    def _todo_lines(self) -> list[str]:
        own = self._task.todos()
        groups = {
            "Still to do": [todo for todo in own if not todo.may_be_done],
            "Left earlier, and perhaps done since": [todo for todo in own if todo.may_be_done],
            "Left from an earlier task": [todo for todo in self.todos if todo not in own],
        }
        groups = {label: todos for label, todos in groups.items() if todos}
        return [
            f"{label}: {_fitting([todo.text for todo in todos], _TODOS // len(groups), '; ')}"
            for label, todos in groups.items()
        ]

    def _since(self) -> str:
        """Name what the session turned to afterwards."""
        tasks = self._task.record.tasks
        requests = [task.request.text for task in tasks[tasks.index(self._task) + 1 :] if task.request]
        if not requests:
            return ""
        return f"Other requests since, the latest first: {_fitting(requests[::-1], _FILES, '; ')}"

    def _question(self) -> str:
        question = self._task.question()
        if not question or any(question in todo.text for todo in self.todos):
            return ""
        return f"The agent asked, with no answer yet: {escaped_within(question, _QUESTION)}"


def _todos_for(task: Task) -> list[Todo]:
    """List a task's own to-dos, and those of the tasks that it may have interrupted."""
    earlier = [todo for todo in task.record.todos if todo.since < task.start]
    return [*task.todos(), *(todo for todo in earlier if todo.is_live(task.start - LONGEST_INTERRUPTION))]


def _correction(item: Item) -> str:
    from ix_hooks.memory.quoting import quote_exchanges

    return f"Said later, on {item.date()}, which may correct that: {quote_exchanges([item], {}, _CORRECTION)}"


def _is_mostly(part: str, sentence: str) -> bool:
    return bool(part) and (sentence in part or (part in sentence and len(sentence) - len(part) < 25))


def _fitting(texts: list[str], limit: int, separator: str) -> str:
    """Join as many texts as fit, and count the rest."""
    shown = [escaped(text) for text in texts]
    if len(separator.join(shown)) > limit:
        shown = [escaped_within(text, max(70, limit // len(texts) - 2)) for text in texts]
    while len(shown) > 1 and len(separator.join(shown)) > limit:
        shown.pop()
    if len(shown) < len(texts):
        shown.append(f"and {len(texts) - len(shown)} more")
    return separator.join(shown)


def _size(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)
