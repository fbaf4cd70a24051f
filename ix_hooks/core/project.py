"""Finds the project that a directory belongs to, without starting git."""

import os

from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import native_path, path_in, real_path


class Project:
    """A git work tree, or a plain folder that was mapped by hand. `root` is a real path, free of links."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.key = dirs.file_name_for(self.root)
        self.cache = os.path.join(dirs.location("cache"), "graphs", self.key)
        self.graph_path = os.path.join(self.cache, "graph.db")
        self.write_lock = os.path.join(self.cache, "write.lock")
        self.disabled_mark = os.path.join(dirs.location("config"), "disabled", self.key)

    def relative(self, path: str, cwd: str | None = None) -> str | None:
        """Spell a path as the graph does: empty for the root, and None if it lies outside the project."""
        return path_in(self.root, path, cwd or self.root)

    def is_git(self) -> bool:
        marker = os.path.join(self.root, ".git")  # a file in a linked work tree or a submodule
        return os.path.isfile(marker) or os.path.isfile(os.path.join(marker, "HEAD"))

    def git_directory(self) -> str:
        """Return the git directory that all the work trees of the repository share."""
        own = own_git_directory(self.root)
        if own == os.path.join(self.root, ".git"):
            return own
        common = dirs.read_text(os.path.join(own, "commondir")) or ""
        return real_path(os.path.join(own, common.strip()))

    def repository(self) -> str:
        """Return the path that stands for all the work trees: the git directory, without a final `.git`."""
        return self.git_directory().removesuffix(f"{os.sep}.git") or self.root

    def work_trees(self) -> list[str]:
        """List this root and those of the linked work trees that git knows, even if they are gone."""
        linked = os.path.join(self.git_directory(), "worktrees")
        roots = [self.root]
        if not os.path.isdir(linked):
            return roots
        for name in os.listdir(linked):
            if marker := dirs.read_text(os.path.join(linked, name, "gitdir")):
                pointer = os.path.join(linked, name, native_path(marker.strip()))
                roots.append(os.path.dirname(real_path(pointer)))
        return roots

    def is_too_wide(self) -> bool:
        """Say whether this is the home directory or one above it, which is never mapped unasked."""
        return self.relative(os.path.expanduser("~")) is not None

    def is_disabled(self) -> bool:
        return bool(self.disabled_marks())

    def disabled_marks(self) -> list[str]:
        """List the files that disable it. A mark holds a path, and one on any work tree counts for all."""
        directory = os.path.dirname(self.disabled_mark)
        if not os.path.isdir(directory):
            return []
        marks = [os.path.join(directory, name) for name in os.listdir(directory)]
        return [mark for mark in marks if mark == self.disabled_mark or self._is_disabled_by(mark)]

    def _is_disabled_by(self, mark: str) -> bool:
        try:
            marked = Project((dirs.read_text(mark) or "").removesuffix("\n"))
            if not os.path.isabs(marked.root):
                return False
            if self.is_git():
                return marked.repository() == self.repository()
            return not marked.is_git() and marked.relative(self.root) is not None
        except (OSError, ValueError):
            return False  # not a mark of ours


def find_project(directory: str) -> Project | None:
    """Find the nearest git work tree, or folder that was mapped by hand, at or above a directory."""
    if not os.path.isdir(native_path(directory)):
        return None
    project = Project(real_path(directory))
    while not project.is_git() and not os.path.exists(project.graph_path):
        parent = os.path.dirname(project.root)
        if parent == project.root:
            return None
        project = Project(parent)
    return project


def own_git_directory(root: str) -> str:
    """Find where git keeps a work tree's HEAD and index. A linked tree or a submodule says so in a file."""
    marker = os.path.join(root, ".git")
    if os.path.isfile(marker):
        pointer = dirs.read_text(marker) or ""
        if pointer.startswith("gitdir:"):
            return os.path.join(root, native_path(pointer.removeprefix("gitdir:").strip()))
    return marker
