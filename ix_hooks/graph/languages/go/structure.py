"""How Go files are loaded."""

import posixpath
import re

from ix_hooks.graph.languages.conventions import Import

IMPORTS_PACKAGES = True

_RUNS_UNASKED = re.compile(r"(?m)^(?:func (?:main|init)\(\)|//go:build |//export |// Code generated )")


def is_entry_point(path: str, text: str) -> bool:
    return bool(_RUNS_UNASKED.search(text))


def cycle_unit(path: str) -> str:
    return posixpath.dirname(path) or "."


def binding_imports(path: str, text: str, imports: list[Import]) -> list[Import]:
    """A generator that is kept out of the build may import whatever imports its folder."""
    return [] if re.search(r"(?m)^//go:build (?:ignore|tools|generate)\b", text) else imports
