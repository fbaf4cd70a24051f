"""`ix-hooks callers`."""

from typing import Any

import click

from ix_hooks.cli.output import format_option, print_json, print_record, print_table, say
from ix_hooks.cli.target import Query, described, resolve, target_options, title
from ix_hooks.cli.workspace import fresh_graph
from ix_hooks.core.text import count, shorten
from ix_hooks.graph.protocol import Graph, Site

SNIPPET = 160


@click.command("callers")
@target_options
@click.option(
    "--limit", type=click.IntRange(0), default=50, show_default=True, help="The most sites to show."
)
@format_option
def callers_command(limit: int, style: str, **query: Any) -> None:
    """List the places that call or otherwise use TARGET.

    Proven sites come first, tests after other code, and guesses last.
    """
    graph = fresh_graph(style)
    symbol = resolve(graph, Query(**query), style)
    sites = graph.callers(symbol)
    rows = [site_row(graph, site) for site in sites[:limit]]
    proven = sum(site.certain for site in sites)
    # For a method, the list cannot be complete while other calls of its name are unexplained.
    unknown = (
        max(0, graph.unproven_calls(symbol.name) - len(sites) + proven) if symbol.kind == "method" else 0
    )
    if style == "json":
        summary = {
            "shown": len(rows),
            "total": len(sites),
            "resolved": proven,
            "unresolved": len(sites) - proven,
        }
        summary |= {"truncated": len(rows) < len(sites), "unknownReceivers": unknown}
        target = {**described(symbol), "resolutionMode": "exact"}
        print_json({"resolvedTarget": target, "results": rows, "resultSource": "graph", "summary": summary})
    elif style == "llm":
        counts = {"total": len(sites), "shown": len(rows), "unknown_receivers": unknown or None}
        print_record(
            "target", name=symbol.qualified, kind=symbol.kind, path=symbol.path, line=symbol.line, **counts
        )
        for row in rows:
            print_site_record(row)
    else:
        guesses = f" and {len(sites) - proven} guessed" if proven < len(sites) else ""
        say(f"{title(symbol)}: {count(proven, 'site')}{guesses}")
        print_site_table(rows)
        if len(rows) < len(sites):
            say(f"{len(sites) - len(rows)} more; raise --limit to see them")
        if unknown:
            say(f"Not listed: {count(unknown, f'.{symbol.name}() call')} on a receiver of unknown type")


def site_row(graph: Graph, site: Site) -> dict[str, Any]:
    caller = graph.symbol(site.path, site.caller) or graph.symbol(site.path)
    around = {**described(caller), "lineStart": caller.line, "lineEnd": caller.end} if caller else {}
    around.pop("line", None)
    where = {
        "path": site.path,
        "line": site.line,
        "snippet": shorten(graph.snippet(site.path, site.line), SNIPPET),
    }
    through = {"through": site.through} if site.through else {}
    return {**around, "site": where, "relation": site.relation, "certain": site.certain, **through}


def _how(row: dict[str, Any]) -> str:
    through = f" through {row['through']}" if "through" in row else ""
    return f"{row['relation']}{through}{'' if row['certain'] else ' (guess)'}"


def print_site_table(rows: list[dict[str, Any]]) -> None:
    cells = [
        (f"{r['path']}:{r['site']['line']}", r["qualifiedName"], _how(r), r["site"]["snippet"]) for r in rows
    ]
    print_table(("Site", "In", "Use", "Code"), cells)


def print_site_record(row: dict[str, Any]) -> None:
    fields = {
        "path": row["path"],
        "line": row["site"]["line"],
        "in": row["qualifiedName"],
        "through": row.get("through"),
    }
    print_record(
        row["relation"], **fields, guess=None if row["certain"] else True, code=row["site"]["snippet"]
    )
