"""The TARGET argument that query commands share."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import click

from ix_hooks.cli.output import print_record, print_table, warn
from ix_hooks.cli.workspace import current_directory, fail
from ix_hooks.core.text import count
from ix_hooks.graph import languages, targets
from ix_hooks.graph.embedded import EmbeddedGraph
from ix_hooks.graph.protocol import Symbol

F = TypeVar("F", bound=Callable[..., Any])

MAX_CANDIDATES = 20


class Query(NamedTuple):
    target: str
    kind: str | None
    path: str | None
    pick: int | None


def target_options(command: F) -> F:
    """Adds the fields of a Query to a command."""
    return click.argument("target")(choice_options(command))


def choice_options(command: F) -> F:
    for add in (
        click.option("--pick", type=click.IntRange(1), metavar="N", help="Take the Nth of several matches."),
        click.option("--path", metavar="TEXT", help="Only matches whose path contains this."),
        click.option("--kind", metavar="KIND", help="Only matches of this kind, such as class or method."),
    ):
        command = add(command)
    return command


def described(symbol: Symbol) -> dict[str, Any]:
    return {
        "kind": symbol.kind,
        "name": symbol.name,
        "path": symbol.path,
        "qualifiedName": symbol.qualified,
        "line": symbol.line,
    }


def title(symbol: Symbol) -> str:
    return f"{symbol.qualified} ({symbol.kind}, {symbol.path}:{symbol.line})" if symbol.key else symbol.path


def resolve(graph: EmbeddedGraph, query: Query, style: str, **on_failure: object) -> Symbol:
    """The one symbol that a query means. A miss or an ambiguity ends the command."""
    if query.path and query.path.startswith(("/", "./", "../")) and os.path.exists(query.path):
        query = query._replace(path=graph.project.relative(query.path, current_directory()) or query.path)
    found = _files(graph, query.target) or targets.named(graph, query.target)
    found = [
        symbol for symbol in found if query.kind in (None, symbol.kind) and (query.path or "") in symbol.path
    ]
    found = [symbol for symbol in found if symbol.path == query.path] or found
    if not found:
        raise _miss(graph, query, style, on_failure)
    if query.pick and query.pick <= len(found):
        return found[query.pick - 1]
    near = targets.nearest(found, graph.project.relative(current_directory()) or "")
    if len(near) > 1 or query.pick:
        raise _ambiguity(found, query, style, on_failure)
    if len(found) > 1:
        warn(f"{query.target} has {len(found)} matches; this is the one nearest to the current directory")
    return near[0]


def _files(graph: EmbeddedGraph, target: str) -> list[Symbol]:
    if not languages.source_language(target):
        return []
    for base in (current_directory(), graph.project.root):
        path = graph.project.relative(target, base)
        if path and (file := graph.symbol(path)):
            return [file]
    return [file for file in graph.files_named(os.path.basename(target)) if file.path.endswith(f"/{target}")]


def _miss(graph: EmbeddedGraph, query: Query, style: str, extra: dict[str, object]) -> SystemExit:
    target = query.target
    extra = {**extra, **({"resolutionMode": "none"} if extra else {})}
    if "/" in target or languages.source_language(target) or os.path.isfile(target):
        exists = os.path.exists(target) or os.path.exists(os.path.join(graph.project.root, target))
        reason = "file_not_in_graph" if exists else "file_not_found"
        message = (
            "is not an indexed file. `ix-hooks status` lists what was skipped"
            if exists
            else "does not exist. Check the path"
        )
        return fail(style, "unresolved_target", f"{target} {message}", reason=reason, **extra)
    from rapidfuzz import fuzz, process, utils

    close = process.extract(
        target.rpartition(".")[2],
        graph.names(),
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=3,
        score_cutoff=75,
    )
    suggestions = [name for name, _, _ in close if name != target]
    if query.kind or query.path:
        remedy = "Try without --kind and --path"
    else:
        remedy = (
            f"Did you mean {' or '.join(suggestions)}?" if suggestions else "Check the spelling; case matters"
        )
    return fail(
        style, "unresolved_target", f"no definition of {target}. {remedy}", suggestions=suggestions, **extra
    )


def _ambiguity(found: list[Symbol], query: Query, style: str, extra: dict[str, object]) -> SystemExit:
    shown = list(enumerate(found[:MAX_CANDIDATES], 1))
    message = f"{query.target} has {count(len(found), 'definition')}. Choose with --path or --pick N"
    extra = {**extra, **({"resolutionMode": "ambiguous"} if extra else {})}
    candidates = [{**described(symbol), "rank": rank} for rank, symbol in shown]
    stop = fail(style, "ambiguous_target", message, candidates=candidates, **extra)
    if style == "text":
        print_table(
            ("N", "Name", "Kind", "Where"), [(n, s.qualified, s.kind, f"{s.path}:{s.line}") for n, s in shown]
        )
    for rank, symbol in shown if style == "llm" else ():
        print_record(
            "candidate",
            pick=rank,
            name=symbol.qualified,
            kind=symbol.kind,
            path=symbol.path,
            line=symbol.line,
        )
    return stop
