"""`ix-hooks text`."""

from typing import Any

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.queries import source
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import here, limit_option
from ix_hooks.cli.render import print_table, rendered, say, warn
from ix_hooks.core.disk import MAX_BYTES
from ix_hooks.core.text import count

MORE = "There are more; raise --limit, or narrow with --path"


def _print(answer: Row) -> None:
    rows = answer["results"]
    print_table(("Where", "Line"), [(f"{r['path']}:{r['line_start']}", r["snippet"].strip()) for r in rows])
    if answer["truncated"]:
        say(MORE)
    elif not rows:
        say(f"No line matches {answer['pattern']}")
    _warn_of_large_files(answer["tooLarge"])


def _bare_list(answer: Row) -> object:
    """Return the rows, and put on stderr what a bare list has no place for."""
    if answer["truncated"]:
        warn(MORE)
    _warn_of_large_files(answer["tooLarge"])
    return answer["results"]


def _warn_of_large_files(paths: list[str]) -> None:
    if paths:
        warn(f"not searched: {count(len(paths), 'file')} over {MAX_BYTES >> 20} MB, such as {paths[0]}")


@click.command("text")
@click.argument("pattern")
@limit_option(20, "lines to show")
@click.option("--path", type=click.Path(readable=False), metavar="DIR", help="Only this folder or file.")
@click.option("--language", default="", metavar="NAME", help="Only this language, such as python or md.")
@click.option("-i", "--ignore-case", is_flag=True, help="Let case not matter.")
@click.option("-F", "--fixed-strings", is_flag=True, help="Take PATTERN as plain text.")
@rendered(text=_print, llm=records.text, json=_bare_list)
def text_command(**options: Any) -> Row:
    """Find the lines that match PATTERN, a regular expression, in every text file that is not ignored.

    It needs neither ripgrep nor a graph, and follows no link out of the project. PATTERN has Python's syntax,
    and is matched line by line. Put -- before one that begins with a dash. One with no plain text in it, such
    as [0-9]{9}, is several times slower. Source comes first, then tests, then other files.

    The JSON is a bare list of path, line_start, line_end, snippet, language, engine and score. A cut is
    reported on stderr.
    """
    return source.text(here(), **options)
