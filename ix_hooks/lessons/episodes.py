"""Follows a session from each failure to the success that belongs to it, and says what came between.

A failure is a non-zero status, or an evident error behind `| tail` or `|| true`. It is fixed if the same job
succeeds: the same program on the same targets, or a substitute for one that could not start. A run in the
background, or one whose errors go to `/dev/null` or through `grep`, is no success unless it shows that tests
passed.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from ix_hooks.core.platform.paths import forward_slashes, is_absolute, path_below, real_path
from ix_hooks.events.event import EDIT, READ
from ix_hooks.events.shell.effects import may_write
from ix_hooks.events.transcript import SAID, STARTED, USER_RAN, Step
from ix_hooks.lessons import commands, equivalence
from ix_hooks.lessons.commands import Run, Shell
from ix_hooks.lessons.diffs import Diff
from ix_hooks.lessons.errors import Failure, find_failure, shows_failure

# A success more steps than this after the last failure is not taken for its fix.
MAX_GAP = 25
# By path: the definitions that were touched.
Edits = dict[str, tuple[str, ...]]


@dataclass
class Changes:
    """What was done since some moment. Paths are from the project's root."""

    runs: list[Run] = field(default_factory=list)
    edits: Edits = field(default_factory=dict)
    diffs: dict[str, Diff] = field(default_factory=dict)
    undone: bool = False
    said: list[str] = field(default_factory=list)  # by the user
    user_acted: bool = False  # by running a command


@dataclass
class Episode:
    failure: Failure
    run: Run
    began: int  # a step's number
    scratch: set[str]  # the files that the session has made, then or since
    touched: dict[str, int]  # the step at which the session first made or changed each file
    tests_ran: bool
    last_failed: int = 0
    output: str = ""  # when it last failed
    attempts: int = 1
    changes: Changes = field(default_factory=Changes)  # since it last failed
    success: Run | None = None
    steps: int = 0  # from the first failure to the success
    ended_by: str = ""  # the id of the call that succeeded

    def had_touched(self, path: str) -> bool:
        """Say whether the session made or changed a file before it failed."""
        return path in self.touched and self.touched[path] <= self.began


@dataclass
class Check:
    """Files that were read and then edited, and the tests that then passed at the first attempt."""

    edits: Edits
    run: Run


@dataclass
class Attempt:
    run: Run
    passed: bool
    failure: Failure | None = None


