"""Finds the definitions whose code an edit has changed, as against their comments, docstrings and layout."""

import re
from collections import defaultdict

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition, unnumbered
from ix_hooks.graph.verify.index import Index

_TEMPLATES = ("html", "erb")
_TEMPLATE_COMMENT = r"<!--.*?-->|\{#.*?#\}|\{\{-? ?/\*.*?\*/ ?-?\}\}|<%#.*?%>"
_C_COMMENT = r"(?<![:\\])//[^\n]*|/\*.*?\*/"
_HASH_COMMENT = r"#(?![{\[])[^\n]*"
_COMMENTS = {"python": r"#[^\n]*|\\\n", "ruby": _HASH_COMMENT, "php": f"{_C_COMMENT}|{_HASH_COMMENT}"}
_STRING = r"""\"\"\".*?\"\"\"|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"""
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
# After these, a bracket can only group. After a name or another bracket it calls.
_BEFORE_GROUP = ("=", ">", "?", ":", "&", "|", "return", "assert", "if", "elif", "while", "in", "with")


def rewritten(index: Index, path: str, before: bytes, after: bytes) -> dict[str, str]:
    """Give the key of each changed or new definition, with a checksum of its code.

    A template counts as a whole, under the empty key. Code outside definitions does not count.
    """
    language = languages.source_language(path) or ""
    if language in _TEMPLATES:
        was, now = (_markup(disk.decode(side, path)) for side in (before, after))
        return {} if was == now else {"": _checksum(now)}
    if not languages.is_program(path):
        return {}
    # Overloads share a name, and their keys shift when one is added.
    earlier = defaultdict(list)
    if before:
        for definition, text in _own_texts(index, path, before):
            earlier[unnumbered(definition.key)].append(text)
    found = {}
    for definition, text in _own_texts(index, path, after):
        namesakes = earlier[unnumbered(definition.key)]
        if text in namesakes:
            continue
        code = code_of(text, language)
        if all(code != code_of(old, language) for old in namesakes):
            found[definition.key] = _checksum(code)
    return found


def _checksum(tokens: list[str]) -> str:
    return disk.checksum(ascii(tokens).encode())


def _markup(text: str) -> list[str]:
    return re.findall(r"\w+|\S", re.sub(_TEMPLATE_COMMENT, "", text, flags=re.DOTALL))


def _own_texts(index: Index, path: str, content: bytes) -> list[tuple[Definition, str]]:
    """Give each definition's lines without its members', so that a class does not change with a method."""
    lines = index.version(path, content).text.split("\n")
    definitions = [each for each in index.definitions(path, content) if each.role != "local"]
    of_members: dict[str, set[int]] = defaultdict(set)
    for each in definitions:
        of_members[each.key.rpartition(".")[0]].update(range(each.start, each.end + 1))
    texts = []
    for each in definitions:
        left_out = of_members[each.key] - {each.line}
        numbered = enumerate(lines[each.start - 1 : each.end], each.start)
        texts.append((each, "\n".join(line for number, line in numbered if number not in left_out)))
    return texts


def code_of(text: str, language: str) -> list[str]:
    """Split code into tokens that no formatter and no change to a comment alters."""
    comment = _COMMENTS.get(language, _C_COMMENT)
    pattern = rf"{comment}|({_STRING}|\w+|\n[ \t]*|\S)"
    tokens = [token for token in re.findall(pattern, f"\n{text}\n", re.DOTALL) if token]
    tokens = _without_wrapping(tokens)
    if language == "python":
        tokens = _python_statements(tokens)
    else:
        tokens = [token for token in tokens if token[0] != "\n" and token != ";"]
    pairs = zip(tokens, [*tokens[1:], ")"], strict=False)
    return [_requoted(token) for token, following in pairs if token != "," or following not in _CLOSING]


def _without_wrapping(tokens: list[str]) -> list[str]:
    """Drop the brackets that only let an expression go on over several lines, and the line breaks in any."""
    kept: list[str] = []
    is_wrapping: list[bool] = []  # for each bracket that is open
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token in _OPENING:
            is_group = token == "(" and bool(kept) and kept[-1] in _BEFORE_GROUP
            is_wrapping.append(is_group and following.startswith("\n"))
            is_layout = is_wrapping[-1]
        elif token in _CLOSING and is_wrapping:
            is_layout = is_wrapping.pop()
        else:
            is_layout = token[0] == "\n" and bool(is_wrapping)
        if not is_layout:
            kept.append(token)
    return kept


def _python_statements(tokens: list[str]) -> list[str]:
    """Drop docstrings, and begin each statement with its depth, whatever the width of an indent."""
    statements: list[tuple[int, list[str]]] = []
    for token in tokens:
        if token[0] == "\n":
            statements.append((len(token), []))
        else:
            statements[-1][1].append(token)
    statements = [(indent, words) for indent, words in statements if not _is_prose(words)]
    depths = sorted({indent for indent, _ in statements})
    return [token for indent, words in statements for token in (f"\n{depths.index(indent)}", *words)]


def _is_prose(statement: list[str]) -> bool:
    return all(token[0] in "'\"" or token == "r" for token in statement)


def _requoted(token: str) -> str:
    return f'"{token[1:-1]}"' if token[0] == "'" else token
