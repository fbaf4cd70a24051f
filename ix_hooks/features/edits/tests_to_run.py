"""The tests to run: one line with a command, once an agent's edits reach tests that it does not know of.

It is a part of `ix-verify`, whose reading of the changes it shares. The graph is asked as it stands: an edit
to a definition does not change who uses it, so no map is waited for.

Only a change to a definition's code or to a template counts. Each changed definition gets its nearest certain
or likely test before any gets a second. One that the same batch created has no tests yet, and a test file
that has changed since the last map is named as a whole. A rename that is followed file by file gets one line.

It leaves out tests that it has named in this turn, those that have run since the edit whether or not they
passed, and those that the agent singled out earlier. `make test` or a script counts as the whole suite. It
waits while something is broken; with `IX_VERIFY=off`, only for a syntax error or a conflict marker.
"""

from __future__ import annotations

import marshal

from ix_hooks.core import disk
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.session import BASE, unpack
from ix_hooks.events.event import SHELL, Reply
from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.languages.layout import is_test
from ix_hooks.graph.verify.base import Changes, checksum_of, is_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ix_hooks.events.request import Request
    from ix_hooks.features.edits.authorship import OwnChanges
    from ix_hooks.graph.languages.runners import Test
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Symbol
    from ix_hooks.graph.verify.comparison import Comparison

MAX_TESTS = 3  # in a line
MAX_LINES = 3  # in a turn
MAX_FILES = 50
# From how many changed definitions the search starts, and how many it may visit from each.
MAX_SUBJECTS, EFFORT = 6, 80
_MAX_RUNS = 20


