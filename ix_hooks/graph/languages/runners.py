"""How a language's tests are found and run. Its `testing` part is a subclass of `Testing`."""

import os
import posixpath
import re
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from ix_hooks.core.text import in_folder, shell_line, with_variables
from ix_hooks.graph.folders import folders_above
from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.languages.spec import GrammarError
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Site, Symbol

_HAS_BASES = r"\(\w|\($|\b(extends|implements)\b| [:<] \w|\w: [A-Z]"


class Test(NamedTuple):
    path: str
    name: str  # as the runner knows it; empty for a whole file
    line: int


class Testing:
    """The defaults know no runner, and take a test file as a whole."""

    def tests_at(self, graph: EmbeddedGraph, symbol: Symbol, line: int) -> list[Test]:
        """Find the tests whose own code a line of a test file is. `symbol` is the definition around it."""
        return [Test(symbol.path, "", 1)]

    def tests_prepared_by(self, graph: EmbeddedGraph, symbol: Symbol, line: int) -> list[Test]:
        """Find the tests that the runner calls this code for, as it does a `setUp`."""
        return []

    def commands(self, root: str, tests: list[Test]) -> list[str]:
        """Write the shell lines that run the tests from the project's root."""
        return []

    def widened(self, test: Test) -> Test:
        """Give what makes `commands` run all of a test's file, for a command that would be too long."""
        return Test(test.path, "", 1)

    def stand_in(self, graph: EmbeddedGraph, method: Symbol, sites: list[Site]) -> Symbol | None:
        """Find the class whose use may run a method unseen."""
        owner = owner_of(graph, method)
        if not owner or not owner.key:
            return None
        if method.name.startswith("__"):  # syntax calls special methods
            return owner
        # An outside base class may call a method that nothing here does.
        has_bases = re.search(_HAS_BASES, graph.snippet(owner.path, owner.line))
        if has_bases and not any(site.certain for site in sites):
            return owner
        return None


@cache
def testing_for(path: str) -> Testing:
    spec = spec_of(path)
    testing: type[Testing] = Testing
    if spec.testing:
        with suppress(GrammarError):  # which must not cost the other languages their answer
            testing = spec.load(spec.testing)
    return testing()


def is_inline_test(graph: EmbeddedGraph, symbol: Symbol) -> bool:
    """Say whether a definition is a test that stands beside the code, as Rust's do."""
    if not spec_of(symbol.path).has_inline_tests:
        return False
    return bool(testing_for(symbol.path).tests_at(graph, symbol, symbol.line))


def has_runner(path: str) -> bool:
    return bool(spec_of(path).testing)


def owner_of(graph: EmbeddedGraph, member: Symbol) -> Symbol | None:
    return graph.symbol(member.path, member.key.rpartition(".")[0])


def by_package(root: str, tests: list[Test], *manifests: str) -> dict[str, list[Test]]:
    """Group tests by the nearest folder that holds one of the manifests, or else by the root."""
    packages: dict[str, list[Test]] = {}
    for test in tests:
        packages.setdefault(nearest_folder_with(root, test.path, *manifests), []).append(test)
    return packages


def header(graph: EmbeddedGraph, symbol: Symbol) -> str:
    """Read a definition's decorators or annotations, and the line of its name."""
    return "\n".join(graph.snippet(symbol.path, line) for line in range(symbol.start, symbol.line + 1))


def holds(root: str, folder: str, *names: str) -> bool:
    return any(os.path.exists(os.path.join(root, folder, name)) for name in names)


def nearest_folder_with(root: str, path: str, *names: str) -> str:
    """Find the nearest folder above a file that holds one of the names. Without one, it is the root."""
    return next((folder for folder in folders_above(path) if holds(root, folder, *names)), "")


def argument(path: str, folder: str = "") -> str:
    """Spell a path as seen from a folder, so that no program takes it for an option."""
    relative = posixpath.relpath(path or ".", folder or ".")
    if relative.startswith(("-", "@")):
        return f"./{relative}"
    return relative


def run_in(folder: str, *words: str) -> str:
    """Write a command for the agent's shell. Its words may begin with `env` and variables."""
    line = shell_line(*words)
    if words[0] == "env":
        assignments = list(takewhile(lambda word: "=" in word, words[1:]))
        line = with_variables(assignments, *words[1 + len(assignments) :])
    if folder:
        return in_folder(argument(folder), line)
    return line
