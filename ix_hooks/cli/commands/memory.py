"""`ix-hooks memory`. Its commands that store or change a memory are in `remember`."""

from collections.abc import Iterator
from typing import Any

import click

from ix_hooks.api import forgetting
from ix_hooks.api.answers import PAGE, Answer, Row
from ix_hooks.api.memory import queries
from ix_hooks.api.memory.gone import describe
from ix_hooks.api.memory.scopes import scopes_in_view
from ix_hooks.api.records import record
from ix_hooks.cli.commands import remember as writing
from ix_hooks.cli.commands.memory_handoff import handoff_command
from ix_hooks.cli.commands.remember import agent_option, category_option, scope_option
from ix_hooks.cli.inputs import choice, given_text, here, integer, json_only_option, output_option, read_input
from ix_hooks.cli.render import print_table, rendered, say, say_lines, summarised, write_export
from ix_hooks.cli.render.scopes import print_scopes, scope_records
from ix_hooks.cli.render.text import progress_bar
from ix_hooks.core.search.query import excerpt
from ix_hooks.core.text import count
from ix_hooks.memory.item import MEMORY, PROPOSED, SOURCES, STATUSES
from ix_hooks.memory.recall import MAX_RESULTS
from ix_hooks.memory.rows import label_of

Words = tuple[str, ...]
EXCERPT = 400

source_option = choice("--source", of=SOURCES)


@click.group(
    "memory", commands=[handoff_command, writing.store, writing.update, writing.confirm, writing.drop]
)
def memory_command() -> None:
    """Keep and search memories, past exchanges and documents.

    Each command sees only the scopes that are in view here, unless you name one with --scope. The first six
    characters of an id will do. An unknown id exits 1 with the error `not_found`.

    In JSON, an item has id, source, text, session, scope and time. A memory adds category, importance,
    status, paths, standing, author and supersededBy. A section of a document adds path, line and citation.

    `recall` and `list` give each item `gone`, the code that it cites and that no longer exists. Its rows have
    kind (file or definition), name and, for a renamed file, renamedTo.

    `stats`, and a `list` or `recall` that finds nothing, name the scopes that hold more in `elsewhere`. Its
    rows have scope, count, bySource, inView and commands. With --agent, only that agent's scopes are named.
    """


def _total(erased: Answer) -> str:
    total = count(len(erased["forgotten"]), "item")
    if erased["lessons"]:
        total += f" and {count(len(erased['lessons']), 'lesson')}"
    return f"{'Would erase' if erased['dryRun'] else 'Erased'} {total}."


def _print_erased(erased: Answer) -> None:
    if erased["dryRun"]:
        _print_items(erased)
    say(_total(erased))


def _erased_records(erased: Answer) -> Iterator[str]:
    if erased["dryRun"]:
        yield from _item_records(erased)
    yield _total(erased)


@memory_command.command("forget")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--containing", metavar="TEXT", default="", help="All that holds it, in any case; lessons too.")
@click.option(
    "--session", metavar="ID", default="", help="All of one conversation, or what --containing finds in it."
)
@click.option("--dry-run", is_flag=True, help="Only list it.")
@scope_option
@agent_option
@rendered(text=_print_erased, llm=_erased_records)
def forget(ids: Words, scope: str | None, agent: str, **options: Any) -> Answer:
    """Erase memories and exchanges for good.

    They leave the index, the free pages, the write-ahead log and the backups too. A checksum remains, so that
    `learn` or a Memex import does not bring them back.

    Forgetting a memory by its id leaves the exchange in which it was said. --containing takes both, and this
    repository's lessons and recorded errors that hold the text. It names any other scope in which the text
    remains. A document's section goes when its text leaves the file.

    JSON keys: forgotten, lessons, dryRun.
    """
    if not (ids or options["containing"].strip() or options["session"]):
        raise click.UsageError("Give an ID, --containing or --session")
    return forgetting.forget(here().access(agent), scope, ids, **options)


