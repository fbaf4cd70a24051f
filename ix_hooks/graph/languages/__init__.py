"""The languages, and the files that each one reads. A language's module loads when a file needs it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.languages.protocol import Language

# The module's name in this package, and the endings of its source files.
SOURCES = {
    "go": (".go",),
    "java": (".java",),
    "python": (".py", ".pyw"),
    # One language to the linker, because the two import each other.
    "typescript": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
}
# Build configuration that a language's rules for modules read: whole file names, or `prefix*suffix`.
CONFIGURATION = {
    "go": ("go.mod", "go.work"),
    "python": ("pyproject.toml", "setup.cfg"),
    "typescript": ("package.json", "tsconfig*.json", "jsconfig*.json"),
}

_BY_ENDING = {ending: name for name, endings in SOURCES.items() for ending in endings}
_PATTERNS = [(p.partition("*"), name) for name, patterns in CONFIGURATION.items() for p in patterns]
ENDINGS = (*_BY_ENDING, *(suffix if star else prefix for (prefix, star, suffix), _ in _PATTERNS))


def source_language(path: str) -> str | None:
    return _BY_ENDING.get(path[path.rfind(".") :])


def language_of(path: str) -> str | None:
    """The language that reads a file, as source or as configuration."""
    if name := source_language(path):
        return name
    file = path.rpartition("/")[2]
    for (prefix, star, suffix), name in _PATTERNS:
        if (file.startswith(prefix) and file.endswith(suffix)) if star else file == prefix:
            return name
    return None


def load(name: str) -> Language:
    from importlib import import_module

    return import_module(f"{__name__}.{name}")
