"""`ix-hooks rank`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import structure
from ix_hooks.api.records import project as records
from ix_hooks.api.targets import graph_kind
from ix_hooks.cli.inputs import KINDS, choice, here, integer
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import generated_mark, where
from ix_hooks.graph.structure.rank import METRICS


def _print(answer: Answer) -> None:
    by, kind, rows = answer["metric"], answer["kind"], answer["results"]
    total = answer["summary"]["evaluated"]
    if total:
        say(f"Top {len(rows)} of {total} of kind {kind}, by {by}")
    elif answer.aside["is_narrowed"]:
        say(f"Nothing of kind {kind} to rank. Check --path and --exclude-path")
    else:
        say(f"Nothing of kind {kind} to rank. `ix-hooks stats` lists the kinds")
    if graph_kind(kind) == "file":
        print_table((by.title(), "File"), [(row["score"], row["path"] + generated_mark(row)) for row in rows])
    else:
        cells = [(row["score"], row["qualifiedName"], where(row)) for row in rows]
        print_table((by.title(), "Name", "Where"), cells)


@click.command("rank")
@choice("--by", required=True, of=METRICS, help="What to count.")
@choice("--kind", required=True, of=KINDS, help="What to rank.")
@integer("--top", 0, default=10, help="The most to show.")
@click.option("--path", default="", metavar="TEXT", help="Only those whose path contains this.")
@click.option("--exclude-path", multiple=True, metavar="TEXT", help="Not those whose path contains this.")
@click.option("--no-tests", is_flag=True, help="Neither rank tests nor count what they use.")
@rendered(text=_print, llm=records.rank)
def rank_command(**options: Any) -> Answer:
    """List the files or definitions that are used most, or hold most.

    Only certain edges count, and generated code comes last. --by counts:

    \b
      dependents  Definitions that use it or its members from outside, and
                  files that only import it. For a file, other files
      callers     Definitions that use it. A file's top level is one caller
      importers   Files that import it
      members     Definitions inside it, nested ones included

    A call counts for the definition that it names: a constructor call for the class, and a call through a
    base for the base's method. impact follows both further, so its figure for a method can be higher.

    JSON keys: metric, kind, results (id, name, qualifiedName, kind, path, line, score), summary (evaluated,
    returned, truncated).
    """
    return structure.rank(here(), **options)
