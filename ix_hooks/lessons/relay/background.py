"""What the detached learner does with a relay. No hook waits for it.

With `IX_LESSONS_AUTO_PUBLISH`, it sends the lessons about errors that it has just learnt, and never earlier,
imported or hand-written ones. For a foreign lesson that was given, it reports once, with no text, that it
succeeded, or after an hour that it failed. A pause stops all of this. It never pulls.
"""

import json
import time

from ix_hooks.core import settings
from ix_hooks.core.context import notify
from ix_hooks.core.ids import mark_of
from ix_hooks.core.privacy.switches import learns_lessons
from ix_hooks.lessons.relay import mode, outbox, publishing
from ix_hooks.lessons.relay.outbox import Entry
from ix_hooks.lessons.schema import LESSONS

# An error that has not cleared may do so a prompt or two later, so the report of it waits.
GRACE = 3600


def newest_number() -> int:
    """Return the number of the newest lesson, by which later ones are known to be new."""
    return max((number or 0 for (number,) in LESSONS.rows("SELECT max(number) FROM lessons")), default=0)


def share(repository: str, session: str, after: int) -> None:
    """Send what this run learnt and this session tried, so switching auto-publish on sends no backlog."""
    if not (mode.is_network() and learns_lessons() and LESSONS.exists()):
        return
    relay, is_automatic = mode.relay_url(), settings.AUTO_PUBLISH.is_on()
    if is_automatic:
        _queue_lessons(relay, repository, after)
        _queue_outcomes(relay, session)
    where = "relay = ? AND state = 'waiting' AND due <= ? AND (? OR NOT automatic)"
    if problem := outbox.send(relay, outbox.read(where, relay, time.time(), is_automatic)):
        notify(f"the outbox waits: {problem}")


def _queue_lessons(relay: str, repository: str, after: int) -> None:
    withdrawn = {entry.content for entry in outbox.read("withdrawn")}
    for lesson in publishing.unpublished(repository, relay):
        if (lesson.number or 0) > after and lesson.source == "transcript" and lesson.signature:
            try:
                entry = publishing.draft(relay, lesson)
            except publishing.Unfit as error:
                notify(str(error))
            else:
                if entry.content not in withdrawn:
                    publishing.queue([entry._replace(automatic=True)])


def _queue_outcomes(relay: str, session: str) -> None:
    """Queue each outcome of a lesson once, and only for the relay that the lesson came from."""
    query = """SELECT lesson, min(event), max(steps IS NOT NULL)
        FROM trials JOIN failures USING (session, signature) JOIN pulled USING (lesson)
        WHERE session = ? AND given AND relay = ? AND state IN ('accepted', 'trusted') GROUP BY lesson"""
    for lesson, target, cleared in LESSONS.rows(query, session, relay):
        outcome, due = "failed", time.time() + GRACE
        if cleared:
            outcome, due = "succeeded", 0
        data = {"target_experience_id": target, "outcome": outcome}
        event, content = publishing.signed({"type": "outcome", "data": data}, []), mark_of(lesson, cleared)
        entry = Entry(event["id"], relay, "outcome", lesson, content, json.dumps(event), automatic=True)
        with LESSONS.writing() as database:
            if cleared:
                database.execute("DELETE FROM outbox WHERE content = ? AND NOT posted", (mark_of(lesson, 0),))
            if not outbox.entries(database, "relay = ? AND content = ?", relay, content):
                outbox.add(database, entry._replace(due=due))
