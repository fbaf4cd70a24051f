"""Where each command of a shell line ran."""

import os

from ix_hooks.core.platform.paths import fold_case, is_absolute, native_path
from ix_hooks.events.shell.line import MAX_LINE, Command, Line

_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "!", "{")
_MAX_PATHS = 10


class Step:
    """A command with where it ran. `directories` holds two if the line does not show which it was."""

    def __init__(self, command: Command, directories: list[str]) -> None:
        self.command, self.directories = command, directories

    def places(self, word: str) -> list[str]:
        """List the paths that a word may stand for."""
        if "\0" in word:
            return []
        if word.startswith("~/"):
            word = os.path.expanduser(word)
        return [
            os.path.normpath(os.path.join(directory, native_path(word))) for directory in self.directories
        ]


def steps_in(line: str, cwd: str, has_run: bool, is_powershell: bool = False) -> list[Step]:
    """List the commands, following `cd` and `git -C`, and filling in the variables that the line sets.

    Once a line has run, the host may report either the directory that it began in or the one it ended in.
    """
    steps = []
    subshells = [[cwd]]
    variables: dict[str, str] = {}
    for command in Line(line[:MAX_LINE], is_powershell).commands:
        if command.after == "(":
            subshells.append(subshells[-1])
        elif command.after == ")" and len(subshells) > 1:
            subshells.pop()
        while command.program in _KEYWORDS:
            del command.words[0]
            command.unwrap()
        command.words = [_filled(word, variables) for word in command.words]
        command.written = [_filled(word, variables) for word in command.written]
        for name, _, value in (assignment.partition("=") for assignment in command.assignments):
            if value and not command.words:
                variables[name] = value
        step = Step(command, subshells[-1])
        if command.program in ("cd", "pushd"):
            reported = cwd if has_run and len(subshells) == 1 else ""
            subshells[-1] = _entered(step, command.words[-1], reported)
            continue
        if command.program == "git" and "-C" in command.words[1:2]:
            step.directories = _entered(step, "".join(command.words[2:3]), "")
        steps.append(step)
    return steps


def places_in(line: str, cwd: str, has_run: bool, is_powershell: bool = False) -> list[str]:
    """List the paths that a line names and the directories that it works in, command by command."""
    places = []
    for step in steps_in(line, cwd, has_run, is_powershell):
        words = [*step.command.words[1:], *step.command.written]
        paths = [word for word in words if _is_plainly_a_path(word)]
        places += [place for path in paths[:_MAX_PATHS] for place in step.places(path)]
        if step.command.words:
            places += step.directories
    return places


def _is_plainly_a_path(word: str) -> bool:
    return (is_absolute(word) or word.startswith((".", "~/"))) and word.isprintable()


def _filled(word: str, variables: dict[str, str]) -> str:
    for name, value in variables.items():
        if word == f"${name}":
            word = value
        word = word.replace(f"${{{name}}}", value).replace(f"${name}/", f"{value}/")
    return word


def _entered(step: Step, target: str, reported: str) -> list[str]:
    """Find where `cd` leads. If the reported directory could be its result, then that is one answer."""
    found = [place for place in step.places(target) if os.path.isdir(place)]
    parts = os.path.normpath(target).split(os.sep)
    descent = "".join(f"{os.sep}{part}" for part in parts if part not in (".", ".."))
    if reported and not is_absolute(target) and fold_case(reported).endswith(fold_case(descent)):
        found.append(reported)
    return list(dict.fromkeys(found))[-2:] or step.directories
