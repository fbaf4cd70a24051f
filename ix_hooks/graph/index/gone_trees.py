"""Tells a linked work tree that is gone for good from one on a disk that is not mounted.

Each has a note beside its graph, since neither it nor git can be asked once it is gone.
"""

import os
from contextlib import suppress

from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import is_link, real_path
from ix_hooks.core.project import Project, own_git_directory

_NOTE = "work-tree"


def note_work_tree(project: Project) -> None:
    """Record a linked work tree's root, git's folder for it, and the device that it is on."""
    own = own_git_directory(project.root)
    if not os.path.exists(os.path.join(own, "commondir")):
        return
    path = os.path.join(project.cache, _NOTE)
    with suppress(OSError):  # a cache that is read-only can still answer
        note = "\0".join((project.root, real_path(own), str(os.stat(project.root).st_dev)))
        if dirs.read_text(path) != note:
            dirs.write_whole(path, os.fsencode(note))


def gone_graphs(project: Project | None = None) -> list[str]:
    """List the graphs of the work trees that are gone: all, or those of one project's repository.

    A command gives its project, since a look at another's folder may hang with a network disk.
    """
    git_directory = real_path(project.git_directory()) if project else ""
    graphs, gone = os.path.join(dirs.location("cache"), "graphs"), []
    with suppress(OSError):  # nothing has been mapped
        for name in os.listdir(graphs):
            cache = os.path.join(graphs, name)
            with suppress(OSError):
                if not is_link(cache) and _is_gone(cache, git_directory):
                    gone.append(cache)
    return gone


def _is_gone(cache: str, git_directory: str) -> bool:
    """Tell whether a graph's work tree was removed or deleted. `git_directory` names the repository."""
    try:
        root, own, device = (dirs.read_text(os.path.join(cache, _NOTE)) or "").split("\0")
    except ValueError:
        return False
    shared = os.path.dirname(os.path.dirname(own))
    if git_directory and git_directory != shared:
        return False
    if not is_missing(root) or not os.path.isdir(shared):
        return False
    if is_missing(own):
        return True  # git has removed it
    # `git worktree lock` is how a user says that a tree is on a disk that comes and goes.
    return is_missing(os.path.join(own, "locked")) and _device_above(root) == device


def is_missing(path: str) -> bool:
    try:
        os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        pass  # it may be there, out of our reach
    return False


def _device_above(path: str) -> str:
    """Name the device of the nearest folder above a path. It is another once a disk is unmounted."""
    while (parent := os.path.dirname(path)) != path:
        if not is_missing(parent):
            return str(os.stat(parent).st_dev)
        path = parent
    return ""
