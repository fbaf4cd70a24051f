"""Notices a standing rule among the sentences that a user typed.

"Never" and "always" mostly describe a fault, so a rule must have the form of an order, with a verb that is
known. A missed rule costs little, since its exchange is recalled anyway. A false one interrupts the user.

Questions, one-off orders and descriptions ("it never returns") are passed over. A short paste that nothing
marks cannot be told from typing. In the 2,657 prompts (988 distinct) of the CLI history in
specstoryai/getspecstory, nothing is proposed. Those with a cue word state no standing rule (model-labelled),
so this measures false proposals and not missed ones.
"""

import re

from ix_hooks.memory.rules.cues import ADVERBS, OTHER, PRACTICE
from ix_hooks.memory.rules.languages import is_rule_in_another_language
from ix_hooks.memory.rules.own_words import own_sentences

MAX_RULES = 5
_SHORTEST, _LONGEST = 3, 60  # in words

_PRACTISE = f"(?:{'|'.join(PRACTICE.split())})(?![\\w'-])"
_ADVERB = "|".join(ADVERBS.split())
_VERB = f"(?:(?:{_ADVERB}) )?(?:{_PRACTISE}|(?:{'|'.join(OTHER.split())}) )"
_LEAD = r"""(?:(?:and|also|but|so|oh|ok|okay|no|yes|please|pls|btw|just|then|thanks|good|great|again|hey
    |remember(?: to| that)?|note|important|reminder|by the way|one more thing|in general
    |for the record|as a rule|(?:\w+ ){0,2}rule(?: [\w ]{1,25}(?=:))?
    |(?:make|be) sure (?:to|you)|i (?:want|need) you to|i'd like you to)\W+)*""".replace("\n    ", "")
_EVER = r"(?:never(?:,? ever)?|always|(?:don't|dont|do not) ever|under no circumstances)"
_HENCEFORTH = r"(?:from now on|from here on(?: out)?|(?:going|moving) forward|in (?:the )?future|henceforth)"
_HERE = r"(?:in|for|on) (?:this|our) (?:repo|repository|project|codebase|code base|team)"
_OCCASION = (
    r"(?:when(?:ever)? (?:you|\w+ing)|if you|every time you|before|after|in|for) [^,]{1,80}, (?:please )?"
)
_MUST = r"(?:should|must|need to|have to|are to)"
_SUBJECT = rf"(?:(?:we|you|let's)(?:'ll| will| {_MUST})? )?"
_NOT = r"(?:don't |dont |do not |no longer |stop |only |never |always )?"
_DONE = "edited|modified|changed|touched|committed|pushed|merged|deployed|written|checked in|hand-edited"

# Each is matched at the start of a sentence, after any `_LEAD`.
_PLAIN_ORDER = re.compile(rf"{_LEAD}{_EVER} {_VERB}")
_RULE = re.compile(
    _LEAD
    + "(?:"
    + "|".join(
        (
            rf"{_EVER} {_PRACTISE}",
            rf"{_OCCASION}{_EVER} {_VERB}",
            rf"(?:you {_MUST} {_EVER}|i never want you to|i don't ever want you to) {_VERB}",
            rf"we (?:{_MUST} )?{_EVER} (?!run into|get|test th|change th){_PRACTISE}",
            rf"{_HENCEFORTH}\W+{_LEAD}(?:{_OCCASION})?{_SUBJECT}{_NOT}{_VERB}",
            rf"{_HENCEFORTH}\W+(?:no |stop \w+ing|i (?:want|prefer)|(?:all|every|new) |[\w ]{{1,40}} must )",
            rf"(?:we )?{_NOT}{_VERB}.* {_HENCEFORTH}\W*$",
            rf"{_HERE}\W+(?:we (?:{_MUST} )?)?(?:{_EVER} (?!gets? )\w+(?<!ed|ng)(?<!s) |{_NOT}{_PRACTISE})",
            rf"we {_NOT}{_PRACTISE}.* {_HERE}\b",
            rf"{_PRACTISE}[^,]{{1,60}}, never ",
            rf"[\w ./*-]{{1,50}} (?:must|should) (?:never|always) be (?:{_DONE})\b",
        )
    )
    + ")"
)
# A rule may follow an order or a complaint in the same sentence.
_JOINT = re.compile(rf"(?i)(?:, and|, but|;| -+| ?\u2014|,(?= {_HENCEFORTH})) ?(?={_EVER}|{_HENCEFORTH})")
_ABOUT_CODE = re.compile(r"\b(?:should|must|will|would|can|could|make it|so that|to)\b")
_ONE_OFF = re.compile(
    r"\b(?:for now|right now|today|tonight|this time|yet|never mind|just kidding"
    r"|(?:this|the current) "
    r"(?:task|pr|session|ticket|change|fix|test|function|method|case|one|conversation))\b"
)
# It would mean nothing in another conversation.
_POINTS_BACK = re.compile(rf"(?:{_EVER}|{_HENCEFORTH}\W*) \w+ (?:it|that|this|them|those|these)(?: \w+)?\W*$")
_BUILD_ORDER = re.compile(
    rf"{_LEAD}(?:(?:can|could) you |let's )?(?:add|write|implement|create|make|build)\b"
)


def rules_in(prompt: str) -> list[str]:
    """List the standing rules that a prompt states, word for word."""
    rules = []
    is_specifying = False
    for sentence in own_sentences(prompt):
        if rule := _rule_in(sentence, is_specifying):
            rules.append(rule)
        is_specifying |= bool(_BUILD_ORDER.match(_plain(sentence)))
    return list(dict.fromkeys(rules))[:MAX_RULES]


def _rule_in(sentence: str, is_specifying: bool) -> str:
    """After "add a helper", an order such as "always return a list" is about that helper."""
    if "?" in sentence or not _SHORTEST <= len(sentence.split()) <= _LONGEST:
        return ""
    plain = _plain(sentence)
    if _ONE_OFF.search(plain) or _POINTS_BACK.search(plain):
        return ""
    if _RULE.match(plain) or is_rule_in_another_language(plain):
        return sentence
    if _PLAIN_ORDER.match(plain) and not is_specifying:
        return sentence
    first, *rest = _JOINT.split(sentence, maxsplit=1)
    if rest and not _ABOUT_CODE.search(_plain(first)) and _RULE.match(_plain(rest[0])):
        return rest[0]
    return ""


def _plain(sentence: str) -> str:
    return " ".join(sentence.lower().replace("\u2019", "'").replace("**", "").split())
