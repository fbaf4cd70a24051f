"""Makes a lesson of an episode. The fix is only what the agent did: commands, and names of what it edited.

Nothing is taken from output but the error's line. File contents, here-documents, quoted arguments of over 60
characters and private text are not stored.
"""

import os

from ix_hooks.core.text import shorten
from ix_hooks.lessons.causes import MAX_FILES, Cause, cause_of, in_project
from ix_hooks.lessons.commands import Run, quoted
from ix_hooks.lessons.episodes import Check, Edits, Episode
from ix_hooks.lessons.equivalence import is_typo
from ix_hooks.lessons.lesson import Lesson
from ix_hooks.lessons.signature import MAX_LINE
from ix_hooks.lessons.usage import add_usage


def lesson_of(episode: Episode) -> Lesson | None:
    failure, failed, worked = episode.failure, episode.run, episode.success
    if not worked or not failure.is_specific() or is_typo(failed, worked):
        return None
    if not (cause := cause_of(episode, worked)):
        return None
    if not cause.edits:
        return _by_commands(episode, worked, cause)
    fix = "; ".join([f"edited {_files(cause.edits)}", *(f"ran `{run.text()}`" for run in cause.steps)])
    learned = f"Fixed when the agent {fix}. Then `{worked.whole_text()}` passed."
    place = "" if failure.is_of_environment() else failure.place
    return _lesson(episode, fix, learned, f"edit {' '.join(sorted(cause.edits))}", "edit", place)


def _by_commands(episode: Episode, worked: Run, cause: Cause) -> Lesson:
    fix = [_step_text(run, episode) for run in cause.steps]
    method = [" ".join([run.tool, *run.arguments]) for run in cause.steps]
    if cause.is_variant:
        fix.append(worked.whole_text())
        method.append(worked.invocation())
    shown = ", then ".join(f"`{text}`" for text in fix)
    if cause.is_variant:
        learned = f"{shown} worked where `{episode.run.whole_text()}` failed."
    else:
        # As it was first run, since whatever was added to it changed nothing.
        learned = f"After {shown}, `{episode.run.whole_text()}` worked."
    lesson = _lesson(episode, worked.joined(fix), learned, "; ".join(method), "command")
    add_usage(lesson, episode, worked, cause)
    return lesson


def _step_text(run: Run, episode: Episode) -> str:
    """Write a step, with the redirection that made the missing file, and a mark if it was left running."""
    made = [path for path in run.written if os.path.basename(path).lower() in episode.failure.line.lower()]
    text = " > ".join([run.whole_text(), *map(quoted, made[:1])])
    is_marked = run.in_background and not run.installs() and not run.typed
    return f"({text} &)" if is_marked else text


def _lesson(episode: Episode, fix: str, learned: str, method: str, tag: str, place: str = "") -> Lesson:
    lesson = Lesson(tried=fix, learned=learned, method=method, tags=(tag,), place=place, source="transcript")
    lesson.what = shorten(episode.failure.line, MAX_LINE)
    lesson.signature = episode.failure.signature
    return lesson


def lesson_of_check(check: Check) -> Lesson | None:
    """Make a lesson of which tests cover a change to some files."""
    edits = in_project(check.edits)
    if not edits or len(edits) > MAX_FILES:
        return None
    command = check.run.whole_text()
    return Lesson(
        what=f"Changing {_files(edits)}",
        tried=command,
        learned=f"After an edit to {_files(edits)}, the tests passed with `{command}`.",
        method=f"check {' '.join(sorted(edits))}",
        source="transcript",
        tags=("tests",),
    )


def _files(edits: Edits) -> str:
    return ", ".join(f"{path} ({', '.join(names[:3])})" if names else path for path, names in edits.items())
