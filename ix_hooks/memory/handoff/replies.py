"""Reads from a reply what is still to do, what it asks, and whether it calls the work finished."""

import re
from functools import lru_cache

from ix_hooks.core.search.prose import is_question, sentences_of

_MOST = 8
_BULLET = r"\s*(?:[-*+•]|\d{1,2}[.)])\s+"
_HEADING = r"""(?ix) (?: ^ | (?<=[.!;]\ ) ) [\W\d]{0,6}?
    (?: (?:the|what(?:'s|\ is)?|here's\ what(?:'s|\ is)) \ )? (?: (?: still | left | yet
    | remains? ) \ to\ (?:do|be\ done|go|come|build|write|fix|implement)
    | still\ (?:open|missing|needed|left|pending|outstanding|failing)
    | not\ (?:yet\ )?(?:done|started|working)(?:\ yet)? | not\ yet
    | (?:suggested\ |recommended\ )?next(?:\ steps?|\ up|\ session|\ time)? | up\ next | remaining
    | remains | left | outstanding | pending | unfinished | to[-\ ]?dos?
    | open(?:\ (?:items|points|questions))? | follow[-\ ]?ups? | for\ (?:tomorrow|next\ time|later)
    | noch\ (?:offen|zu\ tun) | offen | nächste\ schritte | (?:il\ )?reste(?:\ à\ faire)?
    | prochaines\ étapes | pendientes? | falta | queda | próximos\ pas+os | da\ fare | manca
    | nog\ te\ doen | осталось |待办 | 剩余 | 下一步 | 还需要 | 残り | 残作業 | 次のステップ )
    (?: \ (?:work|tasks?|items?|steps?|issues?|(?:for|on|in|from|after|before)\ [^:.\n]{1,40})
    | \ \([^)\n]{1,40}\) )? [*_\ ]* (?: [:\uff1a] [*_\ ]* (?P<rest>.*) | $ )"""
# A sentence that says so in passing.
_IN_PASSING = r"""(?ix) \b
    (?: still\ (?:needs?|have\ to|has\ to|to\ (?:do|be|come|go)|missing|open|pending|fail(?:s|ing)?|left)
    | (?:haven't|hasn't|have\ not|has\ not|didn't|did\ not)
      \ (?:yet\ )?(?:started|touched|got(?:ten)?\ to|get\ to|finish(?:ed)?)
    | (?:not|n't)\ [^.]{0,50}\byet | remains?\ to\ be
    | (?:is|are)\ (?:still\ )?(?:left(?=[.!,]|\ for)|next|outstanding|unfinished)
    | next\ (?:step\ |up\ )?(?:is|would\ be|I(?:'ll|\ will|'d|\ need)|we(?:'ll|\ need))
    | what(?:'s|\ is)?\ (?:left|remains)\ is | that\ leaves | left\ to\ do
    | (?:I|we)\ stopped\ (?:at|before) | remains?(?=[.!]) ) \b | \b n?ot\ done \b"""
_NOTHING = r"(?i)\W*(?:none|nothing|n/a|no (?:more|further|open|remaining))\b"
_FINISHED = r"""(?ix) \b (?: all\ done
    | nothing\ (?:else\ |more\ )?(?:is\ )?(?:left|remains|remaining|outstanding|open)
    | (?:everything|all\ [\w\ -]{0,30})\ (?:is\ |are\ )?(?:now\ )?(?:done|complete|completed|finished)
    | that\ (?:completes|finishes|was\ the\ last)
    | (?:feature|work|task|migration)\ is\ (?:now\ )?(?:done|complete|finished)
    | no\ (?:remaining|open)\ (?:items|tasks|work) ) \b"""
_COURTESY = r"(?i)anything else|what (?:else|would you like|can I)|how can I|any (?:other )?questions"
_OFFER = r"(?i)\W*(?:(?:do you )?want me|would you like|shall I|should I also|need me)"


@lru_cache(maxsize=256)  # a record asks several times
def left_in(reply: str) -> list[str]:
    """List what is still to do: unchecked boxes, what stands under a heading, or else such sentences."""
    lines = without_code(reply).replace("\u2019", "'").split("\n")
    left = [
        found[1] for line in lines if (found := re.match(rf"(?:{_BULLET}|\s*)(?:\[ \]|☐|⬜) *(.+)", line))
    ]
    for place, line in enumerate(lines):
        if heading := re.search(_HEADING, line[:2000]):
            if heading["rest"]:
                left.append(heading["rest"])
            elif heading.start() == 0 or heading["rest"] is not None:
                left += _listed(lines[place + 1 :], is_heading=line.startswith(("#", "**")) or ":" in line)
    if not left:
        ending = sentences_of("\n".join(lines)[-1200:])
        ending = [each for each in ending if not says_finished(each)]
        left = [each for each in ending if re.search(_IN_PASSING, each) and not each.endswith("?")][-3:]
    items = (plain(re.sub(r"^\[ \] *", "", item)) for item in left)
    return list(dict.fromkeys(item for item in items if item and not re.match(_NOTHING, item)))[:_MOST]


def _listed(lines: list[str], is_heading: bool) -> list[str]:
    """Take the outer items of the list that begins here, or else a heading's first line."""
    items: list[str] = []
    depth = None
    for line in filter(str.strip, lines):
        indent = len(line) - len(line.lstrip())
        if depth is not None and indent > depth:
            continue
        if not (bullet := re.match(_BULLET, line)):
            if depth is None and is_heading and not line.startswith(("#", "|")):
                items.append(line)
            break
        depth = indent
        if not line[bullet.end() :].startswith(("[x]", "[X]", "✅", "~~")):
            items.append(line[bullet.end() :])
    return items


def question_in(reply: str) -> str:
    """Return the question that a reply ends with, unless it is only a courtesy."""
    for sentence in reversed(sentences_of(without_code(reply)[-600:])[-2:]):
        if is_question(sentence) and not re.search(_COURTESY, sentence):
            return plain(sentence)
    return ""


def is_offer(question: str) -> bool:
    """Say whether a question only offers more, so that the work does not wait for the answer."""
    return bool(re.match(_OFFER, question))


def says_finished(reply: str) -> bool:
    return bool(re.search(_FINISHED, reply))


def option_in(reply: str, label: str) -> str:
    """Return the option that a reply lists under a letter or a number."""
    start = rf"(?im)(?:^[-*#\s]*|(?<=[.:?;] ))\**\(?(?:option )?{re.escape(label)}\**[.:)\u2014 ]"
    for found in re.finditer(rf"{start}(?<!\w )[-*\u2014 ]*([^\n]+)", reply):
        if sentences := sentences_of(found[1]):
            return plain(sentences[0])
    return ""


def without_code(text: str) -> str:
    return re.sub(r"(?s)```.*?(?:```|\Z)", "…", text)


def plain(text: str) -> str:
    """Take out Markdown's emphasis, headings and bullets, which only cost room on one line."""
    return " ".join(re.sub(r"(?m)^\s*(?:#+|[-*+•]) +|\*\*(?=\w|`)|(?<=[^/\s])\*\*", "", text).split())
