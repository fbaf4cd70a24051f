"""`ix-hooks explore`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries.explore import BUDGET, explore
from ix_hooks.cli.inputs import complete_target, given_text, here, integer
from ix_hooks.cli.render import print_records, rendered


def _lines(answer: Answer) -> list[str]:
    return list(answer.aside["lines"])


@click.command("explore")
@click.argument("query", nargs=-1, required=True, shell_complete=complete_target)
@integer("--budget", 1, default=BUDGET, metavar="TOKENS", help="The most to print, at 4 characters a token.")
@rendered(text=lambda answer: print_records(_lines(answer)), llm=_lines)
def explore_command(query: tuple[str, ...], budget: int) -> Answer:
    """Show the source that answers QUERY, with its call paths, callers, callees and tests.

    QUERY is one or more names or files, a route such as "POST /shelves/3", a stack trace, or a question
    in words. A lone - reads it from stdin.
    """
    return explore(here(), given_text(query), budget)
