"""Parses Python, and gets past a syntax error with the rest of the file intact."""

import re

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.syntax import parse

PARSER = Parser(Language(tree_sitter_python.language()))
MAX_REPAIRS = 8


def parse_tolerantly(source: bytes, facts: Facts) -> Node:
    """tree-sitter lets one open bracket swallow the definitions below it; Python's parser names its line."""
    root = parse(PARSER, source, facts)
    if not root.has_error:
        return root
    lines = source.decode().split("\n")
    for attempt in range(MAX_REPAIRS):
        number = _faulty_line("\n".join(lines))
        if number is None or number > len(lines):
            break
        if attempt == 0:
            facts.problem = f"syntax error at line {number}"
        lines[number - 1] = _stand_in(lines[number - 1], lines[number:])
        repaired = PARSER.parse("\n".join(lines).encode()).root_node
        if not repaired.has_error:
            return repaired
    return root


def _faulty_line(source: str) -> int | None:
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        return error.lineno
    except (RecursionError, MemoryError, ValueError):
        pass
    return None


def _stand_in(line: str, below: list[str]) -> str:
    """A harmless line that keeps the structure of a broken one."""
    following = next((other for other in below if other.strip()), "")
    indent = line[: len(line) - len(line.lstrip())]
    opens_block = len(following) - len(following.lstrip()) > len(indent)
    if header := re.match(r"\s*(?:async\s+)?(?:def|class)\s+\w+", line):
        # The parameters keep their names, because they hide globals of the same name.
        names = re.findall(r"[(,]\s*\**([^\W\d]\w*)", line) if "def" in header[0].split() else []
        return f"{header[0]}({', '.join(dict.fromkeys(names))}):{'' if opens_block else ' pass'}"
    if opens_block:
        return f"{indent}if True:"
    target = re.match(r"\s*[\w.]+\s*=(?!=)", line)
    return f"{target[0]} ..." if target and not line.endswith("...") else f"{indent}pass"
