"""Writes the manual's tables of commands, tools and settings from the code.

A page marks the place of a table with `<!-- NAME -->` and `<!-- /NAME -->`. What stands outside is prose,
and is left alone. With `--check` nothing is written, and the status is 1 if a page is out of date.
"""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from ix_hooks.cli.main import JOBS, cli
from ix_hooks.core import settings
from ix_hooks.servers.tools.table import TOOLS

DOCS = Path(__file__).resolve().parent.parent / "docs"
# The heading over each run of settings, by the first of the run.
SECTIONS = {
    settings.HOOKS: "The graph's hooks",
    settings.BACKEND: "The Ix backend",
    settings.AUTO_RECALL: "Memory",
    settings.EMBEDDING_PROVIDER: "Embeddings",
    settings.LESSONS: "Lessons",
}


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def header(*titles: str) -> list[str]:
    return [row(*titles), "|---" * len(titles) + "|"]


def synopsis(name: str, command: click.Command) -> str:
    """Write a command with its arguments and flags. The page speaks of `--format` once, for all."""
    words = [name]
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            words += parameter.get_usage_pieces(click.Context(command))
    for parameter in command.params:
        if isinstance(parameter, click.Option) and not parameter.hidden and "--format" not in parameter.opts:
            words.append(parameter.opts[0])
    return f"`{' '.join(words)}`"


def command_rows(name: str, summary: str) -> Iterator[str]:
    """Give a command's row, or one for each of its subcommands."""
    context = click.Context(cli)
    command = cli.get_command(context, name)
    if not isinstance(command, click.Group):
        yield row(synopsis(name, command), summary)
        return
    for verb in command.list_commands(context):
        subcommand = command.get_command(context, verb)
        yield row(synopsis(f"{name} {verb}", subcommand), subcommand.get_short_help_str(110).rstrip("."))


def command_table() -> Iterator[str]:
    for job, summaries in JOBS.items():
        yield from ["", *header(job, "")]
        for name, summary in summaries.items():
            yield from command_rows(name, summary)


def tool_table() -> Iterator[str]:
    yield from ["", *header("Tool", "Parameters")]
    for name, tool in TOOLS.items():
        title = f"`{name}`"
        if tool.writes:
            title += "†"
        parameters = [key + "*" * parameter.required for key, parameter in tool.parameters.items()]
        yield row(title, ", ".join(f"`{parameter}`" for parameter in parameters))


def values(setting: settings.Setting) -> str:
    """Write the default, with what else is accepted unless the default shows that."""
    if setting.accepts in (settings.SWITCH, settings.NUMBER, settings.TEXT):
        return setting.default or "unset"
    others = [value for value in setting.accepts if value != setting.default]
    return f"{setting.default or 'unset'} ({', '.join(others)})"


def marked_name(setting: settings.Setting) -> str:
    if setting in settings.PRIVACY:
        return f"`{setting.name}`†"
    return f"`{setting.name}`"


def sections() -> list[list[settings.Setting]]:
    runs: list[list[settings.Setting]] = []
    for setting in settings.ALL:
        if setting in SECTIONS:
            runs.append([])
        runs[-1].append(setting)
    return runs


def backend_list(backend: settings.Setting, *limits: settings.Setting) -> list[str]:
    """Name the Ix backend's settings without their meanings, since few users run Ix."""
    listed = ", ".join(f"{marked_name(setting)} ({values(setting)})" for setting in limits)
    text = (
        f"{marked_name(backend)} chooses [which graph answers](code.md#the-ix-backend). These settings limit "
        f"the calls to Ix. `ix-hooks config NAME` explains each, and the defaults are in brackets: {listed}."
    )
    return textwrap.wrap(text, 110, break_on_hyphens=False)


def setting_table() -> Iterator[str]:
    for section in sections():
        yield from ["", f"## {SECTIONS[section[0]]}", ""]
        if section[0] is settings.BACKEND:
            yield from backend_list(*section)
            continue
        yield from header("Setting", "Default", "Meaning")
        for setting in section:
            yield row(marked_name(setting), values(setting), setting.description)


PAGES = {
    "commands.md": {"commands": command_table, "tools": tool_table},
    "settings.md": {"settings": setting_table},
}


def with_table(page: str, name: str, lines: Iterator[str]) -> str:
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, after = page[: page.index(opening)], page[page.index(closing) :]
    return "\n".join([before + opening, *lines, "", after])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether the pages are current")
    options = parser.parse_args()
    for file, tables in PAGES.items():
        old = new = (DOCS / file).read_text(encoding="utf-8")
        for name, table in tables.items():
            new = with_table(new, name, table())
        if new == old:
            continue
        if options.check:
            sys.exit(f"docs/{file} is out of date. Run scripts/reference")
        (DOCS / file).write_text(new, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
