"""The project as a tree of regions, each with measures of how well it stands alone."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.graph.structure.files import FileGraph
from ix_hooks.graph.structure.labels import Labeller

LEVELS = ("module", "subsystem", "system")
# A region is divided again if it has more linked files than this, and its parts are this distinct.
_LARGE, _DISTINCT = 30, 0.25


@dataclass(eq=False)
class Region:
    label: str  # unique, so it serves as an id
    files: list[str]  # the most central first
    parent: Region | None
    # Links are pairs of files of which the first uses the second.
    internal: int
    outgoing: int
    incoming: int
    children: list[Region] = field(default_factory=list)

    @property
    def level(self) -> int:
        return 1 + max((child.level for child in self.children), default=0)

    @property
    def kind(self) -> str:
        return LEVELS[self.level - 1]

    @property
    def cohesion(self) -> float:
        """Give the share of what its files use that is inside it."""
        return _share(self.internal, self.internal + self.outgoing)

    @property
    def coupling(self) -> float:
        """Give the share of its links, in either direction, that cross its border."""
        return _share(self.outgoing + self.incoming, self.internal + self.outgoing + self.incoming)

    @property
    def signals(self) -> list[str]:
        """Name what holds it together."""
        if not self.internal:
            return ["path"]
        if len({posixpath.dirname(path) for path in self.files}) < len(self.files):
            return ["references", "path"]
        return ["references"]

    @property
    def confidence(self) -> float:
        """Say how much of the grouping rests on links: n files need n - 1 to connect, and more agree."""
        return _share(self.internal, self.internal + len(self.files) - 1)


def _share(part: int, whole: int) -> float:
    return round(part / whole, 2) if whole else 0.0


def regions(code: FileGraph) -> list[Region]:
    """Find the outermost regions: the largest first, and those of generated code last.

    A file without links goes with its folder, or nowhere.
    """
    from ix_hooks.graph.structure.communities import communities  # which loads NetworkX

    linked = [path for path in code.files if code.uses[path] or code.users[path]]
    if not linked:
        return []
    unlinked = [path for path in code.files if not code.uses[path] and not code.users[path]]
    labeller = Labeller(linked, {path for path in linked if code.files[path].is_generated})

    def divide(groups: list[list[str]], extras: list[str], parent: Region | None, depth: int) -> list[Region]:
        from ix_hooks.graph.structure.communities import communities  # which loads NetworkX

        shares = _by_folder(groups, extras)
        # Siblings are all named before their children, which leaves them the plainer labels.
        found = [_region(code, labeller, *files, parent) for files in zip(groups, shares, strict=True)]
        for region, group, share in zip(found, groups, shares, strict=True):
            if len(group) > _LARGE and depth < len(LEVELS):
                parts, quality = communities(code, group)
                if len(parts) > 1 and quality >= _DISTINCT:
                    region.children = divide(parts, share, region, depth + 1)
        return sorted(found, key=lambda r: (_is_generated(code, r), -len(r.files), r.label))

    return divide(communities(code, linked)[0], unlinked, None, 1)


def _is_generated(code: FileGraph, region: Region) -> bool:
    return 2 * sum(code.files[path].is_generated for path in region.files) > len(region.files)


def _by_folder(groups: list[list[str]], extras: list[str]) -> list[list[str]]:
    """Give each group the extra files of the folders where it has more files than any other group."""
    held = Counter((posixpath.dirname(path), n) for n, group in enumerate(groups) for path in group)
    owners = {folder: number for (folder, number), _ in reversed(held.most_common())}
    shares: list[list[str]] = [[] for _ in groups]
    for path in extras:
        if (folder := posixpath.dirname(path)) in owners:
            shares[owners[folder]].append(path)
    return shares


def _region(
    code: FileGraph, labeller: Labeller, group: list[str], extras: list[str], parent: Region | None
) -> Region:
    inside = set(group)
    users = {path: sum(user in inside for user in code.users[path]) for path in group}
    central = sorted(
        group, key=lambda path: (-(users[path] + 0.5) * code.files[path].chunks ** 0.5, -users[path], path)
    )
    central.sort(key=lambda path: code.files[path].is_generated)
    internal = sum(users.values())
    outgoing = sum(len(code.uses[path]) for path in group) - internal
    incoming = sum(len(code.users[path]) for path in group) - internal
    return Region(labeller.label(central), central + extras, parent, internal, outgoing, incoming)


def walk(tree: Iterable[Region]) -> Iterator[Region]:
    """Yield each region, and then its parts."""
    for region in tree:
        yield region
        yield from walk(region.children)


def links_between(code: FileGraph, separate: list[Region]) -> list[tuple[Region, Region, int]]:
    """Count the links from each region to each other, most first. A file counts for its last region."""
    homes = {path: region for region in separate for path in region.files}
    links = Counter(
        (home, homes[target])
        for path, home in homes.items()
        for target in code.uses[path]
        if homes.get(target, home) is not home
    )
    return sorted(((*ends, n) for ends, n in links.items()), key=lambda x: (-x[2], x[0].label, x[1].label))


def named(tree: list[Region], name: str) -> list[Region]:
    """Find the regions that a label, a path or part of a label means. An outer one stands for its parts."""
    everything, wanted = list(walk(tree)), forward_slashes(name).casefold().removeprefix("./").rstrip("/")
    exact = [region for region in everything if region.label.casefold() == wanted]
    holding = [region for region in everything if name.removeprefix("./") in region.files]
    partial = [region for region in everything if wanted and wanted in region.label.casefold()]
    outermost = [region for region in partial if region.parent not in partial]
    return exact or holding[-1:] or of_folder(tree, name) or outermost


def of_folder(tree: list[Region], folder: str) -> list[Region]:
    """Find the smallest region that holds a whole folder, or else those that share it, by their share."""
    prefix = folder.removeprefix("./").rstrip("/") + "/"
    shares = Counter({r: sum(path.startswith(prefix) for path in r.files) for r in tree})
    sharing = [region for region, share in shares.most_common() if share]
    if len(sharing) == 1 and len(inner := of_folder(sharing[0].children, folder)) == 1:
        return inner
    return sharing
