"""Chooses a grammar, and works around the valid TypeScript that it rejects."""

import re
from functools import cache

from tree_sitter import Language, Node, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.syntax import parse
from ix_hooks.graph.languages.typescript.keys import is_typed

# Each repair keeps every name on its line.
_REPAIRS = (
    # Variance, as in `interface Box<out T>`.
    (re.compile(rb"([<,]\s*)(?:in out|in|out) (?=[\w$]+\s*(?:[,>=]|extends\b))"), rb"\1"),
    (re.compile(rb"\bexport type \*"), rb"export *"),
    (re.compile(rb"\baccessor (?=[\w$#]+[!?]?\s*[:=;])"), rb""),
    # A generic call signature below a member that ends without a semicolon.
    (
        re.compile(rb"(?m)([\w\])}>])(?<!=>)((?:[ \t]*(?://.*)?\n)+[ \t]*<[A-Z]\w*(?:[, ][^\n]*?)?>\()"),
        rb"\1;\2",
    ),
    # The grammar reads the name in `(any) => void` as a type.
    (re.compile(rb"\((any|string|number|boolean)\) =>"), rb"(_\1) =>"),
    # It also takes no type arguments or brackets after an imported type.
    (re.compile(rb"(:\s*)import\((['\"][^'\"\n]*['\"])\)\.(?=[\w.]+[<\[])"), rb"\1__imported."),
)


def parse_tolerantly(path: str, source: bytes, facts: Facts) -> tuple[Node, bytes]:
    """The root of the tree, and the text that it was made from."""
    parser = _parser(is_typed(path), path.endswith(".tsx"))
    root = parse(parser, source, facts)
    if root.has_error and is_typed(path):
        repaired = source
        for pattern, replacement in _REPAIRS:
            repaired = pattern.sub(replacement, repaired)
        if repaired != source:
            facts.problem = ""
            return parse(parser, repaired, facts), repaired
    return root, source


@cache
def _parser(typed: bool, with_jsx: bool) -> Parser:
    if typed:
        from tree_sitter_typescript import language_tsx, language_typescript

        return Parser(Language(language_tsx() if with_jsx else language_typescript()))
    from tree_sitter_javascript import language

    return Parser(Language(language()))
