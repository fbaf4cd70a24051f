"""`ix-hooks stats`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import structure
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.core.text import count


def _print(answer: Answer) -> None:
    found = answer.aside["counts"]
    generated = f" and {found.generated_files} generated" if found.generated_files else ""
    say(f"{count(answer['files']['total'], 'file')}, {found.test_files} of them tests{generated}")
    print_table(("Language", "Files"), found.languages)
    say(count(answer["nodes"]["total"], "node"))
    print_table(("Kind", "Nodes"), found.nodes)
    say(f"{count(answer['edges']['total'], 'edge')}, {found.guessed_edges} of them guessed")
    print_table(("Relation", "Edges"), found.edges)


@click.command("stats")
@rendered(text=_print, llm=records.stats)
def stats_command() -> Answer:
    """Count the graph's files, definitions and edges, by kind.

    JSON keys: nodes (total, byKind), edges (total, guessed, byPredicate), files (total, tests, generated,
    byLanguage). A row of each list has count, and its kind, predicate or language. The predicates are CALLS,
    IMPORTS, EXTENDS and REFERENCES.
    """
    return structure.stats(here())
