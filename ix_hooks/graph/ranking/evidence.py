"""Gathers what speaks for each file. A signal is between 0 and about 1; `rank.py` weighs them."""

from math import log

from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking import callees, messages, pages
from ix_hooks.graph.ranking.frames import Place
from ix_hooks.graph.ranking.mentions import Mentions
from ix_hooks.graph.ranking.paths import is_aside, module_of
from ix_hooks.graph.ranking.task import SHOP_TERMS, Name, Task, is_specific
from ix_hooks.graph.ranking.terms import terms_of
from ix_hooks.graph.ranking.words import PASSAGE_LENGTH, Passage, Words

# How many files are scored passage by passage.
SHORTLIST = 40
# A file's second and third passages count for less, or the largest file would always win.
PASSAGE_SHARES = (1, 0.6, 0.4)
# With this many dependents, a file is as central as any.
CENTRAL = 150
# With this many references for each of its words, a file is all logic, and no data or documentation.
DENSE = 0.25
# The signals that are a share of the shortlist's best, or of this if it is more. A word that is in every
# path, as the project's name is, must not be scaled up to a full match.
RELATIVE = {"passage words": 1e-9, "title words": 1e-9, "path words": 0.8, "rare words": 0.5}


class Candidate:
    def __init__(self, path: str, is_generated: bool) -> None:
        self.path, self.is_generated = path, is_generated
        self.signals: dict[str, float] = {}
        self.score = 0.0
        # The definitions that the text points to, each with the strength of the pointer.
        self.pointed: list[tuple[float, Symbol]] = []
        self.passages: list[Passage] = []

    def note(self, signal: str, value: float) -> None:
        self.signals[signal] = max(self.signals.get(signal, 0), value)


