"""`ix-hooks search`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import source
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import KINDS, choice, here, limit_option
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import where


def _print(answer: Answer) -> None:
    rows, summary = answer["results"], answer["summary"]
    cells = [(row["qualifiedName"], row["kind"], where(row)) for row in rows]
    print_table(("Name", "Kind", "Where"), cells)
    if summary["truncated"]:
        say(f"{summary['totalCandidates'] - len(rows)} more; raise --limit, or narrow with --kind or --path")
    elif not rows:
        hints = (diagnostic["message"] for diagnostic in answer["diagnostics"])
        say(f"No name matches {answer.aside['word']}. {next(hints, '`ix-hooks text` searches inside files')}")


@click.command("search")
@click.argument("word")
@limit_option(10)
@choice("--kind", of=KINDS, help="Only matches of this kind.")
@click.option("--language", default="", metavar="NAME", help="Only this language, such as python or ts.")
@click.option("--path", default="", metavar="TEXT", help="Only matches whose path contains this.")
@rendered(text=_print, llm=records.search)
def search_command(**options: Any) -> Answer:
    """Find definitions and files whose name contains WORD. Case and underscores do not matter.

    So carttotal finds cart_total. Several words, quoted as one argument, must all be in the name. Whole names
    come first, then code before tests and generated files, then the most used. --language takes a name or a
    file ending.

    JSON keys: results (name, kind, path, line, rank, tier, score, matchSource), summary (count,
    totalCandidates, truncated), diagnostics.
    """
    return source.search(here(), **options)
