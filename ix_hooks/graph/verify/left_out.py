"""The files that the graph leaves out, whose text must not be copied into a session's state either.

The hook neither copies nor compares a file that is ignored or excluded, one of an unknown kind, `.env`, or
configuration whose path has a word such as `secret` or `credential`.
"""

import os
from collections.abc import Collection

from ix_hooks.core import git
from ix_hooks.core.listing import user_filter
from ix_hooks.core.project import Project


def by_user(root: str, paths: Collection[str]) -> set[str]:
    """Find those that `.ixignore`, `include` or `exclude` leave out. Only folders above them are searched."""
    if not paths:
        return set()
    folders = {path[:at] for path in paths for at, letter in enumerate(path) if letter == "/"}
    rule_files = [f"{folder}/.ixignore" for folder in folders]
    rule_files = [path for path in rule_files if os.path.exists(os.path.join(root, path))]
    is_wanted = user_filter(Project(root), rule_files, lambda path: True)
    return {path for path in paths if not is_wanted(path)}


def by_git(root: str, paths: Collection[str]) -> set[str]:
    options = ("--others", "--ignored", "--exclude-standard", "--")
    pathspecs = [f":(literal){path}" for path in paths]
    return {path for batch in git.batches(pathspecs) for path in git.ls_files(root, *options, *batch)}
