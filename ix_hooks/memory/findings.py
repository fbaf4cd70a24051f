"""Picks what the agent found out in mid-turn from among its narration, since a final reply often omits it."""

from ix_hooks.core.search.prose import Phrases, is_question, plain, sentences_of
from ix_hooks.memory.item import MID_TURN
from ix_hooks.memory.last_word.cues import doubts, recommends

# The characters of them all, and of one remark's. A long remark is mostly thinking aloud.
MAX_FINDINGS, _MAX_EACH = 1200, 500
_LEAST_WORDS = 5

_NARRATION = Phrases(
    """let me, lets, ill, i will, im going, i am going, i need, i want, i should, im now, now i, now let,
    now lets, now ill, now the, now for, now to, now add, now update, next, first, then, finally, time to,
    checking, looking, reading, running, searching, adding, updating, starting, writing, fixing, trying,
    verifying, creating, making, testing, building, wait, hmm, maybe, perhaps, or"""
)
_PROGRESS = Phrases(
    """tests pass, tests passed, test passes, all pass, all green, build succeeds, build passes,
    builds clean, builds cleanly, lint is clean, lint clean, full picture, clear picture, everything i need,
    what i need, good understanding, let me, ill"""
)
_DISCOVERIES = Phrases(
    """found, the cause, root cause, because, turns out, interesting, note, noting, noticed, important,
    the problem, the issue, the bug, the reason, culprit, that explains, which means, thats why, confirmed,
    silently"""
)


def with_findings(remarks: list[str], reply: str) -> str:
    """Put what the remarks found before the final reply, as one marked paragraph."""
    if findings := _findings_in(remarks, reply):
        return f"{MID_TURN} {' '.join(findings)}\n\n{reply}".rstrip()
    return reply


def _findings_in(remarks: list[str], reply: str) -> list[str]:
    """List the remarks' statements in order. If they do not all fit, discoveries and later ones are kept."""
    statements = dict.fromkeys(_statement(remark, reply) for remark in remarks)
    candidates = [statement for statement in statements if statement]
    kept = set()
    room = MAX_FINDINGS
    latest_first = candidates[::-1]
    for statement in sorted(latest_first, key=_is_discovery, reverse=True):
        if len(statement) <= room:
            kept.add(statement)
            room -= len(statement)
    return [statement for statement in candidates if statement in kept]


def _statement(remark: str, reply: str) -> str:
    """Return a remark's prose without its narration, or as many of those sentences as fit."""
    prose = "\n".join(remark.split("```")[::2])
    statement = ""
    for sentence in map(_without_plan, sentences_of(prose)):
        if _states(sentence) and sentence not in reply and len(statement) + len(sentence) < _MAX_EACH:
            statement = f"{statement} {sentence}".lstrip()
    return statement


def _without_plan(sentence: str) -> str:
    """Cut off the end of "the file is read twice, so I'll cache it"."""
    for joint in (", so ", "; ", " — ", " - ", ", and "):
        before, _, after = sentence.rpartition(joint)
        if before and _NARRATION.begin(plain(after)) and _PROGRESS.begin(plain(after)):
            return f"{before}."
    return sentence


def _states(sentence: str) -> bool:
    words = plain(sentence)
    if len(words.split()) < _LEAST_WORDS or is_question(sentence) or doubts(sentence):
        return False
    if _PROGRESS.occur_in(words) or recommends(sentence):  # which the turn may have gone on to reject
        return False
    return not _NARRATION.begin(words) or _DISCOVERIES.occur_in(words)


def _is_discovery(statement: str) -> bool:
    return _DISCOVERIES.occur_in(plain(statement))
