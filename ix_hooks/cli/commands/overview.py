"""`ix-hooks overview`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import navigation
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, limit_option, target_options
from ix_hooks.cli.render import print_table, rendered, say
from ix_hooks.cli.render.rows import generated_mark, title, where
from ix_hooks.core.text import count
from ix_hooks.graph.query.explain import KEY_ITEMS


def _print_folder(answer: Answer) -> None:
    files = ", ".join(f"{name} {number}" for name, number in answer["languages"].items())
    say(f"{title(answer)}: {count(sum(answer['languages'].values()), 'file')} ({files})")
    cells = []
    for item in answer["keyItems"]:
        size = count(item["files"], "file") if item["kind"] == "folder" else ""
        name = item["name"] + ("/" if size else generated_mark(item))
        cells.append((name, size, count(item["dependentCount"], "user")))
    print_table(("Name", "Holds", "Used by"), cells)
    if answer["truncated"]:
        say(f"{sum(answer['childrenByKind'].values()) - len(cells)} more; raise --limit to see them")
    if most_used := answer["mostUsed"]:
        say("Most used from outside:")
        rows = [(row["qualifiedName"], where(row), count(row["dependentCount"], "file")) for row in most_used]
        print_table(("Name", "Where", "Used by"), rows)


def _print(answer: Answer) -> None:
    if answer.aside["target"].kind == "folder":
        _print_folder(answer)
        return
    symbol, kinds, outer = answer.aside["target"], answer.aside["kinds"], answer["containedIn"]
    say(f"{title(answer)}: {count(symbol.end - symbol.start + 1, 'line')}")
    tally = ", ".join(f"{kind} {number}" for kind, number in kinds.items()) or "no definitions"
    say(f"In {outer['kind']} {outer['qualifiedName']}, beside: {tally}" if outer else f"Holds: {tally}")
    cells = []
    for item in answer.aside["items"]:
        place = f"line {item['line']}" if item["path"] == symbol.path else f"{item['path']}:{item['line']}"
        cells.append((item["name"], item["kind"], place, count(item["dependentCount"], "user")))
    print_table(("Name", "Kind", "Where", "Used by"), cells)
    if answer["truncated"]:
        say(f"{sum(kinds.values()) - len(cells)} more; raise --limit to see them")


@click.command("overview")
@target_options
@limit_option(KEY_ITEMS)
@rendered(text=_print, llm=records.overview)
def overview_command(**options: Any) -> Answer:
    """Show what a folder, file or class holds, or what stands beside a function.

    The most used come first. If a definition has a folder's name, write the folder as shop/.

    JSON keys: resolvedTarget, path and truncated; then childrenByKind and keyItems, or containedIn,
    siblingsByKind and keySiblings. A folder adds languages and mostUsed.
    """
    return navigation.overview(here(), **options)
