"""What `ix-dependents` says: the users of each symbol that this agent has changed.

Changes are measured from the base of the turn, or from HEAD if both of `ix-verify`'s switches are off.
Besides callers, importers and a test, it gives two mentions that have at least two signs, such as a
template's. What does not fit in a report follows after the next tool call. A file's first version, and edits
inside a submodule, are not reported.

It does not repeat another hook. Callers that a search hint has quoted are given by place alone. A removed
top-level name and the nearest test are left to `ix-verify`, where that covers them.
"""

import time
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ix_hooks.api.backends import backend_for
from ix_hooks.api.maps import ready_graph
from ix_hooks.core import disk, git, settings
from ix_hooks.core.errors import Busy, Silence
from ix_hooks.core.redact import redact
from ix_hooks.core.text import count, printable, shorten
from ix_hooks.events.event import Reply
from ix_hooks.events.request import Request
from ix_hooks.features import search_hints
from ix_hooks.features.citing import cite, place
from ix_hooks.features.edits import edit_record, turn_base
from ix_hooks.features.edits.authorship import OwnChanges, own_changes
from ix_hooks.graph import languages, open_graph
from ix_hooks.graph.facts import unnumbered
from ix_hooks.graph.index.scan import Listing, start_scan
from ix_hooks.graph.index.update import preload, update
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.runners import has_runner
from ix_hooks.graph.query import changes
from ix_hooks.graph.query.counting import count_sites
from ix_hooks.graph.query.embedded import EmbeddedGraph
from ix_hooks.graph.query.impact import outside_uses
from ix_hooks.graph.query.mentions import Mention, mentions_of, probable
from ix_hooks.graph.query.reach import Reached, tests_reaching
from ix_hooks.graph.query.symbols import Site
from ix_hooks.graph.verify.base import Base, is_source

MAX_SYMBOLS = 3
CALLERS, IMPORTERS, TESTS = 2, 2, 1
# How many definitions the search for a test may visit.
EFFORT = 60
# How long to wait for the background map that the same edit has just started.
TIMEOUT = 3
IX_BUDGET = 13
MAX_REPORT = 2000  # of a report that a backend words itself


# By a definition's file and key, the sites that no longer reach it.
Users = dict[tuple[str, str], list[Site]]


class Entry(NamedTuple):
    name: str
    stamp: str
    text: str
    has_command: bool  # whether `ix-hooks tests` can say how to run its tests


def report(request: Request, since: float, follows_report: bool) -> Reply:
    """Report on the call's first work tree that has anything to report. The call began after `since`."""
    text = backend_for(request, IX_BUDGET).own_edit_report(follows_report)
    if text is not None:
        context = shorten(f"[ix] {text}".replace("</", "< /"), MAX_REPORT)
        return Reply(context=context, note="listed the users of what changed")
    *firsts, last = request.work_trees()
    for tree in firsts:
        request.move_to(tree)
        try:
            return _report_on_tree(request, since)
        except Silence as reason:
            request.log.note("MISS", str(reason))
    request.move_to(last)
    return _report_on_tree(request, since)


def _report_on_tree(request: Request, since: float) -> Reply:
    own = _own_changes(request, since)
    if not own.changes:
        raise Silence("this agent has changed no source file outside tests")
    sides = (side or b"" for sides in own.changes.values() for side in sides)
    settled = f"diff {request.project.key} {disk.checksum(b''.join(sides))}"
    if request.session.is_claimed(settled):
        raise Silence("the diff has not changed since it was last read")
    _require_graph(request)
    files = {path: changes.hunks_between(before, after) for path, (before, after) in own.changes.items()}
    scanning = start_scan(request.project)
    preload(next(iter(files)))
    graph = _current_graph(request, scanning.result())
    # The file that the tool has just edited comes first.
    edited = {request.project.relative(path, request.event.cwd) for path in request.event.paths}
    told: dict[str, Entry] = {}
    paths = sorted(files, key=lambda path: path not in edited)
    changed = (entry for path in paths for entry in _changed(request, graph, path, files[path]))
    users = changes.cut_off_users(graph, own.base, files, scanning.result())
    still_named = _still_named(request, graph, own, files, users)
    for entry in chain(_cut_off(request, graph, users), still_named, changed):
        if request.session.claim(entry.stamp):
            told[entry.text] = entry
        if len(told) == MAX_SYMBOLS:
            break
    if not told:
        request.session.claim(settled)
        raise Silence("no changed symbol has users that were not already reported")
    context = "\n".join(["[ix] Users of what has changed:", *told])
    if any(entry.has_command for entry in told.values()) and request.session.claim("the tests command"):
        context += "\n`ix-hooks tests` prints a command that runs the tests for these changes."
    names = ", ".join(entry.name for entry in told.values())
    return Reply(context=context, note=f"listed the users of {names}")


def _own_changes(request: Request, since: float) -> OwnChanges:
    def is_wanted(path: str) -> bool:
        return is_source(path) and not layout.is_test(path)

    # `ix-verify` may be off, and then nothing is pinned.
    base = turn_base.pinned(request)
    try:
        if base is None or base.was_left():
            base = Base(request.project.root, "HEAD", {}, set())
        request.log.command("git", "diff-index", base.commit)
        return own_changes(request, edit_record.DEPENDENTS, base, since, is_wanted)
    except git.GitError as error:
        raise Silence(f"there is no diff against HEAD: {error}") from None


def _require_graph(request: Request) -> None:
    """Raise Silence if there is no graph, after a short wait in a work tree that is new to the session."""
    try:
        ready_graph(request).close()
    except Silence:
        if request.project.root == request.home.root or not request.session.claim(request.project.key):
            raise
        deadline = time.monotonic() + TIMEOUT
        while not (graph := open_graph(request.project)):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        graph.close()


def _current_graph(request: Request, listing: Listing) -> EmbeddedGraph:
    request.log.command("ix-hooks", "map", "--silent")
    try:
        update(request.project, wait=TIMEOUT, listing=listing)
    except Busy:
        raise Silence("a long map is running") from None
    return ready_graph(request)


def _cut_off(request: Request, graph: EmbeddedGraph, users: Users) -> Iterator[Entry]:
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
            yield Entry(name, subject, text, _is_runnable(tests))


def _changed(request: Request, graph: EmbeddedGraph, path: str, hunks: list[changes.Hunk]) -> Iterator[Entry]:
    for symbol in changes.changed_symbols(graph, path, hunks):
        subject = f"changed {request.project.key} {path} {symbol.key}"
        if request.session.is_claimed(subject):
            continue
        request.log.command("ix-hooks", "impact", symbol.qualified, "--path", path)
        uses, imports = outside_uses(graph, symbol, symbol), graph.importers(symbol)
        mentions = probable(mentions_of(graph, symbol))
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


def _still_named(
    request: Request,
    graph: EmbeddedGraph,
    own: OwnChanges,
    files: dict[str, list[changes.Hunk]],
    users: Users,
) -> Iterator[Entry]:
    """Report the definitions that are gone, and that something which never had an edge still names."""
    known = {(site.path, site.line) for sites in users.values() for site in sites}
    for path, hunks in files.items():
        if not changes.may_leave_mentions(graph, path, hunks, known):
            continue
        from ix_hooks.graph.query.leftovers import altered_definitions, left_behind  # which parses

        gone, _ = altered_definitions(path, *own.changes[path])
        for symbol in gone:
            mentions = probable(left_behind(graph, symbol))
            if left := [mention for mention in mentions if (mention.path, mention.line) not in known]:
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
