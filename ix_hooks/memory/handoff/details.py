"""A turn's part of its session's record, which is worked out when the turn is learnt."""

import re

from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.privacy.journal import place_of
from ix_hooks.core.project import Project, find_project
from ix_hooks.events.event import EDIT, SHELL, Event
from ix_hooks.events.shell.checking import test_command
from ix_hooks.events.shell.writes import NAMED, writes_of
from ix_hooks.events.transcript import Step, Turn
from ix_hooks.memory.handoff import kinds

_MAX_FILES, _MAX_TODOS = 30, 60
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
# The lines in which runners sum up. Of the first pattern that any line fits, the last such line counts.
_SUMMARIES = (
    re.compile(
        r"(?i)^(?:\[\w+\])?[\W\d]*(?:tests?\b.{0,20}?|summary.{0,20}?|(?:passed|failed)!.{0,20}?)?"
        r"(?:\b\d+ (?:tests? )?(?:passed|failed|passing|failing|errors?|examples|runs|tests)\b"
        r"|(?:run|passed|failed): +\d)"
    ),
    re.compile(r"^(?:OK|FAILED)(?: \(.*\))?$|^(?:FAIL\s+\S|--- FAIL)|^BUILD (?:SUCCESS|FAIL)|^\W*fail [1-9]"),
    re.compile(r"^ok\s+\S|^(?:PASS|FAIL)\b|^\W*pass \d|(?i:\b\d+ (?:passed|failed)\b|\ball tests pass)"),
)
_FAILURE = re.compile(
    r"(?i)\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?)\b"
    r"|(?:failures|errors|failed)[:=] *[1-9]|^\W*(?:BUILD )?FAIL(?!\w*!? +-| 0)"
)


def details_of(turn: Turn, directory: str) -> dict[str, list[str]]:
    """List what the turn did, by kind. The texts are neither redacted nor cut yet."""
    start = turn.directory or directory
    project = find_project(start) or Project(real_path(start))
    details = {
        kinds.BRANCH: [turn.branch] if turn.branch else [],
        kinds.WORK_TREE: [place_of(project.root)],
        kinds.TODOS: _todo_lines(turn),
        kinds.REMARK: [] if turn.reply else turn.remarks[-1:] or [kinds.NOTHING],
    }
    files: list[str] = []
    result: dict[str, list[str]] = {}
    tested = 0
    for step in turn.steps:
        files += _changed_by(step, project, start)
        if step.action == SHELL and (command := test_command(step.command, step.is_powershell)):
            result, tested = _result(command, step), len(files)
    details[kinds.FILES] = _latest(files)
    if result:
        details |= result | {kinds.UNTESTED: _latest(files[tested:])}
    return {kind: texts for kind, texts in details.items() if texts}


def _todo_lines(turn: Turn) -> list[str]:
    boxes = {True: kinds.OPEN, False: kinds.DONE, None: kinds.RENAMED}
    lines = [f"{boxes[todo.is_open]} #{todo.number} {todo.text}" for todo in turn.todos[-_MAX_TODOS:]]
    if turn.replaces_todos:
        return [kinds.NEW_LIST, *lines]
    return lines


def _changed_by(step: Step, project: Project, start: str) -> list[str]:
    """List the project's files that a step changed. A scratch file elsewhere is not part of the work."""
    paths = []
    if step.action == EDIT:
        paths = [step.path]
    elif step.action == SHELL:
        call = Event(action=SHELL, command=step.command, is_powershell=step.is_powershell)
        writes = writes_of(call, step.directory or start)
        paths = [write.place for write in writes if write.strength == NAMED and not write.whole_tree]
    relative = (project.relative(path, start) for path in paths if path.isprintable())
    return [path for path in relative if path]


def _latest(files: list[str]) -> list[str]:
    return list(dict.fromkeys(reversed(files)))[:_MAX_FILES][::-1]


def _result(command: str, step: Step) -> dict[str, list[str]]:
    """Judge a run by its summary too, since `pytest | tail` succeeds whatever the tests do."""
    lines = [line.strip("= \t\r") for line in _COLOUR.sub("", step.output).split("\n") if len(line) < 300]
    summaries = ([line for line in lines if pattern.search(line)] for pattern in _SUMMARIES)
    summary = next(filter(None, summaries), [])[-1:]
    if step.failed or any(map(_FAILURE.search, summary)):
        return {kinds.FAILED: [command, *summary]}
    if not summary and re.search(r"[|;]", step.command.partition(command.rstrip("'\" ").split()[-1])[2]):
        return {}  # the exit status is another program's, so nothing is known
    return {kinds.PASSED: [command, *summary]}
