"""Tells a shell line by which an agent turns from editing: one that runs tests, builds or commits."""

import re

from ix_hooks.events.shell.line import MAX_LINE, Line, git_subcommand, program_of
from ix_hooks.events.shell.programs import (
    TASK_RUNNERS,
    TEST_SCRIPT,
    operands_of,
    runs_scripts,
    sets_work_aside,
    without_launcher,
)

_TESTERS_AND_BUILDERS = """
    pytest py.test unittest tox nox jest vitest mocha ava playwright cypress rspec phpunit pest ctest bats
    mypy pyright tsc vue-tsc svelte-check javac rustc gcc g++ clang ninja webpack"""
# Each has other tasks too.
_WITH_TASKS = f"""{TASK_RUNNERS}
    manage.py django django-admin rails artisan composer bazel vite next ng nx turbo cmake hatch"""
_TASK = r"""(?x) (?:[\w-]*:)* (?: t | tests? | spec | check | vet | clippy | type-?check | verify | build
    | compile | package | nextest | e2e ) (?: [:_-].* | [A-Z]\w* )?"""
_OTHER_TESTERS = "zig dart flutter stack cabal dune lein meson forge dbt pio buck2 gleam terraform"
_TESTING = r"(?i)(?:.*(?:test|spec|e2e).*|t|tox|nox|jest|mocha|ava|cypress|phpunit|pest|bats|verify)"


def checks_or_commits(line: str, is_powershell: bool = False) -> bool:
    commands = Line(line[:MAX_LINE], is_powershell).commands
    return any(_checks_or_commits(without_launcher(command.words)) for command in commands if command.words)


def may_bring_code(line: str, is_powershell: bool = False) -> bool:
    """Say whether a line may bring in code that the agent did not write, from a stash or a build."""
    commands = Line(line[:MAX_LINE], is_powershell).commands
    return any(_may_bring_code(without_launcher(command.words)) for command in commands if command.words)


def _may_bring_code(words: list[str]) -> bool:
    if program_of(words) in TASK_RUNNERS.split():
        return not runs_tests(words)
    return sets_work_aside(words)


def test_command(line: str, is_powershell: bool = False) -> str:
    """Return the last command of a line that runs tests, without its pipes and redirects, or nothing."""
    for command in reversed(Line(line[:MAX_LINE], is_powershell).commands):
        if runs_tests(without_launcher(command.words)):
            return " ".join(command.typed or map(_quoted_if_spaced, command.words))
    return ""


def _quoted_if_spaced(word: str) -> str:
    """Keep an argument together, or only the first word of a password would be redacted."""
    if " " not in word:
        return word
    mark = '"' if "'" in word else "'"
    name, sign, value = word.partition("=")
    if sign and " " not in name:
        return f"{name}={mark}{value}{mark}"
    return f"{mark}{word}{mark}"


def runs_tests(words: list[str]) -> bool:
    if "test" in words[1:3] and program_of(words) in _OTHER_TESTERS.split():
        return True
    if not _checks_or_commits(words) or program_of(words) == "git":
        return False
    return any(re.fullmatch(_TESTING, word.rpartition("/")[2]) for word in words[:5])


def _checks_or_commits(words: list[str]) -> bool:
    if not words or "--version" in words or "--help" in words:
        return False
    program = program_of(words)
    operands = operands_of(words)
    if program == "git":
        return git_subcommand(words)[:1] == ["commit"]
    if runs_scripts(program):
        return "--test" in words or (bool(operands) and _checks_or_commits(operands))
    if program in _WITH_TASKS.split():
        return (program == "make" and not operands) or any(re.fullmatch(_TASK, word) for word in operands[:4])
    # The shell's own `test` has no folder.
    is_script = words[0] != "test" and bool(re.fullmatch(TEST_SCRIPT, program))
    return is_script or program in _TESTERS_AND_BUILDERS.split()
