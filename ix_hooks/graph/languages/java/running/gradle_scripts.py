"""Reads the Gradle scripts that may apply to a project, as statements inside blocks."""

import glob
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ix_hooks.core.disk import text_of
from ix_hooks.core.platform.paths import forward_slashes

BUILD, SETTINGS = ("build.gradle", "build.gradle.kts"), ("settings.gradle", "settings.gradle.kts")
_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//.*|/\*(?s:.*?)\*/""")
_STATEMENT = re.compile(r"""((?:"[^"\n]*"|'[^'\n]*'|[^{};\n])*)([{};\n]|$)""")
_SHARED = ("gradle/*.gradle*", "buildSrc/src/main/*/*.gradle*", "build-logic/**/src/main/*/*.gradle*")


class Statement(NamedTuple):
    text: str
    around: tuple[str, ...]  # what stands before each brace that is open, the outermost first


def script_in(root: str, folder: str, names: tuple[str, ...]) -> str:
    """Read a folder's script, without its comments."""
    source = "\n".join(text_of(root, posixpath.join(folder, name)) for name in names)
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "", source).strip()


class Scripts:
    def __init__(self, root: str, top: str, module: str) -> None:
        self.root, self._top, self.module = root, top, module
        # Some builds name each project's script after it.
        named = tuple(posixpath.basename(module) + name.removeprefix("build") for name in BUILD)
        self.own = script_in(root, module, (*BUILD, *named))

    @cached_property
    def statements(self) -> list[Statement]:
        """List those of the project's own script, and then of the root's and of the shared ones."""
        folder = posixpath.join(self.root, self._top)
        shared = [file for each in _SHARED for file in glob.glob(each, root_dir=folder, recursive=True)]
        shared = sorted(map(forward_slashes, shared))
        scripts = [script_in(self.root, self._top, (name,)) for name in (*BUILD, *shared)]
        return [each for script in dict.fromkeys((self.own, *scripts)) for each in statements_of(script)]


def statements_of(script: str) -> Iterator[Statement]:
    around: list[str] = []
    for text, end in _STATEMENT.findall(script):
        if text.strip():
            yield Statement(text.strip(), tuple(around))
        if end == "{":
            around.append(text.strip())
        elif end == "}" and around:
            around.pop()
