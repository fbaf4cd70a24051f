"""Parses `config.toml`. A statement that is not valid TOML costs only itself."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ix_hooks.core.text import decode_strictly

# Each statement is tried with all those before it, so a longer file is refused whole.
MAX_STATEMENTS = 300
# Every line begins one, but for comments and the rest of a list.
_STATEMENT = re.compile(r"""^(?=[ \t]*(?:[\w\[`/;]|["'][^"'\n]*["'][ \t]*=))""", re.MULTILINE)
# With the comments and blank lines below it.
_LINE = re.compile(r".*\n(?:[ \t]*+(?:#.*)?\n)*+")
# What a web page or a word processor puts for a space or a quote. The line looks right to whoever reads it.
_PLAIN = {
    **dict.fromkeys("\xa0\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
}


def read(file: str) -> str:
    with open(file, "rb") as stream:
        return decode_strictly(stream.read())


def parse(file: str) -> tuple[dict[str, Any], list[str]]:
    """Return what can be used of the file, and what is wrong with the rest."""
    try:
        text = read(file)
        try:
            return tomllib.loads(text), []
        except tomllib.TOMLDecodeError:
            statements = _STATEMENT.split(text)
            if len(statements) > MAX_STATEMENTS:
                raise
        return _valid_part(file, [part for statement in statements for part in _parted(statement)])
    except (OSError, ValueError, RecursionError) as error:
        return {}, [f"{file} is ignored: {error}. Correct the file or remove it"]


def tables_by_line(file: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the line of each valid statement, with all that the file has set up to and including it."""
    with suppress(OSError, ValueError):
        kept, line = "", 1
        for statement in _STATEMENT.split(read(file))[:MAX_STATEMENTS]:
            with suppress(tomllib.TOMLDecodeError):
                yield line, tomllib.loads(kept + statement)
                kept += statement
            line += statement.count("\n")


def _parted(statement: str) -> list[str]:
    """Split a valid line from a stray one after it, which was taken for the rest of a list."""
    if (first := _LINE.match(statement)) and first.end() < len(statement) and _is_valid(first[0]):
        return [first[0], statement[first.end() :]]
    return [statement]


def _valid_part(file: str, statements: list[str]) -> tuple[dict[str, Any], list[str]]:
    kept, problems, line, is_lost = "", [], 1, False
    for statement in statements:
        is_heading = statement.lstrip().startswith("[")
        # The keys under a broken heading must not fall to the table above it.
        if is_heading or not is_lost:
            try:
                tomllib.loads(kept + statement)
                kept, is_lost = kept + statement, False
            except tomllib.TOMLDecodeError as error:
                cause = str(error).partition(" (at ")[0]
                lost = "its table" if is_heading else "it"
                fault = f"{file}, line {line} is not valid TOML ({cause}), so {lost} is ignored"
                problems.append(f"{fault}. {_form(statement)}")
                is_lost = is_heading
        line += statement.count("\n")
    return tomllib.loads(kept), problems


def _pasted_character(statement: str) -> str:
    """Find the first of the look-alike characters, if they are all that is wrong with a statement."""
    if _is_valid(statement) or not _is_valid(statement.translate(str.maketrans(_PLAIN))):
        return ""
    return next(character for character in statement if character in _PLAIN)


def _is_valid(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _form(statement: str) -> str:
    """Say how to write a statement. Its value, or a word that stands alone, may be a key and is not shown."""
    if pasted := _pasted_character(statement):
        return f"Type its {unicodedata.name(pasted).lower()} again, as {_PLAIN[pasted]!r}"
    if statement.lstrip().startswith("["):
        return "Write each heading once, as [name]"
    if name := re.match(r"\s*([\w.-]{1,60})(?:[=:][^\s=]|[=:]?[ \t]+\S)", statement):
        return f'Write it once, as {name[1]} = "value"'
    return 'Write it once, as name = "value"'
