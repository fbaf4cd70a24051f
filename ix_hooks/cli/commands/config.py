"""`ix-hooks config`."""

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.records import record
from ix_hooks.api.upkeep import configuration
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.core import config, settings

# How many words may follow each verb.
_OPERANDS = {"list": (0, 1, 2), "get": (1,), "set": (2,), "unset": (1,)}


def _complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [setting.key for setting in settings.ALL if setting.key.startswith(typed)]


def _print(rows: list[Row]) -> None:
    cells = [(row["name"], row["value"] or "unset", row["origin"]) for row in rows]
    print_table(("Setting", "Value", "Origin"), cells)
    if len(rows) > 1:
        say(f"`ix-hooks config NAME` explains one, and NAME VALUE sets it in {config.path()}")
    else:
        say(f"{rows[0]['meaning']}.")


def _records(rows: list[Row]) -> list[str]:
    return [record("setting", name=row["name"], value=row["value"], origin=row["origin"]) for row in rows]


@click.command("config", context_settings={"ignore_unknown_options": True})  # a VALUE may begin with -
@click.argument("words", metavar="[NAME [VALUE]]", nargs=-1, shell_complete=_complete)
@click.option("--unset", is_flag=True, help="Take NAME out of config.toml.")
@rendered(text=_print, llm=_records, json=lambda rows: {"path": config.path(), "results": rows})
def config_command(words: tuple[str, ...], unset: bool) -> list[Row]:
    """List the settings, show one, or set one in config.toml.

    NAME is `grep_intercept` or `IX_GREP_INTERCEPT`. The words `set`, `get` and `unset` may come first.

    A value is checked before it is written, and the file keeps its comments and order.

    JSON keys: path, results (name, key, value, origin, default, meaning). The origin is environment,
    config.toml or default.
    """
    given = list(words)
    verb = given.pop(0) if given and given[0] in _OPERANDS else "list"
    if unset:
        verb = "unset"
    if len(given) == 1:
        given = given[0].split("=", 1)
    if len(given) not in _OPERANDS[verb]:
        raise click.UsageError("Give NAME to show or unset a setting, and NAME VALUE to set it")
    if verb == "unset":
        configuration.change(given[0], None)
    elif len(given) == 2:
        configuration.change(given[0], given[1])
    return configuration.describe(given[0] if given else None)
