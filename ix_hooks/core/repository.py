"""Tells a repository from another that stood at the same path, so that neither recalls the other's memory.

The first repository that is seen at a path is named by the path, as are those in stores that have no record
of any. A later, unrelated one is `PATH#repository:2`. A repository is known again by its git directory,
which outlasts rewritten history and needs no commit. Failing that, as after a fresh clone, it is known by a
commit, a remote, or the very same files.
"""

import os

from ix_hooks.core import quick_json
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.project import Project
from ix_hooks.core.text import printable

SUCCESSOR = "#repository:"
# What git makes with a repository and seldom touches again. An inode would not do, as it is soon reused.
_LASTING = ("description", "hooks", "info", "branches", "objects/info", "refs/tags", "config", "HEAD")
# What changes with a commit, a fetch or a new remote.
_CHANGING = ("logs/HEAD", "refs/heads", "refs/remotes", "packed-refs", "reftable", "config")
_COMMITS = 50
# Fewer files than this may well be alike in two new repositories.
_TELLING_FILES = 5


class Identity:
    """What a repository that stands, or once stood, at a path is known by. The fields are stored by name."""

    def __init__(
        self,
        since: float,
        births: list[str],
        stamp: list[str],
        commits: list[str],
        remotes: list[str],
        tree: str,
    ) -> None:
        self.since = since  # when it took the place of another, or 0
        self.births = births  # the times of `_LASTING`. One that is unchanged proves the same git directory
        self.stamp = stamp  # the times of `_CHANGING` when the rest was read
        self.commits = commits
        self.remotes = remotes  # as checksums, because a URL may hold a credential
        self.tree = tree  # HEAD's


def repository_of(project: Project | None, directory: str) -> str:
    """Name what memories and lessons belong to. Outside a project that is the folder, so they stay in it.

    Hooks ask this, so it starts git only for a repository that may have replaced another.
    """
    project = project or Project(directory)
    path = project.repository()
    known = _load(path)
    if not known or not project.is_git():
        # Where a repository was deleted, the folder gets the name that the next one will have.
        return _name(path, len(known))
    number = _by_births(known, _times(project.git_directory(), _LASTING))
    if number is None or (number and not known[number].commits):
        number = record_repository(project)
    return _name(path, number)


def record_repository(project: Project) -> int:
    """Update what a repository is known by, and return its place among those seen at its path."""
    path = project.repository()
    known = _load(path)
    if not project.is_git():
        return len(known)
    births = _times(project.git_directory(), _LASTING)
    stamp = _times(project.git_directory(), _CHANGING)
    number = _by_births(known, births)
    if number is not None and known[number].stamp == stamp:
        return number

    seen = Identity(since=0, births=births, stamp=stamp, commits=[], remotes=[], tree="")
    try:
        _read_history(project, seen)
        if number is None:
            number = _by_history(project, known, seen)
        elif not known[number].commits:
            # It was first seen while it was empty, or being cloned, and may have its history now.
            earlier = _by_history(project, known[:number], seen)
            if earlier is not None:
                known[number] = Identity(since=0, births=[], stamp=[], commits=[], remotes=[], tree="")
                number = earlier
    except IxError as error:
        if number is None and known:
            problem = f"cannot tell whether {path} is the repository that stood there: {error.message}"
            raise IxError(problem, error.remedy) from None

    if number is None:
        if known:
            seen.since = _created_at(births)
        number = len(known)
        known.append(seen)
    else:
        known[number] = _updated(known[number], seen)
    _save(path, known)
    return number


def first_seen(repository: str) -> float:
    """Return when a repository took the place of another. What was said at its path before is not its own."""
    path, _, number = repository.rpartition(SUCCESSOR)
    if not number.isdecimal():
        return 0
    known = _load(path)
    if not known or int(number) > len(known):
        return 0
    return known[int(number) - 1].since


def names_at(path: str) -> list[str]:
    """Name every repository that has been seen at a path."""
    return [_name(path, number) for number in range(max(1, len(_load(path))))]


