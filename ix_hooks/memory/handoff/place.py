"""Where work is done: the branch and the work tree, found without starting git."""

import os

from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.privacy.journal import place_of
from ix_hooks.core.project import find_project, own_git_directory


class Place:
    def __init__(self, branch: str, work_tree: str) -> None:
        self.branch = branch
        self.work_tree = work_tree

    def likeness(self, other: "Place") -> tuple[int, int]:
        """Compare the branches, and then the work trees. What is not known lies between same and other."""
        return _likeness(self.branch, other.branch), _likeness(self.work_tree, other.work_tree)


def _likeness(one: str, other: str) -> int:
    if not one or not other:
        return 0
    return 1 if one == other else -1


def place_at(directory: str) -> Place:
    project = find_project(directory)
    if project is None:
        return Place("", place_of(real_path(directory)))
    head = dirs.read_text(os.path.join(own_git_directory(project.root), "HEAD")) or ""
    branch = head.partition("ref: refs/heads/")[2].strip()
    if branch == ".invalid":  # the refs are in a reftable
        branch = ""
    return Place(branch, place_of(project.root))
