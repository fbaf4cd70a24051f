"""Where projects keep their tests, and the methods of a type."""

import re
from functools import lru_cache
from posixpath import dirname, splitext

from ix_hooks.graph.languages import spec_of

# What many languages share. The rest is in each one's row.
_TEST_FOLDERS = frozenset(
    ("test", "tests", "Tests", "__tests__", "testdata", "e2e", "tests_e2e", "e2e_tests")
)
_TEST_ENDINGS = ("_test", "_tests", "_unittest", ".test", ".spec", "Test", "Tests")


@lru_cache(16384)
def is_test(path: str) -> bool:
    spec = spec_of(path)
    *folders, file = path.split("/")
    stem = file.rpartition(".")[0]
    if stem in ("tests", "conftest") or stem.startswith("test_") or stem.endswith(_TEST_ENDINGS):
        return True
    if spec.test_paths and re.search(spec.test_paths, path):
        return True
    folders[1:] = [folder for folder in folders[1:] if folder != spec.test_library]
    return not _TEST_FOLDERS.isdisjoint(folders)


def may_hold_methods(path: str, home: str) -> bool:
    """Tell whether a file may define methods of a type that the file `home` declares."""
    if spec_of(home).has_scattered_methods:
        return spec_of(path) is spec_of(home)
    return dirname(path) == dirname(home) and splitext(path)[1] == splitext(home)[1]