class Evidence:
    def __init__(self, graph: EmbeddedGraph, task: Task) -> None:
        self._graph = graph
        self.words = Words(graph.database, task)
        self.ids = {path: file for file, path in self.words.paths.items()}
        self.candidates: dict[str, Candidate] = {}
        # The files that the author names outright, by path or by a definition that only they hold.
        self.named: list[str] = []
        self._mentions = Mentions(graph, list(self.ids))
        self._read_places(task)
        # Generated files follow all others, unless the text has their path.
        self.trailing = self.words.generated - set(self.named)
        self._read_names(task)
        self._read_pages(task)
        self.named = list(dict.fromkeys(self.named))
        for path in self.named:  # the fewer that are named, the more it means
            self._of(path).note("named", 1 / len(self.named))
        self._read_words(task)
        self._read_views()

    def unscored(self, path: str) -> Candidate:
        """Make a candidate of a file from beyond the shortlist."""
        candidate = Candidate(path, path in self.words.generated)
        if path in self.ids:
            candidate.passages = self.words.passage_scores(self.ids[path])
        return candidate

    def _of(self, path: str) -> Candidate:
        return self.candidates.setdefault(path, Candidate(path, path in self.words.generated))

    def _read_places(self, task: Task) -> None:
        frames: dict[str, float] = {}
        for place in task.places:
            file = self._mentions.file(place.path)
            if file is None:
                continue
            if place.depth is not None and (file.is_test or file.path in self.words.generated):
                continue
            if place.depth is None:
                self._point(place, file, "path", 0.3 if file.is_test else 1)
                self.named.append(file.path)
            elif file.path not in frames:
                frames[file.path] = 1 / (1 + len(frames))
                self._point(place, file, "frame", frames[file.path])
        self.named += list(frames)[:1]

    def _point(self, place: Place, file: Symbol, signal: str, value: float) -> None:
        self._of(file.path).note(signal, value)
        if (place.line or place.function) and (symbol := self._mentions.at(place, file)):
            self._of(file.path).pointed.append((value, symbol))

    def _read_names(self, task: Task) -> None:
        # A definition counts once, however many ways it is spelt.
        strengths: dict[str, dict[str, float]] = {}
        given = set(self.named)  # a path in the text settles which of several definitions is meant
        meant: list[tuple[float, Symbol]] = []
        for name in task.likely_names():
            parts = name.text.split(".")
            # `query.only.all` may name three things, but what qualifies a name is no further name.
            for end in range(len(parts), 0, -1):
                found, is_qualified = self._mentions.resolve(parts[:end])
                found = [symbol for symbol in found if symbol.path in given] or found
                by_path = {symbol.path: symbol for symbol in reversed(found)}
                for path, symbol in by_path.items():
                    strength = self._strength(name, parts[end - 1], is_qualified) / len(by_path)
                    strengths.setdefault(path, {}).setdefault(symbol.key, strength)
                    meant.append((strength, symbol))
                    if len(by_path) == 1 and _is_outright(name, parts[end - 1], is_qualified):
                        self.named.append(path)
                        if symbol.key:
                            self._of(path).pointed.append((1 + strength, symbol))
                if is_qualified:
                    break
        for path, by_key in strengths.items():
            self._of(path).note("name", log(1 + sum(by_key.values())))
        self._read_callees(callees.subjects(self._graph, meant, task.title_words))

    def _read_callees(self, subjects: list[tuple[float, Symbol]]) -> None:
        for strength, subject in subjects:
            if subject.path not in self.ids:
                continue
            for file, share in callees.called_by(self._graph, self.ids[subject.path], subject.key).items():
                if file in self.words.paths:
                    self._of(self.words.paths[file]).note("callee", strength * share)

    def _read_pages(self, task: Task) -> None:
        for lead in pages.leads(self._graph, self.words, task.text):
            self._of(lead.path).note(lead.signal, lead.value)
            if lead.is_outright:
                self.named.append(lead.path)
            if lead.symbol:
                self._of(lead.path).pointed.append((1 + lead.value, lead.symbol))

    def _read_views(self) -> None:
        """Credit the templates of the views that match best. One that shares no word is left out."""
        matching = [one for one in self.candidates.values() if one.passages]
        matching.sort(key=lambda one: -one.signals["passage words"])
        for place, view in enumerate(matching[:3], 1):
            for path in pages.templates_of(self._graph, view.path, view.passages[0][2]):
                if path in self.candidates:
                    self.candidates[path].note("rendered", 0.3 / place)

    def _strength(self, name: Name, last: str, is_qualified: bool) -> float:
        where = 0.2
        if name.in_title:
            where = 1
        elif name.in_prose:
            where = 0.6
        if is_qualified:
            return 2 * where
        if not (terms := terms_of(last)):
            return 0
        if not name.is_code:
            where /= 2
        return where * self.words.rarity(terms[0])

    def _read_words(self, task: Task) -> None:
        words = self.words
        body, title = self._file_scores(words.body), self._file_scores(words.title)
        rough = {words.paths[file]: score + title.get(file, 0) / 2 for file, score in body.items()}
        for path, candidate in self.candidates.items():
            rough[path] = rough.get(path, 0) + min(1, 0.2 + sum(candidate.signals.values()))
        self.rough_order = sorted(rough, key=lambda path: (is_aside(path) / 2 - rough[path], path))
        self.rough_order.sort(key=lambda path: path in self.trailing)
        shortlist = [path for path in self.rough_order[:SHORTLIST] if path not in self.trailing] + self.named
        files = [self.ids[path] for path in self.rough_order if path in self.ids]
        holders = messages.holders(self._graph.project.root, words, task.messages, files)
        for file, (share, line) in holders.items():
            if whole := self._graph.symbol(words.paths[file]):
                self._point(Place(whole.path, line, "", None), whole, "message", share)
                shortlist.append(whole.path)
        self.candidates = {path: self._of(path) for path in shortlist}
        indexed = {self.ids[path]: one for path, one in self.candidates.items() if path in self.ids}
        for file, candidate in indexed.items():
            candidate.passages = words.passage_scores(file)
            in_path = sorted(set(terms_of(module_of(candidate.path))))
            best = zip(PASSAGE_SHARES, candidate.passages, strict=False)
            candidate.signals |= {
                "file words": body.get(file, 0),
                "passage words": sum(share * passage[0] for share, passage in best),
                "title words": max((passage[1] for passage in candidate.passages), default=0),
                "path words": sum(words.title.get(t, 0) + words.body.get(t, 0) / 4 for t in in_path),
                "path covered": words.coverage(in_path),
                "rare words": words.rare_score(file),
                "logic": min(1, self._references(file) / (DENSE * (words.lengths[file] + PASSAGE_LENGTH))),
                "central": log(1 + self._dependents(file)) / log(1 + CENTRAL),
                "aside": is_aside(candidate.path) or candidate.path in self.trailing,
            }
        for signal, least in RELATIVE.items():
            top = max([least, *(candidate.signals[signal] for candidate in indexed.values())])
            for candidate in indexed.values():
                candidate.signals[signal] /= top

    def _file_scores(self, weights: dict[str, float]) -> dict[int, float]:
        """Score the files, as a share of the best that may lead."""
        scores = self.words.file_scores(weights)
        leading = (score for file, score in scores.items() if self.words.paths[file] not in self.trailing)
        top = max(leading, default=0) or 1
        return {file: min(1, score / top) for file, score in scores.items()}

    def _references(self, file: int) -> int:
        query = "SELECT count(*) FROM edges WHERE file = ?"
        return int(self._graph.database.execute(query, (file,)).fetchone()[0])

    def _dependents(self, file: int) -> int:
        query = f"""SELECT count(*) FROM (SELECT DISTINCT file FROM edges
            WHERE target_file = ? AND certain AND file != target_file AND +file IN (SELECT file FROM lengths)
            LIMIT {CENTRAL})"""
        return int(self._graph.database.execute(query, (file,)).fetchone()[0])


def _is_outright(name: Name, last: str, is_qualified: bool) -> bool:
    """Tell whether a name is surely meant. Common words mislead, and pasted code is full of other names."""
    if name.stands_out and not SHOP_TERMS.issuperset(terms_of(last)):
        return True
    return name.in_prose and (is_qualified or is_specific(last) or (name.is_quoted and len(last) >= 8))
