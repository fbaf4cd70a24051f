"""What a language's `structure` module says about how its files are loaded."""

from typing import NamedTuple, Protocol

from ix_hooks.graph import languages


class Import(NamedTuple):
    path: str
    line: int
    target: str  # a path
    kind: str  # of the definition that is imported, or `file`


class Conventions(Protocol):
    # Whether an import names a whole package, so that the file at the end of its edge is arbitrary.
    IMPORTS_PACKAGES: bool

    def is_entry_point(self, path: str, text: str) -> bool:
        """Whether a runtime, tool or framework loads the file, so that no other file has to use it."""

    def cycle_unit(self, path: str) -> str:
        """What an import cycle runs between: the file, or its package."""

    def binding_imports(self, path: str, text: str, imports: list[Import]) -> list[Import]:
        """Those of a file's imports that can close a cycle: not, say, the ones for a type checker."""


def conventions_for(path: str) -> Conventions:
    return languages.part(path, "structure")