def _cells(found: Answer) -> Iterator[Row]:
    rows = found.get("results", [])  # `forget` has no such rows
    gone = {each["id"]: each["gone"] for row in rows for each in (row, *row.get("later", ()))}
    for result in found.aside["items"]:
        for item in (result, *found.aside.get("later", {}).get(result.id, ())):
            text = excerpt(item.whole_text(), found.aside.get("worth", {}), EXCERPT)
            if gone.get(item.id):
                text += f" [gone: {describe(gone[item.id])}]"
            kind = label_of(item) if item is result else f"later {label_of(item)}"
            yield {"id": item.id, "date": item.date(), "kind": kind, "text": text}


def _print_items(found: Answer) -> None:
    if not found.aside["items"]:
        say("Nothing found.")
    print_table(("Id", "Date", "Kind", "Text"), [list(row.values()) for row in _cells(found)])


def _item_records(found: Answer) -> Iterator[str]:
    yield record("results", shown=len(found.aside["items"]))
    yield from (record("item", **row) for row in _cells(found))
    yield from scope_records(found.get("elsewhere", []))
    yield from _more(found)


def _more(found: Answer) -> Iterator[str]:
    if found.get("truncated"):
        yield f"There are more: --offset {found.aside['next_offset']}"


def _print_recalled(found: Answer) -> None:
    if found.aside["is_miss"]:
        say("Nothing matches.")
        print_scopes(found["elsewhere"], "These are searched only with their --scope or --source:")
    else:
        _print_items(found)


@memory_command.command("recall")
@click.argument("query", nargs=-1, required=True)
@integer("--limit", 1, MAX_RESULTS, default=5)
@source_option
@category_option
@scope_option
@agent_option
@rendered(text=_print_recalled, llm=_item_records)
def recall(
    query: Words, limit: int, source: str | None, category: str | None, scope: str | None, agent: str
) -> Answer:
    """Search memories, exchanges and documents, best first.

    QUERY may be `-` for stdin. Unlike the hook, this lists weak matches too.

    English and 17 other European languages are stemmed. Chinese, Japanese, Korean and Thai are indexed as
    pairs of characters.

    JSON keys: results, which are items with a score. The first three have `later`, the items that answered or
    corrected them. `ix-hooks memory --help` lists an item's keys.
    """
    access = here().access(agent)
    if category and not source:
        source = MEMORY
    sources = [source] if source else SOURCES
    return queries.recall(access, given_text(query), scopes_in_view(access, scope), sources, category, limit)


def _print_page(found: Answer) -> None:
    if not found["elsewhere"]:
        _print_items(found)
    elif found.aside["is_narrowed"]:
        print_scopes(found["elsewhere"], "Nothing fits those options. The store holds:")
    else:
        print_scopes(found["elsewhere"], "No current memory is in view. The store holds:")
    say_lines(_more(found))


@memory_command.command("list")
@integer("--limit", 1, 10**9, default=PAGE)
@integer("--offset", 0, 10**9, default=0, show_default=False)
@source_option
@category_option
@choice("--status", of=(*STATUSES, PROPOSED))
@scope_option
@agent_option
@rendered(text=_print_page, llm=_item_records)
def list_(limit: int, offset: int, agent: str, **given: str | None) -> Answer:
    """List memories, newest first.

    With --source, list exchanges or the sections of documents.

    JSON keys: results, truncated. `ix-hooks memory --help` lists an item's keys.
    """
    return queries.page(here().access(agent), limit, offset, **given)


def _counts(found: Row) -> list[tuple[str, str, int]]:
    kinds = {"source": "bySource", "category": "byCategory", "scope": "byScope"}
    return [(kind, name, number) for kind, key in kinds.items() for name, number in found[key].items()]


def _print_stats(found: Row) -> None:
    say(f"{found['path']}, {found['bytes'] / 1e6:.1f} MB")
    print_table(("By", "Name", "Items"), _counts(found))
    if found["proposed"]:
        say(f"{count(found['proposed'], 'proposed rule')}: ix-hooks memory list --status proposed")
    print_scopes(found["elsewhere"], "Not counted above:")


