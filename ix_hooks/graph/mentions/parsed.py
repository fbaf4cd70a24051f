"""Finds what an extractor has passed over: a member that has no reference, or a module's name."""

import re
from collections import Counter, defaultdict
from operator import itemgetter

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.mentions import MEMBER, MODULE, NAME, word_of
from ix_hooks.graph.mentions.code import MEMBERS
from ix_hooks.graph.mentions.words import WORD, Words

_MODULE = re.compile(
    r"\n[ \t]*+(?:(?:from|import static|import|using|use) ([\w.:\\]++)(?! from|,)"
    r"|(?:package|namespace) [\w.]++)"
)
# A call, or the value in an attribute such as `#[arg(parser = read_size)]`.
_CALLED_OR_ASSIGNED = re.compile(rf"(?<![\w$.])({WORD})\(|= ({WORD})(?=\)\]|, \w+ = )")
_LINE = itemgetter(0)


def read_unreferenced(words: Words, code: str, facts: Facts, has_macros: bool) -> None:
    """Read `code`, which is the text without its strings and comments."""

    def without_module(statement: re.Match[str]) -> str:
        if statement[1]:
            words.add_string(statement[1], statement.start(1), MODULE)
        return " " * len(statement[0])

    code = _MODULE.sub(without_module, code)
    members = Counter(MEMBERS.findall(code))
    # What does not parse has no references at all, and nor has a macro's own syntax.
    has_gaps = facts.problem or has_macros
    referenced: defaultdict[str, set[int]] = defaultdict(set)
    for part in (facts, *facts.embedded.values()):
        for (name, _, _), sites in part.references.items():
            if (word := word_of(name)) in members or has_gaps:
                referenced[word].update(map(_LINE, sites))
    words.members.update(members.keys() & referenced.keys())
    # Counting is much cheaper than finding lines, and shows that most names have nothing left over.
    if doubted := {name for name, times in members.items() if times > len(referenced.get(name, ()))}:
        for member in MEMBERS.finditer(code):
            if member[1] in doubted and words.line_at(member.start()) not in referenced.get(member[1], ()):
                words.add(member[1], MEMBER, member.start())
    if has_gaps:
        for use in _CALLED_OR_ASSIGNED.finditer(code):
            name = use[1] or use[2]
            if words.line_at(use.start()) not in referenced.get(name, ()):
                words.add(name, NAME, use.start())
