"""Shows an answer in the format that was asked for. No command tests the format itself."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, TypeVar

import click

from ix_hooks.api.answers import Answer, BadArgument, Miss, Row
from ix_hooks.api.records import error_records, record
from ix_hooks.cli.render.text import Branch, print_notices, print_table, print_tree, say, say_lines, warn
from ix_hooks.core.errors import IxError

__all__ = ["Branch", "print_notices", "print_table", "print_tree", "say", "say_lines", "warn"]

T = TypeVar("T")
Decorator = Callable[[Callable[..., T]], Callable[..., None]]
_HEADINGS = {"pick": "N", "path": "Where", "label": "Region"}


def rendered(
    *,
    text: Callable[[T], None],
    llm: Callable[[T], Iterable[str]],
    json: Callable[[T], object] = lambda answer: answer,
    mermaid: Callable[[T], None] | None = None,
    documents: Mapping[str, Callable[[T], str]] | None = None,
    fails: Callable[[T], object] = lambda answer: False,
) -> Decorator[T]:
    """Give `--format` to a command that returns its answer. It exits 1 if the answer `fails`.

    `text` and `mermaid` print an answer, `llm` gives its records, and `json` the value to print.
    `documents` are further formats, each of which gives its whole text.
    """
    renderers: dict[str, Callable[[T], None]] = {
        "text": text,
        "json": lambda answer: print_json(json(answer)),
        "llm": lambda answer: print_records(llm(answer)),
    }
    if mermaid:
        renderers["mermaid"] = mermaid
    for name, write in (documents or {}).items():
        renderers[name] = partial(_print_document, write)

    def decorate(ask: Callable[..., T]) -> Callable[..., None]:
        @wraps(ask)
        def command(style: str, **options: Any) -> None:
            with errors_shown(style):
                answer = ask(**options)
            renderers[style](answer)
            if fails(answer):
                raise SystemExit(1)

        return format_option(*renderers)(command)

    return decorate


def _print_document(write: Callable[[T], str], answer: T) -> None:
    click.echo(write(answer))


def summarised(word: str) -> Decorator[Answer]:
    """Render an answer as the `sentence` and any `remarks` that it has aside, or as a record of `word`."""

    def print_sentences(done: Answer) -> None:
        say_lines([done.aside["sentence"], *done.aside.get("remarks", ())])

    return rendered(text=print_sentences, llm=lambda done: [record(word, **done)])


def format_option(*styles: str) -> Decorator[None]:
    summary = "Output for people, programs or models."
    if "mermaid" in styles:
        summary = "Output for people, programs or models, or a diagram."
    choice = click.Choice(styles, case_sensitive=False)
    return click.option("--format", "style", type=choice, default="text", show_default=True, help=summary)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def print_records(records: Iterable[str]) -> None:
    for line in records:
        click.echo(line)


def write_export(
    chunks: Iterable[bytes], path: str | None, save: Callable[[str, Iterable[bytes]], None]
) -> None:
    if path and path != "-":
        save(path, chunks)
    else:
        sys.stdout.buffer.writelines(chunks)


def can_ask() -> bool:
    """Tell whether a person is at a terminal, and has not asked for a program's format."""
    is_text = click.get_current_context().params["style"] == "text"
    return is_text and sys.stdin.isatty() and sys.stdout.isatty()


def preview(**lines: Iterable[str]) -> None:
    """Print lines ahead of the answer, given by format. JSON gets none, since it is one object."""
    say_lines(lines.get(click.get_current_context().params["style"], ()))


@contextmanager
def errors_shown(style: str) -> Iterator[None]:
    """End the command at an error that has a code, after printing it in the form of Ix's `error` record."""
    try:
        yield
    except BadArgument as error:
        raise click.UsageError(str(error)) from None
    except IxError as error:
        if not error.code:
            raise
        print_notices()
        _print_error(error, style)
        raise SystemExit(1) from None


def _print_error(error: IxError, style: str) -> None:
    if style == "json":
        print_json({"error": error.code, "message": str(error), **error.details})
    elif style == "llm":
        print_records(error_records(error))
    else:
        warn(str(error))
        if style == "text" and isinstance(error, Miss) and error.choices:
            _print_choices(error.choices)


def _print_choices(choices: list[Row]) -> None:
    rows = [dict(choice) for choice in choices]
    for row in rows:
        if "line" in row:
            row["path"] += f":{row.pop('line')}"
    print_table([_HEADINGS.get(key, key.title()) for key in rows[0]], [list(row.values()) for row in rows])
