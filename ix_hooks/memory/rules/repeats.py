"""Tells whether instruction files already say what a memory says.

Both are reduced to their telling words, and those must be the same, in the same order. So "Do not modify
applied migrations" repeats "Never edit an applied migration", while any other name, number or negation makes
a difference. Saying a thing twice costs a line, and keeping back a correction costs far more.
"""

import re
from functools import cached_property

_NOT = "not"
_FILLER_WORDS = """a an the please always ever we you i our your my should must shall will do does is are be
    been has have that this these any all here important note remember also just really it its"""
_FILLERS = frozenset(_FILLER_WORDS.split())
_SYNONYMS = {
    **dict.fromkeys(("never", "no", "dont", "cannot", "avoid"), _NOT),
    **dict.fromkeys(("modify", "change", "touch", "alter"), "edit"),
    **dict.fromkeys(("prefer", "using"), "use"),
    "with": "use",
}
_NEGATIONS = r"\b(?:\w+n['\u2019]t|instead of|rather than)\b"
_PADDING = r"""(?x) \b (?: (?:in|for)\ this\ (?:repo|repository|project|codebase) | from\ now\ on
    | (?:make|be)\ sure\ to | ^(?:the\ )?user(?=\ prefers) ) \b"""
# The words of those two, and what synonyms become.
_REPLACEABLE = f"instead of rather than {_PADDING} {_NOT} edit use"
_WORD = r"[\w@$~/-]+(?:[.:+#][\w/-]+)*[+#%]*|[<>=]+"
_SENTENCE_END = r"(?<=[.!?;。])\s+"
_CLAUSE_END = r"[,:(]\s|\s[-\u2013\u2014(]+\s?|\s(?=because |since |so that )"
_CONDITIONS = ("unless", "except", "but", "if", "when", "only", "until")
_MOVABLE = ("for", "in", "before", "after", "when")
# Any other label may say what the sentence is limited to.
_LABELS = ("rule", "style", "convention", "warning", "critical", "tip")
_MAX_CLAUSES = 8


class Instructions:
    def __init__(self, texts: list[str]) -> None:
        self._texts = [text.casefold() for text in texts]

    def hold(self, text: str) -> bool:
        """Say whether every sentence of a text stands in the instructions."""
        if not self._may_hold(text.casefold()):
            return False
        sentences = [words for each in re.split(_SENTENCE_END, text.casefold()) if (words := _words(each))]
        return bool(sentences) and all(map(self._holds, sentences))

    @cached_property
    def _paragraphs(self) -> list[str]:
        return [paragraph for text in self._texts for paragraph in _paragraphs(text)]

    def _may_hold(self, text: str) -> bool:
        """Rule out most texts by one missing word, before a hook pays for compiling the patterns."""
        words = [word.removesuffix("s") for word in text.split() if word.isalpha() and word not in _FILLERS]
        telling = [word for word in words if word not in _SYNONYMS and word not in _REPLACEABLE]
        return any(self._texts) and all(any(word in each for each in self._texts) for word in telling)

    def _holds(self, words: list[str]) -> bool:
        clue = max((word for word in words if word not in _SYNONYMS.values()), key=len, default="")
        for paragraph in self._paragraphs:
            if clue in paragraph and any(_is_same(words, said) for said in _statements(paragraph)):
                return True
        return False


def _paragraphs(text: str) -> list[str]:
    """Join wrapped lines. An item of a list under "Don't:" gets that negation."""
    paragraphs: list[str] = []
    lead, is_open = "", False
    for line in map(str.strip, text.replace("\xa0", " ").split("\n")):
        is_item = line.startswith(("- ", "* ", "+ ", "|")) or line.partition(". ")[0].isdigit()
        if is_item:
            paragraphs.append(lead + line.lstrip("-*+|0123456789").removeprefix("."))
        elif is_open and line and not line.startswith("#"):
            paragraphs[-1] += f" {line}"
        elif line:
            paragraphs.append(line)
        is_heading = line.startswith("#") or (not is_item and line.rstrip("*").endswith(":"))
        if is_heading:
            lead = f"{_NOT} " if _NOT in _words(line.replace("don'ts", _NOT)) else ""
        is_open = bool(line) and not is_heading
    return paragraphs


def _statements(paragraph: str) -> list[list[str]]:
    """List what a paragraph states: each sentence, also without its label, reason or later clauses."""
    statements = []
    for sentence in re.split(_SENTENCE_END, paragraph):
        label, _, rest = sentence.replace("*", "").partition(": ")
        forms = [sentence]
        if rest and label.strip() in _LABELS:
            forms.append(rest)
        for form in forms:
            clauses = [_words(clause) for clause in re.split(_CLAUSE_END, form, maxsplit=_MAX_CLAUSES)]
            for end in range(1, len(clauses) + 1):
                if not any(word in _CONDITIONS for clause in clauses[end:] for word in clause):
                    statements.append([word for clause in clauses[:end] for word in clause])
    return statements


def _words(text: str) -> list[str]:
    text = re.sub(_NEGATIONS, _NOT, re.sub(_PADDING, " ", text))
    words = [word for word in re.findall(_WORD, text) if word not in _FILLERS and word != "-"]
    return [_SYNONYMS.get(word, word) for word in map(_singular, words)]


def _singular(word: str) -> str:
    if len(word) > 3 and word.isalpha() and word != "https" and word not in _CONDITIONS:
        return word.removesuffix("s")
    return word


def _is_same(ours: list[str], theirs: list[str]) -> bool:
    """Allow for a phrase that has moved from the end to the front, as "for Python" may."""
    if len(ours) != len(theirs):
        return False
    if ours[0] in _MOVABLE or theirs[0] in _MOVABLE:
        return any(ours[at:] + ours[:at] == theirs for at in range(len(ours)))
    return ours == theirs
