"""Code that is compiled with a package, and that the graph does not hold.

That is a file which is ignored, too large or half written, or one that a generator has yet to write.
"""

import os
import re
from fnmatch import fnmatchcase
from functools import cache
from posixpath import basename, dirname, join

from ix_hooks.core import disk, git
from ix_hooks.graph import folders
from ix_hooks.graph.languages.go import names
from ix_hooks.graph.verify.checkout import overlooked
from ix_hooks.graph.verify.world import World

_GENERATOR_INPUTS = (".proto", ".templ", ".y", ".rl", ".peg", ".qtpl", ".ego", ".thrift", ".capnp", ".fbs")
_HIDES_GO = re.compile(r".*\.go|.*(?:gen|\.pb|mock).*\*", re.IGNORECASE)
# Patterns for what no other code uses, or what the go command itself leaves behind.
_HIDES_NO_API = re.compile(r"(?:.*/)?(?:[_.][^/]*|.*\.cgo\d\.go|.*_test\.go)")


class Unseen:
    def __init__(self, world: World) -> None:
        self._world = world
        self.files_in = cache(self._files_in)
        self._hidden_words = cache(self._read_hidden_words)
        self._patterns = cache(self._read_patterns)

    def may_declare(self, directory: str, name: str) -> bool:
        """Tell whether a package may have a name, or a member by that name, which the graph does not show."""
        words = self._hidden_words(directory)
        if words is None or _loosely(name) in words:
            return True
        return any(self._may_generate(pattern, directory, name) for pattern in self._unmet(directory))

    def may_be_package(self, directory: str) -> bool:
        """Tell whether a directory in which the graph has no package may be one when the code is built."""
        if self.files_in(directory) or self._is_below_submodule(directory):
            return True
        if any(
            self._may_generate(pattern, directory, basename(directory)) for pattern in self._unmet(directory)
        ):
            return True
        if any(".pb." in pattern for pattern in self._unmet(directory)):
            return True
        root = self._world.root
        return git.ignores(root, join(directory, "any.go")) or any(
            dirname(path) == directory for path in overlooked(root).absent
        )

    def _files_in(self, directory: str) -> list[str]:
        try:
            entries = list(os.scandir(os.path.join(self._world.root, directory)))
        except OSError:
            return []
        return sorted(join(directory, entry.name) for entry in entries if not entry.is_dir())

    def _is_below_submodule(self, directory: str) -> bool:
        declared = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", self._world.text(".gitmodules"))
        return any(above in declared for above in folders.upward(directory))

    def _read_hidden_words(self, directory: str) -> set[str] | None:
        """Collect the words of the files that add to a package unseen. None if one cannot be read."""
        world, words = self._world, set[str]()
        for path in self.files_in(directory):
            is_hidden = path.endswith(".go") and not (path in world.paths and world.is_sound(path))
            if is_hidden or path.endswith(_GENERATOR_INPUTS):
                try:
                    text = disk.decode(disk.read(world.root, path), path)
                except disk.Unreadable:
                    return None
                words.update(map(_loosely, re.findall(r"\w+", text)))
        return words

    def _read_patterns(self, folder: str) -> list[str]:
        """List the patterns of a folder's .gitignore that are meant for generated Go."""
        lines = map(str.strip, self._world.text(join(folder, ".gitignore")).split("\n"))
        patterns = [line for line in lines if not line.startswith(("#", "!"))]
        return [each for each in patterns if _HIDES_GO.fullmatch(each) and not _HIDES_NO_API.fullmatch(each)]

    def _unmet(self, directory: str) -> list[str]:
        """List the patterns that would hide a generated file in a directory, where there is none yet."""
        present = list(map(basename, self.files_in(directory)))
        found = []
        for folder in folders.upward(directory):
            below = directory[len(folder) :].lstrip("/")
            for pattern in self._patterns(folder):
                where, slash, file = pattern.removeprefix("**/").rpartition("/")
                where = where.lstrip("/").replace("/**", "*").replace("**/", "*")
                applies = not slash or fnmatchcase(below, where)
                if pattern.startswith("**/") and fnmatchcase(below, f"*/{where}"):
                    applies = True
                if applies and not any(fnmatchcase(name, file) for name in present):
                    found.append(file)
        return found

    def _may_generate(self, pattern: str, directory: str, name: str) -> bool:
        if "_templ." in pattern:  # which is written beside its source, whose words are known
            return False
        if "mock" in pattern.lower():
            return "mock" in f"{directory}/{name}".lower()
        return ".pb." not in pattern or names.is_exported(name)


def _loosely(name: str) -> str:
    """Spell a name so that `user_id` in a generator's input matches the `UserId` that it becomes."""
    return name.replace("_", "").lower()
