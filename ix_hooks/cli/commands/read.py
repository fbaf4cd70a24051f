"""`ix-hooks read`."""

import sys
from typing import Any

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.queries import source
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import here, target_options
from ix_hooks.cli.render import rendered, say
from ix_hooks.graph.query.files import MAX_LINES


def _print(answer: Row) -> None:
    named = f"  {answer['kind']} {answer['qualifiedName']}" if "symbol" in answer else ""
    say(f"{answer['path']}:{answer['lineStart']}-{answer['lineEnd']}{named}")
    lines = records.numbered_lines(answer)
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.syntax import Syntax

        code = "\n".join(line for _, line in lines)
        lexer, first = Syntax.guess_lexer(answer["path"]), answer["lineStart"]
        Console().print(
            Syntax(code, lexer, theme="ansi_dark", line_numbers=True, start_line=first, word_wrap=True)
        )
    else:
        width = len(str(answer["lineEnd"]))
        click.echo("\n".join(f"{number:>{width}}  {line}".rstrip() for number, line in lines))
    if answer["truncated"]:
        say(f"Cut at {MAX_LINES} of {answer['totalLines']} lines. Add --all, or read {answer['next']}")


@click.command("read")
@target_options
@click.option("--all", "everything", is_flag=True, help=f"Do not stop after {MAX_LINES} lines.")
@rendered(text=_print, llm=records.read)
def read_command(**options: Any) -> Row:
    """Print the source of TARGET: a definition, a PATH, or PATH:FIRST-LAST.

    It reads a file in any language. It refuses one that is ignored, and follows no link or .. out of the
    project.

    JSON keys: targetType (symbol, file or file-range), path, lineStart, lineEnd, content, symbol, kind,
    truncated, totalLines, next.
    """
    return source.read(here(), **options)
