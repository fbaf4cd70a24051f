"""The project as it is now: the graph, and over it the files that the graph has not seen.

Listing the project finds those for certain, at a cost that grows with it. A hook knows which files have
changed in its turn, so in a large project it goes by that, and checks only what a finding rests on.
"""

import os
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from ix_hooks.core import disk
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.paths import is_link
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.link.linker import with_directories
from ix_hooks.graph.verify import left_out
from ix_hooks.graph.verify.base import has_changed, is_own
from ix_hooks.graph.verify.delta import GONE, Delta
from ix_hooks.graph.verify.index import Index, Version
from ix_hooks.graph.verify.world import World

# Up to this many files that the graph has not seen yet are read here, so that no map need be waited for.
MAX_UNMAPPED = 150
# Another work tree may be on another branch, and its first map is a long way off.
MAX_UNMAPPED_IF_BORROWED = 400
# A project of so few files is listed in about the time that Python takes to start.
FEW_FILES = 500


class NeedsMap(IxError):
    """The graph is absent, or too far behind."""

    def __init__(self) -> None:
        super().__init__("the graph is not built yet, or is far behind", "Run `ix-hooks map`")


class Known(NamedTuple):
    """`paths` are all the files that were uncommitted at a time, or have been seen to change `since`."""

    paths: Collection[str]
    since: float
    index_written: float = 0  # when git had last written its index, at that time


class MappedPaths(Collection[str]):
    """The graph's files and their folders, read as they are asked for. `missed` were asked for in vain."""

    def __init__(self, index: Index, added: Collection[str], gone: Collection[str]) -> None:
        self._index, self._added, self._gone = index, with_directories(added), gone
        self._answers: dict[str, bool] = {}

    def __contains__(self, path: object) -> bool:
        assert isinstance(path, str)
        if path not in self._answers:
            self._answers[path] = path in self._added or self._is_mapped(path)
        return self._answers[path]

    def _is_mapped(self, path: str) -> bool:
        return any(each not in self._gone for each in self._index.paths_at(path, len(self._gone) + 1))

    @property
    def missed(self) -> list[str]:
        return [path for path, is_there in self._answers.items() if not is_there]

    @cached_property
    def _all(self) -> set[str]:
        return with_directories(path for path in self._index.paths() if path not in self._gone) | self._added

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


def as_listed(
    project: Project,
    index: Index,
    deltas: dict[str, Delta],
    listed: Collection[str],
    unmapped: Collection[str],
) -> World:
    """Make the world from a listing of the project. Raises NeedsMap."""
    overlay = {path: delta.after for path, delta in deltas.items() if path in listed}
    overlay |= _versions(project, index, {*unmapped} - deltas.keys())
    return World(project.root, index, with_directories(listed), overlay)


def as_known(project: Project, index: Index, deltas: dict[str, Delta], changed: Collection[str]) -> World:
    """Make the world from the graph, and the files that may have changed. Raises NeedsMap."""
    gone = {path for path, delta in deltas.items() if delta.after is GONE}
    overlay = {path: delta.after for path, delta in deltas.items() if path not in gone}
    behind = unmapped_among(project, index, {*changed} - deltas.keys())
    gone.update(path for path in behind if not _is_file(project.root, path))
    overlay |= _versions(project, index, behind - gone)
    return World(project.root, index, MappedPaths(index, overlay.keys(), gone), overlay)


def unmapped_among(project: Project, index: Index, paths: Collection[str]) -> set[str]:
    """Pick the files that belong in the graph, and that it does not hold as they are."""
    behind = {path for path in paths if is_own(path) and languages.language_of(path)}
    behind = {path for path in behind if not index.is_current(path)}
    return behind - left_out.by_user(project.root, [path for path in behind if not index.paths_at(path, 1)])


def _versions(project: Project, index: Index, paths: set[str]) -> dict[str, Version]:
    if len(paths) > (MAX_UNMAPPED_IF_BORROWED if index.is_borrowed else MAX_UNMAPPED):
        raise NeedsMap
    versions = {}
    for path in paths:
        try:
            versions[path] = index.version(path, disk.read(project.root, path))
        except disk.Unreadable as reason:
            versions[path] = GONE._replace(problem=str(reason))
    return versions


def can_go_by(known: Known | None, project: Project, index: Index) -> bool:
    """Tell whether the graph may be taken to lack only the known changes, and that spares a long listing."""
    if known is None or not index.database or index.is_borrowed or not index.has_more_files_than(FEW_FILES):
        return False
    from ix_hooks.graph.index.currency import has_followed_git

    return has_followed_git(project, index.database, known.index_written)


def read_from_graph(world: World, index: Index) -> set[str]:
    """Name the files whose facts a world has taken from the graph."""
    return {path for path in index.consulted if path not in world.overlay and path in world.paths}


def holds(world: World, index: Index, since: float) -> bool:
    """Check the files that were read in a world that went by known changes, and those that it lacked.

    A name may also come from a file that nobody asked for, so the folders of the others must have no new one.
    """
    assert isinstance(world.paths, MappedPaths)
    read = read_from_graph(world, index)
    if not all(map(index.is_current, read)):
        return False
    absent = [path for path in world.paths.missed if path.endswith("/") or languages.language_of(path)]
    for folder in {path[: path.rfind("/") + 1] for path in (*read, *world.overlay)}:
        if has_changed(world.root, folder, since):
            inside = (folder + name for name in os.listdir(os.path.join(world.root, folder)))
            absent += [path for path in inside if languages.language_of(path) and path not in world.paths]
    return not any(has_changed(world.root, path, since) for path in absent)


def _is_file(root: str, path: str) -> bool:
    full = os.path.join(root, path)
    return os.path.isfile(full) and not is_link(full)
