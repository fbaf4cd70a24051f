"""cargo test.

It runs in the test's package, with the `--features` that its `cfg` and `required-features` ask for. It also
selects any test whose name contains a chosen one's. Tests are found in source files as well as in `tests/`,
but doc tests and those that a macro writes are not.
"""

import posixpath
import re

from ix_hooks.core.disk import text_of
from ix_hooks.graph.languages.runners import Test, Testing, argument, by_package, header, holds, run_in
from ix_hooks.graph.languages.rust.features import features_for, files_above
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.symbols import Site, Symbol

_MARK = re.compile(r"(?m)^[^/\n]*#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck|\w+_test)\s*[](]")
_BLOCK = re.compile(r"(?:pub\S* )?(?:unsafe )?(?:impl|trait)\b")
_TRAIT = re.compile(r"(\w+)(?:<(?:[^<>]|<[^<>]*>)*>)?\s+for\b(?!<)")


class RustTesting(Testing):
    def tests_at(self, graph: EmbeddedGraph, symbol: Symbol, line: int) -> list[Test]:
        if symbol.kind == "function" and not symbol.role and _MARK.search(header(graph, symbol)):
            return [Test(symbol.path, symbol.qualified.replace(".", "::"), symbol.line)]
        return []

    def stand_in(self, graph: EmbeddedGraph, method: Symbol, sites: list[Site]) -> Symbol | None:
        """Operators, `for`, formatting and other crates call the methods of an outside trait."""
        above = (graph.snippet(method.path, line) for line in range(method.line, 0, -1))
        block = next((found for line in above if (found := _BLOCK.match(line))), None)
        trait = block and _TRAIT.search(block.string)
        if not trait or any(each.kind == "interface" for each in graph.definitions(trait[1])):
            return None
        name = method.key.split(".")[-2]
        types = [each for each in graph.definitions(name) if each.kind in ("class", "enum")]
        return max(types, key=lambda each: len(posixpath.commonpath([each.path, method.path])), default=None)

    def widened(self, test: Test) -> Test:
        """Each test may need features of its own."""
        return test

    def commands(self, root: str, tests: list[Test]) -> list[str]:
        packages = by_package(root, tests, "Cargo.toml")
        return [_command(root, package, own) for package, own in packages.items()]


def _command(root: str, package: str, tests: list[Test]) -> str:
    targets = dict.fromkeys(_target(root, package, test.path) for test in tests)
    chosen = [word for target in targets for word in target] if all(targets) else ["--all-targets"]
    # A filter matches any part of a test's full name, so the modules further up can be left out.
    filters = dict.fromkeys(_module(root, test.path) + test.name for test in tests)
    if features := features_for(root, package, tests):
        chosen += ("--features", ",".join(features))
    return run_in(package, "cargo", "test", *chosen, "--", *filters)


def _target(root: str, package: str, path: str) -> tuple[str, ...]:
    """The options that build only the crate which holds a file; or none, if its place does not say which."""

    relative = argument(path, package)
    manifest = text_of(root, posixpath.join(package, "Cargo.toml"))
    if relative.startswith("src/"):
        has_programs = (
            holds(root, package, "src/main.rs") or holds(root, package, "src/bin") or "[[bin]]" in manifest
        )
        return ("--tests",) if has_programs or not holds(root, package, "src/lib.rs") else ("--lib",)
    found = re.fullmatch(r"tests/(\w[\w-]*)(\.rs|/.*)", relative)
    is_usual = not re.search(r"autotests|\[\[test]]", manifest)
    if found and is_usual and (found[2] == ".rs" or holds(root, package, f"tests/{found[1]}/main.rs")):
        return "--test", found[1]
    return ("--tests",) if found else ()


def _module(root: str, path: str) -> str:
    """The name of a file's module with `::`, if the module above is seen to declare it."""
    name, above = files_above(root, path)
    texts = (text_of(root, file) for file in above)
    is_declared = any(
        re.search(rf"\bmod {re.escape(name)};", text) and "#[path" not in text for text in texts
    )
    return f"{name}::" if is_declared else ""