class Reminder:
    """What one agent has run, and has been told to run, in one work tree during this turn.

    A compaction takes away what it was told. What it has run stays run.
    """

    def __init__(self, request: Request, own: OwnChanges, turn: float) -> None:
        self._request, self._turn = request, turn
        self._changes = _own_code(own)
        self._state = checksum_of(self._changes)
        tree = dirs.file_name_for(f"{request.project.root} {request.session.agent_key}")
        self._runs_name, self._told_name = f"{BASE}-runs-{tree}", f"tests to run {tree}"
        # Each run is the fields of a `Run`, and the state of the changes that it saw.
        self._runs: list[tuple[dict[str, Any], str]] = []
        # For a definition that needs no line, the checksum of its code when that was found.
        self._settled: dict[tuple[str, str], str] = {}
        match unpack(request.session.load(self._runs_name)):
            case (_, runs, settled):
                self._runs, self._settled = runs, settled
        self._looked_at, self._lines = "", 0
        self._subjects: set[tuple[str, str]] = set()
        self._named: set[tuple[str, str]] = set()
        match unpack(request.session.load(self._told_name, per_agent=True)):
            case (began, looked_at, lines, subjects, named) if began == turn:
                self._looked_at, self._lines, self._subjects, self._named = looked_at, lines, subjects, named

    def note_runs(self) -> None:
        """Remember the batch's commands that run tests. That is needed even while nothing may be said."""
        event = self._request.event
        calls = [call for call in event.calls() if call.action == SHELL]
        if not calls:
            return
        from ix_hooks.events.shell.runs import runs_in

        lines = [(call.command, real_path(call.cwd or event.cwd), call.is_powershell) for call in calls]
        if runs := [run for line in lines for run in runs_in(*line)]:
            self._runs = [*self._runs, *((vars(run), self._state) for run in runs)][-_MAX_RUNS:]
            self._save()

    def require_news(self) -> None:
        """Raise Silence for all that can be told without reading any code."""
        if not self._changes:
            raise Silence("this agent has changed no source file outside tests")
        if len(self._changes) > MAX_FILES:
            raise Silence("too many files have changed for a few tests to be the nearest")
        if self._lines >= MAX_LINES:
            raise Silence(f"tests were named {MAX_LINES} times in this turn", "`ix-hooks tests` lists them")
        if self._state == self._looked_at:
            raise Silence("the tests for these changes were already looked for")

    def report(self, comparison: Comparison) -> Reply:
        if not comparison.index.database:
            raise Silence("the graph is not built yet", "`ix-hooks map` returns when it is")
        from ix_hooks.graph.query.embedded import EmbeddedGraph

        graph = EmbeddedGraph(self._request.project, comparison.index.database)
        subjects = self._new_subjects(graph, comparison)
        try:
            if not subjects:
                raise Silence("no further definition has changed in more than its comments and layout")
            return self._tell(graph, subjects)
        finally:
            self._save()

    def _new_subjects(self, graph: EmbeddedGraph, comparison: Comparison) -> dict[Symbol, str]:
        """Find the changed definitions that are yet to be dealt with, each with a checksum of its code."""
        from ix_hooks.graph.verify.rewritten import rewritten

        subjects = {}
        self._looked_at = self._state
        for path, (before, after) in self._without_repeats(graph).items():
            try:
                changed = rewritten(comparison.index, path, before, after or b"")
            except disk.Unreadable:
                continue
            for key, code in changed.items():
                if (path, key) in self._subjects or self._settled.get((path, key)) == code:
                    continue
                if symbol := graph.symbol(path, key):
                    subjects[symbol] = code
                else:
                    self._looked_at = ""  # it is new, and the next map may give it tests
        return subjects

    def _without_repeats(self, graph: EmbeddedGraph) -> Changes:
        """Leave out the files that only follow a rename, if one that does has been dealt with."""
        dealt_with = {path for path, _ in self._subjects}
        if dealt_with.isdisjoint(self._changes) or dealt_with.issuperset(self._changes):
            return self._changes
        from ix_hooks.features.edits.renames import renames_in

        renames = renames_in(graph, self._changes)
        known = {renames[path] for path in dealt_with if path in renames}
        return {path: change for path, change in self._changes.items() if renames.get(path) not in known}

    def _tell(self, graph: EmbeddedGraph, subjects: dict[Symbol, str]) -> Reply:
        from ix_hooks.features.edits import tests_line

        was_run = self._run_filter()
        wanted: dict[Symbol, list[Test]] = {}
        for symbol in sorted(subjects, key=lambda each: each.kind not in ("function", "method"))[
            :MAX_SUBJECTS
        ]:
            nearest, others = _tests_of(graph, symbol)
            untested = [test for test in nearest if not was_run(test)]
            if any(test[:2] not in self._named for test in untested):
                rest = [test for test in others if not was_run(test)]
                wanted[symbol] = [test for test in untested + rest if test[:2] not in self._named]
            elif not untested:
                self._settled[symbol.path, symbol.key] = subjects[symbol]
        self._subjects |= {(each.path, each.key) for each in subjects if self._is_open(each, subjects)}
        if not wanted:
            raise Silence("no test reaches the changes but those that the agent has run or been given")
        # Each definition gets its nearest test before any gets a second.
        in_turn = (tests[rank] for rank in range(MAX_TESTS) for tests in wanted.values() if rank < len(tests))
        chosen = list(dict.fromkeys(in_turn))[:MAX_TESTS]
        reply = tests_line.line_for(self._request, graph, list(wanted), chosen)
        self._named |= {test[:2] for test in chosen}
        self._lines += 1
        return reply

    def _is_open(self, symbol: Symbol, subjects: dict[Symbol, str]) -> bool:
        return self._settled.get((symbol.path, symbol.key)) != subjects[symbol]

    def _run_filter(self) -> Callable[[Test], bool]:
        """Make a check of whether a test has run since the last change, or was singled out before it."""
        if not self._runs:
            return lambda test: False
        from ix_hooks.events.shell.runs import INCLUDED, NAMED, Run

        needs = [(Run(**fields), INCLUDED if state == self._state else NAMED) for fields, state in self._runs]

        def was_run(test: Test) -> bool:
            root, language = self._request.project.root, spec_of(test.path).name
            return any(run.reach(root, test.path, test.name, language) >= least for run, least in needs)

        return was_run

    def _save(self) -> None:
        session = self._request.session
        session.save(self._runs_name, marshal.dumps((self._request.project.root, self._runs, self._settled)))
        told = (self._turn, self._looked_at, self._lines, self._subjects, self._named)
        session.save(self._told_name, marshal.dumps(told), per_agent=True)


def _own_code(own: OwnChanges) -> Changes:
    """Keep the source outside tests that this agent has certainly changed. All of a new file is new."""
    return {
        path: (b"" if path in own.base.created else before, after)
        for path, (before, after) in own.with_new_files.items()
        if after and is_source(path) and not is_test(path) and path not in own.doubtful
    }


def _tests_of(graph: EmbeddedGraph, symbol: Symbol) -> tuple[list[Test], list[Test]]:
    """Find the first few tests that certainly or likely reach a definition: the nearest, and the next."""
    from ix_hooks.graph.languages.runners import has_runner
    from ix_hooks.graph.query.reach import tests_reaching

    found = tests_reaching(graph, [symbol], MAX_TESTS, proven=True, effort=EFFORT, spread=1)
    found = [each for each in found if has_runner(each.test.path)]
    if not found or not found[0].distance:  # at no distance, it is itself a test in a source file
        return [], []
    nearest = [each.test for each in found if each.distance == found[0].distance]
    return nearest, [each.test for each in found if each.distance == found[0].distance + 1]
