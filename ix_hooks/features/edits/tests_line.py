"""Words the tests to run as one short line, whose command works from where the agent's shell is.

If a lesson says that the tests need something in front of the same command, such as a variable, the line has
it. If the lesson runs them in another way, the line names the tests and gives no command.
"""

from __future__ import annotations

from ix_hooks.core import disk
from ix_hooks.core.errors import Silence
from ix_hooks.core.platform.paths import real_path
from ix_hooks.core.redact import redact
from ix_hooks.core.text import count, in_folder, shorten, writes_powershell
from ix_hooks.events.event import SHELL, Reply
from ix_hooks.features.citing import harmless
from ix_hooks.features.lessons import usage_for_tests
from ix_hooks.graph.facts import unnumbered
from ix_hooks.graph.languages import spec_of
from ix_hooks.graph.languages.runners import Test, testing_for
from ix_hooks.graph.query.reach import command_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.graph.query.embedded import EmbeddedGraph
    from ix_hooks.graph.query.symbols import Symbol
    from ix_hooks.lessons.lesson import Lesson

# Tests are dropped until the command is no longer than the first. One test alone may take the second.
SHORT, MAX_COMMAND = 280, 500
MAX_NAME = 50
_MOVES = ("cd ", "pushd ", "popd", "-location", "chdir ", "sl ")


def line_for(request: Request, graph: EmbeddedGraph, subjects: list[Symbol], tests: list[Test]) -> Reply:
    tests, command = _fitting(graph.project.root, _as_they_are_now(graph, tests))
    opening = f"[ix] Nearest tests for your edit to {_named(subjects)} (there may be more)"
    note = f"named {count(len(tests), 'test')} to run"
    lesson = usage_for_tests(request)
    if not lesson or not _is_contradicted(lesson, command, tests):
        return Reply(context=f"{opening}: `{_from_the_shell(request, command)}`", note=note)
    if amended := _amended(lesson, command):
        context = f"{opening}: `{_from_the_shell(request, amended)}`"
        return Reply(context=context, note=note, quotes=(lesson.id,))
    # What arguments the lesson's command takes is not known.
    places = "; ".join(_listed(test) for test in tests)
    return Reply(context=f"{opening}, to run in this project's own way: {places}", note=note)


def _as_they_are_now(graph: EmbeddedGraph, tests: list[Test]) -> list[Test]:
    """Name a whole file where it has changed since it was mapped, as its tests may have moved or gone."""
    current = []
    for test in tests:
        if graph.is_current(test.path):
            current.append(test)
        elif disk.text_of(graph.project.root, test.path):
            current.append(testing_for(test.path).widened(test))
    return list(dict.fromkeys(current))


def _fitting(root: str, tests: list[Test]) -> tuple[list[Test], str]:
    """Take as many tests as make a short command. It is never cut or masked, since it would not run."""
    choices = [(tests[:size], SHORT) for size in range(len(tests), 1, -1)]
    for test in tests[:1]:
        choices += [([test], MAX_COMMAND), ([testing_for(test.path).widened(test)], MAX_COMMAND)]
    for chosen, limit in choices:
        command = command_for(root, chosen)
        if 0 < len(command) <= limit and "`" not in command and redact(command) == command:
            return chosen, command
    raise Silence("no short command runs the nearest tests", "`ix-hooks tests` lists them")


def _named(subjects: list[Symbol]) -> str:
    name = unnumbered(subjects[0].qualified)
    if not name or len(name) > MAX_NAME:
        name = subjects[0].name
    name = harmless(shorten(redact(name), MAX_NAME))
    if len(subjects) > 1:
        return f"{name} and {count(len(subjects) - 1, 'other')}"
    return name


def _listed(test: Test) -> str:
    return harmless(redact(f"{test.path} {shorten(test.name, 2 * MAX_NAME)}".rstrip()))


def _from_the_shell(request: Request, command: str) -> str:
    """Go to the root, unless the shell is surely there. After a `cd`, a host may report the old place."""
    event, root = request.event, request.project.root
    lines = [call.command.lower() for call in event.calls() if call.action == SHELL]
    may_have_moved = any(word in line for line in lines for word in _MOVES)
    if real_path(event.cwd) == root and not may_have_moved:
        return command
    return in_folder(root, command)


def _is_contradicted(lesson: Lesson, command: str, tests: list[Test]) -> bool:
    """Say whether a lesson is about these tests' language, and runs them otherwise than the command does."""
    from ix_hooks.events.shell.runs import language_of_runner
    from ix_hooks.lessons.upfront import is_held

    words = f"{lesson.instead} {lesson.usage}".split()
    taught = {language_of_runner(word.rpartition("/")[2]) for word in words} - {""}
    languages = {spec_of(test.path).name.replace("kotlin", "java") for test in tests}
    if taught and taught.isdisjoint(languages):
        return False
    return not is_held(lesson.usage, command)


def _amended(lesson: Lesson, command: str) -> str:
    """Put before the command what a lesson put before the very same one, such as a variable or a launcher."""
    from ix_hooks.lessons.upfront import is_in_powershell

    is_prefix = lesson.usage.endswith(f" {lesson.instead}") and "cd" not in lesson.usage.split()
    if not is_prefix or not command.startswith(f"{lesson.instead} ") or "&&" in command:
        return ""
    if "`" in lesson.usage or not lesson.usage.isprintable():
        return ""
    if writes_powershell():  # a launcher is the same in both shells, and a variable is not
        is_foreign = not is_in_powershell(lesson.usage) and ("=" in lesson.usage or "&&" in lesson.usage)
    else:
        is_foreign = is_in_powershell(lesson.usage)
    if is_foreign:
        return ""
    return lesson.usage + command.removeprefix(lesson.instead)
