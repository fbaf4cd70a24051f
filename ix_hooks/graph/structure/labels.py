"""Names a group of files after the folders that it fills, or else after its central files.

A large group that is mixed leads with its most central module. None is named after a generated file while it
has another.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection

from ix_hooks.graph.folders import folders_above
from ix_hooks.graph.ranking.paths import module_of

# How well folders must match a group, from 0 to 1, to stand for it.
_GOOD_FIT = 0.7
# The most folders of one path that a label spells out.
_LONGEST = 5
_LARGE = 20
_SOURCE_ROOT = re.compile(r"/src(?:/main(?:/(?:java|kotlin|scala))?)?$")


class Labeller:
    """Gives no label twice."""

    def __init__(self, paths: list[str], generated: Collection[str] = ()) -> None:
        self._generated = generated
        self._sizes = Counter(folder for path in paths for folder in folders_above(path))
        # Folders such as `src/main/java/org/acme`, which nearly everything is in, are left unsaid.
        common = [folder for folder, size in self._sizes.items() if size >= 0.9 * len(paths)]
        self._root = max(common, key=len, default="")
        self._taken: set[str] = set()

    def label(self, central_first: list[str]) -> str:
        inside = Counter(folder for path in central_first for folder in folders_above(path))
        fitting = self._fitting(inside, len(central_first))
        options = [" + ".join(map(self._short, self._with_heart(found, central_first))) for found in fitting]
        most = max((f for f, n in inside.items() if 2 * n >= len(central_first)), key=len)
        central_first = [path for path in central_first if path not in self._generated] or central_first
        core = posixpath.commonpath([posixpath.dirname(path) for path in central_first[:2]])
        if _holds(most, core) or not most:
            most = core
        home = self._short(most)
        stems = list(dict.fromkeys(posixpath.basename(module_of(path)) for path in central_first))
        stems = [stem for stem in stems if stem != posixpath.basename(home)] or stems
        prefix = f"{home}: " if home else ""
        options += [prefix + ", ".join(stems[:size]) for size in (2, 3)]
        options += [f"{prefix}{stems[0]} {number}" for number in range(2, len(self._taken) + 3)]
        label = next(option for option in options if option and option.casefold() not in self._taken)
        self._taken.add(label.casefold())
        return label

    def _with_heart(self, folders: list[str], central_first: list[str]) -> list[str]:
        """Lead with a large, mixed group's most central module, if the folders leave it out.

        Or the many files that use that module would seem to use those folders.
        """
        heart = central_first[0]
        left_out = [path for path in central_first if not any(_holds(folder, path) for folder in folders)]
        is_mixed = len(central_first) >= _LARGE and len(left_out) > len(central_first) / 5
        if not is_mixed or heart not in left_out or heart in self._generated:
            return folders
        return [module_of(heart), *folders[:2]]

    def _fitting(self, inside: Counter[str], size: int) -> list[list[str]]:
        """List the choices of one, two and three folders that hold much the same files as the group."""

        def fit(folders: list[str]) -> float:
            return 2 * sum(inside[f] for f in folders) / (size + sum(self._sizes[f] for f in folders))

        # The whole project is a name only for a group that is the whole project.
        free = [f for f in inside if f and (size == self._sizes[f] or not _holds(f, self._root))]
        chosen: list[str] = []
        found = []
        while free and len(chosen) < 3:
            best = max(free, key=lambda folder: (fit([*chosen, folder]), len(folder), folder))
            if fit([*chosen, best]) < fit(chosen) + 0.05:
                break
            chosen = [*chosen, best]
            free = [f for f in free if not _holds(f, best) and not _holds(best, f)]
            if fit(chosen) >= _GOOD_FIT:
                found.append(chosen)
        # A further folder earns its place only by a clearly better fit.
        return sorted(found, key=lambda folders: 0.1 * len(folders) - fit(folders))

    def _short(self, folder: str) -> str:
        if folder == self._root:
            return posixpath.basename(folder)
        parts = _SOURCE_ROOT.sub("", folder.removeprefix(f"{self._root}/")).split("/")
        if len(parts) > _LONGEST:
            parts = [parts[0], "...", *parts[-2:]]
        return "/".join(parts)


def _holds(folder: str, other: str) -> bool:
    return f"{other}/".startswith(f"{folder}/")
