"""`ix-hooks setup`."""

import os
import sys

import click

from ix_hooks import hosts
from ix_hooks.api.upkeep import recommended as recommendations
from ix_hooks.cli.render import say
from ix_hooks.core import causes, config
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.hooks import all_hooks
from ix_hooks.hosts.installing import Setup
from ix_hooks.servers.tools.table import TOOLS


@click.command("setup")
@click.argument("host", type=click.Choice(list(hosts.HOSTS)), required=False)
@click.option("--remove", is_flag=True, help="Take the hooks and skills out again.")
@click.option(
    "--recommended/--no-recommended",
    default=None,
    help="Switch on the optional hooks that are worth their time and tokens, or undo that. "
    "What you have set stays. It needs no HOST. Without either, a terminal is asked once.",
)
@click.option(
    "--allow-remember/--no-allow-remember",
    default=None,
    help="Let the model run `ix-hooks remember` unasked. Without either, a terminal is asked.",
)
@click.option(
    "--allow-sandbox/--no-allow-sandbox",
    default=None,
    help="Let commands in Claude Code's sandbox write memory and lessons. Where the sandbox is on, "
    "this follows --allow-remember or --no-allow-remember, and without either a terminal is asked.",
)
def setup_command(
    host: str | None,
    remove: bool,
    recommended: bool | None,
    allow_remember: bool | None,
    allow_sandbox: bool | None,
) -> None:
    """Register the hooks and skills with a host. Run it again after an upgrade.

    Without a HOST, it asks about each one that is installed, and exits 2 if there is no terminal.

    For Claude Code it copies the plugin into the data directory and registers that copy with `claude plugin`,
    so `claude` must be on PATH. This replaces a copy from the marketplace. For most other hosts it writes the
    skills, and a folder `ix-hooks` with a launcher and a receipt. A file that does not parse, and a skill of
    your own with one of our names, are left alone and named.

    \b
    codex     Entries in ~/.codex/hooks.json (CODEX_HOME)
    gemini    An extension in ~/.gemini/extensions (below GEMINI_CLI_HOME)
    copilot   ~/.copilot/hooks/ix-hooks.json (COPILOT_HOME)
    opencode  ~/.config/opencode/plugins/ix-hooks.js
    cursor    Entries in ~/.cursor/hooks.json

    If you uninstall the package first, what setup wrote stays, but blocks nothing.

    --remove takes out all that setup added, and never edits a project's settings. A file of yours is restored
    byte for byte or, if you have changed it since, loses only our entries.

    --recommended switches on IX_GREP_INTERCEPT and IX_EDIT_DEPENDENTS in config.toml. --no-recommended takes
    out only what that put in and you have not set since.

    --allow-remember adds a permission rule for that one command, and switches IX_AUTO_CAPTURE on unless
    you have set it.

    --allow-sandbox adds the data directory to sandbox.filesystem.allowWrite in your settings.json, and the
    plugins, keys and settings in it to denyWrite. Managed settings and `claude --settings` are not read, so
    give this flag if your sandbox is switched on there. `map`, `config`, `disable` and `lessons pause` still
    need a terminal. On Linux, make the relay's keys in a terminal too, with `ix-hooks lessons trust`: the
    sandbox puts an empty file in the place of a denied path that does not exist.
    """
    if remove and recommended:
        raise click.UsageError("--remove takes the hooks out. To undo --recommended, use --no-recommended")
    needs_host = remove or recommended is None or allow_remember is not None or allow_sandbox is not None
    chosen = []
    if host:
        chosen = [host]
    elif needs_host:
        chosen = _choose_hosts(remove)
    setup = Setup(all_hooks(), TOOLS, say, _confirm, allow_remember, allow_sandbox, recommended)
    _set_up_each(chosen, setup, remove)
    if chosen and remove:
        say(f"Your memory and lessons stay in {dirs.location('data')}. `ix-hooks purge --all` erases them.")
        if os.path.exists(config.path()):
            say(f"Your settings stay in {config.path()}.")
    if recommended:
        _accept()
    elif recommended is not None:
        _decline()
    elif chosen and not remove and recommendations.is_open():
        _offer()


def _choose_hosts(remove: bool) -> list[str]:
    """Ask about each host that is installed or, for `--remove`, set up."""
    if remove:
        state, question = "set up", "Remove ix-hooks from"
        found = [name for name in hosts.HOSTS if hosts.load(name).is_set_up()]
    else:
        state, question = "installed", "Set up"
        found = [name for name in hosts.HOSTS if hosts.load(name).is_installed()]
    if not found:
        raise click.UsageError(f"No host seems to be {state} here. Name a HOST: {', '.join(hosts.HOSTS)}")
    if not sys.stdin.isatty():
        raise click.UsageError(
            f"Name a HOST, as there is no terminal to ask. Those {state}: {', '.join(found)}"
        )
    chosen = [name for name in found if _confirm(f"{question} {hosts.load(name).title}?")]
    if not chosen:
        say("No host was changed.")
    return chosen


def _set_up_each(names: list[str], setup: Setup, remove: bool) -> None:
    """Install or remove. A host that fails does not keep the others from their turn."""
    failures = []
    for name in names:
        installer = hosts.load(name).installer()
        try:
            if remove:
                installer.remove(setup)
            else:
                installer.install(setup)
        except (IxError, OSError) as error:
            failures.append(causes.explain(error))
    for failure in failures[:-1]:
        say(f"Error: {failure}")
    if failures:
        raise failures[-1]


def _offer() -> None:
    listed = "; ".join(f"{each.setting.key}: {each.reason}" for each in recommendations.unset())
    is_wanted = _confirm(f"Switch on the recommended hooks ({listed})?")
    if is_wanted:
        _accept()
    elif is_wanted is None:
        say("To switch on the optional hooks that are worth their cost: ix-hooks setup --recommended")
    else:
        _decline()


def _accept() -> None:
    chosen = recommendations.accept()
    for each in recommendations.RECOMMENDED:
        setting = each.setting
        if each in chosen:
            say(f"Switched {setting.key} on: {each.reason}.")
        elif setting.is_on():
            say(f"{setting.key} is on already.")
        else:
            place = "the environment" if setting.from_environment() else config.path()
            say(f"Left {setting.key} as you set it in {place}. `ix-hooks config {setting.key}` shows it.")
    if chosen:
        say(f"That is in {config.path()}. To undo it: ix-hooks setup --no-recommended")


def _decline() -> None:
    for each in recommendations.decline():
        say(f"Put {each.setting.key} back to its default, {each.setting.default}.")
    say("Your own settings stay, and setup will not ask again. `ix-hooks setup --recommended` still works.")


def _confirm(question: str) -> bool | None:
    return click.confirm(question) if sys.stdin.isatty() else None
