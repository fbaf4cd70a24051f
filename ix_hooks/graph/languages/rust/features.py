"""The Cargo features that tests need. Without them `cargo test` runs nothing, and reports success."""

import os
import posixpath
import re
import tomllib
from collections.abc import Iterator

from ix_hooks.core.disk import text_of
from ix_hooks.graph.languages.runners import Test, argument
from ix_hooks.graph.languages.rust.reading import manifest, parsing

_CONDITION = re.compile(r"#!?\[\s*cfg\s*\(")
_NEGATED = re.compile(r"\bnot\s*\((?:[^()]|\([^()]*\))*\)")
_ALTERNATIVES = re.compile(r"\bany\s*\([^()]*\)")
_FEATURE = re.compile(r'\bfeature\s*=\s*"([^"]+)"')


def features_for(root: str, package: str, tests: list[Test]) -> list[str]:
    try:
        settings = tomllib.loads(text_of(root, posixpath.join(package, "Cargo.toml")))
    except ValueError:
        return []
    # An optional dependency is a feature too.
    known = {*manifest.table(settings.get("features")), *manifest.table(settings.get("dependencies"))}
    found: set[str] = set()
    for test in tests:
        found.update(_required(settings.get("test"), argument(test.path, package)))
        for attribute in filter(_CONDITION.match, _attributes(root, test.path, test.line, {test.path})):
            condition = _NEGATED.sub("", attribute)
            for group in _ALTERNATIVES.findall(condition):
                found.update([name for name in _FEATURE.findall(group) if name in known][:1])
            found.update(known.intersection(_FEATURE.findall(_ALTERNATIVES.sub("", condition))))
    return sorted(found)


def files_above(root: str, path: str) -> tuple[str, list[str]]:
    """The usual name of a file's module, and the files that may declare it."""
    folder, name = posixpath.split(path.removesuffix(".rs").removesuffix("/mod"))
    above = (f"{folder}.rs", *(posixpath.join(folder, file) for file in ("mod.rs", "lib.rs", "main.rs")))
    return name, [file for file in above if os.path.isfile(os.path.join(root, file))]


def _required(targets: object, path: str) -> list[str]:
    for target in map(manifest.table, targets if isinstance(targets, list) else ()):
        stem = (
            str(target.get("path", f"tests/{target.get('name')}")).removesuffix(".rs").removesuffix("/main")
        )
        wanted = target.get("required-features")
        if (path == f"{stem}.rs" or path.startswith(f"{stem}/")) and isinstance(wanted, list):
            return [str(name) for name in wanted]
    return []


def _attributes(root: str, path: str, line: int, seen: set[str]) -> Iterator[str]:
    """Those over a line, out to the root of its crate."""
    source = text_of(root, path).encode()
    last = max(len(b"".join(source.split(b"\n")[line - 1 : line]).rstrip()) - 1, 0)
    tree = parsing.PARSER.parse(source).root_node
    yield from parsing.attributes_over(
        tree.descendant_for_point_range((line - 1, last), (line - 1, last + 1))
    )
    name, above = files_above(root, path)
    for file in above:
        code = text_of(root, file)
        if file not in seen and (declared := re.search(rf"\bmod {re.escape(name)};", code)):
            yield from _attributes(root, file, code.count("\n", 0, declared.start()) + 1, seen | {file})
            break
