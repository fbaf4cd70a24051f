"""A prompt as weighted search terms, and the passage of a text that shares most with it."""

from itertools import pairwise

from ix_hooks.core.search.common_words import COMMON, listed_among
from ix_hooks.core.search.terms import is_foreign, language_of, terms_by_word, terms_of, words_of

# Of a longer prompt, the beginning and the end are read: what stands between is usually pasted.
HEAD, TAIL = 3000, 1000
COMMON_WEIGHT, PART_WEIGHT = 0.3, 0.5
_LONGEST_QUESTION = 100  # in words
_QUESTION_WORDS = ("how", "what", "when", "where", "which", "who", "why", "did", "whats", "does", "should")
_RECALL_WORDS = frozenset(("remember", "remind", "recall", "earlier", "previous", "previously", "decided"))


class Query:
    """A prompt's terms. `weights` go by the words alone; a store multiplies them by each term's rarity."""

    def __init__(self, text: str) -> None:
        if len(text) > HEAD + TAIL:
            text = f"{text[:HEAD]}\n{text[-TAIL:]}"
        self.text = text
        self._words = words_of(" ".join(map(_without_folders, text.split())))
        self._language = language_of(self._words)
        by_word = terms_by_word(self._words, self._language)
        common = listed_among(COMMON, {term for terms in by_word for term in terms})
        if self._may_be_foreign():
            from ix_hooks.core.search.foreign_prompts import request_verb_terms

            common |= request_verb_terms(self._words)
        self.pairs = set(pairwise(terms[0] for terms in by_word if terms))
        self.weights = weigh(by_word, common)

    def is_question(self) -> bool:
        """Say whether it asks for something to be told, and not for work to be done."""
        words = [word.lower() for word in self._words]
        if not words or len(words) > _LONGEST_QUESTION:
            return False
        is_asked = "?" in self.text or "\uff1f" in self.text or words[0] in _QUESTION_WORDS
        if is_asked or self.asks_to_recall():
            return True
        if not self._may_be_foreign():
            return False
        from ix_hooks.core.search.foreign_prompts import opens_with_question_word

        return opens_with_question_word(self._words)

    def asks_to_recall(self) -> bool:
        return len(self._words) <= _LONGEST_QUESTION and not _RECALL_WORDS.isdisjoint(
            map(str.lower, self._words)
        )

    def _may_be_foreign(self) -> bool:
        return is_foreign(self._language) or not (self._language or self.text.isascii())

    def own_words(self) -> list[set[str]]:
        """Return the terms of the first and the last line, where a long prompt says what it wants."""
        lines = self.text.strip().split("\n")
        if len(lines) == 1:
            return []
        return [set(terms_of(line)) for line in {lines[0], lines[-1]}]


def weigh(by_word: list[list[str]], common: set[str]) -> dict[str, float]:
    """Weigh each term: a word of its own is worth most, then a part of a compound, then a common word."""
    weights: dict[str, float] = {}
    for terms in by_word:
        for place, term in enumerate(terms):
            weight = 1.0
            if term in common or is_slight(term):
                weight *= COMMON_WEIGHT
            if place > 0 or (len(terms) > 1 and not term.isascii()):
                weight *= PART_WEIGHT
            weights[term] = max(weight, weights.get(term, 0))
    return weights


def is_slight(term: str) -> bool:
    return term.isdigit() or (len(term) < 2 and term.isascii())


def _without_folders(word: str) -> str:
    """Keep only the end of an absolute path or a URL, since all of a user's begin alike."""
    bare = word.lstrip("`'\"(")
    if bare.startswith(("/", "~/", "https://", "http://")) and bare.count("/") > 2:
        return bare.rstrip("/`'\").,").rpartition("/")[2]
    return word


def best_window(words: list[list[str]], weights: dict[str, float], size: int) -> tuple[float, int, int]:
    """Find the `size` words whose distinct terms weigh most. Return the weight, the first and the last."""
    hits = [(place, term) for place, terms in enumerate(words) for term in terms if term in weights]
    best, weight, first = (0.0, 0, 0), 0.0, 0
    inside: dict[str, int] = {}
    for place, term in hits:
        inside[term] = inside.get(term, 0) + 1
        if inside[term] == 1:
            weight += weights[term]
        while hits[first][0] <= place - size or inside[hits[first][1]] > 1:
            left = hits[first][1]
            inside[left] -= 1
            if inside[left] == 0:
                weight -= weights[left]
            first += 1
        if weight > best[0] + 1e-9:
            best = (weight, hits[first][0], place)
    return best


def excerpt(text: str, weights: dict[str, float], limit: int) -> str:
    """Quote at most `limit` characters on one line, from the sentence in which the best passage begins."""
    words = text.split()
    whole = " ".join(words)
    if len(whole) <= limit:
        return whole
    language = language_of(words_of(whole))
    terms_of(whole, language)  # stems every word at once
    _, first, last = best_window([terms_of(word, language) for word in words], weights, max(1, limit // 9))
    start = first
    while start and first - start < limit // 20 and not words[start - 1].endswith((".", "!", "?", ":")):
        start -= 1
    offset = sum(len(word) + 1 for word in words[:start])
    if len(words[first]) > limit // 2:  # a script without spaces
        found = (at for term in weights if (at := words[first].find(term)) >= 0)
        offset = len(" ".join(words[:first])) + max(0, min(found, default=0) - limit // 4)
    elif len(" ".join(words[: last + 1])) < limit - 2:
        offset = 0
    last_gap = whole.find(" ", len(whole) - limit + 2)  # a later start would leave room unused
    if last_gap >= 0:
        offset = min(offset, last_gap + 1)
    piece = f"…{whole[offset:]}" if offset else whole
    if len(piece) <= limit:
        return piece
    cut = piece.rfind(" ", limit - 30, limit)
    if cut <= 0:
        cut = limit - 1
    return f"{piece[:cut]}…"
