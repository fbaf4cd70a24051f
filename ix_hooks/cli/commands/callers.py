"""`ix-hooks callers`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import listings
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, listing_options
from ix_hooks.cli.render import rendered, say
from ix_hooks.cli.render.rows import SITE_HEADINGS, print_listing, print_unseen, site_cells
from ix_hooks.core.text import count
from ix_hooks.graph.query.counting import count_sites


def _print(answer: Answer) -> None:
    print_listing(answer, "site", SITE_HEADINGS, site_cells(answer["results"]))
    name, counted = answer.aside["target"].name, answer.aside["counted"]
    if any(site.is_test for site in counted):
        say(f"In all: {count_sites(counted, 'site')}")
    if unknown := answer["summary"]["unknownReceivers"]:
        say(f"Not listed: {count(unknown, f'.{name}() call')} on a receiver of unknown type")
    print_unseen(answer)


@click.command("callers")
@listing_options
@rendered(text=_print, llm=records.callers)
def callers_command(**options: Any) -> Answer:
    """List the places that call or otherwise use TARGET.

    There is one row for each site, and imports are left out. Certain sites come first, then likely ones, then
    guesses, and tests after other code.

    The answer says if it may be incomplete, and lists the mentions of the name that no edge accounts for. It
    is also incomplete if it lists a guess, or if calls of a base's method may reach TARGET.

    JSON keys: resolvedTarget, results, and summary (shown, total, resolved, unresolved, of which likely,
    truncated, unknownReceivers). A result has the caller's name, kind and path, and:

    \b
      site        path, line and snippet
      relation    call (a constructor call targets the class), decorator,
                  value (read, passed or stored), write (of a field), type,
                  inherits or import
      confidence  certain, likely or guess
      certain     Whether it is the first of those
      via         The framework that gave the edge, or inference

    As in impact, tests and explain, complete is false if a use may be missing. Then incompleteBecause says
    why, mentions has the likeliest ten (path, line, snippet), and mentionCount counts them all.
    """
    return listings.callers(here(), **options)
