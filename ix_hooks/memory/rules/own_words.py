"""Finds the sentences of a prompt that its author typed, as against those that were pasted or quoted.

A transcript does not mark a paste, so all that looks like one is left out.
"""

import re

from ix_hooks.core.markup import without_injected, without_private

# Stands where something was taken out. A sentence that holds it is not whole.
_GAP = "\0"
# How a host begins what it, or a model, has written in the user's name.
_NOT_TYPED = re.compile(
    r"(?i)\s*(?:implement the following plan|this session is being continued|base directory for this skill"
    r"|caveat:|you are (?:an?|the) |stop hook feedback|\[(?:subagent|cron|system|inter-session)|---\n)"
)
_FENCE = re.compile(r"(?s):?(?<!\s)\s*(```|~~~|\"\"\").*?(?:\1|\Z)")
_TAGGED = re.compile(r"(?s)<([A-Za-z][\w-]{0,40})(?:\s[^<>]{0,200})?>.*?</\1>")
_QUOTED = re.compile(
    r"\"[^\"]*\"|\u201c[^\u201d]*\u201d|\u00ab[^\u00bb]*\u00bb|\u201e[^\u201c]*\u201c"
    r"|`[^`\n]*`|(?<!\w)'[^\n]{0,400}?'(?!\w)"
)
# All that follows one of these is taken to be pasted: a heading, a ruler, a speaker, or an introduction.
_PASTE = re.compile(
    r"""(?imx) ^\#{1,6}\ | ^[-=_]{3,}\s*$ | ^[ \t]*[\u23fa\u23bf\u25cf] | \[pasted\ text
    | ^(?:assistant|claude|agent|system|user|human|error|warning|hint|traceback|subject)\b[^\n:]{0,30}:
    | \b(?:says?|said|wrote|writes|reads|states|told\ \w+|replied|suggest\w*|output|prints|comments?|review
        |feedback|following|translate|summari[sz]e|proofread|rewrite|here\ is|here's|readme|docs|text
        |message|prompt|sagt|schreibt|dit|dice|diz|zegt)\b[^\n:.]{0,60}:\s
    | :[ \t]*$"""
)
_OWN_LIST = re.compile(
    r"(?i)\W*(?:\w+ ){0,3}(?:rules?|remember|things?|from now on|going forward|preferences?)\W*"
)
_SET_OFF = (">", "  ", "\t", "|", "//", "/*", "#", "$ ", "+")
_BULLET = re.compile(r"^(?:[-*\u2022]|\d{1,2}[.)]) +")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)\s+")
_MAX_PROMPT = 20_000
# People seldom type more than this at a go, so of a longer text only the first paragraph counts.
_LONGEST_TYPED = 1500


def own_sentences(prompt: str) -> list[str]:
    if _NOT_TYPED.match(prompt):
        return []
    text = re.sub(r"(?i)<private", rf"{_GAP}\g<0>", prompt[:_MAX_PROMPT])
    text = without_injected(without_private(text))
    text = _TAGGED.sub(_GAP, _FENCE.sub("\n", text))
    text = _before_paste(_QUOTED.sub(_unless_a_name, text))
    if len(text) > _LONGEST_TYPED:
        text = text.strip().partition("\n\n")[0][:_LONGEST_TYPED].rpartition(". ")[0]
    lines = [_BULLET.sub("", line) for line in _unwrapped(text) if not line.startswith(_SET_OFF)]
    sentences = [sentence.strip() for line in lines for sentence in _SENTENCE_END.split(line)]
    return [sentence for sentence in sentences if sentence and _GAP not in sentence]


def _unless_a_name(quoted: re.Match[str]) -> str:
    """Keep a quoted name or command, as in "never run `make clean`", and take out quoted sentences."""
    if "\n" in quoted[0] or _SENTENCE_END.search(quoted[0]) or len(quoted[0].split()) > 6:
        return _GAP
    return quoted[0]


def _before_paste(text: str) -> str:
    for found in _PASTE.finditer(text):
        line_start = text.rfind("\n", 0, found.start()) + 1
        lead = _SENTENCE_END.split(text[line_start : found.end()])[-1]
        if not _OWN_LIST.fullmatch(lead):
            return text[: found.start()] + _GAP
    return text


def _unwrapped(text: str) -> list[str]:
    """Join a sentence that runs over a line's end, so that its second half is not read as an order."""
    lines: list[str] = []
    for line in text.split("\n"):
        is_unfinished = bool(lines) and (lines[-1][-1:].isalnum() or lines[-1].endswith(","))
        if is_unfinished and len(lines[-1]) > 50 and line[:1].islower():
            lines[-1] += f" {line}"
        else:
            lines.append(line.rstrip())
    return lines
