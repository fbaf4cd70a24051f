"""What may use each definition without an edge: a few of its mentions, and the reason if there is one."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from ix_hooks.graph import languages
from ix_hooks.graph.query.completeness import unsearched_file, used_twin
from ix_hooks.graph.query.entry_points import why_run_unseen
from ix_hooks.graph.query.likelihood import Neighbours
from ix_hooks.graph.query.mentions import Mention, MentionRow, ranked, subjects_by_word, weighed
from ix_hooks.graph.query.symbols import Site, Symbol
from ix_hooks.graph.survey.catalogue import Catalogue

SHOWN = 3
# The likeliest are chosen from so many. A name such as `get` has thousands, and weighing them is slow.
_WEIGHED = 4
# Enough uses of a base's method, or of a constructor's class, to show that it is used.
_BORROWED_USES = 8
_ROWS = """SELECT name, path, is_test, is_generated, form, lines FROM mentions JOIN files ON id = file
    WHERE name = ? ORDER BY is_test, is_generated, path"""
_DEFINED = "SELECT name, path, line FROM symbols JOIN files ON id = file"


class Doubts(NamedTuple):
    reason: str  # a clause, such as "it is an entry point"
    mentions: list[Mention]
    has_more: bool


class UnseenUses:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._graph = catalogue, catalogue.graph
        self._neighbours = Neighbours(self._graph)
        self._defined = set(self._graph.database.execute(_DEFINED))
        self._stems = Counter(_stem(each) for each in catalogue.symbols if not each.key)
        self._unsearched_file = cache(unsearched_file)
        self._rows_by_file = cache(self._read_rows)

    def of(self, symbol: Symbol) -> Doubts:
        catalogue = self._catalogue
        uses = list(catalogue.direct_uses[symbol])
        guessed = {(site.path, site.line) for site in uses if not site.is_trusted}
        for base in catalogue.bases.get(symbol, ()):
            uses += catalogue.direct_uses[base][:_BORROWED_USES]
        if symbol.role == "constructor":
            owner = catalogue.around(symbol.path, symbol.key.rpartition(".")[0])
            uses += catalogue.direct_uses[owner][:_BORROWED_USES]
        subjects = subjects_by_word(self._graph, symbol, (), self._neighbours)
        found = weighed(symbol, subjects, self._nearest_first(symbol, list(subjects)), self._defined)
        others = (each for each in found if (each.path, each.line) not in guessed)
        mentions = {(each.path, each.line): each for each in islice(others, _WEIGHED)}
        likeliest = ranked(mentions.values(), symbol.path)[:SHOWN]
        return Doubts(self._reason(symbol, uses), likeliest, len(mentions) > SHOWN)

    def _reason(self, symbol: Symbol, uses: list[Site]) -> str:
        if reason := why_run_unseen(self._graph, symbol, uses):
            return f"it {reason}"
        if uses:
            return ""
        reasons = self._unsearched_file(self._graph, languages.source_language(symbol.path))
        if self._stems[_stem(symbol)] > 1:
            reasons = used_twin(self._graph, symbol) + reasons
        return "; ".join(reasons)

    def _read_rows(self, word: str) -> dict[str, list[MentionRow]]:
        files: dict[str, list[MentionRow]] = {}
        for row in self._graph.database.execute(_ROWS, (word,)):
            files.setdefault(row[1], []).append(row)
        return files

    def _nearest_first(self, symbol: Symbol, words: list[str]) -> Iterator[MentionRow]:
        """Begin with the files that use the class or the module around it, where a mention weighs most."""
        for word in words:
            if files := self._rows_by_file(word):
                related = self._neighbours.using(symbol.path, symbol.key.rpartition(".")[0])
                for path in sorted(files.keys() & related, key=lambda path: (files[path][0][2], path)):
                    yield from files[path]
                for path, rows in files.items():
                    if path not in related:
                        yield from rows


def _stem(symbol: Symbol) -> str:
    return symbol.path.rpartition(".")[0]
