"""What the user said in a session, and which of it to quote when there is not room for all."""

from __future__ import annotations

import re

from ix_hooks.core.markup import escaped, escaped_within
from ix_hooks.core.search.prose import sentences_of
from ix_hooks.memory.handoff import replies
from ix_hooks.memory.handoff.cues import Intent
from ix_hooks.memory.handoff.words import distinctive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.memory.item import Item

_CORRECTS = r"""(?ix) ^\W*(?:no|nope|nein|non|нет|wait|sorry|oops|hmm+)\b | \b(?: actually | instead
    | rather | after\ all
    | (?:scratch|scrap|forget|ignore|drop|undo|revert|skip|cancel)\ (?:that|the|it|what|about|my)
    | never\ ?mind | second\ thoughts? | change\ of\ plans? | changed\ my\ mind | correction
    | I\ (?:meant|was\ wrong|misspoke) | no\ longer | any\ ?more | make\ (?:it|that)
    | (?:change|switch|raise|lower|bump|go\ back)\b.{0,40}\bto | turns\ out | doch | stattdessen | plutôt
    | finalement | mejor | en\ vez | invece | вместо )\b | 改成 | 改为 | 还是 | やっぱり"""
_BINDS = r"""(?ix) \b(?: must | never | always | only | don'?t | do\ not | cannot | can'?t
    | should(?:n'?t)? | ha(?:s|ve)\ to | needs?\ to | make\ sure | keep | leave | avoid | use | prefer
    | stick | without | no | not | at\ (?:most|least) | from\ now\ on | remember | important | required?
    | max(?:imum)? | limit | go\ with | call\ it | name\ it | nie | immer | muss | nicht | jamais
    | toujours | doit | nunca | siempre | debe | никогда | всегда | не )\b | 必须 | 不要 | 必ず | ないで"""
_ASSENTS = r"""(?ix) \W* (?: y | yes | yeah | yep | yup | sure | ok(?:ay)? | no | nope | do\ it | go\ ahead
    | please\ do | both | neither | ja | oui | s[ií] | да )\b"""
_LABEL = r"""(?ix) \W* (?: (?:let'?s\ |ok,?\ )? (?:go\ with|do|take|use|pick)\  )? (?:option\ |\#)? ([a-e1-9])
    (?: \W*$ | [.,:;)!]\s | \ (?:please|then|but|and|it\ is)\b )"""
_ASKS = r"(?i)[?\uff1f]$|^(?:what|whats|where|which|who|why|how|is|are|does|did)\b"
_INSISTS = r"(?i)\b(?:must|never|always|only|don.?t|do not|at most|at least|from now on|make sure)\b"
_ORDINALS = ("first", "second", "third")
_QUESTION_ROOM, _LONGEST_GREETING = 140, 160
_CHOICE = "\n\n[Asked: "  # how an exchange's text holds one


