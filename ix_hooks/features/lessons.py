"""What lessons add to a failure, to a prompt, and to the start of a session."""

from __future__ import annotations

import os

from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform import dirs
from ix_hooks.core.privacy.faults import find_faults
from ix_hooks.core.project import Project
from ix_hooks.core.text import shorten
from ix_hooks.events.event import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.event import Event
    from ix_hooks.events.request import Request
    from ix_hooks.lessons.lesson import Lesson

FOR_A_PROMPT = 2
NOTE = 48  # characters of a fix or an error, in the summary of a turn
WEEK = 7 * 86400


def _require_lessons(request: Request) -> None:
    if not os.path.exists(os.path.join(dirs.location("data"), "lessons.db")):
        raise Silence("no lesson has been learnt yet", "`ix-hooks learn` reads past transcripts")

    from ix_hooks.core.privacy.switches import is_paused

    if not request.force and not settings.LESSONS.is_on():
        raise Silence("lessons are switched off", "Set IX_LESSONS=on")
    if not request.force and is_paused():
        raise Silence("lessons are paused", "Run `ix-hooks lessons resume`")


def advice(request: Request) -> Reply:
    event = request.event
    _require_lessons(request)

    from ix_hooks.lessons.errors import find_failure, shows_failure

    if not event.failed and not (_may_hide_status(event) and shows_failure(event.output)):
        raise Silence("the command did not fail")
    if not (failure := find_failure(event.output)):
        raise Silence("the output names no error")

    from ix_hooks.lessons.match import for_failure

    found = for_failure(request.repository, failure)
    # A fix that is the very command that has just failed is no news.
    if not (lessons := [lesson for lesson in found if lesson.tried != (event.command.strip() or None)]):
        raise Silence(f"no lesson is about: {failure.signature}")
    return _give(request, lessons[:1], failure.signature)


def _may_hide_status(event: Event) -> bool:
    """Say whether a pipe may hide a failure. What `cat` or `grep` prints of an old log is none."""
    from ix_hooks.events.shell.effects import only_reads
    from ix_hooks.events.shell.line import Line

    commands = [each for each in Line(event.command[:20_000], event.is_powershell).commands if each.words]
    hidden = max((at for at, each in enumerate(commands) if each.after != "&&"), default=0)
    return not all(map(only_reads, commands[:hidden]))


def _require_unasked(request: Request) -> None:
    """Check all that may forbid a lesson which no failure has called for."""
    from ix_hooks.features.memory.access import require_recalling_agent

    require_recalling_agent(request)
    _require_lessons(request)


def _typed(request: Request) -> str:
    from ix_hooks.core.markup import without_injected, without_private

    return without_injected(without_private(request.event.prompt))


def lessons_for_prompt(request: Request) -> Reply:
    _require_unasked(request)

    from ix_hooks.lessons.match import for_prompt

    if not (lessons := for_prompt(request.repository, _typed(request))):
        raise Silence("no lesson bears on the prompt")
    return _give(request, lessons[:FOR_A_PROMPT], "")


def usages_for_prompt(request: Request) -> Reply | None:
    """Say how the tests, build or lint are run here, if the prompt asks that or asks to run them."""
    if not request.force and not settings.LESSONS_UP_FRONT.is_on():
        return None
    _require_unasked(request)

    from ix_hooks.lessons.asking import jobs_asked

    if not (jobs := jobs_asked(_typed(request))):
        return None

    from ix_hooks.lessons.upfront import for_jobs

    return _give_usages(request, for_jobs(request.repository, request.directory, jobs), "usage {} on request")


def opening_lessons(request: Request) -> Reply | None:
    """Say in one line how things are run here, where sessions have had to find that out again and again."""
    if not request.force and not settings.LESSONS_UP_FRONT.is_on():
        return None
    _require_unasked(request)

    from ix_hooks.lessons.upfront import recurring

    return _give_usages(request, recurring(request.repository, request.directory), "usage {}")


def usage_for_tests(request: Request) -> Lesson | None:
    """Find how the tests are really run here, if that was learnt and this session may have lessons."""
    try:
        _require_lessons(request)
        _require_unasked(request)
    except Silence:
        return None

    from ix_hooks.lessons.lesson import TESTS
    from ix_hooks.lessons.state import is_weaned
    from ix_hooks.lessons.upfront import for_jobs

    if is_weaned(request.event.session):
        return None
    return next(iter(for_jobs(request.repository, request.project.root, [TESTS])), None)


