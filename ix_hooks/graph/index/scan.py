"""Lists the files of a project that belong in its graph, with their stamps."""

import os
import stat
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ix_hooks.core import disk
from ix_hooks.core.errors import IxError
from ix_hooks.core.listing import storable, unignored_in_parts, user_filter
from ix_hooks.core.platform.paths import is_link, long_path
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.generated.attributes import Rules, read_rules
from ix_hooks.graph.mentions import kinds
from ix_hooks.graph.ranking.paths import is_catalogue

MAX_FILES = 250_000
# Past this many other files, configuration is data, and only source and templates are still searched.
MAX_SEARCHED = 20_000


class Listing(NamedTuple):
    stamps: dict[str, str]
    # The stamps of the files that no language reads, but that are searched for mentions.
    searched: dict[str, str]
    # Paths that are left out without the user's asking, each with the reason.
    skipped: dict[str, str]
    # What git's attributes say of generated files.
    attributes: Rules

    def all_stamps(self) -> dict[str, str]:
        return self.stamps | self.searched


class Checksums(dict[str, str]):
    """The checksum of each listed file, read when it is first wanted. One that cannot be read has none."""

    def __init__(self, root: str, listing: Listing) -> None:
        super().__init__()
        self._root = root
        self.paths = listing.all_stamps().keys()

    def __missing__(self, path: str) -> str:
        checksum = self[path] = disk.current_checksum(self._root, path) or ""
        return checksum


class Links(dict[str, str]):
    """For each folder, the symbolic link that it is or lies behind, or nothing. Each is looked at once."""

    def __init__(self, root: str) -> None:
        super().__init__({"": ""})
        self._root = root

    def __missing__(self, folder: str) -> str:
        link = self[folder.rpartition("/")[0]]
        if not link and is_link(f"{self._root}/{folder}"):
            link = folder
        self[folder] = link
        return link


def scan(project: Project) -> Listing:
    listing = Listing({}, {}, {}, {})
    passed_over: dict[str, str] = {}
    paths: list[str] = []
    for part in unignored_in_parts(project, passed_over):
        paths += part
        to_add = part
        if any(path.endswith("/.ixignore") for path in part):  # which may leave out some of an earlier part
            listing, to_add = Listing({}, {}, {}, {}), paths
        if to_add:
            _add_all(listing, project, to_add, user_filter(project, paths, _needs_include))
    if len(listing.stamps) > MAX_FILES:
        remedy = "Leave some out in .ixignore, or use IX_BACKEND=ix"
        raise IxError(f"{project.root} has more than {MAX_FILES:,} source files", remedy)
    listing.skipped.update(passed_over)
    listing.attributes.update(read_rules(project, paths))
    return listing


def _add_all(listing: Listing, project: Project, paths: list[str], is_wanted: Callable[[str], bool]) -> None:
    prefix = os.path.join(project.root, "")
    links = Links(project.root)
    language_of = cache(languages.language_of)  # it goes by the name, and a large project repeats its names
    for path in paths:
        if language_of(path.rpartition("/")[2]):
            if is_wanted(path):
                _add(listing.stamps, listing.skipped, prefix, path, links)
            if len(listing.stamps) > MAX_FILES:
                return  # which is too many, unless an ignore file is still to come
        elif _is_searched(path, len(listing.searched)) and is_wanted(path):
            _add(listing.searched, {}, prefix, path, links)


def _needs_include(path: str) -> bool:
    """Exempt build files: one above an included folder still says how that folder's imports resolve."""
    return bool(languages.source_language(path)) or not languages.language_of(path)


def _is_searched(path: str, so_far: int) -> bool:
    kind = kinds.kind_of(path)
    if kind == kinds.CONFIGURATION:
        return so_far < MAX_SEARCHED
    return kind is not None or is_catalogue(path)


def _add(stamps: dict[str, str], skipped: dict[str, str], prefix: str, path: str, links: Links) -> None:
    for folder in disk.DEPENDENCIES:
        if folder in path and (at := f"/{path}".find(f"/{folder}/")) >= 0:
            skipped[storable(f"{path[:at]}{folder}/")] = "dependencies"
            return
    if not path.isascii() and storable(path) != path:
        skipped[storable(path)] = "name is not UTF-8"
        return
    # git still lists the files of a folder that was moved, and their stamps are the same through a link.
    if link := links[path.rpartition("/")[0]]:
        skipped[f"{link}/"] = "symbolic link"
        return
    try:
        status = os.lstat(long_path(prefix + path))
    except (FileNotFoundError, NotADirectoryError):
        return  # tracked, but deleted
    except OSError as error:
        skipped[path] = f"unreadable: {error.strerror}"
        return
    if stat.S_ISREG(status.st_mode):
        stamps[path] = disk.stamp(status)
    elif is_link(prefix + path):
        skipped[path] = "symbolic link"
    elif not stat.S_ISDIR(status.st_mode):
        skipped[path] = "not a regular file"
