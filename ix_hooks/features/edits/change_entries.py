"""The entries of `ix-dependents`: one for each definition that has changed or is gone, with its users."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import NamedTuple

from ix_hooks.core import settings
from ix_hooks.core.errors import Busy, Silence
from ix_hooks.core.redact import redact
from ix_hooks.core.text import count, printable, shorten
from ix_hooks.events.request import Request
from ix_hooks.features import search_hints
from ix_hooks.features.citing import cite, place
from ix_hooks.features.edits import turn_base
from ix_hooks.features.edits.authorship import OwnChanges
from ix_hooks.features.edits.comparing import comparison_of
from ix_hooks.features.edits.renames import renames_in
from ix_hooks.graph import languages
from ix_hooks.graph.facts import unnumbered
from ix_hooks.graph.index.parsing import sharing_facts
from ix_hooks.graph.languages.runners import has_runner
from ix_hooks.graph.query import changes
from ix_hooks.graph.query.counting import count_sites
from ix_hooks.graph.query.edited import EditedGraph
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.impact import outside_uses
from ix_hooks.graph.query.mentions import Mention, mentions_of, probable
from ix_hooks.graph.query.reach import Reached, tests_reaching
from ix_hooks.graph.query.symbols import Site
from ix_hooks.graph.verify.base import Changes
from ix_hooks.graph.verify.comparison import Comparison
from ix_hooks.graph.verify.present import MAX_UNMAPPED, NeedsMap

MAX_SYMBOLS = 3
# The users of what is gone are counted in so many files.
ENOUGH_FILES = 60
CALLERS, IMPORTERS, TESTS = 2, 2, 1
# How many definitions the search for a test may visit.
EFFORT = 60
# How long to wait for the background map that the same edit has just started.
TIMEOUT = 3

# By a definition's file and key, the sites that no longer reach it.
Users = dict[tuple[str, str], list[Site]]


class Entry(NamedTuple):
    name: str
    stamp: str
    text: str
    has_command: bool  # whether `ix-hooks tests` can say how to run its tests


def entries_for(request: Request, own: OwnChanges) -> list[Entry]:
    """Word what is new from the graph as it stands. Only if that leaves a doubt is it brought up to date."""
    with sharing_facts():
        with (
            closing(comparison_of(request, own, own.changes, ENOUGH_FILES)) as comparison,
            suppress(NeedsMap),
        ):
            if comparison.index.database and not comparison.index.is_borrowed:
                entries, is_unsure = _entries_from(request, comparison)
                # Where users were too many to count, so are the files that a map would have to link again.
                if not is_unsure or comparison.quota.has_cut_short:
                    return entries
        _update_graph(request)
        with closing(comparison_of(request, own, own.changes, ENOUGH_FILES)) as comparison:
            return _entries_from(request, comparison)[0]


def _entries_from(request: Request, comparison: Comparison) -> tuple[list[Entry], bool]:
    """Word the first entries that have not been told, and say whether a map might change them."""
    if len(unmapped := comparison.unmapped()) > MAX_UNMAPPED or not comparison.index.database:
        raise NeedsMap
    graph = EditedGraph(request.project, comparison.index, comparison.changes, unmapped)
    files = {path: changes.hunks_between(*sides) for path, sides in comparison.changes.items()}
    # The file that the tool has just edited comes first.
    edited = {request.project.relative(path, request.event.cwd) for path in request.event.paths}
    paths = sorted(_without_renames(graph, comparison.changes), key=lambda path: path not in edited)
    entries: Iterator[Entry] = (
        entry for path in paths for entry in _changed(request, graph, path, files[path])
    )
    if reshaped := [path for path in files if not changes.stays_inside_bodies(graph, path, files[path])]:
        entries = chain(_removed(request, graph, comparison, reshaped), entries)
    news: dict[str, Entry] = {}
    for entry in entries:
        if not request.session.is_claimed(entry.stamp):
            news.setdefault(entry.text, entry)
        if len(news) == MAX_SYMBOLS:
            break
    return list(news.values()), graph.is_unsure


def _without_renames(graph: EditedGraph, changed: Changes) -> list[str]:
    """List the files but those that only share in one rename. Their functions do what they did before."""
    if len(changed) < 2:
        return list(changed)
    renames = renames_in(graph, changed)
    files = Counter(renames.values())
    return [path for path in changed if path not in renames or files[renames[path]] == 1]


def _removed(
    request: Request, graph: EditedGraph, comparison: Comparison, paths: list[str]
) -> Iterator[Entry]:
    from ix_hooks.graph.verify.former_users import former_users_in  # which an edit to a body does not need

    users = former_users_in(comparison)
    yield from _cut_off(request, graph, users, comparison.quota.has_cut_short)
    if not comparison.quota.has_cut_short:
        yield from _still_named(request, graph, {path: comparison.changes[path] for path in paths}, users)


def _update_graph(request: Request) -> None:
    from ix_hooks.graph.index.update import update

    request.log.command("ix-hooks", "map", "--silent")
    try:
        update(request.project, wait=TIMEOUT)
    except Busy:
        raise Silence("a long map is running") from None


def _cut_off(request: Request, graph: EmbeddedGraph, users: Users, may_be_more: bool) -> Iterator[Entry]:
    if not users:
        return
    is_watched = settings.VERIFY.is_on() and bool(turn_base.began(request) or turn_base.has_base(request))
    for (path, key), sites in users.items():
        subject = f"cut off {request.project.key} {path} {key}"
        # The users of a class or file that is gone say enough about its members.
        is_implied = ("." in key and (path, key.rpartition(".")[0]) in users) or (
            not key and sum(home == path for home, _ in users) > 1
        )
        # Every use of a top-level name that is gone is a certain break, which ix-verify is about to list.
        is_verified = is_watched and languages.source_language(path) in languages.VERIFIED
        if is_verified and "." not in key and not graph.symbol(path, key):
            request.session.claim(subject)
        elif not is_implied and not request.session.is_claimed(subject):
            name = unnumbered(key) or path
            if graph.symbol(path, key):
                state = f"in {path}, but these no longer reach it"
            else:
                state = f"gone from {path}" if key else "gone"
            uses = [site for site in sites if site.relation != "import"]
            imports = [site for site in sites if site.relation == "import"]
            tests = tests_reaching(graph, [], TESTS, sites=uses, proven=True, effort=EFFORT)
            text = _text(graph, f"{name} ({state})", uses, uses, imports, tests)
            if may_be_more:
                text += "\n  and more, which were not counted"
            yield Entry(name, subject, text, _is_runnable(tests))


def _changed(request: Request, graph: EditedGraph, path: str, hunks: list[changes.Hunk]) -> Iterator[Entry]:
    for symbol in changes.changed_symbols(graph, path, hunks):
        subject = f"changed {request.project.key} {path} {symbol.key}"
        if request.session.is_claimed(subject):
            continue
        request.log.command("ix-hooks", "impact", symbol.qualified, "--path", path)
        uses, imports = outside_uses(graph, symbol, symbol), graph.importers(symbol)
        mentions = graph.in_place(probable(mentions_of(graph, symbol)))
        graph.check_uses(symbol, uses + imports)
        if uses or imports or mentions:
            tests = tests_reaching(graph, [symbol], TESTS, proven=True, effort=EFFORT)
            title = f"{symbol.qualified} ({path}:{symbol.line})"
            was_quoted = request.session.is_claimed(search_hints.stamp_of(symbol))
            counted = [site for site in graph.callers(symbol, through_bases=True) if site.is_trusted]
            names_test = not (_is_runnable(tests) and _is_told_what_to_run(request))
            text = _text(graph, title, counted, uses, imports, tests, not was_quoted, names_test)
            text += _unresolved(mentions)
            yield Entry(symbol.qualified, subject, text, names_test and _is_runnable(tests))


def _is_told_what_to_run(request: Request) -> bool:
    """Say whether `ix-verify` runs in this session, and will name the tests with their command."""
    return settings.TESTS_TO_RUN.is_on() and bool(turn_base.began(request))


def _unresolved(mentions: list[Mention]) -> str:
    if not mentions:
        return ""
    places = "; ".join(map(place, mentions[:CALLERS]))
    return f"\n  {count(len(mentions), 'unresolved mention')}: {places}"


def _still_named(request: Request, graph: EditedGraph, changed: Changes, users: Users) -> Iterator[Entry]:
    """Report the definitions that are gone, and that something which never had an edge still names."""
    from ix_hooks.graph.query.leftovers import altered_definitions, left_behind

    known = {(site.path, site.line) for sites in users.values() for site in sites}
    for path, (before, after) in changed.items():
        gone, _ = altered_definitions(path, before, after)
        for symbol in gone:
            mentions = graph.in_place(probable(left_behind(graph, symbol))) + graph.unproven_uses(symbol)
            places = {(mention.path, mention.line): mention for mention in mentions}
            if left := [mention for at, mention in places.items() if at not in known]:
                text = printable(f"{symbol.qualified} (gone from {path})") + _unresolved(left)
                yield Entry(symbol.qualified, f"named {request.project.key} {path} {symbol.key}", text, False)


def _is_runnable(tests: list[Reached]) -> bool:
    return any(has_runner(reached.test.path) for reached in tests)


def _text(
    graph: EmbeddedGraph,
    title: str,
    counted: list[Site],
    uses: list[Site],
    imports: list[Site],
    tests: list[Reached],
    quoting: bool = True,
    names_test: bool = True,
) -> str:
    """Word one entry. `counted` are all the uses, as `callers` has them; `uses` lacks those inside it."""
    callers = [site for site in uses if not site.is_test]
    # An import is news only in a file that is not cited anyway.
    cited = {site.path for site in callers[:CALLERS]} | {reached.test.path for reached in tests}
    importers = [site for site in imports if site.path not in cited]
    lines = [printable(title)]
    if callers:
        rows = "; ".join(_caller(graph, site, quoting) for site in callers[:CALLERS])
        lines.append(f"  {count_sites(counted, 'caller')}: {rows}")
    elif uses and tests:
        lines.append(f"  {count_sites(counted, 'caller')}")
    elif uses:
        lines.append(f"  {count_sites(counted, 'caller')}: {place(uses[0])}")
    if importers:
        noun = "other importer" if len(importers) < len(imports) else "importer"
        lines.append(f"  {count(len(importers), noun)}: {'; '.join(map(place, importers[:IMPORTERS]))}")
    for test in (reached.test for reached in tests if names_test):
        lines.append(printable(f"  nearest test: {test.path}:{test.line} {shorten(redact(test.name), 80)}"))
    return "\n".join(lines)


def _caller(graph: EmbeddedGraph, site: Site, quoting: bool) -> str:
    text = cite(site, graph.snippet(site.path, site.line)) if quoting else place(site)
    if site.through:
        text += printable(f" (through {site.through})")
    if site.likely:
        text += " (likely)"
    return text