def _stats_records(found: Row) -> Iterator[str]:
    yield record("stats", total=found["total"], path=found["path"], bytes=found["bytes"])
    yield from (record(kind, name=name, count=number) for kind, name, number in _counts(found))
    yield from scope_records(found["elsewhere"])


@memory_command.command("stats")
@scope_option
@agent_option
@rendered(text=_print_stats, llm=_stats_records)
def stats(scope: str | None, agent: str) -> Row:
    """Count what is in view, and name the scopes that hold more.

    JSON keys: total, open, proposed, bySource, byCategory, byScope, path, bytes, elsewhere.
    """
    return queries.stats(here().access(agent), scope)


def _print_imported(done: Row) -> None:
    say(f"Imported {count(done['imported'], 'item')}; {done['skipped']} were known.")
    print_scopes(done["scopes"], most=len(done["scopes"]))


def _imported_records(done: Row) -> Iterator[str]:
    yield record("import", imported=done["imported"], skipped=done["skipped"])
    yield from scope_records(done["scopes"], most=len(done["scopes"]))


@memory_command.command("import")
@click.argument("file", required=False)
@choice("--from", "origin", of=["memex"], help="Read its database.")
@click.option("--scope", metavar="SCOPE", help="Put everything there, whatever the file says.")
@rendered(text=_print_imported, llm=_imported_records)
def import_(file: str | None, origin: str | None, scope: str | None) -> Row:
    """Import memories and exchanges, all or nothing.

    FILE is our own export, or JSON Lines of {"session", "time", "role", "text"}, and may be `-`. The time is
    ISO, and the role is user or assistant. A row of an export may give `paths` as a list. A fault is named by
    its line. Importing a file twice stores nothing twice, and imported exchanges never expire.

    --from memex reads Memex's database, by default ~/.openclaw/memory/memex.sqlite, without changing it. Its
    ids, scopes and dates are kept.

    The answer says which scopes were filled. One that is not in view is never recalled here, as with Memex's
    `agent:` and `custom:` scopes. --scope global puts everything where every project recalls it.

    JSON keys: imported, skipped, scopes (scope, count, bySource, inView, commands).
    """
    from ix_hooks.api.memory import transfer  # which `remember` would wait for

    if origin:
        return transfer.import_memex(here().access(), file, scope)
    if not file:
        raise click.UsageError("Give a FILE, or `-` for stdin")
    return transfer.import_lines(here().access(), *read_input(file), scope)


@memory_command.command("export")
@output_option
@click.option("--all", "everything", is_flag=True, help="Other projects' scopes too.")
@scope_option
@agent_option
@json_only_option
def export(output: str | None, everything: bool, scope: str | None, agent: str) -> None:
    """Write memories and exchanges as JSON Lines.

    It covers every scope but other projects'.
    """
    from ix_hooks.api.memory import transfer  # which `remember` would wait for

    write_export(transfer.export(here().access(agent), scope, other_projects=everything), output, here().save)


@memory_command.command("reindex")
@click.option("--full", is_flag=True, help="Read and embed everything again, and rebuild the word index.")
@agent_option
@summarised("reindex")
def reindex(full: bool, agent: str) -> Answer:
    """Bring the documents, and any embeddings, up to date now.

    With an embedder, it embeds the scopes in view, offers refused items again, and notices a new model behind
    an old name.

    Without this command, items are embedded in the background, and again when the model's name changes.

    JSON keys: files, read, removed. An embedder adds embedded, and refused for the items that it would not
    take.
    """
    from ix_hooks.api.memory import indexing  # the parser and the embedders are slow to load

    with progress_bar() as progress:
        counts = indexing.reindex(here().access(agent), full, progress)
    sentence = f"{count(counts['files'], 'document')}: {counts['read']} read, {counts['removed']} removed."
    if "embedded" in counts:
        sentence += f" Embedded {count(counts['embedded'], 'item')}."
    return Answer(counts, sentence=sentence)
