"""Stores what a session's turns teach."""

import os
import time
from itertools import groupby

from ix_hooks.core.ids import mark_of
from ix_hooks.events.transcript import Turn
from ix_hooks.lessons import upfront, usage
from ix_hooks.lessons.distil import are_alike, merge
from ix_hooks.lessons.episodes import Attempt, Episode, Tracker
from ix_hooks.lessons.extract import lesson_of, lesson_of_check
from ix_hooks.lessons.lesson import Lesson, select
from ix_hooks.lessons.outcomes import evaluating, record_failure
from ix_hooks.lessons.writer import Writer, fingerprint, forgotten_error, prepare, writing


def learn_lessons(turns: list[Turn], repository: str, root: str) -> int:
    """Store what turns teach, and return how many lessons are new. A turn teaches only once."""
    added = 0
    for session, group in groupby(turns, lambda turn: turn.session):
        whole = list(group)
        if not (own := [turn for turn in whole if turn.steps]):
            continue
        # A transcript from another machine has its own idea of where the project lies.
        is_here = not own[0].directory or os.path.isdir(own[0].directory)
        tracker = Tracker(root if is_here else own[0].directory)
        tracker.follow(step for turn in whole for step in turn.timeline())
        moment = own[-1].time or time.time()
        _review_usages(tracker.attempts, session, repository, moment)
        if not tracker.episodes and not tracker.checks:
            continue
        with evaluating() as writer:
            new = []
            for episode in tracker.episodes:
                if not writer.is_marked(forgotten_error(session, episode.failure.signature)):
                    record_failure(writer, episode, session, repository, moment)
                    if _claim(writer, episode, session):
                        new.append(episode)
            for lesson in filter(None, (*map(lesson_of, new), *map(lesson_of_check, tracker.checks))):
                lesson.repository, lesson.created = repository, moment
                lesson.needs = usage.files_needed(lesson.usage, root)
                added += _keep(writer, prepare(lesson), session)
    return added


def _review_usages(attempts: list[Attempt], session: str, repository: str, moment: float) -> None:
    """Withdraw each usage that a later session contradicts. It comes back if it is learnt again."""
    if not attempts or not upfront.usages(repository):
        return
    with writing() as writer:
        for lesson in list(select(writer.database, repository, "AND usage != '' AND updated < ?", moment)):
            if writer.is_marked(mark_of("learnt", session, lesson.signature)):
                continue
            # Marked, because a later reading of the session no longer sees its first turns.
            prepared = mark_of("prepared", session, lesson.id)
            is_contradicted = usage.is_contradicted(lesson, attempts, writer.is_marked(prepared))
            if usage.takes_its_steps(lesson, attempts):
                writer.mark(prepared)
            if is_contradicted and writer.mark(mark_of("contradicted", session, lesson.id)):
                lesson.take_usage(Lesson())
                writer.save(lesson)


def _claim(writer: Writer, episode: Episode, session: str) -> bool:
    """Claim an episode, and say whether this is its first reading, which alone may teach.

    A later one begins further on, and no longer sees that the session wrote the faulty file itself.
    """
    mark = mark_of("judged", session, episode.failure.signature, episode.ended_by)
    return not episode.ended_by or writer.mark(mark)


def _keep(writer: Writer, lesson: Lesson, session: str) -> bool:
    is_forgotten = writer.is_marked(mark_of("forgotten", fingerprint(lesson)))
    if is_forgotten or not writer.mark(mark_of("learnt", session, lesson.signature or lesson.method)):
        return False
    kept = writer.duplicate_of(lesson)
    if not kept and lesson.signature:
        candidates = select(writer.database, lesson.repository, "AND signature = ?", lesson.signature)
        own = (other for other in candidates if other.repository == lesson.repository)
        kept = next((other for other in own if are_alike(other, lesson)), None)
    if not kept:
        writer.save(lesson)
        return True
    if not lesson.signature and lesson.updated >= kept.updated:  # the latest way to check a file
        kept.what, kept.tried, kept.learned = lesson.what, lesson.tried, lesson.learned
    merge(writer, kept, lesson)
    return False
