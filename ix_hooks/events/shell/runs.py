"""Reads which tests a shell line runs: all, a folder's, a file's, or some by name."""

import os
import re

from ix_hooks.core.platform.paths import path_below
from ix_hooks.events.shell.checking import runs_tests
from ix_hooks.events.shell.line import program_of
from ix_hooks.events.shell.places import Step, steps_in
from ix_hooks.events.shell.programs import SHELLS, runs_scripts, without_launcher

# A program that is not listed, such as `make` or a script, may run the tests of any language.
_RUNNERS = {
    "python": "pytest py.test unittest django django-admin manage.py runtests.py tox nox hatch",
    "typescript": "jest vitest mocha ava playwright cypress npm pnpm yarn bun deno node tsx ng nx turbo",
    "go": "go gotestsum",
    "java": "mvn mvnw gradle gradlew",
    "rust": "cargo",
    "ruby": "rspec rails rake ruby",
    "php": "phpunit pest artisan composer",
}
_ONLY_CHECK = "mypy pyright tsc vue-tsc svelte-check javac rustc gcc g++ clang"
_CONTAINERS = ("docker", "docker-compose", "podman")
_RUNS_NOTHING = r"--co|--collect-only|--list(?:Tests)?|--no-run|-DskipTests(?:=true)?|vet|clippy"
_FILTERS = "-k -t -g -run --grep --tests --filter --name --example --testNamePattern -Dtest -Dit.test"
_FOLDERS = "-pl --projects --prefix -C -w --workspace"
_WITH_VALUE = """-m -n -p -c -o -W -r -e --tb --settings --ds --config --configuration --reporter --project
    --ignore --deselect --cov --rootdir --features --package --tag --exclude-tag -tags -timeout --timeout"""
_TASK = r"(?i)run|exec|discover|related|nextest|t|(?:test|spec|e2e)(?::.*)?"
# Their operands are tasks, unless they are paths.
_TAKE_TASKS = "make just tox nox hatch mvn mvnw gradle gradlew rake composer nx turbo"
# One that is run as a script.
_TEST_FILE = r"test_.*\.py|.*[._](?:test|spec)\.\w+"
NAMED, INCLUDED = 2, 1


class Run:
    """One command that runs tests. Without `paths` and `labels`, it runs all that are under its `folders`."""

    def __init__(
        self,
        runner: str,
        folders: list[str],
        paths: list[tuple[str, str]],  # each with what follows its `::`, or Go's `...`
        labels: list[str],
        filters: list[str],
    ) -> None:
        self.runner, self.folders = runner, folders
        self.paths, self.labels, self.filters = paths, labels, filters

    def reach(self, root: str, path: str, name: str, language: str) -> int:
        """Say whether it NAMED a test or its file, only INCLUDED it among many, or left it out (0)."""
        if language_of_runner(self.runner) not in ("", language.replace("kotlin", "java")):
            return 0
        file, title = os.path.join(root, path), f"{os.path.splitext(path)[0]} {name}".lower()
        if self.filters and not any(_passes(each, title) for each in self.filters):
            return 0
        reaches = [self._by_path(place, part, file, name) for place, part in self.paths]
        reaches += [self._by_label(label, path, name) for label in self.labels]
        if not reaches:
            reaches = [INCLUDED for folder in self.folders if path_below(folder, file)]
        if self.filters and any(reaches):
            return NAMED
        return max(reaches, default=0)

    def _by_path(self, place: str, part: str, file: str, name: str) -> int:
        below = path_below(place, file)
        if below is None:
            return 0
        if not below:
            wanted = part.partition("[")[0].replace("::", ".")
            return NAMED if not wanted or f"{name}.".startswith(f"{wanted}.") else 0
        if self.runner == "go" and part != "...":  # which selects no file, and no package below
            return 0 if "/" in below else NAMED
        return INCLUDED

    def _by_label(self, label: str, path: str, name: str) -> int:
        """Match a dotted name or an import path. Some runners take any part of a name."""
        if language_of_runner(self.runner) in ("typescript", "rust"):
            return NAMED if _passes(label, f"{path} {name}".lower()) else 0
        module = f".{_dotted(os.path.splitext(path)[0])}."
        label = f".{_dotted(label.removesuffix('.py'))}."
        if self.runner == "go":
            return NAMED if label.endswith(f".{os.path.basename(os.path.dirname(path))}.") else 0
        if label not in f"{module}{name}.":
            return 0
        is_package = label in module and not module.endswith(label)
        return INCLUDED if is_package else NAMED


