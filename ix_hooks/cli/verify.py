"""`ix-hooks verify`."""

import click

from ix_hooks.cli.output import format_option, print_json, print_record, say, warn
from ix_hooks.cli.workspace import current_project, fail, fresh_graph
from ix_hooks.core.errors import IxError
from ix_hooks.core.project import Project
from ix_hooks.core.redact import redact
from ix_hooks.core.text import count, shorten
from ix_hooks.graph.languages.labels import label
from ix_hooks.graph.update import update
from ix_hooks.graph.verify.base import Base, is_merging
from ix_hooks.graph.verify.breaks import NeedsMap, find_breaks
from ix_hooks.graph.verify.judge import Break

SNIPPET = 200
LLM_ROWS = 100


@click.command("verify")
@click.option("--base", "revision", metavar="REV", help="The commit to compare with.  [default: HEAD]")
@format_option
def verify_command(revision: str | None, style: str) -> None:
    """List the call sites and imports that your changes broke.

    Exits 1 if there are any, so it can serve as a pre-commit hook or a CI step.
    """
    project = current_project(style)
    if not project.is_git():
        raise fail(style, "not_a_repository", f"{project.root} has no commit to compare with. Run `git init`")
    try:
        base = Base.at(project.root, "HEAD" if revision is None else revision)
    except IxError as error:
        raise fail(style, "unknown_base", str(error)) from None
    if revision is None and is_merging(project.root):
        warn("a merge or rebase is under way, so nothing was checked. Give --base to check it anyway")
        breaks = []
    else:
        breaks = _breaks(project, base, style)
        if unchecked := base.unchecked():
            names = ", ".join(sorted(set(map(label, unchecked))))
            warn(f"{count(len(unchecked), 'changed file')} not checked, as verify does not cover {names}")
    _print(breaks, revision or "HEAD", style)
    if breaks:
        raise SystemExit(1)


def _breaks(project: Project, base: Base, style: str) -> list[Break]:
    changes = base.changes()
    try:
        return find_breaks(project, base, changes)
    except NeedsMap:
        fresh_graph(style).close()
        update(project)  # an answer from a graph that is behind will not do, so wait for any other map
        return find_breaks(project, base, changes)


def _print(breaks: list[Break], revision: str, style: str) -> None:
    rows = [
        {
            "path": b.path,
            "line": b.line,
            "problem": b.problem,
            "snippet": shorten(redact(b.source[:1000]), SNIPPET),
        }
        for b in breaks
    ]
    if style == "json":
        print_json({"base": revision, "results": rows})
    elif style == "llm":
        print_record("verify", base=revision, broken=len(rows), truncated=len(rows) > LLM_ROWS or None)
        for row in rows[:LLM_ROWS]:
            print_record("site", **row)
    else:
        for row in rows:
            say(f"{row['path']}:{row['line']}: {row['problem']}")
            say(f"    {row['snippet']}")
        say(
            f"{count(len(rows), 'site')} broken since {revision}."
            if rows
            else f"No broken site found since {revision}."
        )
