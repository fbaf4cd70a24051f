"""The lessons that are given before their failure: how this project's tests, build and lint are run.

A command is left out if the host's instruction files hold it, if a script, folder or manifest that it needs
is gone, or if a later session showed that it fails or is not needed. So is one whose lesson is retired, or
came from a relay or an import. A prompt that asks how to run the tests gets it after one occurrence.
"""

import os
import re

from ix_hooks.lessons.lesson import BUILD, LINT, OTHER, TESTS, Lesson, select
from ix_hooks.lessons.schema import LESSONS

# In how many sessions a lesson must have been learnt to open the next, by its job. The first matter most.
SESSIONS = {TESTS: 2, BUILD: 2, LINT: 2, OTHER: 3}


def recurring(repository: str, root: str) -> list[Lesson]:
    """Find for each job the usage that keeps being needed."""
    lessons = [lesson for lesson in usages(repository) if lesson.seen >= SESSIONS[lesson.job]]
    return _best(lessons, list(SESSIONS), root)


def for_jobs(repository: str, root: str, jobs: list[str]) -> list[Lesson]:
    """Find the usages for jobs that were asked about. One occurrence is enough for that."""
    return _best(usages(repository), jobs, root)


def usages(repository: str) -> list[Lesson]:
    if not LESSONS.exists():
        return []
    with LESSONS.reading() as database:
        rest = "AND usage != '' AND operator = '' AND NOT retired"
        return list(select(database, repository, rest))


def _best(lessons: list[Lesson], jobs: list[str], root: str) -> list[Lesson]:
    """Pick one for each job: the last that was needed, since a project changes how it is run."""
    latest: dict[str, Lesson] = {}
    for lesson in sorted(lessons, key=lambda lesson: (lesson.seen > 1, lesson.updated)):
        if lesson.job in jobs and _has_its_files(lesson, root):
            latest[lesson.job] = lesson
    return [latest[job] for job in jobs if job in latest]


def _has_its_files(lesson: Lesson, root: str) -> bool:
    return all(os.path.exists(os.path.join(root, path)) for path in lesson.needs.splitlines())


def is_held(usage: str, instructions: str) -> bool:
    """Say whether the agent's instructions give every command of a usage."""
    text = _words(instructions)
    commands = [part for part in re.split(" && |; ", usage) if not part.lstrip("(").startswith("cd ")]
    return all(_words(command.removeprefix("export ")) in text for command in commands)


def is_in_powershell(usage: str) -> bool:
    """Tell a usage that was learnt in PowerShell. One without any of these signs reads the same in both."""
    return bool(re.search(r"(?i)^& |\$env:|; |[\w.]\\[\w.]|\.exe\b", re.sub(r"'[^']*'", "", usage)))


def _words(text: str) -> str:
    """Put a space around each word, and drop the marks that prose or a shell puts beside a command."""
    words = (word.rstrip(".:").removeprefix("./") for word in re.split(r"[\s`'\"(),;&*|]+", text))
    return f" {' '.join(filter(None, words))} "