def _dotted(path: str) -> str:
    return path.replace("/", ".")


def _passes(expression: str, title: str) -> bool:
    words = re.findall(r"\w+", expression.lower())
    return all(word in title for word in words if word != "and")


def language_of_runner(program: str) -> str:
    return next((language for language, runners in _RUNNERS.items() if program in runners.split()), "")


def runs_in(line: str, cwd: str, is_powershell: bool = False) -> list[Run]:
    """List the commands of a line that run tests. The line has run, and `cwd` is as the host reports it."""
    runs = []
    for step in steps_in(line, cwd, has_run=True, is_powershell=is_powershell):
        words = _from_runner_on(step.command.words)
        if program_of(words) in SHELLS and words[1:2] in (["-c"], ["-lc"]):
            runs += runs_in(" ".join(words[2:3]), step.directories[0])
        elif runs_tests(words) and not _only_checks(words):
            runs.append(_read(_without_interpreter(words), step))
    return runs


def _only_checks(words: list[str]) -> bool:
    return program_of(words) in _ONLY_CHECK.split() or any(re.fullmatch(_RUNS_NOTHING, w) for w in words)


def _read(words: list[str], step: Step) -> Run:
    run = Run(program_of(words), step.directories, [], [], [])
    language = language_of_runner(run.runner)
    if not language and re.fullmatch(_TEST_FILE, run.runner):
        _add_operand(run, words[0], step)
    remaining = iter(words[1:])
    for word in remaining:
        option, is_joined, value = word.partition("=")
        if not is_joined and option in f"{_FILTERS} {_FOLDERS} {_WITH_VALUE}".split():
            value = next(remaining, "")
        if option in _FILTERS.split() or (option == "-n" and language == "ruby"):
            run.filters += _alternatives(value)
        elif option in _FOLDERS.split():
            run.folders = [place for each in value.split(",") for place in step.places(each)]
        elif not word.startswith("-") and not is_joined and not word.isdigit():
            _add_operand(run, word, step)
    if run.runner == "go" and not run.paths and not run.labels:
        _add_operand(run, ".", step)
    return run


def _alternatives(expression: str) -> list[str]:
    """Split a filter into the names that it lets through. What it excludes is not followed."""
    expression = re.split(r"\bnot ", expression)[0]
    return [each for each in re.split(r"[|,+]| or ", expression) if re.search(r"\w", each)]


def _add_operand(run: Run, word: str, step: Step) -> None:
    if re.fullmatch(_TASK, word) and run.runner not in ("pytest", "rspec", "mocha"):
        return
    if run.runner in ("gradle", "gradlew") and ":" in word:
        run.folders = step.places(word.rpartition(":")[0].strip(":").replace(":", "/"))
        return
    if run.runner in _TAKE_TASKS.split() and "/" not in word:
        return
    path, _, part = word.partition("::")
    path = re.sub(r"(?::\d+)+$|/?[^/]*\*.*", "", path)  # line numbers, or a pattern
    if path.endswith("..."):
        path, part = path.removesuffix("..."), "..."
    if places := list(filter(os.path.exists, step.places(path))):
        run.paths += [(place, part) for place in places]
    else:
        run.labels.append(word)


def _from_runner_on(words: list[str]) -> list[str]:
    if program_of(words) in _CONTAINERS:
        inside = (without_launcher(words[start:]) for start in range(2, len(words)))
        return next(filter(runs_tests, inside), [])
    return without_launcher(words)


def _without_interpreter(words: list[str]) -> list[str]:
    """Make `python manage.py test` into `manage.py test`. Node and Ruby are themselves the runner."""
    program = program_of(words)
    if runs_scripts(program) and not language_of_runner(program):
        start = next((at for at, word in enumerate(words) if at and not word.startswith("-")), 0)
        return words[start:]
    return words
