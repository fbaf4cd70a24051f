"""How Java files are loaded."""

import posixpath
import re

from ix_hooks.graph.languages.conventions import Import

IMPORTS_PACKAGES = False

# Frameworks find classes by their annotations. The language's own say nothing of the kind.
_FOUND_UNASKED = re.compile(
    r"(?m)\bvoid\s+main\s*\(|^@(?!interface|Deprecated|SuppressWarnings|FunctionalInterface)\w"
)


def is_entry_point(path: str, text: str) -> bool:
    return path.endswith("-info.java") or bool(_FOUND_UNASKED.search(text))


def cycle_unit(path: str) -> str:
    """Classes of one package use each other freely, and without imports."""
    return posixpath.dirname(path) or "."


def binding_imports(path: str, text: str, imports: list[Import]) -> list[Import]:
    """Leaves out the classes that are imported only to be linked from a comment."""
    lines = text.split("\n")
    code = re.sub(r'(?s)("(?:\\.|[^"\\\n])*")|/\*.*?\*/|//[^\n]*', r"\1", text)
    words = set(re.findall(r"[\w$]+", re.sub(r"\bimport\s[^;]*;", "", code)))

    def is_used(line: int) -> bool:
        last = re.search(r"([\w$]+)\s*;", "".join(lines[line - 1 : line]))
        return last is None or last[1] in words

    return [found for found in imports if is_used(found.line)]
