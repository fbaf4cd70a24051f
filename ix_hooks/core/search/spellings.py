"""Chooses, for each word of a query, the one term under which a store holds it most.

"Rechnungen" alone shows no language, a short question may be Spanish or Portuguese, and "deployment" in a
French one is English. The store decides: it knows its languages, and how many texts hold each candidate.
"""

from __future__ import annotations

from ix_hooks.core.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ix_hooks.core.search.query import Query

    Count = Callable[[Iterable[str]], dict[str, int]]

_MAX_LANGUAGES = 3
# A language that fewer of the texts are in is not the user's, but that of something pasted.
_LEAST_SHARE = 0.01


def respell(query: Query, count: Count, size: int) -> None:
    """Change a query's terms to the store's. `count` says how many of its `size` texts hold each term."""
    words = terms.words_of(query.text)
    own = terms.language_of(words)
    if own == terms.ENGLISH:
        return
    languages = [language for language in dict.fromkeys((own, *_languages_held(count, size))) if language]
    candidates = _candidates(words, languages)
    held = count({term for group in candidates for term in group})
    chosen: dict[str, str] = {}
    for group in candidates:
        best = max(group, key=lambda term: held.get(term, 0))
        if best in held:
            chosen.update((term, best) for term in group if term in query.weights)
    weights: dict[str, float] = {}
    for term, weight in query.weights.items():
        term = chosen.get(term, term)
        weights[term] = max(weight, weights.get(term, 0))
    query.weights = weights
    query.pairs = {(chosen.get(first, first), chosen.get(second, second)) for first, second in query.pairs}


def _languages_held(count: Count, size: int) -> list[str]:
    from ix_hooks.core.search.languages import LATIN

    by_mark = {terms.mark_of_language(language): language for language in LATIN}
    held = count(by_mark)
    commonest = sorted(held, key=lambda mark: (-held[mark], mark))[:_MAX_LANGUAGES]
    return [by_mark[mark] for mark in commonest if held[mark] >= _LEAST_SHARE * size]


def _candidates(words: list[str], languages: list[str]) -> list[list[str]]:
    """List the terms that each word could have, those of the first language first."""
    groups: dict[tuple[str, str], list[str]] = {}
    for language in languages:
        for word, pieces in zip(words, terms.forms_by_word(words, language), strict=True):
            for forms in pieces:
                group = groups.setdefault((word, forms[-1]), [])
                group += [term for term in forms if term not in group]
    return [group for group in groups.values() if len(group) > 1]
