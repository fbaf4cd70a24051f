"""Where each language's projects keep their tests, and the methods of a type."""

import os
from itertools import pairwise

from ix_hooks.graph.languages import SCATTERED_METHODS, source_language

_TEST_FOLDERS = frozenset(("test", "tests", "Tests", "__tests__", "testdata", "e2e"))
_TEST_ENDINGS = ("_test", "_tests", "_unittest", ".test", ".spec", "Test", "Tests")
# Test files that those do not give away.
_TEST_FILES = ("_spec.rb", "spec_helper.rb", "_spec.lua", "Spec.hs")


def is_test(path: str) -> bool:
    *folders, file = path.split("/")
    stem = file.rpartition(".")[0]
    if file.endswith(".py"):
        # Inside a package, `test` is more often a library for writing tests, as `django.test` is.
        folders[1:] = [folder for folder in folders[1:] if folder != "test"]
    named = stem in ("tests", "conftest") or stem.startswith("test_") or stem.endswith(_TEST_ENDINGS)
    return named or file.endswith(_TEST_FILES) or _is_test_folder(folders, file)


def _is_test_folder(folders: list[str], file: str) -> bool:
    if not _TEST_FOLDERS.isdisjoint(folders):
        return True
    # These names mean something else in other languages.
    if file.endswith((".rb", ".lua")):
        return folders[:1] == ["spec"] or ("spec" in folders and "lib" not in folders)
    if file.endswith(".cs"):  # a project such as `Shop.UnitTests`
        return any(folder.endswith((".Test", "Tests")) for folder in folders)
    if file.endswith((".java", ".kt", ".scala")):  # a source set such as `src/commonTest`
        return any(one == "src" and two.endswith("Test") for one, two in pairwise(folders))
    return False


def may_hold_methods(path: str, home: str) -> bool:
    """Whether a file may define methods of a type that the file `home` declares."""
    if (language := source_language(home)) in SCATTERED_METHODS:
        return source_language(path) == language
    return (os.path.dirname(path), os.path.splitext(path)[1]) == (
        os.path.dirname(home),
        os.path.splitext(home)[1],
    )
