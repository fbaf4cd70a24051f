"""What the user's words between a failure and a success say about who fixed it.

No list of phrases is whole. So words that neither report nor instruct still leave a doubt, which only
evidence in the fix itself removes: see `causes.py`.

Only English is recognised.
"""

import re

from ix_hooks.core.markup import without_injected

_MAX_LENGTH = 4000
_CLAUSES = re.compile(r"[.!?](?:\s+|$)|[,;\n]|\s[-\u2013\u2014]+\s|\b(?:and|but|then|so|also|please)\b")
_DONE = (
    r"(?:\w{2,}ed|ran|set|reset|put|made|did|done|got|gave|brought|spun|took|freed|(?:re)?built|reran|wrote|"
    r"shut|threw|turned)"
)
# Past tenses that report no deed.
_ONLY_THOUGHT = (
    r"(?:need|want|ask|notic|wonder|expect|mention|suppos|assum|us|lik|prefer|look|check|tri|realis|realiz|"
    r"suspect|guess|hop|receiv|confus|surpris|worri|concern)(?:ed)?\b|got (?:an?|the same|this) "
)
_STATE = (
    r"(?:up|running|back|online|live|ready|fixed|resolved|sorted|started|restarted|installed|there|set|added|"
    r"connected|reachable|available|working|healthy|free|renewed|refreshed|in place|done|over|"
    r"gone|on)"
)
_REPORT = re.compile(
    # "I started it", "we've just added the key"
    rf"\b(?:i|we|ops|they|someone|admin)(?:'ve| have| had| has)?(?: (?:just|now|already|\w+ly|went ahead))* "
    rf"(?!{_ONLY_THOUGHT}){_DONE}\b|"
    # "added the key", "ok, just restarted it", "done"
    rf"^(?:(?:ok|okay|just|now|already|all|sorry|have) )*(?!{_ONLY_THOUGHT}|proceed|seed|feed|embed|speed|"
    rf"failed|agreed|approved|un(?!lock|block)|indeed|(?:re)?set |put |shut |did |got it){_DONE}\b|"
    # "Sam patched the data"
    rf"^\w+ (?:has |just )?(?!{_ONLY_THOUGHT})\w{{3,}}ed (?:it|the|our)\b|"
    # "vpn is up now", "it should work now", "the outage is over"
    rf"(?:\bis|\bare|'s|'re|\bbeen|\bcame|\bshould be)(?: (?:now|all|back))* {_STATE}"
    r"(?: (?:now|again|up|running|online)\b|$)|"
    r"(?:\bis|\bare|'s|\bhas|\bhave|\bshould|\bworks?|\bexists?)\b(?!.*\b(?:not|fail|broken)).* now$|"
    rf"\b(?:is|are|should) now\b|^(?:\w+ ){{1,2}}(?:up|back|running|started|installed|fixed)(?: now)?$|"
    r"\b(?:on|from) my (?:end|side)|\bmyself\b|\bby hand\b|\bforgot to\b|"
    r"\bi'm (?:back )?(?:on|logged|connected)"
)
_RETRY = re.compile(
    r"\b(?:again|re-?try|re-?run|once more|another (?:go|try|shot))\b|^(?:try|run)(?: it)? now"
)
_INSTRUCTION = re.compile(
    r"(?:(?:ok|okay|now|just|first|maybe|you|can|could|would|should|must|need|have|to|let's|i think|try) )*"
    r"(?:yes|yep|yeah|sure|go ahead|go for|do|fix|solve|sort|debug|investigate|look|find|figure|"
    r"handle|repair|"
    r"run(?:ning)?|us(?:e|ing)|install|start|restart|stop|kill|set|export|source|activate|add|create|make|"
    r"generate|regenerate|build|rebuild|change|edit|update|replace|remove|delete|rename|switch|pass|point|"
    r"default|return|import|copy)\b"
)


def _clauses(text: str) -> list[str]:
    said = without_injected(text[:_MAX_LENGTH]).lower().replace("\u2019", "'")
    return [clause for part in _CLAUSES.split(said) if (clause := " ".join(part.split()))]


def _is_instruction(clause: str) -> bool:
    return bool(_INSTRUCTION.match(clause)) and not _RETRY.search(clause)


def reports_a_fix(text: str) -> bool:
    """Say whether the user tells of something that they did, or that has changed around the project."""
    return any(_REPORT.search(clause) for clause in _clauses(text) if not _is_instruction(clause))


def instructs(text: str) -> bool:
    """Say whether the user tells the agent to do something, other than to try again."""
    return any(map(_is_instruction, _clauses(text)))


def asks_to_retry(text: str) -> bool:
    """Say whether the user begins by asking for another try, and so expects it to go differently."""
    for clause in _clauses(text):
        if _RETRY.search(clause):
            return True
        if _is_instruction(clause):
            return False
    return False
