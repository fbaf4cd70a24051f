"""Whether one memory may replace another: it says something else of the same subject."""

from functools import lru_cache

from ix_hooks.core.search.common_words import COMMON, listed_among
from ix_hooks.core.search.prose import Phrases, plain
from ix_hooks.core.search.query import COMMON_WEIGHT
from ix_hooks.core.search.terms import ENGLISH, terms_by_word, terms_of, words_of

# Longer texts say several things, so that words cannot tell whether they disagree.
_MAX_WORDS = 80
# The share of the shorter one's terms that the other must have, and with a word such as "now".
_ALIKE, _ALIKE_IF_CHANGED = 0.55, 0.4

_CHANGES = Phrases(
    """now, no longer, instead, anymore, any more, again, moved, switched, migrated, replaced, replaces,
    changed, upgraded, downgraded, renamed, raised, lowered, stopped, dropped, took over, never, not, without,
    since, jetzt, nun, maintenant, désormais, ahora, agora, ora, теперь"""
)
_ADDITIONS = Phrases("also, too, as well, in addition, additionally, auch, aussi, también, também, тоже")
# Two texts that name different members of a group are about different things.
_CONTRASTS = (
    "staging production prod development dev local sandbox",
    "frontend backend",
    "ios android linux macos windows",
    "minimum maximum",
    "read write",
    "import export",
    "upload download",
    "client server",
)


@lru_cache(maxsize=256)
def _weights(text: str) -> dict[str, float]:
    """Weigh the terms of a text's words, in order. A number is a value, and says nothing of the subject."""
    terms = [terms[0] for terms in terms_by_word(words_of(text)) if terms and not terms[0][0].isdigit()]
    common = listed_among(COMMON, terms)
    return {term: COMMON_WEIGHT if term in common else 1 for term in terms}


def replaces(newer: str, older: str) -> bool:
    if max(len(newer.split()), len(older.split())) > _MAX_WORDS or _ADDITIONS.occur_in(plain(newer)):
        return False
    new, old = _weights(newer), _weights(older)
    shared = new.keys() & old.keys()
    alike = sum(new[term] for term in shared)
    if alike <= COMMON_WEIGHT or _have_other_subjects(list(new), list(old)):
        return False
    share = alike / min(sum(new.values()), sum(old.values()))
    if _CHANGES.occur_in(plain(newer)) or (_has_number(newer) and _has_number(older)):
        return share >= _ALIKE_IF_CHANGED
    return share >= _ALIKE


def _have_other_subjects(new: list[str], old: list[str]) -> bool:
    """Tell "the billing database runs…" from "the forum database runs…" by how they begin."""
    if new[0] not in old and old[0] not in new:
        return True
    for group in _CONTRASTS:
        members = set(terms_of(group, ENGLISH))
        in_new, in_old = members.intersection(new[:2]), members.intersection(old[:2])
        if in_new and in_old and in_new.isdisjoint(in_old):
            return True
    return False


def _has_number(text: str) -> bool:
    return any(word[0].isdigit() for word in words_of(text))