class Statement:
    """A prompt or a choice. `asked` is the question that it answers, if it needs that to be understood."""

    def __init__(self, item: Item, text: str, asked: str = "") -> None:
        self.item = item
        self.text = text
        self.asked = asked
        self.terms = distinctive(f"{asked} {text[:2000]}")
        prose = replies.without_code(text).replace("\u2019", "'")
        self._sentences = sentences_of(prose) or [text]
        told = [sentence for sentence in self._sentences if not re.search(_ASKS, sentence)]
        self.is_question = (
            not asked and not told and not re.match(r"(?i)\W*(?:can|could|would|will) (?:you|we)", text)
        )
        self.corrects = bool(re.search(_CORRECTS, prose))
        self.binds = bool(asked) or any(map(_binds, told))

    def insists(self) -> bool:
        return self.binds and bool(self.asked or re.search(_INSISTS, self.text) or _has_value(self.text))

    def may_revise(self, earlier: Statement, is_next: bool) -> bool:
        """Say whether the earlier words might mislead without these."""
        shared = len(self.terms & earlier.terms)
        if self.corrects:
            return bool(shared) or is_next or len(self.terms) < 3
        return self.binds and shared >= min(2, len(self.terms), len(earlier.terms) or 1)

    def quoted(self, limit: int) -> str:
        """Quote it on one line. Of a long one: the first sentence, and those that bind, the later first."""
        words = escaped(self.text)
        if len(words) > limit:
            words = self._shortened(limit)
        if self.asked:
            asked = self.asked.replace('"', "'")  # only the user's words stand in double quotes
            return f'(asked: {escaped_within(asked, _QUESTION_ROOM)}) "{words}"'
        return f'"{words}"'

    def _shortened(self, limit: int) -> str:
        sentences = [escaped_within(sentence, limit * 2 // 3) for sentence in self._sentences]
        later_first = range(len(sentences) - 1, 0, -1)
        order = [at for at in later_first if re.search(_CORRECTS, sentences[at])][:1]
        order += [0, *(at for at in later_first if _binds(sentences[at])), *range(len(sentences))]
        chosen: set[int] = set()
        for at in order:
            if at not in chosen and len(sentences[at]) + 3 <= limit:
                chosen.add(at)
                limit -= len(sentences[at]) + 3
        parts = [sentence if at in chosen else "…" for at, sentence in enumerate(sentences)]
        return re.sub(r"…(?: …)+", "…", " ".join(parts))


def _binds(sentence: str) -> bool:
    return bool(re.search(_BINDS, sentence)) or _has_value(sentence)


def _has_value(sentence: str) -> bool:
    return bool(re.search(r"(?i)(?:\b(?:is|be|to|at|of|are|every|after|port|version)|[=:]) *\d", sentence))


def statements_in(item: Item, previous: Item | None) -> list[Statement]:
    """List an exchange's prompt, unless it says nothing, and what the user chose during the turn."""
    found = []
    prompt, *choices = item.text.split(_CHOICE)
    asked = _answered(prompt, previous.reply) if previous else ""
    is_long = len(prompt) > _LONGEST_GREETING
    if asked or is_long or not Intent(prompt).is_empty() or re.search(_CORRECTS, prompt):
        found.append(Statement(item, prompt, asked))
    for choice in choices:
        question, _, answer = choice.partition("] ")
        found.append(Statement(item, answer or question, question if answer else ""))
    return found


def _answered(prompt: str, reply: str) -> str:
    """Return what a prompt answers: the option that it picks, or the question that it follows."""
    if picked := re.match(_LABEL, prompt):
        labels = [picked[1]]
    else:
        named = [at for at, word in enumerate(_ORDINALS) if re.match(rf"(?i).{{0,20}}\bthe {word}\b", prompt)]
        labels = [label for at in named for label in ("123"[at], "ABC"[at])]
    for label in labels:
        if option := replies.option_in(reply, label):
            return f"{label.upper()}: {option}"
    is_brief = len(prompt.split()) <= 4 and not Intent(prompt).is_empty()
    if not (labels or is_brief or re.match(_ASSENTS, prompt)) or prompt.endswith("?"):
        return ""
    question = replies.question_in(reply)
    if question and len(distinctive(question)) < 2:  # "Shall I go ahead?" leans on the sentence before it
        before = sentences_of(replies.plain(reply[-600:]).rpartition(question)[0])[-1:]
        return " ".join([*before, question])
    return question


def chosen(statements: list[Statement], task: Statement | None, room: int, each: int) -> list[Statement]:
    """Pick what fits, in the order in which it was said. None comes without the later that may revise it.

    First come those that may revise the task, which is quoted in any case. Then come the last, those that
    insist, those that bind, and the rest of this task's, each time the later first.
    """
    start = statements.index(task) if task else 0
    revisers = {at: _revisers(statements, at) for at in range(len(statements))}
    later_first = [at for at in reversed(range(len(statements))) if statements[at] is not task]
    order = sorted(revisers[start], reverse=True) if task else []
    order += [at for at in later_first[:1] if at >= start and not statements[at].is_question]
    order += [at for at in later_first if statements[at].insists()]
    order += [at for at in later_first if statements[at].binds or statements[at].corrects]
    order += [at for at in later_first if at >= start and not statements[at].is_question]
    taken = {start} if task else set()
    for at in order:
        wanted = _with_revisers(at, revisers) - taken
        size = sum(len(statements[place].quoted(each)) + 3 for place in wanted)
        if size <= room:
            taken |= wanted
            room -= size
    return [statements[at] for at in sorted(taken) if statements[at] is not task]


def _revisers(statements: list[Statement], at: int) -> list[int]:
    later = range(at + 1, len(statements))
    return [place for place in later if statements[place].may_revise(statements[at], place == at + 1)]


def _with_revisers(at: int, revisers: dict[int, list[int]]) -> set[int]:
    found = {at}
    for place in range(at, len(revisers)):
        if place in found:
            found.update(revisers[place])
    return found
