"""Has a turn's end learnt from: the transcript in the background, or at once what the host hands over."""

import os
import time

from ix_hooks import hosts
from ix_hooks.core.errors import Silence
from ix_hooks.core.jobs import Job
from ix_hooks.core.platform import deadlines
from ix_hooks.core.session import Session
from ix_hooks.events.event import SESSION_END
from ix_hooks.events.request import Request
from ix_hooks.features.memory import recent_transcripts

# A host that hands over its messages does not wait for the hook.
_SECONDS = 10


def learn_from_transcript(request: Request) -> str:
    """Start the job, and return the transcript's path."""
    event = request.event
    path = os.path.join(event.cwd, os.path.expanduser(event.transcript))
    if not os.path.isfile(path):
        raise Silence(f"there is no transcript at {event.transcript or '`transcript_path`'}")
    request_learning(path, request.directory, has_ended=event.kind == SESSION_END)
    recent_transcripts.note(request)
    return path


def request_learning(path: str, directory: str, has_ended: bool) -> None:
    """Start a transcript's job. If its session `has_ended`, a turn that it was cut off in is learnt too."""
    bookmarks = Session(f"transcript {path}")  # so that the job's files are pruned like a session's
    if has_ended:
        bookmarks.save("ended", b"%d" % (time.time() + 1))
    job = Job(bookmarks.directory, "learning", "ix_hooks.api.learning:learn_new_part", path)
    job.request(directory)


def learn_from_messages(request: Request) -> None:
    deadlines.postpone(_SECONDS)  # first, since loading the learners can take the hook's own second

    from ix_hooks.api.learning import learn_and_share, learn_in_session
    from ix_hooks.features.memory.access import access_of
    from ix_hooks.memory.exchanges import is_worth_keeping_unanswered
    from ix_hooks.memory.handoff.place import place_at

    event, access = request.event, access_of(request)
    host = hosts.load(event.host)
    turns = host.turns_in(event)
    scope = access.conversations if host.keeps_agents_apart else access.own
    if turns and event.kind == SESSION_END and is_worth_keeping_unanswered(turns[-1]):
        turns[-1].is_over = True
    # Only now is it known who began the last turn, so that is noted for the times that it comes again.
    if turns and not event.is_from_user:
        request.session.save(f"automatic-{turns[-1].time}", b"1")
    if turns:  # the host does not say, and the earlier turns keep the branch that they were learnt on
        turns[-1].branch = place_at(request.directory).branch
    for turn in turns:
        if request.session.has(f"automatic-{turn.time}"):
            turn.prompt = ""

    def work() -> str:
        learn_in_session(turns, access, scope, request.session, event.host)
        if not request.force:
            host.after_learning(event, turns)
        return event.session

    learn_and_share(access, work)
