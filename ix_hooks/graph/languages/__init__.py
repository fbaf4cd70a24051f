"""Finds the language of a file. `table` declares the languages, and `spec` says what a row means."""

from ix_hooks.graph.languages.spec import LanguageSpec
from ix_hooks.graph.languages.table import LANGUAGES

BY_NAME = {spec.name: spec for spec in LANGUAGES}
SOURCES = {spec.name: spec.sources for spec in LANGUAGES}
# Those in which `verify` reports every use of a top-level name that is gone.
VERIFIED = tuple(spec.name for spec in LANGUAGES if spec.checker and not spec.has_open_names)

_BY_ENDING = {ending: spec for spec in LANGUAGES for ending in spec.sources}
_CONFIGURATION = {pattern: spec for spec in LANGUAGES for pattern in spec.configuration}
_WILDCARDS = [(*name.partition("*")[::2], spec) for name, spec in _CONFIGURATION.items() if "*" in name]
# Every file that is read ends in one of these.
ENDINGS = (*_BY_ENDING, *(pattern.rpartition("*")[2] for pattern in _CONFIGURATION))
# Stands for the language of every other file. It has no parts and no traits.
_UNKNOWN = LanguageSpec("", (), "", "")


def source_ending(path: str) -> str | None:
    """Return the ending or the whole name by which a file is source."""
    for ending in (path[path.rfind(".") :], path[path.rfind("/") + 1 :]):
        if ending in _BY_ENDING:
            return ending
    return None


def spec_of(path: str) -> LanguageSpec:
    """Return the row of a source file's language, or an empty row for any other file."""
    # Every map and query asks this of each file, so the usual case costs one lookup.
    return _BY_ENDING.get(path[path.rfind(".") :]) or _BY_ENDING.get(source_ending(path) or "", _UNKNOWN)


def source_language(path: str) -> str | None:
    return spec_of(path).name or None


def language_of(path: str) -> str | None:
    """Name the language that reads a file, as source or as configuration."""
    if name := source_language(path):
        return name
    file = path.rpartition("/")[2]
    if file in _CONFIGURATION:
        return _CONFIGURATION[file].name
    for prefix, suffix, spec in _WILDCARDS:
        if file.startswith(prefix) and file.endswith(suffix):
            return spec.name
    return None


def code_in(path: str, text: str) -> str:
    """Give a file's text, or for a notebook only its code, on the same lines."""
    if not path.endswith(".ipynb"):
        return text
    from ix_hooks.graph.languages.notebook.cells import code_by_line

    return code_by_line(text)


def is_program(path: str) -> bool:
    spec = spec_of(path)
    return spec is not _UNKNOWN and not spec.is_markup


def is_declarative(path: str) -> bool:
    """Tell whether a file's names are everyday words, such as `test` and `region`, that code has too."""
    return spec_of(path).is_declarative


def is_component(path: str) -> bool:
    return path.endswith(spec_of(path).components)


def has_namespaces(path: str) -> bool:
    return spec_of(path).has_namespaces


def is_called_implicitly(path: str, name: str) -> bool:
    """Tell whether a file's language or its library calls a method without naming it, as `__eq__`."""
    is_special = name.startswith("__") and name.endswith("__")
    return is_special or name in spec_of(path).implicit_calls.split()
