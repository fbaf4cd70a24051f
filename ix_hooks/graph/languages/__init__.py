"""The languages, and the files that each one reads. A language's module loads when a file needs it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from ix_hooks.graph.languages.protocol import Language

# The module's name in this package, and its source files: endings, or whole names.
SOURCES = {
    # Resolved by types.
    "go": (".go",),
    "java": (".java",),
    "python": (".py", ".pyw"),
    "rust": (".rs",),
    # One language to the linker, because the two import each other.
    "typescript": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
    # Resolved by scopes, namespaces and the types that are in sight.
    "csharp": (".cs",),
    "kotlin": (".kt", ".kts"),
    "scala": (".scala", ".sc"),
    "swift": (".swift",),
    # With headers.
    "c": (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"),
    # With dynamic types.
    "php": (".php",),
    "ruby": (".rb", ".rake", "Rakefile"),
    "lua": (".lua",),
    # Resolved by scopes and modules.
    "elixir": (".ex", ".exs"),
    "haskell": (".hs",),
    "zig": (".zig",),
    # Scripts and files that refer to each other.
    "bash": (".sh", ".bash"),
    "css": (".css",),
    "hcl": (".tf", ".tfvars", ".hcl"),
    "html": (".html", ".htm"),
    "make": (".mk", ".mak", "Makefile", "makefile", "GNUmakefile"),
    "sas": (".sas",),
    "xml": (".xml", ".xsd", ".xsl", ".xslt"),
}
# These have a `checker_class`, by which `verify` judges a site.
VERIFIED = ("go", "java", "python", "rust", "typescript")
# These hold no program. They are not searched for a task's starting files, nor judged for their structure.
MARKUP = ("css", "html", "make", "xml")
# These keep tests in ordinary source files too.
INLINE_TESTS = ("rust",)
# These may define a type's methods in any folder, and not only in the files beside it.
SCATTERED_METHODS = ("c",)
# How an override calls the method `{}` of its base, as a pattern, where that is not by `super`.
BASE_CALLS = {"c": r"\w::{}\((?![^;]*[{{])", "csharp": r"(?<![\w.])base\.{}\b", "php": r"\bparent::{}\b"}

# Build configuration that a language's rules for modules read: whole file names, or `prefix*suffix`.
CONFIGURATION = {
    "go": ("go.mod", "go.work"),
    "python": ("pyproject.toml", "setup.cfg"),
    "rust": ("Cargo.toml",),
    "typescript": ("package.json", "tsconfig*.json", "jsconfig*.json"),
}

_BY_ENDING = {ending: name for name, endings in SOURCES.items() for ending in endings}
_PATTERNS = [(p.partition("*"), name) for name, patterns in CONFIGURATION.items() for p in patterns]
ENDINGS = (*_BY_ENDING, *(suffix if star else prefix for (prefix, star, suffix), _ in _PATTERNS))


def source_language(path: str) -> str | None:
    return _BY_ENDING.get(path[path.rfind(".") :]) or _BY_ENDING.get(path[path.rfind("/") + 1 :])


def source_ending(path: str) -> str | None:
    """The entry of `SOURCES` that a file matches."""
    return next(
        (end for end in (path[path.rfind(".") :], path[path.rfind("/") + 1 :]) if end in _BY_ENDING), None
    )


def is_program(path: str) -> bool:
    return source_language(path) not in (None, *MARKUP)


def is_declarative(path: str) -> bool:
    """Whether a file's names are everyday words, such as `test` and `region`, that code has too."""
    return source_language(path) in (*MARKUP, "hcl")


def has_namespaces(path: str) -> bool:
    return source_language(path) in ("c", "csharp", "kotlin", "php", "scala")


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
    return _import(name)


def part(path: str, name: str) -> ModuleType:
    """A further module of a file's language, such as `testing`; or the plain one, if it has none."""
    try:
        return _import(f"{source_language(path)}.{name}")
    except ImportError:  # nor does a grammar that fails to load cost more than its own language
        return _import("plain")


def _import(name: str) -> ModuleType:
    from importlib import import_module

    try:
        return import_module(f"{__name__}.{name}")
    except (ValueError, AttributeError, TypeError) as error:  # a grammar built for another tree-sitter
        raise ImportError(error) from None
