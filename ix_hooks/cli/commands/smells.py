"""`ix-hooks smells`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import structure
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import choice, here, integer
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import showing
from ix_hooks.core.text import count
from ix_hooks.graph.structure.smells import GOD_CHUNKS, GOD_FAN, KINDS


def _print(answer: Answer) -> None:
    aside = answer.aside
    say(f"{count(answer['count'], 'smell')} in {count(aside['files'], 'file')}, tests and examples aside")
    columns = 1 if aside["is_brief"] else 2
    for kind, total in aside["totals"].items():
        rows = [(smell.file, smell.reason)[:columns] for smell in aside["shown"] if smell.kind == kind]
        say("")
        say(count(total, kind.replace("_", " ")) + showing(len(rows), total))
        print_table(("File", "Why")[:columns], rows)


@click.command("smells")
@click.option("--list", "is_brief", is_flag=True, help="Only the smell and the file.")
@choice("--kind", of=KINDS, help="Only this smell.")
@click.option("--path", default="", metavar="TEXT", help="Only smells of a file whose path contains this.")
@integer("--limit", 0, help=f"The most to show of each smell.  [default: {structure.SMELLS}; all as JSON]")
@integer(
    "--god-module-chunks",
    1,
    help=f"A god module's least definitions.  [default: 3 times the average, and at least {GOD_CHUNKS}]",
)
@integer("--god-module-fan", 1, default=GOD_FAN, help="The least files that a god module uses or is used by.")
@rendered(text=_print, llm=records.smells)
def smells_command(**options: Any) -> Answer:
    """Find import cycles, god modules, orphan files and weak components.

    Only certain edges count. Tests, documentation, examples, and vendored or generated code are left out.

    \b
      import_cycle    A group of files that import each other, once, with a
                      short loop as an example. In Java and Go, of packages
      god_module      A large file that uses or is used by many files
      orphan_file     A file with definitions, and no edge to or from another
      weak_component  Two to five files cut off from the rest, or an unused
                      file that uses only one other

    All but god modules are sought only in Python, TypeScript, JavaScript, Go, Java and Rust. The graph cannot
    see a file that is loaded by a computed name, or used only by other projects, so check an orphan before
    you delete it.

    JSON keys: rev, run_at, count, shown, truncated, candidates (file, smell, confidence, reason, signals).
    smell is has_smell. and the kind. confidence orders the findings, and is not a probability. With --list,
    the rows are smells (smell, entity_id, file, confidence).
    """
    return structure.smells(here(), **options)
