"""What a file's path says about it."""

import posixpath

from ix_hooks.graph.languages import is_component, is_program, spec_of
from ix_hooks.graph.mentions import kinds

_COPIED = frozenset(
    ("vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules")
)
_BESIDE = frozenset(("doc", "docs", "example", "examples", "samples", "tutorials", "benchmarks", "dist"))
# Below one of these, folders are the names of packages, as in `src/main/java/com/example`.
_SOURCE_ROOTS = frozenset(("src", "sources", "com", "org", "net", "internal", "pkg"))
# Templates that are searched for mentions as programs are.
_INDENTED = (".haml", ".pug", ".slim")
_CATALOGUES = (".js", ".json", ".php", ".properties", ".ts", ".yaml", ".yml")


def is_ranked(path: str) -> bool:
    """Tell whether a task can start in a file of this kind."""
    return is_program(path) or is_template(path) or is_stylesheet(path)


def is_template(path: str) -> bool:
    if language := spec_of(path).name:
        return language in ("html", "erb") or path.endswith(".blade.php")
    if path.endswith(".mdx"):  # which is nearly always documentation
        return False
    return path.endswith(_INDENTED) or kinds.kind_of(path) == kinds.TEMPLATE


def is_stylesheet(path: str) -> bool:
    return path.endswith(".css") or kinds.UNREAD.get(kinds.ending_of(path)) == kinds.STYLES


def is_view(path: str) -> bool:
    """Tell whether a file draws a part of a page: a template or a component."""
    return is_template(path) or is_component(path) or path.endswith((".tsx", ".jsx"))


def is_catalogue(path: str) -> bool:
    """Tell whether a file holds the English texts of a user interface, by their keys."""
    if path.endswith("/messages.properties"):
        return True
    if not path.endswith(_CATALOGUES):
        return False
    is_english = "/en/" in f"/{path}".replace(".", "/").replace("_", "/").replace("-", "/")
    return is_english and (kinds.is_data(path) or "messages" in path)


def is_vendored(path: str) -> bool:
    return not _COPIED.isdisjoint(path.lower().split("/")[:-1])


def is_aside(path: str) -> bool:
    """Tell whether few tasks start in a file: documentation, examples, notebooks, vendored or built code."""
    if path.endswith(".ipynb"):
        return True
    folders = path.lower().split("/")[:-1]
    outer = next((folders[:depth] for depth, name in enumerate(folders) if name in _SOURCE_ROOTS), folders)
    return folders[:1] == ["build"] or is_vendored(path) or not _BESIDE.isdisjoint(outer)


def module_of(path: str) -> str:
    """Spell a path as an import would, with slashes."""
    folder, _, file = path.rpartition("/")
    if folder and file in spec_of(path).folder_files:
        return folder
    return posixpath.splitext(path)[0].removesuffix("/__init__").removesuffix("/index")
