"""The three output formats: `text` for people, `json` for programs, `llm` for models."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ix_hooks.core.text import printable

if TYPE_CHECKING:
    from ix_hooks.graph.writer import Progress

format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "llm"], case_sensitive=False),
    default="text",
    show_default=True,
    help="Output for people, programs or models.",
)


def say(line: str) -> None:
    click.echo(printable(line))


def warn(line: str) -> None:
    click.echo(f"ix-hooks: {printable(line)}", err=True)


def print_json(value: Any) -> None:
    import json

    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def print_record(record: str, /, **fields: object) -> None:
    """One line of the `llm` format: a word, then `key=value` pairs. Empty values are left out."""
    pairs = (f"{key}={_field(value)}" for key, value in fields.items() if value not in (None, ""))
    click.echo(" ".join((record, *pairs)))


def _field(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    quoted = printable(text.replace("\\", "\\\\").replace('"', '\\"'))
    return text if quoted == text and " " not in text else f'"{quoted}"'


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table on a terminal; plain aligned columns in a pipe. Cells are never read as markup."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    if not cells:
        return
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            click.echo("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, header_style="bold")
    for index, heading in enumerate(headings):
        table.add_column(heading, style="cyan" if index == 0 else "", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress | None]:
    """A bar on a terminal's stderr, which appears only once there is enough work to watch."""
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    bars: list[Any] = []

    def report(stage: str, done: int, total: int) -> None:
        if not bars and total >= 20:
            from rich import progress
            from rich.console import Console

            columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
            # No refresh thread: the map forks its workers while the bar is up.
            bars.append(
                progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
            )
            bars[0].add_task(stage)
            bars[0].start()
        if bars and (done % 16 == 1 or done == total):
            bars[0].update(bars[0].task_ids[0], description=stage, completed=done, total=total, refresh=True)

    try:
        yield report
    finally:
        for bar in bars:
            bar.stop()
