"""`ix-hooks locate`."""

from typing import Any

import click

from ix_hooks.cli.output import format_option, print_json, print_record, say
from ix_hooks.cli.target import Query, described, resolve, target_options
from ix_hooks.cli.workspace import fresh_graph


@click.command("locate")
@target_options
@format_option
def locate_command(style: str, **query: Any) -> None:
    """Say where TARGET is defined. A TARGET is a path, a name or Class.method."""
    graph = fresh_graph(style)
    symbol = resolve(graph, Query(**query), style, resolvedTarget=None, systemPath=None)
    lines = f"{symbol.line}-{symbol.end}"
    if style == "json":
        parts = symbol.key.split(".") if symbol.key else []
        keys = [".".join(parts[:depth]) for depth in range(len(parts))]
        around = [outer for key in keys if (outer := graph.symbol(symbol.path, key))]
        chain = [{"name": link.name, "kind": link.kind} for link in (*around, symbol)]
        place = (
            {"lineRange": {"start": symbol.line, "end": symbol.end}, "container": chain[-2]} if around else {}
        )
        print_json(
            {
                "resolvedTarget": described(symbol),
                **place,
                "systemPath": chain,
                "hasMapData": False,
                "diagnostics": [],
            }
        )
    elif style == "llm":
        print_record("target", name=symbol.qualified, kind=symbol.kind, path=symbol.path, lines=lines)
    else:
        say(f"{symbol.path}:{lines}  {symbol.kind} {symbol.qualified}")
