"""The directory that questions are asked from, with its project, its graph and its view of memory."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ix_hooks.core import git, settings
from ix_hooks.core.context import notify
from ix_hooks.core.errors import Busy, IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import (
    IGNORES_CASE,
    fold_case,
    forward_slashes,
    is_absolute,
    native_path,
    real_path,
)
from ix_hooks.core.privacy.faults import require_sound_settings
from ix_hooks.core.project import Project, find_project
from ix_hooks.graph.index.update import Unwritable, update, update_in_memory
from ix_hooks.graph.query.embedded import EmbeddedGraph

if TYPE_CHECKING:
    from ix_hooks.memory.scopes import Access

# How long a query waits for another map before it answers from the last finished one, and says so.
TIMEOUT = 3
_NOT_MAPPED = "workspace_not_mapped"


class Workspace:
    """Serves one request. Its graph is brought up to date once, however many questions are asked.

    `watch` is entered around a map, and gives the function that is told of its progress, or None.
    """

    def __init__(self, directory: str, watch: Callable[[], AbstractContextManager[Any]] = nullcontext):
        self.directory = directory
        self.watch = watch

    @cached_property
    def project(self) -> Project:
        report_config_problems()
        if project := find_project(self.directory):
            return project
        message = f"{self.directory} is not in a git repository"
        remedy = "Run `ix-hooks map` there to map it as a plain folder"
        raise IxError(message, remedy, code=_NOT_MAPPED, dir=self.directory)

    @cached_property
    def graph(self) -> EmbeddedGraph:
        return self.fresh_graph()

    def access(self, agent: str = "") -> "Access":
        """Return the view of memory and lessons from here, and warn of the settings that have no effect."""
        from ix_hooks.memory.scopes import access_at  # which the graph's commands would wait for

        if agent:
            require_sound_settings()  # the line that limits this agent may be the one at fault
        report_config_problems()
        return access_at(self.directory, agent)

    def fresh_graph(self, wait: float = TIMEOUT) -> EmbeddedGraph:
        """Bring the graph up to date, and open it. If another map takes longer, say that it is behind."""
        project = self.project
        is_mapped = os.path.exists(project.graph_path)
        if not is_mapped and (project.is_too_wide() or not settings.AUTO_INDEX.is_on()):
            message = f"{project.root} is not mapped"
            raise IxError(message, "Run `ix-hooks map`", code=_NOT_MAPPED, dir=project.root)
        if not is_mapped:
            from ix_hooks.graph.index.cleanup import remove_gone_trees  # slow to load, and seldom needed

            remove_gone_trees(project)
        is_first_map_running = False
        with self.watch() as progress:
            try:
                update(project, wait=wait, progress=progress)
            except Busy:
                if behind := EmbeddedGraph.open(project):
                    notify("another map is running, so this answer may lack the latest edits")
                    return behind
                is_first_map_running = True
            except Unwritable as error:
                update_in_memory(project, progress)
                if not is_mapped:
                    notify(f"the project was mapped for this answer alone: {error}")
        if is_first_map_running:
            return self.fresh_graph(wait=float("inf"))
        return mapped_graph(project)

    def discard_if_corrupt(self, error: Exception) -> bool:
        """Discard the graph if the error shows it to be corrupt, and say whether to ask again."""
        from ix_hooks.graph.index.background import discard_if_corrupt  # slow to load, and seldom needed

        vars(self).pop("graph", None)
        try:
            project = find_project(self.directory)
            return project is not None and discard_if_corrupt(project, error)
        except OSError:
            return False  # the cache is read-only, and the first error is the one to report

    def exists(self, given: str) -> bool:
        return os.path.exists(self._place(given))

    def _place(self, given: str) -> str:
        return os.path.join(self.directory, native_path(given))

    def save(self, given: str, chunks: Iterable[bytes]) -> None:
        """Write a file whole, for only the user to read. A device or a pipe is written to, not replaced."""
        path = self._place(given)
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.writelines(chunks)
        else:
            dirs.write_whole(real_path(path), b"".join(chunks), is_durable=True)

    def paths_meant(self, given: str) -> list[str]:
        """Read a path from the directory, and then from the root. One that leads outside is left out."""
        paths = (self.project.relative(given, base) for base in (self.directory, self.project.root))
        return [path for path in paths if path is not None]

    def path_filter(self, given: str) -> str:
        """Return a part of a path as the graph spells it, even if it was given as a real path."""
        given = forward_slashes(given)
        is_real = given in (".", "..") or given.startswith(("./", "../")) or is_absolute(given)
        if is_real and self.exists(given):
            path = self.project.relative(given, self.directory)
            if path and os.path.isdir(os.path.join(self.project.root, path)):
                return f"{path}/"
            if path is not None:
                return path
        part = given.removeprefix("./")
        if IGNORES_CASE:
            return self._in_its_own_case(part)
        return part

    def _in_its_own_case(self, part: str) -> str:
        """Spell a path from the root as the disk does."""
        typed = part.rstrip("/")
        on_disk = self.project.relative(typed)
        if on_disk and fold_case(on_disk) == fold_case(typed):
            return on_disk + part[len(typed) :]
        return part

    def project_at(self, given: str | None) -> Project:
        """Return the repository that a folder is in, or the folder itself if git does not know it."""
        folder = self._place(given or "")
        if not os.path.isdir(folder):
            raise IxError(f"{given or self.directory} is not a directory", "Give the folder of a project")
        project = find_project(folder)
        if project is None or project.is_too_wide() or _is_ignored(project, folder):
            project = Project(real_path(folder))
        if project.is_too_wide():
            raise IxError(f"{project.root} holds your home directory", "Give the folder of a project")
        return project


def report_config_problems() -> None:
    for problem in settings.config_problems():
        notify(problem)


def mapped_graph(project: Project) -> EmbeddedGraph:
    graph = EmbeddedGraph.open(project)
    if graph is None:
        raise IxError(f"cannot read {project.graph_path}", "Run `ix-hooks map --full`")
    return graph


def _is_ignored(project: Project, folder: str) -> bool:
    path = project.relative(folder)
    return bool(path and git.ignores(project.root, path))
