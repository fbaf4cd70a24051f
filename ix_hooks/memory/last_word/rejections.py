"""Whether a prompt names the very thing that an item ruled out, or put up for a decision.

"Add a SendGrid webhook" shares one word with "we left SendGrid", which would count for little otherwise.
"""

from ix_hooks.core.search.prose import plain, sentences_of
from ix_hooks.core.search.terms import terms_of, words_of
from ix_hooks.memory.item import Item
from ix_hooks.memory.last_word import cues

# What stands right before the thing that is ruled out.
_MARKERS = """never use, never, dont use, do not use, not use, cannot use, cant use, no more, no, not, avoid,
    instead of, rather than, stop using, stopped using, we left, moved off, away from, drop, dropped, rip out,
    ditch, ditched, gone off, no longer use, without"""
# The part of a long text that is read, since the rest of a prompt is usually pasted.
_READ = 1500


def rules_out(item: Item, rare: set[str]) -> bool:
    """`rare` holds the prompt's terms that few other items have."""
    text = plain(item.text[:_READ])
    for marker in _MARKERS.split(","):
        for following in text.split(f" {marker.strip()} ")[1:]:
            if rare.intersection(terms_of(following.partition(" ")[0])[:1]):
                return True
    sentences = sentences_of(item.reply[:_READ])
    has_proposal = cues.proposes(" ".join(sentences))
    for sentence in sentences:
        words = words_of(sentence)
        is_option = words and len(words[0]) == 1 and cues.chosen_label(sentence)
        is_proposal = has_proposal and cues.proposes(sentence)
        if not (is_option or is_proposal):
            continue
        names = [word for word in words if not word.islower() and not word.isupper()]
        if not rare.intersection(terms_of(" ".join(names))):
            continue
        if is_proposal or cues.is_open(item.reply):
            return True
    return False
