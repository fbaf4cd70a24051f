"""Lists a project's files, by git's ignore rules and the user's own."""

import os
from collections.abc import Callable, Iterator

from ix_hooks.core import config, disk, git
from ix_hooks.core.context import notify
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform.paths import is_link, long_path, real_path
from ix_hooks.core.privacy.faults import require_sound_patterns
from ix_hooks.core.project import Project

_NOT_SOURCE = (".git", ".hg", ".svn", "__pycache__")


def unignored(project: Project, skipped: dict[str, str]) -> list[str]:
    """List what git does not ignore. `skipped` gains the folders that are passed over, with the reasons."""
    return [path for part in unignored_in_parts(project, skipped) for path in part]


def unignored_in_parts(project: Project, skipped: dict[str, str]) -> Iterator[list[str]]:
    """Give the tracked files first, so that the caller can work on them while git searches for the others."""
    if not os.path.isdir(project.root):
        raise IxError(f"{project.root} is gone", "Change to a directory that exists")
    given: list[str] = []
    if project.is_git():
        root = project.root
        untracked = git.beside(root, lambda: git.untracked(root))
        try:
            yield (given := list(_with_submodules(root, "", git.ls_files(root, "--cached"), skipped)))
            yield list(_with_submodules(root, "", untracked(), skipped))
            return
        except git.NoAnswer as error:
            notify(f"files are listed by .gitignore alone: {error}")
        except git.GitError:
            pass  # no git, or a repository that it refuses; the ignore files are read here instead
    seen = set(given)
    yield [path for path in _walk(project.root, skipped) if path not in seen]


def project_files(project: Project) -> list[str]:
    """List every path that all the rules let through, whatever its type."""
    paths = list(dict.fromkeys(unignored(project, {})))
    paths = list(filter(user_filter(project, paths, lambda path: True), paths))
    for folder in disk.DEPENDENCIES:
        paths = [path for path in paths if folder not in path or f"/{folder}/" not in f"/{path}"]
    return paths


def storable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _with_submodules(root: str, prefix: str, listed: list[str], skipped: dict[str, str]) -> Iterator[str]:
    """Yield the files that git has listed. A submodule stands for those that it tracks or does not ignore."""
    directory = os.path.join(root, prefix)
    modules = disk.text_of(directory, ".gitmodules")
    for path in listed:
        if path.endswith("/"):
            skipped[storable(prefix + path)] = "another repository"
        elif path in modules and _is_checkout(directory + path):
            inside = git.ls_files(directory + path, "--cached", "--others", "--exclude-standard")
            yield from _with_submodules(root, f"{prefix}{path}/", inside, skipped)
        else:
            yield prefix + path


def _is_checkout(directory: str) -> bool:
    return os.path.exists(os.path.join(directory, ".git")) and not is_link(directory)


# An ignore file's directory, and a test that says True (ignored), False (taken back) or None (no opinion).
_Rules = tuple[str, Callable[[str], bool | None]]


def _walk(root: str, skipped: dict[str, str]) -> Iterator[str]:
    pending: list[tuple[str, list[_Rules]]] = [("", [])]
    while pending:
        prefix, rules = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(long_path(os.path.join(root, prefix)))}
        except OSError as error:
            skipped[storable(prefix) or "."] = f"unreadable: {error.strerror}"
            continue
        if ".gitignore" in entries:
            rules = [*rules, _read_rules(root, f"{prefix}.gitignore")]
        for name, entry in entries.items():
            path = prefix + name
            if not entry.is_dir(follow_symlinks=False) or is_link(entry.path):
                if not _is_ignored(rules, path):
                    yield path
            elif name not in _NOT_SOURCE and not _is_ignored(rules, f"{path}/"):
                if name in disk.DEPENDENCIES or os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
                    skipped[storable(f"{path}/")] = "dependencies"
                else:
                    pending.append((f"{path}/", rules))


def _is_ignored(rules: list[_Rules], path: str) -> bool:
    for directory, verdict_on in reversed(rules):
        if path.startswith(directory) and (verdict := verdict_on(path[len(directory) :])) is not None:
            return verdict
    return False


def _read_rules(root: str, path: str) -> _Rules:
    lines = disk.text_of(root, path).split("\n")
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


def user_filter(
    project: Project, paths: list[str], needs_include: Callable[[str], object]
) -> Callable[[str], bool]:
    """Make a test that applies `.ixignore` files, and the `include` and `exclude` of the user's config."""
    names = {path for path in paths if path.endswith("/.ixignore")}
    if os.path.exists(os.path.join(project.root, ".ixignore")):
        names.add(".ixignore")
    rules = [_read_rules(project.root, path) for path in sorted(names, key=len)]
    if exclude := _configured(project, "exclude"):
        rules.append(("", _matcher(exclude)))
    if not (include := _configured(project, "include")):
        return lambda path: not (rules and _is_ignored(rules, path))
    is_included = _matcher(include)
    return lambda path: (is_included(path) or not needs_include(path)) and not _is_ignored(rules, path)


def _configured(project: Project, key: str) -> list[str]:
    """Gather the patterns of all the repository's work trees. A tree's own `include` replaces the others."""
    require_sound_patterns()
    own: list[str] = []
    shared: list[str] = []
    for directory, table in config.values().get("projects", {}).items():
        configured = Project(real_path(os.path.expanduser(directory)))
        patterns = {name.lower(): value for name, value in table.items()}.get(key, [])
        if isinstance(patterns, str):
            patterns = [patterns]
        if configured.root == project.root:
            own += patterns
        elif configured.repository() == project.repository():
            shared += patterns
    if key == "include" and own:
        shared = []
    return [pattern.removeprefix("./") for pattern in (*shared, *own)]
