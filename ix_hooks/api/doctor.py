"""The checks of `ix-hooks doctor`. They repair nothing."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from ix_hooks import __version__, hosts
from ix_hooks.api.records.project import unread
from ix_hooks.core import causes, config, context, git, settings
from ix_hooks.core.disk import Unreadable
from ix_hooks.core.errors import IxError
from ix_hooks.core.findings import FAIL, OK, WARN, Finding
from ix_hooks.core.ix.health import backend_health
from ix_hooks.core.platform import dirs, find_program
from ix_hooks.core.privacy.faults import CONSEQUENCE, find_faults
from ix_hooks.core.project import Project
from ix_hooks.core.text import count
from ix_hooks.graph import languages
from ix_hooks.graph.index import store
from ix_hooks.graph.index.background import map_job
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.status import stale_files, status
from ix_hooks.graph.verify.gaps import blind_spots
from ix_hooks.hosts.installing import entry_point, entry_point_directory, hook_programs, starts
from ix_hooks.lessons.relay import health as relay_health
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory import background
from ix_hooks.memory.documents import document_scopes
from ix_hooks.memory.embeddings.checks import findings as embedding_findings
from ix_hooks.memory.schema import MEMORY
from ix_hooks.memory.scopes import access_at

_GIT_SECONDS = 10
_REINSTALL = "Reinstall ix-hooks"


def checkup(project: Project | None) -> Iterator[tuple[str, Finding]]:
    checks: list[tuple[str, Callable[[], Iterator[Finding]]]] = [
        ("install", _install),
        ("grammars", _grammars),
        ("directories", _directories),
        ("settings", _settings),
        *(check for host in hosts.load_all() for check in host.installer().CHECKS.items()),
        ("backend", lambda: _backend(project)),
        ("graph", lambda: _graph(project)),
        ("databases", _databases),
        ("documents", lambda: _documents(project)),
        ("embeddings", _embeddings),
        ("relay", _relay),
    ]
    for name, check in checks:
        try:
            yield from ((name, finding) for finding in check())
        except (IxError, OSError, sqlite3.Error) as error:
            yield name, _failure(causes.explain(error))


def _failure(error: IxError) -> Finding:
    return Finding(FAIL, error.message, error.remedy or _REINSTALL)


def _install() -> Iterator[Finding]:
    directory = entry_point_directory()
    if broken := [name for name in hook_programs() if not starts(entry_point(name))]:
        yield Finding(FAIL, f"{', '.join(broken)} in {directory} cannot start", _REINSTALL)
    else:
        yield Finding(OK, f"ix-hooks {__version__} on Python {sys.version.split()[0]}, in {directory}")
    first = find_program("ix-hooks")
    if first and Path(first).resolve().parent != directory:
        yield Finding(WARN, f"{first} comes first on PATH, and is a second copy", "Uninstall one of the two")
    if unfit := causes.unfit_sqlite():
        yield _failure(unfit)
    else:
        yield Finding(OK, f"SQLite {sqlite3.sqlite_version}, with FTS5 and JSON1")
    if find_program("git"):
        git.run(["git", "--version"], seconds=_GIT_SECONDS)
    else:
        detail = "git is not on PATH, so only folders that are no repository can be mapped"
        yield Finding(WARN, detail, "Install git, or put it on PATH")


def _grammars() -> Iterator[Finding]:
    failures = {}
    for name, endings in languages.SOURCES.items():
        try:
            problems = [
                facts_of(f"empty{ending}" if ending[0] == "." else ending, "\n").problem for ending in endings
            ]
        except Unreadable as reason:
            problems = [reason.message]
        if any(problems):
            failures[name] = max(problems)
    for name, problem in failures.items():
        yield Finding(FAIL, f"{name} files are not indexed: {problem}", _REINSTALL)
    yield Finding(OK, f"{len(languages.SOURCES) - len(failures)} of {len(languages.SOURCES)} load")


def _directories() -> Iterator[Finding]:
    if host := causes.sandbox():
        detail = f"not checked: this command runs in {host}'s sandbox, and hooks run outside it"
        yield Finding(WARN, detail, "Run doctor in a terminal")
    else:
        yield from _writable_directories()
    for kind in ("data", "cache"):
        if remote := causes.on_network(kind):
            yield Finding(WARN, remote.message, remote.remedy)


def _writable_directories() -> Iterator[Finding]:
    unusable = 0
    for directory in dict.fromkeys(map(dirs.location, ("cache", "config", "data", "state"))):
        if error := causes.write_failure(directory):
            unusable += 1
            cause, remedy = causes.diagnose(error, directory)
            yield Finding(FAIL, f"cannot write in {directory}: {cause}", remedy)
    if not unusable:
        yield Finding(OK, "cache, config, data and state are writable")


def _settings() -> Iterator[Finding]:
    changed = [setting for setting in settings.ALL if setting.value() != setting.default]
    complaints = dict(context.current().complaints)
    for setting in settings.PRIVACY:
        complaints.pop(setting.name, None)  # its fault says more
    faults = find_faults()
    problems = list(dict.fromkeys([*settings.config_problems(), *faults, *complaints.values()]))
    for problem in problems:
        yield Finding(FAIL, problem, f"Correct it in the environment or in {config.path()}")
    if faults:
        yield Finding(FAIL, CONSEQUENCE.lower(), "Mend what is named above")
    if not settings.HOOKS.is_on():
        yield Finding(WARN, "IX_HOOKS is off, so every hook is silent", "Unset it")
    elif not problems:
        yield Finding(OK, f"{count(len(changed), 'setting')} changed from the default")


def _backend(project: Project | None) -> Iterator[Finding]:
    if project:
        health = backend_health(project)
        yield Finding(OK if health.ok else FAIL, f"{health.name} ({health.summary})", health.remedy)


def _graph(project: Project | None) -> Iterator[Finding]:
    if project is None:
        yield Finding(WARN, "this directory is not in a git repository", "Run doctor in a project")
        return
    if project.is_disabled():
        yield Finding(WARN, f"hooks are disabled for {project.root}", "Run: ix-hooks enable")
    if failure := map_job(project.cache).failure():
        yield Finding(FAIL, f"the last background map failed: {failure}", "Run: ix-hooks map")
    if seconds := git.stall(project.root):
        yield Finding(FAIL, f"git lately gave no answer here in {seconds} s", "Check that `git status` works")
        return
    for problem, remedy in blind_spots(project):
        yield Finding(WARN, problem, remedy)
    if fault := _damage(project.graph_path, lambda: store.damage(project.graph_path)):
        yield Finding(FAIL, f"{project.graph_path} is damaged: {fault}", "Run: ix-hooks map --full")
    elif graph := EmbeddedGraph.open(project):
        state, stale = status(graph), len(stale_files(graph))
        behind = f"{count(stale, 'file')} changed since the last map" if stale else "current"
        yield Finding(OK, f"{project.root}: {count(sum(state.languages.values()), 'file')}, {behind}")
        if state.unindexed:
            yield Finding(OK, f"not read: {unread(state.unindexed)}")
    elif settings.BACKEND.value() != "ix":
        yield Finding(WARN, f"{project.root} is not mapped yet", "Run: ix-hooks map")


def _databases() -> Iterator[Finding]:
    for file in (MEMORY, LESSONS):
        for aside in file.set_aside_files():
            remedy = "Run `ix-hooks salvage`. Delete the file once you miss nothing"
            yield Finding(FAIL, f"a damaged {file.name} was set aside as {aside}", remedy)
        if not file.exists():
            yield Finding(OK, f"{file.name} is not there yet")
        elif fault := _damage(file.path, file.damage):
            yield Finding(FAIL, f"{file.path} is damaged: {fault}", "Run: ix-hooks salvage")
        else:
            yield Finding(OK, f"{file.path}, {os.path.getsize(file.path) / 1e6:.1f} MB")


def _damage(path: str, check: Callable[[], str]) -> str:
    """Run a file's integrity check. One that cannot be opened is not called damaged."""
    try:
        return check()
    except sqlite3.Error as error:
        raise causes.cannot_use(path, error) from error


def _documents(project: Project | None) -> Iterator[Finding]:
    if project and (failure := background.scan_job(access_at(project.root)).failure()):
        yield Finding(FAIL, f"the last background scan failed: {failure}", "Run: ix-hooks memory reindex")


def _embeddings() -> Iterator[Finding]:
    access = access_at(".")
    yield from (Finding(*row) for row in embedding_findings([*access.scopes, *document_scopes(access)]))


def _relay() -> Iterator[Finding]:
    yield relay_health.check()
