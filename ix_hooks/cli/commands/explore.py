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

    QUERY is the rest of the line. A lone - reads it from stdin.

    \b
      a name or other TARGET  That definition. Of several, the three most used
      several names           Each, and the shortest chains of calls between
      save in forms.py        The definition in that file
      Basket save             The definition in that class
      POST /shelves/3         The route's handler. Its callers are the clients
      a stack trace           The project's frames, innermost first
      a question or an issue  The best definitions of up to five files

    A misspelt name gets the nearest, and a URL without its prefix the nearest routes. A trace may come from
    an older version of the code. A short query with the word test also gets the source of the two nearest
    tests. Words match by their stems, so ask in the code's own terms. If nothing matches, the exit status is
    still 0.

    In the answer:

    \b
      >12            The line of a stack frame, or of a call on a path
      (outline)      Each member's first line, and the relevant ones in full.
                     To choose those, add words: Basket discount
      Nearest tests  From a short search; the tests command goes further
      Weak match     The ranking is in doubt
      Incomplete     Something may use it unseen
      Left out       What else matches, and the command that shows it

    The budget bounds all that is printed as text or llm, which are the same, and the sum of the JSON's
    content. A line is cut at 200 characters. Source comes only from indexed files as they are now, and never
    from one such as .envrc or prod.tfvars. Credentials are masked, so an edit cannot quote a line with
    [redacted].

    JSON keys:

    \b
      results    name, qualifiedName, kind, path, line, lineStart, lineEnd,
                 content (numbered), marked, truncated, and reason (name,
                 route, frame, words, path or test). Also callers and callees
                 (eight at most) and tests (three), as name, path, line and
                 confidence; callerCount, calleeCount; and complete
      truncated  Whether anything was cut for the budget
      queryKind  names, route, trace, words, or path for what is no source
      match      good, weak or none
      paths      Lists of calls: from, to, path, line, confidence
      notes      The remarks above the source
      leftOut    The definitions that are only named
    """
    return explore(here(), given_text(query), budget)
