"""Merges lessons that say the same into one with a count. Nothing is ever glued together."""

import re
from collections import defaultdict
from operator import attrgetter

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein

from ix_hooks.core.ids import mark_of
from ix_hooks.core.search.terms import STOP_WORDS
from ix_hooks.lessons.lesson import Lesson, select
from ix_hooks.lessons.writer import Writer, fingerprint, writing

_NEAR = 80
# Stop words that turn a meaning round.
_MEANINGFUL = frozenset("no nor not don t cannot without before after on off up down only".split())  # noqa: SIM905
_FILLERS = frozenset(("run", "use", "try", "first", "simply", "fix", "fixed", "fixes", "command", "p", "y"))
_subject = attrgetter("signature", "place", "operator", "outcome")


def are_alike(one: Lesson, other: Lesson) -> bool:
    if _subject(one) != _subject(other):
        return False
    if one.method and other.method:
        return _say_the_same(one.method, other.method)
    is_same_problem = bool(one.signature) or _say_the_same(one.what, other.what)
    return is_same_problem and _say_the_same(one.learned, other.learned)


def _say_the_same(one: str, other: str) -> bool:
    """Compare word by word, since near is not enough: `install yaml` is near `install toml`."""
    first, second = _words(one), _words(other)
    if fuzz.ratio(" ".join(first), " ".join(second)) < _NEAR:
        return False
    only_first, only_second = set(first) - set(second), set(second) - set(first)
    if not all(_is_variant_of(word, only_second) for word in only_first):
        return False
    return all(_is_variant_of(word, only_first) for word in only_second)


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"\bpython3\b", "python", text.casefold()))
    return [word for word in words if word in _MEANINGFUL or not (word in STOP_WORDS or word in _FILLERS)]


def _is_variant_of(word: str, others: set[str]) -> bool:
    def is_near(other: str) -> bool:
        short, long = sorted((word, other), key=len)
        if long.removeprefix(short) in ("s", "es", "d", "ed", "ing"):
            return True
        has_same_letters = len(short) > 7 and sorted(short) == sorted(long)
        return has_same_letters and DamerauLevenshtein.distance(short, long) == 1

    return word.isalpha() and any(map(is_near, others))


def merge(writer: Writer, kept: Lesson, other: Lesson) -> None:
    """Fold `other`, which may or may not be stored, into `kept`."""
    if other.usage and other.updated >= kept.updated:
        kept.take_usage(other)
    kept.seen += other.seen
    kept.helped, kept.failed = kept.helped + other.helped, kept.failed + other.failed
    kept.created, kept.updated = min(kept.created, other.created), max(kept.updated, other.updated)
    kept.tags, kept.retired = (*kept.tags, *other.tags), kept.retired and other.retired
    writer.save(kept)
    if other.number:
        writer.remove(other)
        writer.mark(mark_of("merged", fingerprint(other)))
        query = "UPDATE OR IGNORE trials SET lesson = ? WHERE lesson = ?"
        writer.database.execute(query, (kept.id, other.id))


def distil(repository: str, dry_run: bool = False) -> list[tuple[Lesson, Lesson]]:
    """Merge lessons that are alike. Returns each that was merged away, with the one that was kept."""
    merged = []
    with writing() as writer:
        groups: dict[tuple[str, str], list[Lesson]] = defaultdict(list)
        for lesson in sorted(select(writer.database, repository), key=Lesson.rank, reverse=True):
            # Lessons that are alike begin alike, which spares comparing every pair.
            key = lesson.signature or " ".join(sorted(word[:3] for word in set(_words(lesson.what)))[:3])
            group = groups[lesson.repository, key]
            if kept := next((kept for kept in group if are_alike(kept, lesson)), None):
                merged.append((lesson, kept))
            else:
                group.append(lesson)
        if not dry_run:
            for lesson, kept in merged:
                merge(writer, kept, lesson)
    return merged