def _give_usages(request: Request, lessons: list[Lesson], stamp: str) -> Reply | None:
    from ix_hooks.lessons.block import fitting_usages, usage_block

    lessons = fitting_usages(_not_instructed(request, lessons), settings.LESSON_TOKENS.number())
    if not (lessons := [one for one in lessons if request.session.claim(stamp.format(one.id))]):
        return None
    context = usage_block(lessons)
    _try_out(request, lessons, "", context)
    return _reply(context, lessons, [f'"{shorten(lesson.usage, NOTE)}"' for lesson in lessons])


def _not_instructed(request: Request, lessons: list[Lesson]) -> list[Lesson]:
    """Drop the usages that CLAUDE.md or the like already holds."""
    if not lessons:
        return []

    from ix_hooks import hosts
    from ix_hooks.hosts.instruction_files import read_file
    from ix_hooks.lessons.upfront import is_held

    texts = hosts.load(request.event.host).instructions(request.directory, request.event.agent_type)
    instructions = "\n".join([*texts, read_file(os.path.join(request.directory, "AGENTS.md"))])
    return [lesson for lesson in lessons if not is_held(lesson.usage, instructions)]


def _give(request: Request, lessons: list[Lesson], signature: str) -> Reply:
    from ix_hooks.lessons.block import block, fitting

    event, tokens = request.event, settings.LESSON_TOKENS.number()
    # One that came with the prompt is said again when its error does come: that is when it is needed.
    stamp, call = "lesson {}", None
    if signature:
        stamp += " for its error"
        if event.failed:
            call = event.call
    lessons = [one for one in fitting(lessons, tokens) if request.session.claim(stamp.format(one.id), call)]
    if not lessons:
        raise Silence("the lesson has been given in this session, or IX_LESSONS_MAX_TOKENS leaves no room")
    context = block(lessons, tokens)
    _try_out(request, lessons, signature, context)
    return _reply(context, lessons, [_gist(lesson) for lesson in lessons])


def _try_out(request: Request, lessons: list[Lesson], signature: str, context: str) -> None:
    """Note a trial of each lesson, and withhold them all from a session in the control group.

    Only a trial with a signature is ever scored, so a lesson loses nothing by preventing its error.
    """
    from ix_hooks.lessons import state

    event = request.event
    is_given = request.force or not state.is_weaned(event.session)
    if event.session and not request.force:
        size = len(context) // len(lessons)
        for lesson in lessons:
            request.session.claim(f"lesson {lesson.id}")
            state.note_trial(event.session, signature, lesson.id, request.repository, is_given, size)
    if not is_given:
        raise Silence("this session goes without lessons, for comparison", "IX_LESSONS_WEANING=0 ends that")


def _gist(lesson: Lesson) -> str:
    fix = lesson.tried if lesson.source == "transcript" else lesson.learned
    return f'"{shorten(" ".join(fix.split()), NOTE)}" for "{shorten(" ".join(lesson.what.split()), NOTE)}"'


def _reply(context: str, lessons: list[Lesson], gists: list[str]) -> Reply:
    noun = "lesson" if len(gists) == 1 else "lessons"
    note = f"gave the {noun} {' and '.join(gists)}"
    return Reply(context=context, note=note, quotes=tuple(lesson.id for lesson in lessons))


def weekly_digest(request: Request) -> Reply | None:
    if not settings.DIGEST.is_on() or find_faults():
        return None
    _require_lessons(request)

    from ix_hooks.core.stamps import Stamps

    stamps = Stamps(Project(request.repository), request.force)
    # A week without news is looked at again the next day, and not at every start.
    if stamps.recent("digest", WEEK) is not None or stamps.recent("no-digest", WEEK / 7) is not None:
        return None

    from ix_hooks.lessons.reports import digest, digest_lines

    lines = digest_lines(digest(request.repository))
    if not lines:
        stamps.write("no-digest")
        return None
    stamps.write("digest")
    ending = "To stop this: ix-hooks config lessons_digest off"
    return Reply(message="\n".join([f"[ix] {lines[0]}", *lines[1:], ending]))
