"""Tells a fix that every session needs, which is a way to run something, from one that is done once.

An edit or an install stays. A launcher, a variable, a folder, a service or a generator may be needed again.
Such a lesson gets a *usage*: its command without the particulars of one occasion. `upfront.py` gives it.
"""

import os
import posixpath
import re
from itertools import pairwise

from ix_hooks.core import git
from ix_hooks.lessons.causes import Cause
from ix_hooks.lessons.commands import Run, Shell, quoted
from ix_hooks.lessons.episodes import Attempt, Episode
from ix_hooks.lessons.lesson import BUILD, LINT, OTHER, TESTS, Lesson
from ix_hooks.lessons.upfront import is_in_powershell

MAX_LENGTH = 160
_LINTS = re.compile(
    r"lint|\b(?:ruff|black|mypy|pyright|flake8|type-?check|clippy|vet|fmt|format|prettier|rubocop|phpstan|"
    r"pre-commit|biome|noEmit)\b"
)
_BUILDS = re.compile(r"\b(?:build|compile|assemble|package|tsc|cmake|ninja|webpack)\b|^make(?: all)?$")
# What mends the machine, or one moment's state.
_ONE_OFF = ("git", "gh", "chmod", "chown", "kill", "pkill", "killall", "fuser", "createdb", "curl", "wget")
_SELECTORS = ("-k", "-t", "-m", "-run", "--tests", "--filter", "--grep")
# The file without which a tool has nothing to run.
_MANIFESTS = {
    "make": ("Makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "npm": ("package.json",),
    "npx": ("package.json",),
    "pnpm": ("package.json", "pnpm-lock.yaml"),
    "yarn": ("package.json", "yarn.lock"),
    "uv": ("pyproject.toml", "uv.lock"),
    "poetry": ("pyproject.toml", "poetry.lock"),
    "pipenv": ("Pipfile",),
    "bundle": ("Gemfile",),
    "cargo": ("Cargo.toml",),
    "mvn": ("pom.xml",),
    "docker": ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"),
}


def add_usage(lesson: Lesson, episode: Episode, worked: Run, cause: Cause) -> None:
    """Give a lesson its usage, if its fix will be needed again."""
    steps = [run for run in cause.steps if not _stays(run)]
    if not (steps or cause.is_variant) or worked.tool in _ONE_OFF or worked.prepares():
        return
    if any(run.is_inline or _is_throw_away(run, episode) for run in steps):
        return
    if any(bool(run.typed) != bool(worked.typed) or (run.typed and run.in_background) for run in steps):
        return  # they make no one line, in either shell
    parts = [_general_step(run) for run in steps]
    usage, instead = worked.joined([*parts, _general(worked, episode)]), _general(episode.run, episode)
    if usage != instead and len(usage) <= MAX_LENGTH and "…" not in usage and not worked.is_inline:
        lesson.job, lesson.usage, lesson.instead = _job_of(worked), usage, instead


def _stays(run: Run) -> bool:
    is_login = re.search(r"log ?in|auth|prune|clean", run.text())
    return run.installs() or run.handles_files() or run.tool in _ONE_OFF or bool(is_login)


def _is_throw_away(run: Run, episode: Episode) -> bool:
    return any(run.tool == posixpath.basename(path) for path in episode.scratch)


def _job_of(run: Run) -> str:
    text = " ".join([run.tool, *run.arguments])
    if _LINTS.search(text) and not run.is_runner():
        return LINT
    if run.is_test():
        return TESTS
    return BUILD if _BUILDS.search(text) else OTHER


def _general_step(run: Run) -> str:
    """Write a step so that it can stand before another command on a line."""
    text = " > ".join([run.whole_text(), *map(quoted, run.written[:1])])
    if run.in_background:
        return f"({text} &)"
    if not any(before.tool == "cd" for before in run.context):
        return text
    if run.typed:
        return f"pushd {text.removeprefix('cd ')}; popd"
    return f"({text})"


def _general(run: Run, episode: Episode) -> str:
    """Write a command without what is cosmetic, and without the files or tests that it was run on."""
    words = [*run.essential_start()]
    if _is_throw_away(run, episode) and len(run.launcher) > 1:
        words.pop()
    else:
        words += _general_arguments(run)
    return run.joined([*(each.text() for each in run.essential_context()), " ".join(map(run.spelt, words))])


def _general_arguments(run: Run) -> list[str]:
    if _job_of(run) not in (TESTS, LINT):
        return run.arguments
    kept = []
    for before, word in pairwise(["", *run.arguments]):
        if before in _SELECTORS or word.partition("=")[0] in _SELECTORS:
            continue
        is_path = bool(re.search(r"\w[/.]|::", word)) and not word.endswith("/...")
        is_name = run.is_runner() and not before.startswith("-")
        if word not in run.subjects() or "=" in word or not (is_path or is_name):
            kept.append(word)
    return kept[:-1] if kept[-1:] == ["--"] else kept


def files_needed(usage: str, root: str) -> str:
    """List, a line each, the project's files that a usage depends on.

    A path that is not there counts if git once had it: the transcript may be older than its removal.
    """
    paths: list[str] = []
    for run in _runs(usage):
        folder = "".join(before.words[1] for before in run.context if before.tool == "cd")
        manifests = [posixpath.join(folder, name) for name in _MANIFESTS.get(run.words[0], ())]
        paths += [path for path in manifests if os.path.exists(os.path.join(root, path))]
        named = [word for word in run.words if re.fullmatch(r"(?![/-])[\w./-]*\w[/.]\w[\w./-]*|\./\w+", word)]
        named = [posixpath.normpath(posixpath.join(folder, word)) for word in named]
        paths += [path for path in (folder, *named) if path and _is_or_was(root, path)]
    return "\n".join(dict.fromkeys(paths))


def _is_or_was(root: str, path: str) -> bool:
    if os.path.exists(os.path.join(root, path)):
        return True
    try:
        return bool(git.run(git.command(root, "rev-list", "-1", "HEAD", "--", path)))
    except git.GitError:
        return False  # no repository, or no commit


def _runs(line: str) -> list[Run]:
    return Shell(line, "/project", "/project", is_in_powershell(line)).runs


def takes_its_steps(lesson: Lesson, attempts: list[Attempt]) -> bool:
    """Say whether a session ran a step that the usage has before its command."""
    steps = {run.text() for run in _runs(lesson.usage)[:-1]}
    return any(attempt.run.text() in steps for attempt in attempts)


def is_contradicted(lesson: Lesson, attempts: list[Attempt], was_prepared: bool) -> bool:
    """Say whether a session's last word on a usage is that it fails, or that it is no longer needed.

    `was_prepared` says that its steps were taken in an earlier part of the session.
    """
    runs, plain = _runs(lesson.usage), _runs(lesson.instead)
    if not runs or not plain:
        return False
    steps = {run.text() for run in runs[:-1]}
    # An `export` may have been a call of its own.
    ways = {runs[-1].invocation(), Run(runs[-1].words, runs[-1].assignments, False).invocation()}
    verdict = False
    for attempt in attempts:
        run, failure = attempt.run, attempt.failure
        is_step = run.text() in steps
        is_followed = run.invocation() in ways and (was_prepared or not steps)
        if failure and (is_step or is_followed):
            verdict |= failure.is_of_start() or failure.signature == lesson.signature
        elif attempt.passed and is_step:
            was_prepared = True
        elif attempt.passed and is_followed:
            verdict = False
        elif attempt.passed and not was_prepared and run.invocation() == plain[-1].invocation():
            verdict |= not run.is_masked
    return verdict