class Tracker:
    def __init__(self, root: str) -> None:
        self.episodes: list[Episode] = []
        self.checks: list[Check] = []
        self.attempts: list[Attempt] = []  # every command that was run
        self._root = root
        self._open: list[Episode] = []
        self._read: set[str] = set()
        self._scratch: set[str] = set()
        self._touched: dict[str, int] = {}
        self._unchecked: Edits = {}
        self._tests_are_failing = False
        self._number = 0

    def follow(self, steps: Iterable[Step]) -> "Tracker":
        for step in steps:
            if step.action in (SAID, USER_RAN):
                self._user(step)
                continue
            self._number += 1
            self._open = [e for e in self._open if self._number - e.last_failed <= MAX_GAP and not e.success]
            if step.action == READ:
                self._read.add(self._relative(step.path))
            elif step.action == EDIT:
                self._edit(step.path, step.symbols, step.creates, step.replacement)
            else:
                self._shell(step)
                for episode in self._open:
                    if episode.success:
                        episode.ended_by = step.call
        return self

    def _user(self, step: Step) -> None:
        for episode in self._open:
            if episode.success:
                continue
            if step.action == SAID:
                episode.changes.said.append(step.output)
            else:
                episode.changes.user_acted |= may_write(step.command, step.is_powershell)

    def _relative(self, path: str) -> str:
        if is_absolute(path) and "\0" not in path:
            path = real_path(path)
        path = os.path.normpath(path)
        return path_below(self._root, path) or forward_slashes(path)

    def _edit(
        self, given: str, symbols: tuple[str, ...], creates: bool, replacement: tuple[str, str]
    ) -> None:
        path = self._relative(given)
        if creates and path not in self._read and path not in self._touched:
            self._scratch.add(path)
        self._touched.setdefault(path, self._number)
        pending = [episode.changes for episode in self._open if not episode.success]
        for changes in pending:
            changes.diffs.setdefault(path, Diff()).take(*replacement)
        affected = [changes.edits for changes in pending]
        if path in self._read and path not in self._scratch:
            affected.append(self._unchecked)
        for edits in affected:
            edits[path] = tuple(dict.fromkeys((*edits.get(path, ()), *symbols)))

    def _shell(self, step: Step) -> None:
        directory = real_path(step.directory or self._root)
        shell = Shell(step.command, self._root, directory, step.is_powershell)
        self._read.update(map(self._relative, shell.read))
        for path in (*shell.created, *shell.edited):
            self._edit(path, (), path in shell.created, shell.texts[path])
        for episode in self._open:
            episode.changes.undone |= shell.undoes
        if not shell.runs:
            return
        for run in shell.runs:
            run.output = step.output
            if step.action == STARTED:
                run.is_masked = run.in_background = True
        if not (step.failed or (shell.hides_status and shows_failure(step.output))):
            for run in shell.runs:
                self._succeeded(run, step.output)
            return
        failure = find_failure(step.output)
        culprit = _culprit(shell.runs, failure)
        for run in shell.runs[: shell.runs.index(culprit)]:
            self._succeeded(run, step.output)
        self._failed(culprit, failure, step.output)

    def _succeeded(self, run: Run, output: str) -> None:
        self.attempts.append(Attempt(run, passed=True))
        for episode in self._open:
            if episode.success:
                continue
            if _clears(episode, run, output):
                episode.success, episode.steps = run, self._number - episode.began
            else:
                episode.changes.runs.append(run)
        if run.is_test() and commands.tests_ran(output):
            if self._unchecked and not self._tests_are_failing:
                self.checks.append(Check(self._unchecked, run))
            self._unchecked, self._tests_are_failing = {}, False

    def _failed(self, run: Run, failure: Failure | None, output: str) -> None:
        self.attempts.append(Attempt(run, False, failure))
        ran = commands.tests_ran(output)
        self._tests_are_failing |= run.is_test()
        signature = failure.signature if failure else ""
        again = next((e for e in self._open if e.failure.signature == signature and not e.success), None)
        for episode in self._open:
            # Tests that now run and fail have still got past what kept them from starting.
            is_past = ran and not episode.tests_ran and episode.failure.is_of_environment()
            if is_past and episode is not again and not episode.success and _clears(episode, run, output):
                episode.success, episode.steps = run, self._number - episode.began
        if again:
            again.run, again.last_failed, again.changes = run, self._number, Changes()
            again.output = output
            again.attempts += 1
        elif failure and not run.handles_files():
            before = self._scratch, self._touched
            self._open.append(Episode(failure, run, self._number, *before, ran, self._number, output))
            self.episodes.append(self._open[-1])


def _culprit(runs: list[Run], failure: Failure | None) -> Run:
    """Pick the command of a line that failed: one that the error names, or the last that does real work."""
    for run in runs:
        if failure and {run.tool, run.words[0]} & failure.names():
            return run
    working = [run for run in runs if not run.handles_files()] or runs
    return working[-1]


def _clears(episode: Episode, run: Run, output: str) -> bool:
    if run.is_masked and not commands.tests_ran(output):
        return False
    if run.is_test() and commands.ran_no_test(output):
        return False
    if equivalence.is_same_job(episode.run, run) or equivalence.is_typo(episode.run, run):
        return True
    if episode.tests_ran or not episode.failure.is_of_environment():
        return False
    if not episode.failure.is_of_start() and equivalence.leaves_out(episode.run, run, episode.output):
        return False
    # Running a file of tests as a script succeeds too, and runs none.
    return equivalence.is_substitute(episode.run, run) and (not run.is_test() or commands.tests_ran(output))
