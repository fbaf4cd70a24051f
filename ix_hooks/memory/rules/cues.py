"""The words of a standing rule, and a quick look for them. `noticing` is slow to load, and decides."""

import re

from ix_hooks.memory.rules.own_words import own_sentences

# Verbs for how work is done.
PRACTICE = """use prefer avoid edit modify touch change alter commit push force-push force merge rebase
    squash amend deploy release publish install upgrade pin bump run write rewrite regenerate hand-edit delete
    ask test mock lint format reformat indent name prefix sign tag branch document vendor hardcode hard-code
    follow answer reply respond explain tell mention review"""
# Verbs that may as well say what the code at hand is to do.
OTHER = """add remove rename move put place keep leave make create open close check verify validate update
    include exclude import export call pass return raise throw catch swallow log print store save read load
    wrap quote escape set give show send start stop restart kill skip disable enable ignore suppress silence
    bypass assume guess trust rely depend introduce expose share copy paste build compile generate drop
    truncate reset revert overwrite stash stage work go do be let treat handle declare define annotate type
    comment sort list end begin specify provide apply clean back look search wait confirm get take try talk
    speak say cite link split group query access connect fetch pull activate execute invoke hit point mark
    convert cast mutate concatenate interpolate sleep retry block spawn allocate free lock unwrap panic
    switch replace double-check summarize summarise apologize apologise suggest propose stick consult
    report select round embed encode parse sanitize sanitise redact encrypt hash cache inline nest extend
    inherit override implement register configure upload download sync join filter fix rerun re-run"""
ADVERBS = "manually directly blindly just also only"
_AFTER_EVER = frozenset(f"{PRACTICE} {OTHER} {ADVERBS} be want".split())
_PHRASES = ("now on", " forward", "in this repo", ", never ")


def may_state_rule(prompt: str) -> bool:
    """Tell whether the user's own words have "never" or "always" before an order's verb, or a like phrase."""
    typed = " ".join(own_sentences(prompt)).lower().replace("**", "")
    following = re.findall(r"\b(?:never|always|ever) (?=([\w-]+))", typed)
    return not _AFTER_EVER.isdisjoint(following) or any(phrase in typed for phrase in _PHRASES)
