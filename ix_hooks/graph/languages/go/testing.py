"""go test.

The command selects tests by name, or the whole package for a suite's methods.
"""

import posixpath
import re

from ix_hooks.graph.languages.runners import (
    Test,
    Testing,
    argument,
    by_package,
    run_in,
)
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Symbol


class GoTesting(Testing):
    def tests_at(self, graph: EmbeddedGraph, symbol: Symbol, line: int) -> list[Test]:
        is_test = re.match(r"(Test|Fuzz|Example)(?![a-z])", symbol.name) and symbol.name != "TestMain"
        if is_test and symbol.path.endswith("_test.go") and symbol.kind in ("function", "method"):
            return [Test(symbol.path, symbol.qualified, symbol.line)]
        return []

    def tests_prepared_by(self, graph: EmbeddedGraph, symbol: Symbol, line: int) -> list[Test]:
        if symbol.name not in ("TestMain", "init", "SetupTest", "SetupSuite"):
            return []
        folder = posixpath.dirname(symbol.path)
        files = [
            p for p in graph.files_under(folder) if p.endswith("_test.go") and posixpath.dirname(p) == folder
        ]
        return [
            test
            for path in files
            for member in graph.symbols_in(path)
            for test in self.tests_at(graph, member, 0)
        ]

    def commands(self, root: str, tests: list[Test]) -> list[str]:
        packages = by_package(root, tests, "go.mod")
        return [_command(module, own) for module, own in packages.items()]


def _command(module: str, tests: list[Test]) -> str:
    folders = (argument(posixpath.dirname(test.path), module) for test in tests)
    packages = dict.fromkeys(
        folder if folder.partition("/")[0] == "." else f"./{folder}" for folder in folders
    )
    names = dict.fromkeys(test.name for test in tests)
    # A suite's methods are started by a function whose name is not known here.
    only = () if any("." in name or not name for name in names) else ("-run", f"^({'|'.join(names)})$")
    return run_in(module, "go", "test", *packages, *only)
