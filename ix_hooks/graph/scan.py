"""Lists the files of a project that belong in its graph, with their stamps."""

import os
import stat
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ix_hooks.core import config, git
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import Project
from ix_hooks.graph import languages, source

_NOT_SOURCE = (".git", ".hg", ".svn", "__pycache__")


class Listing(NamedTuple):
    stamps: dict[str, str]
    # Paths that are left out without the user's asking, each with the reason.
    skipped: dict[str, str]


def scan(project: Project) -> Listing:
    if not os.path.isdir(project.root):
        raise IxError(f"{project.root} is gone. Change to a directory that exists")
    listing = Listing({}, {})
    paths = None
    if project.is_git():
        try:
            paths = list(_known_to_git(project.root, "", listing.skipped))
        except git.GitError:
            pass  # no git, or a repository that it refuses; the ignore files are read here instead
    if paths is None:
        paths = list(_walk(project.root, listing.skipped))
    is_wanted = _user_filter(project, [path for path in paths if path.endswith(".ixignore")])
    prefix = os.path.join(project.root, "")
    for path in paths:
        if path.endswith(languages.ENDINGS) and languages.language_of(path) and is_wanted(path):
            _add(listing, prefix, path)
    return listing


def _add(listing: Listing, prefix: str, path: str) -> None:
    for folder in source.DEPENDENCIES:
        if folder in path and (at := f"/{path}".find(f"/{folder}/")) >= 0:
            listing.skipped[_storable(f"{path[:at]}{folder}/")] = "dependencies"
            return
    if not path.isascii() and _storable(path) != path:
        listing.skipped[_storable(path)] = "name is not UTF-8"
        return
    try:
        status = os.lstat(prefix + path)
    except (FileNotFoundError, NotADirectoryError):
        return  # tracked, but deleted
    except OSError as error:
        listing.skipped[path] = f"unreadable: {error.strerror}"
        return
    if stat.S_ISREG(status.st_mode):
        listing.stamps[path] = source.stamp(status)
    elif not stat.S_ISDIR(status.st_mode):
        listing.skipped[path] = "symbolic link" if stat.S_ISLNK(status.st_mode) else "not a regular file"


def _storable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _known_to_git(root: str, prefix: str, skipped: dict[str, str]) -> Iterator[str]:
    """Tracked files and those that are not ignored, in submodules too."""
    directory = os.path.join(root, prefix)
    output = git.run(git.command(directory, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    has_submodules = os.path.exists(os.path.join(directory, ".gitmodules"))
    for path in os.fsdecode(output).split("\0")[:-1]:
        if path.endswith("/"):
            skipped[_storable(prefix + path)] = "another repository"
        elif has_submodules and not path.endswith(languages.ENDINGS) and _is_checkout(directory + path):
            yield from _known_to_git(root, f"{prefix}{path}/", skipped)
        else:
            yield prefix + path


def _is_checkout(directory: str) -> bool:
    return os.path.exists(os.path.join(directory, ".git")) and not os.path.islink(directory)


# An ignore file's directory, and a test that says True (ignored), False (taken back) or None (no opinion).
_Rules = tuple[str, Callable[[str], bool | None]]


def _walk(root: str, skipped: dict[str, str]) -> Iterator[str]:
    pending: list[tuple[str, list[_Rules]]] = [("", [])]
    while pending:
        prefix, rules = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(os.path.join(root, prefix))}
        except OSError as error:
            skipped[_storable(prefix) or "."] = f"unreadable: {error.strerror}"
            continue
        if ".gitignore" in entries:
            rules = [*rules, _read_rules(root, f"{prefix}.gitignore")]
        for name, entry in entries.items():
            path = prefix + name
            if not entry.is_dir(follow_symlinks=False):
                if not _is_ignored(rules, path):
                    yield path
            elif name not in _NOT_SOURCE and not _is_ignored(rules, f"{path}/"):
                if name in source.DEPENDENCIES or os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
                    skipped[_storable(f"{path}/")] = "dependencies"
                else:
                    pending.append((f"{path}/", rules))


def _is_ignored(rules: list[_Rules], path: str) -> bool:
    for directory, verdict_on in reversed(rules):
        if path.startswith(directory) and (verdict := verdict_on(path[len(directory) :])) is not None:
            return verdict
    return False


def _read_rules(root: str, path: str) -> _Rules:
    lines = source.text_of(root, path).split("\n")
    return path[: path.rfind("/") + 1], _matcher(lines)


def _matcher(patterns: list[str]) -> Callable[[str], bool | None]:
    from pathspec import GitIgnoreSpec  # slow to load, and most projects never get here

    def is_valid(pattern: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([pattern])
        except ValueError:
            return False  # git passes over such a line too
        return True

    spec = GitIgnoreSpec.from_lines(filter(is_valid, patterns))
    return lambda path: spec.check_file(path).include


def _user_filter(project: Project, ignore_files: list[str]) -> Callable[[str], bool]:
    """Applies `.ixignore` files, and the `include` and `exclude` of the user's config."""
    names = {".ixignore"} if os.path.exists(os.path.join(project.root, ".ixignore")) else set()
    names.update(path for path in ignore_files if os.path.basename(path) == ".ixignore")
    rules = [_read_rules(project.root, path) for path in sorted(names, key=len)]
    if exclude := _configured(project, "exclude"):
        rules.append(("", _matcher(exclude)))
    if not (include := _configured(project, "include")):
        return lambda path: not (rules and _is_ignored(rules, path))
    is_included = _matcher(include)
    # Configuration above an included folder still says how its imports resolve.
    return lambda path: (
        (is_included(path) or not languages.source_language(path)) and not _is_ignored(rules, path)
    )


def _configured(project: Project, key: str) -> list[str]:
    projects = config.values().get("projects", {})
    example = f'Write it as [projects."{project.root}"] {key} = ["folder/"] in {config.path()}'
    if not isinstance(projects, dict):
        raise IxError(f"`projects` is not a table. {example}")
    for directory, table in projects.items():
        if os.path.realpath(os.path.expanduser(directory)) == project.root:
            patterns = (
                {k.lower(): v for k, v in table.items()}.get(key, []) if isinstance(table, dict) else None
            )
            patterns = [patterns] if isinstance(patterns, str) else patterns
            if not isinstance(patterns, list) or not all(isinstance(item, str) for item in patterns):
                raise IxError(f"`{key}` is not a list of patterns. {example}")
            return [pattern.removeprefix("./") for pattern in patterns]
    return []
