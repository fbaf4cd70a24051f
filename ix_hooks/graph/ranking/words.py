"""BM25 over the text index, for whole files and for their passages."""

import marshal
from collections import Counter
from functools import cache
from math import exp, log

from ix_hooks.core.sqlite import sqlite3
from ix_hooks.graph.ranking.task import Task
from ix_hooks.graph.ranking.terms import terms_of

# Code repeats its words more than prose does, so a count saturates later than with the usual 1.2.
K1, B = 2.0, 0.75
# A fixed typical length keeps one file's passages comparable with another's.
PASSAGE_LENGTH = 80
# The weight of a term that stands only in pasted code or output.
PASTED = 0.5
# Raising a term's rarity to this power leaves only the terms that a handful of files hold.
RARE_POWER = 4
# What a long text may cost: the terms that are counted, those that are scored, and their postings.
MAX_COUNTED, MAX_TERMS, MAX_POSTINGS = 300, 60, 10_000

# A passage's scores for the text and for the title, its key, and its length in terms.
Passage = tuple[float, float, str, int]


class Words:
    """The postings of one task's terms. Files are given by id."""

    def __init__(self, database: sqlite3.Connection, task: Task) -> None:
        self._database = database
        rows = database.execute("SELECT id, path, length FROM lengths JOIN files ON id = file").fetchall()
        marked = database.execute("SELECT path FROM files WHERE is_generated")
        self.generated: set[str] = {path for (path,) in marked}
        if self.generated.issuperset(path for _, path, _ in rows):
            self.generated.clear()  # a project of nothing else is about that
        self.paths: dict[int, str] = {file: path for file, path, _ in rows}
        self.lengths: dict[int, int] = {file: length for file, _, length in rows}
        average = sum(length for _, _, length in rows) / (len(rows) or 1) or 1
        self._damping = {file: K1 * (1 - B + B * length / average) for file, _, length in rows}
        self.count = cache(self._count)
        title, prose = set(terms_of(task.title)), set(terms_of(task.prose))
        body = Counter(terms_of(task.body))
        self._terms = set(body)
        weights = {}
        for term in sorted(body, key=lambda term: (term not in title, term not in prose))[:MAX_COUNTED]:
            if self.count(term):
                weights[term] = self.rarity(term) * (1 + log(body[term]))
                if term not in prose:
                    weights[term] *= PASTED
        self.postings: dict[str, dict[int, str]] = {}
        room = MAX_POSTINGS
        for term in sorted(weights, key=lambda t: (t not in title, -weights[t], t))[:MAX_TERMS]:
            if self.count(term) <= room or not self.postings:
                room -= self.count(term)
                query = "SELECT file, places FROM postings WHERE term = ?"
                self.postings[term] = dict(database.execute(query, (term,)))
        self.body = {term: weights[term] for term in self.postings}
        self.title = {term: self.rarity(term) for term in self.postings if term in title}
        self._rare = {term: self.rarity(term) ** RARE_POWER for term in self.postings if term in prose}

    def _count(self, term: str) -> int:
        """Count the files that hold a term."""
        query = "SELECT count(*) FROM postings WHERE term = ?"
        return int(self._database.execute(query, (term,)).fetchone()[0])

    def rarity(self, term: str) -> float:
        """Give the inverse document frequency, scaled to be 1 for a term that is in one file."""
        if not self.paths:
            return 0.0
        files = len(self.paths) + 1
        return log(files / (max(1, self.count(term)) + 0.5)) / log(files / 1.5)

    def file_scores(self, weights: dict[str, float]) -> dict[int, float]:
        scores: dict[int, float] = {}
        for term, weight in weights.items():
            for file, places in self.postings[term].items():
                count = len(places)
                scores[file] = scores.get(file, 0) + weight * count / (count + self._damping[file])
        return scores

    def rare_score(self, file: int) -> float:
        """Sum the author's rare words that a file holds. BM25 makes little of one mention in a long file."""
        return sum(weight for term, weight in self._rare.items() if file in self.postings[term])

    def coverage(self, terms: list[str]) -> float:
        """Give 1 if the text has all of a path's terms, and less the rarer those are that it lacks."""
        return exp(-sum(self.rarity(term) for term in terms if term not in self._terms) / 2)

    def passage_scores(self, file: int) -> list[Passage]:
        """List each passage that matches, best first."""
        (packed,) = self._database.execute("SELECT packed FROM passages WHERE file = ?", (file,)).fetchone()
        keys, lengths = marshal.loads(packed)
        damping = [0.0, *(K1 * (1 - B + B * length / PASSAGE_LENGTH) for length in lengths)]
        body, title = [0.0] * len(damping), [0.0] * len(damping)
        for term, weight in self.body.items():
            places, in_title = self.postings[term].get(file, ""), self.title.get(term, 0.0)
            for mark in set(places):
                number, count = ord(mark), places.count(mark)
                share = count / (count + damping[number])
                body[number] += weight * share
                title[number] += in_title * share
        rows = zip(body[1:], title[1:], keys, lengths, strict=True)
        return sorted((row for row in rows if row[0]), reverse=True)

    def terms_together(self, file: int, terms: set[str]) -> int:
        """Count the most of these terms that any one passage of a file holds."""
        marks = Counter(mark for term in terms for mark in set(self.postings.get(term, {}).get(file, "")))
        return max(marks.values(), default=0)
