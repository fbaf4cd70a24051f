"""The programs and templates in which an edit may be wanting, and a quick way to those that hold a word.

Tests are left out: they repeat themselves by design, and the agent is about to run them.
"""

from collections.abc import Iterable
from functools import cache, cached_property

from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.ranking.terms import terms_of
from ix_hooks.graph.warnings.code import Code
from ix_hooks.graph.warnings.survey import Survey, is_template

# The word index lacks the longest templates and what is not mapped yet, so up to this many of them are read.
MAX_READ = 600
# What is in more files than this is everyday code.
_MAX_HOLDERS = 40
_POSTINGS = "SELECT path FROM postings JOIN files ON id = file WHERE term = ?"
_UNINDEXED = "SELECT path FROM files WHERE NOT is_test AND id NOT IN (SELECT file FROM lengths)"


def family(path: str) -> str:
    """Name the files among which code may be copied."""
    return languages.source_language(path) or kinds.ending_of(path)


def _is_compared(path: str) -> bool:
    if path.endswith((".ipynb", ".md")):
        return False
    return (languages.is_program(path) or is_template(path)) and not is_test(path)


class Corpus:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.changed = [
            path for path in survey.changes if _is_compared(path) and survey.is_kept_by_hand(path)
        ]
        self.now = cache(lambda path: Code(path, survey.text(path)))
        self.before = cache(lambda path: Code(path, survey.before(path)))
        self._indexed_under = cache(lambda term: {path for (path,) in survey.rows(_POSTINGS, term)})
        self._read_with = cache(lambda word: {path for path in self._read if word in survey.text(path)})
        self.naming = cache(self._naming)

    @cached_property
    def _read(self) -> list[str]:
        templates = sorted(path for (path,) in self.survey.rows(_UNINDEXED) if is_template(path))
        others = filter(_is_compared, [*sorted(self.survey.unmapped), *templates])
        return [*self.changed, *list(others)[:MAX_READ]]

    def may_hold(self, words: Iterable[str], like: str = "") -> list[str] | None:
        """List the files that may have all of some words, or give None if they are too many.

        `like` is a file of the only family that is wanted.
        """
        words = set(words)
        terms = {term for word in words for term in terms_of(word)[:1]}
        if not terms:
            return None
        paths = set.intersection(*map(self._indexed_under, terms))
        paths |= set.intersection(*map(self._read_with, words))
        if like:
            paths = {path for path in paths if family(path) == family(like)}
        if len(paths) > _MAX_HOLDERS:
            return None
        paths = {path for path in paths if all(word in self.survey.text(path) for word in words)}
        return sorted(path for path in paths if _is_compared(path) and self.survey.is_kept_by_hand(path))

    def _naming(self, word: str) -> list[str] | None:
        """List the files whose code has a word, or give None if they are too many."""
        if (paths := self.may_hold([word])) is None:
            return None
        return [path for path in paths if word in self.now(path).vocabulary]

    def definitions(self, code: Code) -> list[Definition]:
        return self.survey.definitions(code.path, code.text)
