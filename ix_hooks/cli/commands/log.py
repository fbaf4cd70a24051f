"""`ix-hooks log`."""

import sys

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.records import record
from ix_hooks.api.upkeep.debug_log import hook_costs
from ix_hooks.cli.render import print_table, rendered, say, warn
from ix_hooks.core.text import count

# With these, the table fits in 80 columns.
BAR = 8
_HEADINGS = ("Hook", "Runs", "Median ms", "p95 ms", "", "Injected", "", "Errors")


def _warn_of_unread(answer: Row) -> None:
    if answer["unreadLines"]:
        warn(f"left out {count(answer['unreadLines'], 'line')} in another format")


def _with_bar(row: Row, key: str, rows: list[Row]) -> tuple[int, str]:
    if not row[key]:
        return 0, ""
    most = max(other[key] for other in rows)
    return row[key], "█" * max(1, round(BAR * row[key] / most))


def _print(answer: Row) -> None:
    _warn_of_unread(answer)
    rows = answer["results"]
    if not rows:
        say("The log holds no run of a hook.")
        return
    cells = [
        (
            row["hook"],
            row["runs"],
            f"{row['medianMs']:.1f}".removesuffix(".0"),
            *_with_bar(row, "p95Ms", rows),
            *_with_bar(row, "injectedChars", rows),
            row["errors"],
        )
        for row in rows
    ]
    # Bare numbers mean nothing, so a pipe gets the headings too.
    print_table(_HEADINGS, cells if sys.stdout.isatty() else [_HEADINGS, *cells])


def _records(answer: Row) -> list[str]:
    _warn_of_unread(answer)
    rows = answer["results"]
    return [record("log", hooks=len(rows)), *(record("hook", **row) for row in rows)]


@click.command("log")
@click.argument("file", required=False)
@rendered(text=_print, llm=_records)
def log_command(file: str | None) -> Row:
    """Summarise each hook's runs, times and injected text.

    FILE is a debug log, and defaults to IX_DEBUG_LOG; `-` is stdin.

    JSON keys: results, and unreadLines, which counts the lines in another format. A result has hook, runs,
    medianMs, p95Ms (by nearest rank), injections, injectedChars (sent to the model), shownChars (shown only
    to you) and errors.
    """
    return hook_costs(file)