def former_name(project: Project, old_path: str) -> str:
    """Return what a repository was called before it was moved from a path."""
    number = _by_births(_load(old_path), _times(project.git_directory(), _LASTING))
    return _name(old_path, number or 0)


def directory() -> str:
    return os.path.join(dirs.location("data"), "repositories")


def _name(path: str, number: int) -> str:
    if number:
        path = f"{path}{SUCCESSOR}{number + 1}"
    return printable(path)


def _updated(earlier: Identity, seen: Identity) -> Identity:
    """Merge two sightings. The first commits stay, since the newest may never have been pushed."""
    commits = list(dict.fromkeys([*earlier.commits[:_COMMITS], *seen.commits]))
    remotes = list(dict.fromkeys([*earlier.remotes, *seen.remotes]))
    return Identity(earlier.since, seen.births, seen.stamp, commits, remotes, seen.tree)


def _by_births(known: list[Identity], births: list[str]) -> int | None:
    return next((at for at, identity in enumerate(known) if set(births) & set(identity.births)), None)


def _by_history(project: Project, known: list[Identity], seen: Identity) -> int | None:
    for number, identity in enumerate(known):
        if set(seen.remotes) & set(identity.remotes) or _has_any(project, identity.commits):
            return number
        if seen.tree and seen.tree == identity.tree:
            files = _git(project, "ls-tree", "-r", "--name-only", seen.tree).splitlines()
            if len(files) >= _TELLING_FILES:
                return number
    return None


def _has_any(project: Project, commits: list[str]) -> bool:
    # `--missing` keeps a partial clone from fetching the commits that it lacks.
    options = ("--no-walk", "--ignore-missing", "--missing=allow-any")
    return bool(commits and _git(project, "rev-list", *options, *commits, "--"))


def _read_history(project: Project, seen: Identity) -> None:
    starts = ("--ignore-missing", "HEAD", "--branches", "--remotes", "--")
    seen.commits = _git(project, "rev-list", f"--max-count={_COMMITS}", *starts).split()
    head = _git(project, "rev-list", "--no-walk", "--ignore-missing", "--format=%T", "HEAD", "--")
    seen.tree = head.strip().rpartition("\n")[2]
    for line in _git(project, "remote", "-v").splitlines():
        if url := line.partition("\t")[2].partition(" (")[0]:
            seen.remotes.append(_remote_checksum(url))


def _remote_checksum(url: str) -> str:
    """Return a checksum that is the same whether the remote is reached by SSH or by HTTPS."""
    address = url.rpartition("://")[2].rpartition("@")[2].replace(":", "/")
    return dirs.file_name_for(address.lower().rstrip("/").removesuffix(".git") + "/")


def _git(project: Project, *arguments: str) -> str:
    from ix_hooks.core import git  # which loads too slowly for the hooks that have no need of it

    return os.fsdecode(git.run(git.command(project.root, *arguments)))


def _times(git_directory: str, names: tuple[str, ...]) -> list[str]:
    times = []
    for name in names:
        try:
            times.append(f"{name} {os.stat(os.path.join(git_directory, name)).st_mtime_ns}")
        except OSError:
            continue
    return times


def _created_at(births: list[str]) -> float:
    return min((int(birth.rpartition(" ")[2]) for birth in births), default=0) / 1e9


def _load(path: str) -> list[Identity]:
    try:
        return [Identity(**row) for row in quick_json.loads(dirs.read_text(_file(path)) or "[]")]
    except (ValueError, TypeError):
        return []


def _save(path: str, known: list[Identity]) -> None:
    from contextlib import suppress  # every hook that speaks loads this module, and few get here

    with suppress(OSError):  # as in a sandbox: the next process reaches the same answer, and may keep it
        dirs.write_whole(_file(path), quick_json.dumps(list(map(vars, known))).encode())


def _file(path: str) -> str:
    return os.path.join(directory(), dirs.file_name_for(path))
