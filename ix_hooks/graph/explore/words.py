"""The definitions that a question in words, or a whole issue, is about."""

from functools import cache
from math import log

from ix_hooks.graph.explore.plan import Focus, Plan, encloses
from ix_hooks.graph.explore.traces import Frame, add_frame
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.ranking.confidence import LEAST_CHANCE, chance
from ix_hooks.graph.ranking.rank import RankedFile, Ranking
from ix_hooks.graph.ranking.task import SHOP_TERMS
from ix_hooks.graph.ranking.terms import terms_of

# How many definitions are shown of the best file, of the second, and so on.
DEFINITIONS = (3, 2, 1, 1, 1)
MAX_FILES = 8
# An issue often names where a fault shows and not where it lies, so the best file alone never answers it.
FILES_FOR_AN_ISSUE = 3
# A text of more words is a description, in which a name may be a mere example.
MAX_WORDS = 24
# The share of the budget for a weak match of a short question.
WEAK_SHARE = 0.15
# A file with less than this share of the best one's chance is only named, and with less still not even that.
LEAST_SHOWN, LEAST_NAMED = 0.015, 0.002
# Few words match much by chance, so for a short question the least share is higher.
LEAST_FOR_A_QUESTION = 0.1
# Beside a definition that the question names, a match of its other words must be this likely.
LEAST_BESIDE_NAMES = 0.15
MAX_TEXT = 16_000


class Relevance:
    """Weighs a line by the rare words that it shares with the question."""

    def __init__(self, graph: EmbeddedGraph, text: str) -> None:
        self._graph = graph
        self._title = set(terms_of(text[:200].partition("\n")[0]))
        self.terms = set(terms_of(text[:MAX_TEXT]))
        (self._files,) = graph.database.execute("SELECT count(*) FROM lengths").fetchone()
        self.weight = cache(self._weight)

    def _weight(self, term: str) -> float:
        rarity = log(1 + self._files / max(1, _files_with(self._graph, term)))
        return rarity * (2 if term in self._title else 1)

    def shared(self, text: str) -> set[str]:
        return self.terms.intersection(terms_of(text)) if self.terms else set()


def _files_with(graph: EmbeddedGraph, term: str) -> int:
    return int(graph.database.execute("SELECT count(*) FROM postings WHERE term = ?", (term,)).fetchone()[0])


def is_short(text: str) -> bool:
    return len(text.split(maxsplit=MAX_WORDS)) <= MAX_WORDS


def is_known(graph: EmbeddedGraph, word: str) -> bool:
    return any(_files_with(graph, term) for term in terms_of(word))


def add_matches(graph: EmbeddedGraph, plan: Plan, text: str, frames: list[Frame]) -> None:
    """Add the best definitions of the best files, with the marks of any `frames` that are among them."""
    ranking = Ranking(graph, text)
    files = ranking.files(MAX_FILES)
    if not files:
        return
    if plan.foci:
        _add_beside_names(graph, plan, files)
        return
    least, least_share = FILES_FOR_AN_ISSUE, LEAST_SHOWN
    if is_short(text):
        least, least_share = 1, LEAST_FOR_A_QUESTION
    best = max(file.chance for file in files) or 1
    for place, file in enumerate(files):
        share = file.chance / best
        symbols = _definitions(graph, file)
        shown = 0
        if place < len(DEFINITIONS) and (share >= least_share or place < least):
            shown = DEFINITIONS[place] if share > 0.2 else 1
        for number, symbol in enumerate(symbols[:shown]):
            weight = max(0.25, share**0.5)
            if not plan.foci:
                weight = 1
            elif number:
                weight *= 0.5
            plan.add(Focus(symbol, "words", weight))
        if share >= LEAST_NAMED:
            plan.others += symbols[shown : shown + 1]
    _add_frames(plan, frames)
    # Each file's best definition comes before any second one, since the budget may not hold them all.
    firsts = {focus.symbol.path: focus for focus in reversed(plan.foci)}
    plan.foci.sort(key=lambda focus: focus not in firsts.values())
    _judge(graph, plan, text, _doubt(ranking, text))


def _definitions(graph: EmbeddedGraph, file: RankedFile) -> list[Symbol]:
    """List a file's best definitions. A class gives way to its members, which say more in fewer lines."""
    symbols = file.symbols(graph) or list(filter(None, [graph.symbol(file.path)]))
    return [outer for outer in symbols if not any(encloses(outer, inner) for inner in symbols)] or symbols


def _add_beside_names(graph: EmbeddedGraph, plan: Plan, files: list[RankedFile]) -> None:
    named = [focus.symbol for focus in plan.foci]
    for file in files[:3]:
        fresh = [s for s in _definitions(graph, file) if all(_are_apart(s, other) for other in named)]
        for symbol in fresh[:1]:
            if file.chance >= LEAST_BESIDE_NAMES:
                plan.add(Focus(symbol, "words", 0.4))
            else:
                plan.others.append(symbol)


def _are_apart(one: Symbol, other: Symbol) -> bool:
    return (one.path, one.key) != (other.path, other.key) and not encloses(other, one)


def _add_frames(plan: Plan, frames: list[Frame]) -> None:
    """Add the innermost frame, and mark the others where they are shown anyway."""
    frames = [frame for frame in frames if not (frame.symbol.is_test or frame.symbol.is_generated)]
    places = {focus.place for focus in plan.foci}
    for frame in frames:
        if frame is frames[0] or (frame.symbol.path, frame.symbol.key) in places:
            add_frame(plan, frame, 0.3)


def _doubt(ranking: Ranking, text: str) -> str:
    """Give the ranking's doubt. It has none once a text names something, which an issue may do in passing."""
    if ranking.doubt or is_short(text) or chance(ranking.signs()) >= LEAST_CHANCE:
        return ranking.doubt
    return "the text names something in the project, but its other words match little"


def _judge(graph: EmbeddedGraph, plan: Plan, text: str, doubt: str) -> None:
    """Call a match weak if the ranking doubts it, and no definition holds most of the question's words.

    The ranking's doubt alone would not do: it is set for a hook, and doubts every question of two words.
    """
    wanted = set(terms_of(text[:MAX_TEXT]))
    wanted = wanted - SHOP_TERMS or wanted
    held = max((len(wanted & _terms_in(graph, focus.symbol)) for focus in plan.foci), default=0)
    plan.is_weak = plan.is_weak or bool(doubt and held < 0.7 * len(wanted))
    if not plan.is_weak:
        return
    if not is_short(text):
        plan.notes.append(f"Weak match: {doubt}.")
        return
    why = "these only share some words with the query"
    words = [word.strip(".,?!") for word in text.split()]
    if absent := [word for word in words if word.isalpha() and terms_of(word) and not is_known(graph, word)]:
        why += f", and the indexed code never says {', '.join(absent[:4])}"
    plan.notes.append(f"Weak match: {why}.")
    plan.share = WEAK_SHARE
    plan.others[:0] = [focus.symbol for focus in plan.foci[3:]]
    del plan.foci[3:]


def _terms_in(graph: EmbeddedGraph, symbol: Symbol) -> set[str]:
    lines = graph.text(symbol.path).split("\n")[max(0, symbol.start - 4) : symbol.end]
    return set(terms_of(" ".join([symbol.path, symbol.qualified, *lines])))
