"""Decides whether a ranking is worth telling. Every text has a best match, even a thank-you.

The chance that the starts hold a file to change is a logistic function of a few signs.
`scripts/bench/fit_confidence.py` fits their weights, and must be run again when those of `rank.py` change.

The chance is not asked if the text names something: a path, a stack frame, a URL that the project serves, a
label that one file shows, or a definition that one file holds. Such a name must be in the prose and look like
code. It is qualified, has an inner capital or an underscore, is in backquotes with eight letters or more, or
is in Latin letters beside Chinese, Japanese, Korean or Thai. A generated file is a start only if it is named.
"""

from math import exp, log

from ix_hooks.graph.ranking.evidence import Candidate, Evidence
from ix_hooks.graph.ranking.task import SHOP_TERMS, Task
from ix_hooks.graph.ranking.terms import terms_of

WEIGHTS = {
    "base": -2.3,
    "terms together": 2.0,
    "best passage": 0.75,
    "path words": 0.95,
    "lead": 0.2,
    "length": -0.55,
    "shop talk": -1.64,
    "unknown terms": -0.56,
}
LEAST_CHANCE = 0.6
# A text this long matches something well by chance, so its starts must also hold this share of all the odds.
LONG, LEAST_ODDS = 500, 0.8
# The best file's lead is measured over the file in this place.
PACK = 10
# To be about a file, a text needs this many terms in one passage, and this share of its title's.
LEAST_TERMS, LEAST_SHARE = 3, 0.5
NO_MATCH = "the text names nothing in the project, and no definition matches enough of its words"


def doubt(task: Task, evidence: Evidence, starts: list[Candidate]) -> str:
    """Say why these files should not be offered. Empty if they should."""
    if len(task.text) >= LONG and _is_crowded(evidence, starts):
        return "too many files match about equally well"
    if evidence.named:
        return ""
    if _terms_together(task, evidence, starts) < 2 and not any("message" in one.signals for one in starts):
        return NO_MATCH
    if chance(signs(task, evidence, starts)) < LEAST_CHANCE:
        return "the text names nothing in the project, and no file matches it clearly enough"
    return ""


def chance(values: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(WEIGHTS[sign] * value for sign, value in values.items())))


def signs(task: Task, evidence: Evidence, starts: list[Candidate]) -> dict[str, float]:
    """Measure how well the starts match. A score cannot say, since each signal is a share of the best."""
    title = set(terms_of(task.title))
    scores = sorted((one.score for one in evidence.candidates.values()), reverse=True)
    scores += [0] * PACK  # for the files that match nothing
    passages = [passage[0] for one in starts for passage in one.passages[:1]]
    return {
        "base": 1,
        "terms together": log(1 + _terms_together(task, evidence, starts)),
        "best passage": log(0.1 + max(passages, default=0)),
        "path words": max(one.signals.get("path words", 0) for one in starts),
        "lead": scores[0] - scores[PACK - 1],
        "length": log(1 + len(set(terms_of(task.body)) - SHOP_TERMS)),
        "shop talk": len(title & SHOP_TERMS) / (len(title) or 1),
        "unknown terms": sum(evidence.words.count(term) == 0 for term in title) / (len(title) or 1),
    }


def _is_crowded(evidence: Evidence, starts: list[Candidate]) -> bool:
    """Tell whether other files come too close to the starts. A path in the text settles it."""
    if any("path" in one.signals for one in starts):
        return False
    total = sum(exp(one.score) for one in evidence.candidates.values())
    return sum(exp(one.score) for one in starts) < LEAST_ODDS * total


def _terms_together(task: Task, evidence: Evidence, starts: list[Candidate]) -> int:
    """Count the most of the text's telling terms that one passage of the starts holds."""
    terms = set(terms_of(task.body)) - SHOP_TERMS
    files = [evidence.ids[one.path] for one in starts if one.path in evidence.ids]
    return max((evidence.words.terms_together(file, terms) for file in files), default=0)


def is_task(task: Task, evidence: Evidence) -> bool:
    """Tell whether a text may be about the project at all, as a request for a poem is not."""
    terms = set(terms_of(task.title)) - SHOP_TERMS
    known = sum(evidence.words.count(term) > 0 for term in terms)
    return bool(evidence.named) or "\n" in task.body or (known >= 2 and 2 * known > len(terms))


def title_terms_in(task: Task, evidence: Evidence, path: str) -> int:
    """Count the most of the title's telling terms that one passage of a file holds."""
    if path not in evidence.ids:
        return 0
    return evidence.words.terms_together(evidence.ids[path], set(terms_of(task.title)) - SHOP_TERMS)


def is_about(task: Task, evidence: Evidence, path: str) -> bool:
    if "message" in evidence.candidates[path].signals:
        return True
    if title_terms_in(task, evidence, path) >= max(LEAST_TERMS, LEAST_SHARE * len(set(terms_of(task.title)))):
        return True
    # A heading may be short or loosely worded, and the text below it then has to match all the better.
    body = set(terms_of(task.body)) - SHOP_TERMS
    return evidence.words.terms_together(evidence.ids[path], body) >= 2 * LEAST_TERMS + len(body) // 20
