"""Which project a directory belongs to, found without starting git."""

import os

from ix_hooks.core import dirs


class Project:
    """A git work tree, or a plain folder that was mapped by hand. `root` is a real path, free of links."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.key = dirs.file_name_for(self.root)
        self.cache = os.path.join(dirs.location("cache"), "graphs", self.key)
        self.graph_path = os.path.join(self.cache, "graph.db")
        self.write_lock = os.path.join(self.cache, "write.lock")

    def relative(self, path: str, cwd: str | None = None) -> str | None:
        """A path as the graph spells it: empty for the root, None when it lies outside the project."""
        real = os.path.realpath(os.path.join(cwd or self.root, path))
        if real == self.root:
            return ""
        prefix = os.path.join(self.root, "")
        return real[len(prefix) :] if real.startswith(prefix) else None

    def is_git(self) -> bool:
        marker = os.path.join(self.root, ".git")  # a file in a linked work tree or a submodule
        return os.path.isfile(marker) or os.path.isfile(os.path.join(marker, "HEAD"))

    def repository(self) -> str:
        """What the work trees of a repository share: git's common directory, without a final `.git`."""
        marker = os.path.join(self.root, ".git")
        pointer = dirs.read_text(marker) if os.path.isfile(marker) else None
        if not pointer or not pointer.startswith("gitdir:"):
            return self.root
        own = os.path.join(self.root, pointer.removeprefix("gitdir:").strip())
        common = os.path.join(own, (dirs.read_text(os.path.join(own, "commondir")) or "").strip())
        return os.path.realpath(common).removesuffix(f"{os.sep}.git")

    def is_too_wide(self) -> bool:
        """Whether this is the home directory or one above it, which is never mapped unasked."""
        return self.relative(os.path.expanduser("~")) is not None

    def is_disabled(self) -> bool:
        return os.path.exists(self._disabled_mark())

    def set_disabled(self, disabled: bool) -> None:
        if disabled:
            dirs.write_whole(self._disabled_mark(), os.fsencode(self.root) + b"\n")
        else:
            dirs.remove(self._disabled_mark())

    def _disabled_mark(self) -> str:
        return os.path.join(dirs.location("config"), "disabled", self.key)


def find_project(directory: str) -> Project | None:
    """The nearest git work tree, or folder that was mapped by hand, at or above a directory."""
    if not os.path.isdir(directory):
        return None
    for path in _ancestors(os.path.realpath(directory)):
        project = Project(path)
        if project.is_git() or os.path.exists(project.graph_path):
            return project
    return None


def repository_of(project: Project | None, directory: str) -> str:
    """What memories and lessons belong to. Outside a project that is the folder, so that they stay in it."""
    from ix_hooks.core.text import printable

    return printable(project.repository() if project else directory)


def _ancestors(directory: str) -> list[str]:
    parent = os.path.dirname(directory)
    return [directory] if parent == directory else [directory, *_ancestors(parent)]
