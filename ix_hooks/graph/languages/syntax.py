"""Helpers for reading tree-sitter's trees."""

from functools import cache, lru_cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import filterfalse
from operator import attrgetter
from types import ModuleType

from tree_sitter import Language, Node, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.spec import GrammarError

TOO_DEEP = "nested too deeply to index in full"
_IS_EXTRA = attrgetter("is_extra")


@cache
def parser_for(grammar: str, function: str = "language") -> Parser:
    """Load the grammar of the package `tree_sitter_<grammar>`."""
    try:
        return Parser(Language(getattr(_binding(f"tree_sitter_{grammar}"), function)()))
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise GrammarError(error) from None


def _binding(package: str) -> ModuleType:
    """Load a grammar's compiled module without its package, whose imports are too slow for a hook."""
    spec = find_spec(package)
    folders = spec and spec.submodule_search_locations
    compiled = folders and PathFinder.find_spec(f"{package}._binding", folders)
    if not compiled or not compiled.loader:
        return import_module(package)
    module = module_from_spec(compiled)
    compiled.loader.exec_module(module)
    return module


@lru_cache(maxsize=4)
def tree_of(parser: Parser, source: bytes) -> Node:
    """Parse a text. The latest trees are kept, since an edited file is extracted and then checked."""
    return parser.parse(source).root_node


def parse(parser: Parser, source: bytes, facts: Facts) -> Node:
    """Return the root of the tree. A syntax error is noted, and the rest of the file is still read."""
    root = facts.tree = tree_of(parser, source)
    if root.has_error:
        node = root
        while not node.is_error and (faulty := next((c for c in node.children if c.has_error), None)):
            node = faulty
        facts.problem = f"syntax error at line {line(node)}"
    return root


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


class Words(dict[bytes, str]):
    """Decodes each different name of a file once."""

    def __missing__(self, raw: bytes) -> str:
        word = self[raw] = raw.decode("utf-8", "replace")
        return word


def line(node: Node) -> int:
    return node.start_point[0] + 1


def span(node: Node) -> tuple[int, int]:
    """Return the first and the last line."""
    first, (row, column) = node.start_point[0] + 1, node.end_point
    if column == 0:  # it ends with a line break
        return first, max(row, first)
    return first, row + 1


def children(node: Node | None) -> list[Node]:
    """List the named children, without comments."""
    return [*filterfalse(_IS_EXTRA, node.named_children)] if node else []


def child(node: Node | None, *types: str) -> Node | None:
    return next((inner for inner in node.children if inner.type in types), None) if node else None


def every(node: Node | None, *types: str) -> list[Node]:
    return [inner for inner in node.children if inner.type in types] if node else []


def operator(node: Node) -> str:
    found = node.child_by_field_name("operator")
    return found.type if found else ""
