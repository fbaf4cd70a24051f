"""`purge`: erases what is kept for a repository with all its work trees, or for every one."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ix_hooks import hosts
from ix_hooks.api.past_transcripts import known_transcripts, stored_sessions_of, transcripts_of
from ix_hooks.api.withholding import settle_notes, withhold
from ix_hooks.core import activity, repository, stamps
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.privacy import journal
from ix_hooks.core.project import Project, find_project
from ix_hooks.core.session import sessions_in
from ix_hooks.core.sqlite import recovery
from ix_hooks.core.stamps import Stamps
from ix_hooks.graph.index.cleanup import graph_roots, remove_graph
from ix_hooks.hosts.transcripts import read_turns
from ix_hooks.lessons import keeping, state
from ix_hooks.lessons.relay import keys
from ix_hooks.lessons.schema import LESSONS
from ix_hooks.memory import memories
from ix_hooks.memory.schema import MEMORY
from ix_hooks.memory.scopes import DOCUMENTS, OF_AGENT, Access


def purge_repository(access: Access) -> None:
    project = access.place()
    path = project.repository()
    with journal.exclusive():
        scopes = [access.own]
        for scope in memories.all_scopes():
            if scope.partition(OF_AGENT)[0] == access.own or _is_documents_of(scope, path):
                scopes.append(scope)
        _withhold_transcripts(file for file, _ in transcripts_of(access, known_transcripts()))
        for _, _, turns in stored_sessions_of(access):
            withhold(turns)
        journal.add_withheld(memories.exchange_digests(scopes))
        journal.add_purge(journal.place_of(access.repository))
        journal.add_erasure(journal.place_of(path))
        erased = set(memories.purge(scopes))
        keeping.purge(access.repository)
        activity.erase(lambda entry: entry.repository == access.repository or bool(erased & {*entry.quotes}))

    graphs = graph_roots()
    roots = {path, *project.work_trees(), *(root for root in graphs if _may_be_work_tree(root, path))}
    for root in (
        *roots - {path},
        path,
    ):  # any tree's map may write the extractions, which are beside the last
        remove_graph(Path(Project(root).cache))
        for directory in (*sessions_in(root), Stamps(Project(root)).path("")):
            _remove_folder(directory)


def purge_all() -> None:
    """Erase every project's data, by name: on macOS the settings and the plugin share these directories."""
    with journal.exclusive():
        _withhold_transcripts(map(str, known_transcripts()))
        for host in hosts.load_all():
            for _, turns in host.stored_sessions(lambda directory: True):
                withhold(turns)
        with suppress(IxError, sqlite3.Error):  # a file that cannot be read must still be erased
            journal.add_withheld([*memories.exchange_digests(memories.all_scopes()), *memories.forgotten()])
        journal.add_purge(journal.EVERYWHERE)
        journal.add_erasure(journal.EVERYWHERE)
        for database in (MEMORY, LESSONS):
            database.erase()
        activity.erase(lambda entry: True)

    data = Path(dirs.location("data"))
    notes = Path(state.trial_notes())
    for file in (keys.path(), *notes.parent.glob(f"{notes.name}*")):
        dirs.remove(str(file))
    for graph in Path(dirs.location("cache"), "graphs").glob("*/"):
        remove_graph(graph)
    folders = [os.path.join(dirs.location("state"), name) for name in ("sessions", "projects")]
    folders += [stamps.notices_dir(), repository.directory(), *map(str, data.glob(f"{recovery.SCRATCH}*"))]
    for folder in folders:
        _remove_folder(folder)


def _remove_folder(path: str) -> None:
    """Remove a folder or fail, since the user is about to be told that all is erased."""
    with suppress(FileNotFoundError, NotADirectoryError):
        dirs.remove_tree(path)


def _withhold_transcripts(paths: Iterable[str]) -> None:
    """Withhold every turn, so that one that is not learnt yet cannot arrive afterwards."""
    settle_notes()
    for path in paths:
        with suppress(OSError):
            withhold(read_turns(path))


def _is_documents_of(scope: str, path: str) -> bool:
    return scope.startswith(DOCUMENTS) and _may_be_work_tree(scope.removeprefix(DOCUMENTS), path)


def _may_be_work_tree(root: str, path: str) -> bool:
    """Tell whether a folder may be the repository's. One that is gone counts: its data can be made again."""
    if not os.path.exists(root):
        return True
    return (find_project(root) or Project(root)).repository() == path
