"""`ix-hooks context`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import starts
from ix_hooks.api.queries.starts import LEAN_LIMIT, LIMIT
from ix_hooks.api.records import project as records
from ix_hooks.cli.inputs import here, integer, read_issue
from ix_hooks.cli.render import rendered, say
from ix_hooks.features.starting_files import row


def _print(answer: Answer) -> None:
    say(f"No confident starting point: {answer['reason']}." if "reason" in answer else "Starting points:")
    for place, (path, symbols) in enumerate(answer.aside["symbols"].items()):
        if place == len(answer["startingPoints"]):
            say("Also ranked:")
        say(f"  {row(path, symbols)}")


@click.command("context")
@click.option("--from-issue", "issue", metavar="FILE", required=True, help="The task's text; - reads stdin.")
@click.option("--lean", is_flag=True, help="A short answer: fewer files, and one definition for each start.")
@integer("--limit", 1, help=f"How many files.  [default: {LIMIT}; lean: {LEAN_LIMIT}]")
@rendered(text=_print, llm=records.context)
def context_command(issue: str, lean: bool, limit: int | None) -> Answer:
    """Rank the files in which a task starts, with the best definitions in each.

    It goes by the text's words, paths, stack frames, names, URLs and quoted messages, and uses no model. The
    first line counts as the title. Words must match: stemming is English, and there are no synonyms.

    Programs, components, templates and style sheets are ranked; configuration and documents are not. Examples
    and generated code rank lower. A test or a vendored file is given only when the text has its path. A
    higher --limit only adds to the end.

    JSON keys:

    \b
      kind            issue, or issue_lean
      confidence      high, or low with a reason and no starting points
      startingPoints  The files that it is confident of, best first
      alsoRanked      The next best

    Each file has path, score, reason and up to three symbols (name, qualified, kind, lineStart, lineEnd).
    Beyond about the fortieth, score is 0. A starting point also has the keys of its first symbol, and its
    reason as via.

    An empty text exits 1 with the error empty_issue, and a file that is not text with issue_unreadable.
    """
    return starts.context(here(), read_issue(issue), lean, limit)
