"""The work trees of one repository, found without starting git."""

import os

from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.project import Project, find_project


def has_siblings(project: Project) -> bool:
    """Say whether the repository may have another work tree. Most have none, which is quick to see."""
    marker = os.path.join(project.root, ".git")
    return os.path.isdir(os.path.join(marker, "worktrees")) or os.path.isfile(marker)


def work_tree_at(project: Project, path: str) -> Project | None:
    """Find the innermost work tree of a project's repository that holds a path, which need not exist."""
    if not has_siblings(project):
        return None if project.relative(path) is None else project
    repository = project.repository()
    directory = real_path(path)
    while (parent := os.path.dirname(directory)) != directory:
        found = find_project(directory)
        if found and found.repository() == repository and not found.is_too_wide():
            return found
        directory = os.path.dirname(found.root) if found else parent
    return None


def siblings(project: Project) -> list[Project]:
    """List the repository's other work trees, the main one first."""
    roots = dict.fromkeys([project.repository(), *project.work_trees()])
    return [Project(root) for root in roots if root != project.root]
