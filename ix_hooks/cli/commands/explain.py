"""`ix-hooks explain`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import navigation
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, target_options
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import print_unseen, title

PARTS = {"explanation": "Role", "context": "Context", "usedBy": "Users", "whyItMatters": "Weight"}


def _print(answer: Answer) -> None:
    say(title(answer))
    signature, prose = answer["facts"]["signature"], answer["rendered"]
    rows = [("Code", signature)] if signature else []
    rows += [(heading, prose[key]) for key, heading in PARTS.items()]
    print_table(("", ""), rows + [("Note", note) for note in prose["notes"]])
    print_unseen(answer)


@click.command("explain")
@target_options
@rendered(text=_print, llm=records.explain)
def explain_command(**options: Any) -> Answer:
    """Say what role TARGET plays, judged by its edges.

    JSON keys: resolvedTarget, role, importance, rendered, complete and mentions as for callers, and facts
    (callerCount, calleeCount, dependentCount, importerCount, memberCount, downstreamDependents within
    downstreamDepth steps, topCallers, topCallees, topDependents, stale).
    """
    return navigation.explain(here(), **options)
