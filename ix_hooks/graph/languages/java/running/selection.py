"""What Maven and Gradle share: the names by which they select tests, and their wrappers."""

import os
import posixpath
import re
from typing import NamedTuple

from ix_hooks.core.disk import text_of
from ix_hooks.graph.languages.runners import Test, argument, holds, nearest_folder_with


class Selected(NamedTuple):
    path: str
    owner: str  # the class's binary name
    method: str  # empty for the whole class

    @property
    def simple_name(self) -> str:
        return self.owner.rpartition(".")[2].partition("$")[0]


def selected(root: str, test: Test) -> list[Selected]:
    """Name a test as a runner does. A whole file stands for its classes."""
    source = text_of(root, test.path)
    package = re.search(r"(?m)^\s*package\s+([\w.`]+)", source)
    prefix = f"{package[1].replace('`', '')}." if package else ""
    if not test.name:
        classes = re.findall(r"(?m)^(?:@\w+ |public |internal |open |final )*(?:class|object) (\w+)", source)
        return [Selected(test.path, prefix + name, "") for name in classes]
    owner, _, method = test.name.rpartition(".")
    # A Kotlin test's name may hold what a filter takes for a separator or a pattern.
    if not re.fullmatch(r"[\w -]+", method):
        method = ""
    return [Selected(test.path, prefix + owner.replace(".", "$"), method)]


def launcher(root: str, folder: str, wrapper: str, program: str) -> tuple[str, ...]:
    """Find how to start a tool in a folder: by the nearest wrapper, which may have lost its permission."""
    home = nearest_folder_with(root, f"{folder}/.".lstrip("/"), wrapper)
    if not holds(root, home, wrapper):
        return (program,)
    script = posixpath.join(home, wrapper)
    spelt = argument(script, folder)
    if "/" not in spelt:
        spelt = f"./{spelt}"
    if text_of(root, script).startswith("#!") and not os.access(os.path.join(root, script), os.X_OK):
        return ("sh", spelt)
    return (spelt,)
