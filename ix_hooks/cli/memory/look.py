"""`ix-hooks memory recall`, `list` and `stats`."""

import os

import click

from ix_hooks.cli import kept
from ix_hooks.cli.kept import current_access, given_text
from ix_hooks.cli.output import format_option, print_json, print_record, print_table, say, warn
from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.query import excerpt
from ix_hooks.memory import memories
from ix_hooks.memory.documents import document_scopes, is_current
from ix_hooks.memory.item import CLOSED, DOCUMENT, MEMORY, OPEN, SOURCES, STATUSES, Item
from ix_hooks.memory.keywords import Filter
from ix_hooks.memory.recall import MAX_RESULTS, Recall
from ix_hooks.memory.rows import label_of, row_of
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.scopes import Access

EXCERPT = 400


def _in_view(access: Access, scope: str | None) -> list[str]:
    return access.readable(scope) if scope else [*access.scopes, *document_scopes(access)]


@click.command("recall")
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, MAX_RESULTS), default=5, show_default=True)
@kept.source_option
@kept.category_option
@kept.scope_option
@kept.agent_option
@format_option
def recall(
    query: tuple[str, ...],
    limit: int,
    source: str | None,
    category: str | None,
    scope: str | None,
    agent: str,
    style: str,
) -> None:
    """Search memories, exchanges and documents, best first. QUERY may be `-` for stdin."""
    access = current_access(agent)
    sources = [source] if source else [MEMORY] if category else SOURCES
    if DOCUMENT in sources and not scope and settings.DOCUMENT_INTERVAL.number():
        from ix_hooks.memory.document_index import index_documents

        try:
            index_documents(access)
        except (IxError, OSError) as error:
            warn(f"the documents may be out of date: {error}")
    search = Recall(given_text(query), Filter(_in_view(access, scope), sources, category or ""))
    hits = [hit for hit in search.best(limit) if is_current(access, hit.item)]
    for problem in search.problems:
        warn(problem)
    if style == "json":
        print_json({"results": [row_of(hit.item) | {"score": round(hit.score, 6)} for hit in hits]})
    else:
        print_items([hit.item for hit in hits], style, search.worth)


@click.command("list")
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
@click.option("--offset", type=click.IntRange(0, 10**9), default=0)
@kept.source_option
@kept.category_option
@click.option("--status", type=click.Choice(STATUSES, case_sensitive=False))
@kept.scope_option
@kept.agent_option
@format_option
def list_(
    limit: int,
    offset: int,
    source: str | None,
    category: str | None,
    status: str | None,
    scope: str | None,
    agent: str,
    style: str,
) -> None:
    """List memories, newest first; or with --source, exchanges or sections."""
    statuses = [status] if status else [OPEN, CLOSED]
    wanted = Filter(
        _in_view(current_access(agent), scope), [source or MEMORY], category or "", statuses=statuses
    )
    items = memories.listed(wanted, limit + 1, offset)
    if style == "json":
        print_json({"results": list(map(row_of, items[:limit])), "truncated": len(items) > limit})
        return
    print_items(items[:limit], style)
    if len(items) > limit:
        say(f"There are more: --offset {offset + limit}")


def print_items(items: list[Item], style: str, worth: dict[str, float] | None = None) -> None:
    rows = [(i.id, i.date(), label_of(i), excerpt(i.whole_text(), worth or {}, EXCERPT)) for i in items]
    if style == "llm":
        print_record("results", shown=len(rows))
        for identity, date, label, text in rows:
            print_record("item", id=identity, date=date, kind=label, text=text)
    elif rows:
        print_table(("Id", "Date", "Kind", "Text"), rows)
    else:
        say("Nothing found.")


@click.command("stats")
@kept.scope_option
@kept.agent_option
@format_option
def stats(scope: str | None, agent: str, style: str) -> None:
    """Count what is in view, and say where it is kept."""
    totals = memories.counts(_in_view(current_access(agent), scope))
    size = os.path.getsize(FILE.path) if FILE.exists() else 0
    groups = {"source": totals["bySource"], "category": totals["byCategory"], "scope": totals["byScope"]}
    rows = [(kind, name, number) for kind, group in groups.items() for name, number in group.items()]
    if style == "json":
        print_json({**totals, "path": FILE.path, "bytes": size})
    elif style == "llm":
        print_record("stats", total=totals["total"], path=FILE.path, bytes=size)
        for kind, name, number in rows:
            print_record(kind, name=name, count=number)
    else:
        say(f"{FILE.path}, {size / 1e6:.1f} MB")
        print_table(("By", "Name", "Items"), rows)
