"""Finds the file that a Python import means, without knowing `sys.path`."""

import posixpath
import sys
from collections.abc import Iterator
from typing import Any

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.index.source import shared_folders
from ix_hooks.graph.languages.python.dotted import add_entry_points
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.values import Foreign, Missing, Module, Value, either, guess

_CONFIGURATION = ("pyproject.toml", "setup.cfg")
_SOURCE_FOLDERS = ("src", "lib", "python")
# A package below one of these is importable from there, and not from the rest of the repository.
_PRIVATE_FOLDERS = frozenset(
    ("test", "tests", "testing", "testdata", "fixtures", "examples", "docs", "vendor")
)
# Where pyproject.toml names directories that are on the import path.
_ROOT_SETTINGS = (
    "setuptools.package-dir.",
    "setuptools.packages.find.where",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "pyright.extraPaths",
    "mypy.mypy_path",
    "pdm.build.package-dir",
    "maturin.python-source",
)


def importable_name(path: str) -> str:
    """The project-wide name under which a file offers itself as a top-level module."""
    stem = posixpath.splitext(path)[0].removesuffix("/__init__")
    return f"python:{posixpath.basename(stem)}"


def extract_configuration(path: str, source: bytes, facts: Facts) -> None:
    import configparser
    import tomllib

    try:
        if path.endswith(".toml"):
            tools = tomllib.loads(source.decode()).get("tool")
            roots = [root for setting in _ROOT_SETTINGS for root in _strings_at(tools, setting.split("."))]
        else:
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(source.decode())
            roots = parser.get("options.packages.find", "where", fallback="").split()
    except (ValueError, configparser.Error):
        facts.problem = "syntax error"
        return
    facts.names["roots"] = ("list", *roots)
    add_entry_points(source.decode(), facts)


def _strings_at(table: Any, keys: list[str]) -> list[str]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return [item for item in (table if isinstance(table, list) else [table]) if isinstance(item, str)]


def module_at(lookups: Lookups, stem: str) -> Module | None:
    """The package, module or namespace package at a path without its ending."""
    for path in (posixpath.join(stem, "__init__.py"), f"{stem}.py"):
        if lookups.exists(path):
            return Module(stem, path)
    return Module(stem) if not stem or lookups.exists(f"{stem}/") else None


def find(lookups: Lookups, directory: str, spec: str) -> Value:
    """What `import spec` means in a directory."""
    parts = spec.lstrip(".").split(".") if spec.strip(".") else []
    if dots := len(spec) - len(spec.lstrip(".")):
        base = directory.split("/") if directory else []
        if dots - 1 > len(base):
            return None
        stem = "/".join(base[: len(base) - dots + 1] + parts)
        return module_at(lookups, stem) or Missing(f"{stem}.py", "")
    if parts[0] in sys.stdlib_module_names:
        # Only a script's own directory comes before the standard library.
        shadow = not _is_package(lookups, directory) and module_at(lookups, posixpath.join(directory, *parts))
        is_loaded_first = parts[0] in sys.builtin_module_names or parts[0] in ("os", "abc", "io", "typing")
        return shadow if shadow and shadow.path and not is_loaded_first else Foreign(spec)
    nearby = lookups.remember(("python roots", directory), [], lambda: list(_roots_above(lookups, directory)))
    if found := _in_roots(lookups, nearby, parts):
        return found
    if _is_package(lookups, "") and lookups.is_root_named(parts[0]):
        return module_at(lookups, "/".join(parts[1:]))
    return _elsewhere(lookups, directory, parts) or Foreign(spec)


def _in_roots(lookups: Lookups, roots: list[str], parts: list[str]) -> Value:
    namespace = None
    for root in roots:
        top = module_at(lookups, posixpath.join(root, parts[0]))
        found = top and module_at(lookups, posixpath.join(root, *parts))
        if found and found.path:
            return found
        if top and top.path:
            return found or Missing(posixpath.join(root, *parts) + ".py", "")
        namespace = namespace or found
    # A bare directory is a package only if no real package has its name, here or among the dependencies.
    return namespace if namespace and not _packages(lookups, parts[0]) else None


def _roots_above(lookups: Lookups, directory: str) -> Iterator[str]:
    """The directories that may be on the import path for code in a directory, nearest first."""
    own = directory
    while True:
        inside_package = directory and _is_package(lookups, posixpath.dirname(directory))
        is_project = _is_project(lookups, directory)
        if (
            not directory
            or is_project
            or not (_is_package(lookups, directory) or (inside_package and directory != own))
        ):
            yield directory
            for folder in (*_configured_roots(lookups, directory), *_SOURCE_FOLDERS):
                root = posixpath.normpath(posixpath.join(directory, folder))
                if lookups.exists(f"{root}/"):
                    yield root
        if not directory:
            return
        directory = posixpath.dirname(directory)


def _configured_roots(lookups: Lookups, directory: str) -> list[str]:
    listed = (lookups.name(posixpath.join(directory, file), "roots") or () for file in _CONFIGURATION)
    return [root for roots in listed for root in roots[1:]]


def _elsewhere(lookups: Lookups, directory: str, parts: list[str]) -> Value:
    """Another package of the same repository: the nearest, if there are several."""
    ranked: dict[int, list[Value]] = {}
    for root in _packages(lookups, parts[0]):
        shared = shared_folders(f"{directory}/", f"{root}/")
        if not _PRIVATE_FOLDERS.intersection(root.split("/")[shared:]):
            stem = posixpath.join(root, *parts)
            ranked.setdefault(shared, []).append(module_at(lookups, stem) or Missing(f"{stem}.py", ""))
    if ranked:
        nearest = ranked[max(ranked)]
        return nearest[0] if len(nearest) == 1 else guess(either(nearest))
    # A namespace package that several projects contribute to, such as `acme` in `*/src/acme/billing`.
    for depth in range(1, len(parts)):
        for parent in _packages(lookups, parts[depth]):
            if f"/{parent}".endswith("/" + "/".join(parts[:depth])) and not _PRIVATE_FOLDERS & set(
                parent.split("/")
            ):
                return module_at(lookups, posixpath.join(parent, *parts[depth:]))
    return None


def _packages(lookups: Lookups, name: str) -> list[str]:
    """The directories from which `import name` would find a top-level package, or a project's one module."""
    roots = []
    for path in lookups.providers(f"python:{name}"):
        is_package = path.endswith("/__init__.py")
        root = posixpath.dirname(path.removesuffix("/__init__.py"))
        project = posixpath.dirname(root) if posixpath.basename(root) in _SOURCE_FOLDERS else root
        if not _is_package(lookups, root) and (is_package or _is_project(lookups, project)):
            roots.append(root)
    return roots


def _is_package(lookups: Lookups, directory: str) -> bool:
    return lookups.exists(posixpath.join(directory, "__init__.py"))


def _is_project(lookups: Lookups, directory: str) -> bool:
    return any(lookups.exists(posixpath.join(directory, file)) for file in (*_CONFIGURATION, "setup.py"))
