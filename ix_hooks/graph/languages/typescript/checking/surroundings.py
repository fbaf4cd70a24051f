"""What a repository says beyond its graph: its dependencies, and where else a word stands."""

import json
import re
from contextlib import suppress
from functools import cache

from ix_hooks.core import disk, git
from ix_hooks.core.listing import storable
from ix_hooks.graph import folders
from ix_hooks.graph.verify.world import World

# Of the files that hold a word, so many are read.
MAX_FILES = 100
_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# The files that may tell a tool about a global or a module.
_CONFIGURATION = (
    r"(?:^|/)(?:\.?(?:eslint|jshint|oxlint|babel|swc|env)[^/]*|biome\.jsonc?|(?:package|deno|angular)\.json"
    r"|[^/]*(?:webpack|rollup|rspack|esbuild|vite|gulpfile|gruntfile|\.conf)[^/]*\.\w+)$"
    r"|(?:^|/)(?:build|webpack|\.storybook)/|(?:^|/)(?:build|bundle|define)\w*\.[cm]?[jt]s$"
)


class Surroundings:
    def __init__(self, world: World) -> None:
        self._root = world.root
        self.dependencies = cache(self._dependencies)
        self.files_with = cache(self._files_with)

    def _dependencies(self, path: str) -> frozenset[str]:
        """Collect what the packages around a file depend on."""
        names: set[str] = set()
        for folder in folders.folders_above(path):
            with suppress(ValueError, AttributeError, TypeError):  # it is not there, or is no manifest
                manifest = json.loads(disk.text_of(self._root, folders.join(folder, "package.json")))
                names.update(name for group in _GROUPS for name in manifest.get(group, ()))
        return frozenset(names)

    def compiler_options(self, path: str) -> str:
        """Give the text of the usual compiler configurations above a file."""
        files = ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")
        above = folders.folders_above(path)
        return "\n".join(disk.text_of(self._root, folders.join(at, file)) for at in above for file in files)

    def _files_with(self, word: str) -> list[str]:
        """List the files that hold a word."""
        return [storable(path) for path in git.grep_files(self._root, "-I", "-w", "-e", word)]

    def ignores(self, paths: list[str]) -> bool:
        feed = "".join(f"{path}\0" for path in paths).encode()
        try:
            return bool(git.run(git.command(self._root, "check-ignore", "--stdin", "-z"), feed))
        except git.NoAnswer:
            raise
        except git.GitError:  # which is how it says no
            return False

    def is_left_out(self, path: str) -> bool:
        """Tell whether a path may lie in a submodule, or outside a sparse checkout."""
        submodules = re.findall(r"(?m)^\s*path\s*=\s*(.+?)\s*$", disk.text_of(self._root, ".gitmodules"))
        if not set(submodules).isdisjoint(folders.upward(path)):
            return True
        folder = path.rpartition("/")[0] or "."
        listed = git.run(git.command(self._root, "ls-files", "-t", "-z", "--", f":(literal){folder}"))
        return f"\0S {path}".encode() in b"\0" + listed


def is_configuration(path: str) -> bool:
    return re.search(_CONFIGURATION, path, re.IGNORECASE) is not None
