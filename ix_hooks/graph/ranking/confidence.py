"""Decides whether a ranking is worth telling. Every text has a best match, even a thank-you."""

from ix_hooks.graph.ranking.evidence import Evidence
from ix_hooks.graph.ranking.task import SHOP_TERMS, Task
from ix_hooks.graph.ranking.terms import terms_of

# The least chance that the right file is among the starts.
LEAST_CHANCE = 0.85
# Without a name to go by, one passage must hold this many of the task's terms, and this share of its title's.
LEAST_TERMS, LEAST_SHARE = 3, 0.5


def doubt(task: Task, evidence: Evidence, starts: list[tuple[str, float]]) -> str:
    """Say why these files, each given with its chance, should not be offered. Empty if they should."""
    if evidence.named:
        return ""
    if not any(is_about(task, evidence, path) for path, _ in starts):
        return "the text names nothing in the project, and no definition matches enough of its words"
    if sum(chance for _, chance in starts) < LEAST_CHANCE:
        return "too many files match about equally well"
    return ""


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
