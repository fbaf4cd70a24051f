"""What a source file's path and shape say about it."""

from ix_hooks.graph.languages import TEST_FILES

# A file with lines this long on average was written by a program.
MINIFIED_LINE = 500

_TEST_FOLDERS = frozenset(("test", "tests", "Tests", "__tests__", "testdata", "e2e"))
_TEST_ENDINGS = ("_test", "_tests", ".test", ".spec", "Test", "Tests")


def is_minified(path: str, text: str) -> bool:
    return ".min." in path.rpartition("/")[2] or len(text) > 2000 + MINIFIED_LINE * (text.count("\n") + 1)


def is_test(path: str) -> bool:
    *folders, file = path.split("/")
    stem = file.rpartition(".")[0]
    if file.endswith(".py"):
        # Inside a package, `test` is more often a library for writing tests, as `django.test` is.
        folders[1:] = [folder for folder in folders[1:] if folder != "test"]
    named = stem in ("tests", "conftest") or stem.startswith("test_") or stem.endswith(_TEST_ENDINGS)
    return named or file.endswith(TEST_FILES) or not _TEST_FOLDERS.isdisjoint(folders)


def shared_folders(path: str, other: str) -> int:
    """How many folders two paths have in common, from the root down."""
    pairs = list(zip(path.split("/")[:-1], other.split("/")[:-1], strict=False))
    return next((depth for depth, (one, two) in enumerate(pairs) if one != two), len(pairs))
