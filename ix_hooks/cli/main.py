"""The command group. A command's module loads only when it runs, to keep start-up short."""

import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, cast

import click
from click.core import ParameterSource

from ix_hooks import __version__
from ix_hooks.api.answers import Query
from ix_hooks.cli.render import errors_shown, print_json, print_notices, print_records, warn
from ix_hooks.core import context, platform, quick_import
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import deadlines

# Every command by its job, with its line of `--help`. One line must fit a terminal of 80 columns.
JOBS = {
    "Find and read code": {
        "explore": "Answer a name, route, trace or question with source",
        "locate": "Say where a name is defined",
        "search": "Find definitions and files by a part of their name",
        "text": "Find the lines that match a pattern, in any file",
        "read": "Print the source of a definition or a file",
        "overview": "Show what a file or class holds",
        "explain": "Say what role a definition plays",
        "context": "Rank the files in which a task starts",
    },
    "Follow the graph": {
        "callers": "List the places that use a definition",
        "callees": "List what a definition uses",
        "imports": "List what a file imports",
        "imported-by": "List the files that import a file or a name",
        "depends": "Show the tree of what depends on a definition",
        "trace": "Follow the edges both ways, or find a path",
    },
    "Check a change": {
        "impact": "Say what a change would affect",
        "tests": "List the tests that reach a definition, or your changes",
        "verify": "List the call sites and imports that your changes broke",
        "review": "Review a branch: its risks, breaks and untested changes",
    },
    "Survey the project": {
        "inventory": "List the files or definitions of one kind",
        "entry-points": "List where the programs begin",
        "routes": "List the URLs that are served, with their handlers",
        "rank": "List what is used most, or holds most",
        "subsystems": "Group the files into regions that work together",
        "smells": "Find import cycles, god modules and orphan files",
        "stats": "Count the files, definitions and edges",
        "report": "Write a page with the map, a branch and the hooks' work",
    },
    "Keep the graph": {
        "map": "Bring the graph up to date",
        "status": "Say what the graph holds, and what has changed since",
        "export": "Print the whole graph as JSON Lines",
    },
    "Remember and learn": {
        "remember": "Store a lasting fact for this project",
        "memory": "Search and manage memories, exchanges and documents",
        "lessons": "Search and manage what fixed errors here",
        "learn": "Learn from past transcripts",
    },
    "Set up": {
        "setup": "Register the plugin with a host",
        "mcp": "Serve the tools to an MCP client",
        "config": "List or change the settings",
        "disable": "Silence the hooks for one repository",
        "enable": "Let the hooks speak there again",
    },
    "Diagnose and repair": {
        "doctor": "Check the install, the host and this project",
        "activity": "List what each hook told the model",
        "log": "Summarise a debug log",
        "relink": "Reconnect a moved repository with its memory",
        "salvage": "Recover what a damaged database still holds",
        "clean": "Remove the graphs that are no longer needed",
        "purge": "Erase memories, exchanges, lessons and graphs",
    },
}
COMMANDS = sorted(name for commands in JOBS.values() for name in commands)
# `<name>_command` is defined in the module of that name under `commands`, or else in the one given here.
_MODULES = {"enable": "disable"}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        module = import_module(f"ix_hooks.cli.commands.{_MODULES.get(name, name)}")
        command: click.Command = getattr(module, f"{name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        from ix_hooks.api.backends.commands import FLAGS

        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from rapidfuzz import process

            close = process.extractOne(args[0].lower(), COMMANDS, score_cutoff=70)
            hint = f". Did you mean {close[0]}?" if close else ""
            ctx.fail(f"No such command '{args[0]}'{hint}")
        name, command, rest = super().resolve_command(ctx, args)
        if name and command and name in FLAGS:
            context.current().is_timed = True
            command = _offered_to_ix(name, command)
        return name, command, rest


def _offered_to_ix(name: str, command: click.Command) -> click.Command:
    """Let Ix answer a command, if it is the backend. Our parser reads the line, so usage errors are alike."""
    from ix_hooks.api.backends.commands import ask_ix
    from ix_hooks.cli.inputs import here, read_issue

    def answer(**values: Any) -> None:
        parsed, operand, given = click.get_current_context(), None, {}
        for parameter in command.params:
            key = parameter.name or ""
            if isinstance(parameter, click.Argument):
                operand = values[key]
            elif key != "style" and parsed.get_parameter_source(key) is ParameterSource.COMMANDLINE:
                given[max(parameter.opts, key=len)] = values[key]
        with errors_shown(values["style"]):
            output = ask_ix(here(), Query(name, operand, given, values["style"]), read_issue)
        if output is None:
            cast(Callable[..., None], command.callback)(**values)
        elif output.data is None:
            print_records(output.lines)
        else:
            print_json(output.data)

    return click.Command(name, params=command.params, help=command.help, callback=answer)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(version)s")
def cli() -> None:
    """A code graph and a memory for coding agents. Commands find the project from the current directory."""


def main() -> None:
    gc.freeze()  # what is loaded stays to the end, and scanning it again slows a quick command
    quick_import.install()
    platform.prepare_streams()
    with context.Context():
        _run(may_retry=True)


def _run(may_retry: bool) -> None:
    try:
        sys.exit(cli(sys.argv[1:] or ["--help"], prog_name="ix-hooks", standalone_mode=False))
    except click.UsageError as error:
        problem = " ".join(error.format_message().split()).rstrip(".")
        where = error.ctx.command_path if error.ctx else "ix-hooks"
        if not problem.endswith("?"):
            problem += "."
        _fail(f"{problem} See `{where} --help`", 2)
    except click.Abort:
        _fail("interrupted", 130)
    except Exception as error:
        if may_retry and not isinstance(error, IxError | OSError):
            from ix_hooks.api.workspace import Workspace

            if Workspace(".").discard_if_corrupt(error):
                _run(may_retry=False)
        _fail_with(error)
    finally:
        deadlines.end_children()
        print_notices()


def _fail_with(error: Exception) -> None:
    if isinstance(error, IxError) and not error.__cause__:
        _fail(str(error))
    from ix_hooks.core import causes

    if os.environ.get("IX_DEBUG") and not isinstance(error, OSError):
        raise error
    _fail(str(causes.explain(error)))


def _fail(message: str, status: int = 1) -> None:
    print_notices()
    warn(message)
    sys.exit(status)
