"""What `ix-dependents` says: the users of each symbol that differs from HEAD."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ix_hooks.core import git
from ix_hooks.core.text import count, printable
from ix_hooks.events.event import Reply, Silence
from ix_hooks.graph import changes, source
from ix_hooks.graph.update import Busy, update
from ix_hooks.hooks.graph_access import cite, place, ready_graph

if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.graph.protocol import Graph, Site

MAX_SYMBOLS = 3
MAX_FILES = 50
CALLERS, IMPORTERS, TESTS = 2, 2, 1
# How long to wait for the background map that the same edit has just started.
PATIENCE = 3


def report(request: Request) -> Reply:
    diff = _diff(request)
    settled = f"diff {source.checksum(diff)}"
    if request.session.is_spent(settled):
        raise Silence("the diff has not changed since it was last read")
    files = {path: hunks for path, hunks in changes.read_diff(diff).items() if not source.is_test(path)}
    if not files:
        raise Silence("no tracked source file outside tests differs from HEAD")
    graph = _current_graph(request)
    # The file that the tool has just edited comes first.
    edited = {request.project.relative(path, request.event.cwd) for path in request.event.paths}
    told: dict[str, str] = {}
    for path in sorted(files, key=lambda path: path not in edited)[:MAX_FILES]:
        for name, subject, text in _entries(request, graph, path, files[path]):
            if len(told) < MAX_SYMBOLS and request.session.spend(subject):
                told[text] = name
        if len(told) == MAX_SYMBOLS:
            break
    if not told:
        request.session.spend(settled)
        raise Silence("no changed symbol has users that were not already reported")
    context = "\n".join(["[ix] Users of what has changed since HEAD:", *told])
    return Reply(context=context, note=f"listed the users of {', '.join(told.values())}")


def _diff(request: Request) -> bytes:
    command = changes.diff_command(request.project.root)
    request.log.command(*command)
    try:
        return git.run(command)
    except git.GitError as error:
        raise Silence(f"there is no diff against HEAD: {error}") from None


def _current_graph(request: Request) -> Graph:
    ready_graph(request).close()  # the first build is too long for a hook
    request.log.command("ix-hooks", "map", "--silent")
    try:
        update(request.project, wait=PATIENCE)
    except Busy:
        raise Silence("a long map is running") from None
    return ready_graph(request)


def _entries(
    request: Request, graph: Graph, path: str, hunks: list[changes.Hunk]
) -> Iterator[tuple[str, str, str]]:
    """For each changed symbol with users: its name, its stamp, and the text about it."""
    gone = changes.removed_words(hunks)
    for name, sites in graph.users_of_missing(path).items():
        if name in gone:
            uses = [site for site in sites if site.relation != "import"]
            imports = [site for site in sites if site.relation == "import"]
            yield name, f"gone {path} {name}", _text(graph, f"{name} (gone from {path})", uses, imports)
    for symbol in changes.changed_symbols(graph, path, hunks):
        subject = f"changed {path} {symbol.key}"
        if request.session.is_spent(subject):
            continue
        request.log.command("ix-hooks", "impact", symbol.qualified, "--path", path)
        uses = [site for site in graph.callers(symbol, through_bases=True) if site.certain]
        uses = [site for site in uses if site.path != path or not symbol.start <= site.line <= symbol.end]
        imports = graph.importers(symbol)
        if uses or imports:
            yield (
                symbol.qualified,
                subject,
                _text(graph, f"{symbol.qualified} ({path}:{symbol.line})", uses, imports),
            )


def _text(graph: Graph, title: str, uses: list[Site], imports: list[Site]) -> str:
    callers = [site for site in uses if not site.is_test]
    tests = list({(site.path, site.caller): site for site in reversed(uses) if site.is_test}.values())[::-1]
    # An import is news only in a file that is not cited anyway.
    cited = {site.path for site in callers[:CALLERS] + tests[:TESTS]}
    importers = [site for site in imports if site.path not in cited]
    groups = (
        ("caller", callers, [_caller(graph, site) for site in callers[:CALLERS]]),
        (
            "other importer" if len(importers) < len(imports) else "importer",
            importers,
            [place(site) for site in importers[:IMPORTERS]],
        ),
        ("test", tests, [printable(f"{place(site)} {site.caller}".rstrip()) for site in tests[:TESTS]]),
    )
    lines = [f"  {count(len(sites), noun)}: {'; '.join(rows)}" for noun, sites, rows in groups if sites]
    return "\n".join([printable(title), *lines])


def _caller(graph: Graph, site: Site) -> str:
    return cite(graph, site) + (printable(f" (through {site.through})") if site.through else "")
