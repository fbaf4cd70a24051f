"""What the scripts of a `package.json` say of a test runner: its environment, options and files."""

import json
import posixpath
import re
import shlex
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any, NamedTuple

from ix_hooks.core.disk import text_of
from ix_hooks.graph.folders import join

_MANAGERS = frozenset(("npm", "pnpm", "yarn", "bun"))
_LAUNCHERS = _MANAGERS | {"npx", "bunx", "exec", "env", "cross-env"}
_COVERAGE_TOOLS = ("nyc", "c8")
_SETTING = re.compile(r"[A-Za-z_]\w*=")
_VARIABLE = re.compile(r"\$\{?\w+\}?")
_END_TO_END = re.compile("e2e|integration")
# The word after one of these is a file, and not the option's value.
_FLAG = re.compile(
    r"-[bi]|--(?:no-.*|experimental-(?!loader).*|allow-?[Uu]ncaught|async-only|bail|check-leaks|ci|colors?"
    r"|coverage|detectOpenHandles|enable-source-maps|exit|forbid-.*|forceExit|full-trace|globals|headed"
    r"|inline-diffs|invert|parallel|passWithNoTests|recursive|run|runInBand|serial|silent|sort|tap|test"
    r"|test-force-exit|test-only|trace-.*|typecheck|verbose|watch|watchAll)"
)
_TAKES_GLOB = re.compile(r"(?i)ignore|exclude|include|coverage|watch|match")
_NAMES_FILES = re.compile(r"--(?:spec|dir|testPathPatterns?)")
# Options that keep a runner from ending, rewrite snapshots, measure the whole suite or leave tests out.
_UNFIT = (
    r"--(?:watch.*|coverage.*|experimental-test-coverage|debug|inspect.*|headed|update.*|shard|changed.*"
    r"|onlyChanged|selectProjects|f?grep.*|invert|testNamePattern)|-g"
)
# These mean something harmless to other runners, as `--ui tdd` does to mocha.
_UNFIT_FOR = {
    "vitest": r"--ui|--project|-[utw]|watch|dev",
    "jest": r"-[otu]",
    "mocha": r"-[fiw]",
    "playwright": r"--ui.*|-u",
}


class Script(NamedTuple):
    name: str
    settings: list[str]  # as `TZ=UTC`
    start: list[str]  # the runner, after whatever wraps it
    options: list[str]
    patterns: list[str]  # the files that it selects
    is_trimmed: bool  # whether it does more than the fields above say

    def selects(self, file: str) -> bool:
        return not self.patterns or any(_matches(pattern, file) for pattern in self.patterns)

    def rank(self, file: str) -> tuple[int, ...]:
        """Order scripts by how well they fit a file, the fittest first."""
        is_other_kind = bool(_END_TO_END.search(self.name)) != bool(_END_TO_END.search(file))
        by_name = (self.name != "test", not self.name.startswith("test"))
        return (not self.patterns, is_other_kind, *by_name, self.is_trimmed, len(self.name))


def manifest_of(root: str, folder: str) -> dict[str, Any]:
    with suppress(ValueError):
        return table(json.loads(text_of(root, join(folder, "package.json"))))
    return {}


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def fittest(manifest: dict[str, Any], program: tuple[str, ...], file: str) -> Script | None:
    """Find the script that starts a program for a file."""
    found = []
    scripts = table(manifest.get("scripts"))
    for name, line in scripts.items():
        steps = _steps(line)
        does_more = len(steps) > 1 or f"post{name}" in scripts
        for words in steps:
            if words[0] == "cd":
                break
            script = _read(name, words, program)
            if script and script.selects(file):
                found.append(script._replace(is_trimmed=script.is_trimmed or does_more))
    return min(found, key=lambda script: script.rank(file), default=None)


def without_variables(words: list[str]) -> list[str]:
    """Take shell variables for unset, since a quoted word cannot expand them."""
    return [_VARIABLE.sub("", word).strip() for word in words if not _VARIABLE.fullmatch(word)]


def _steps(line: Any) -> list[list[str]]:
    """Split a script at the shell's operators."""
    if not isinstance(line, str):
        return []
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;<>")
    lexer.whitespace_split = True
    with suppress(ValueError):
        runs = groupby(lexer, key=lambda word: bool(word.strip("&|;<>")))
        return [list(words) for is_command, words in runs if is_command]
    return []


def _read(name: str, words: list[str], program: tuple[str, ...]) -> Script | None:
    at = next((index for index, word in enumerate(words) if _program_of(word) == program[0]), None)
    if at is None or not set(program[1:]) <= set(words[at + 1 :]):
        return None
    before = words[:at]
    settings = [word for word in before if _SETTING.match(word)]
    wrapper = [word for word in before if word not in settings and word not in _LAUNCHERS]
    if wrapper and (_MANAGERS & set(before) or not (wrapper[0] == "node" or "test" in name)):
        return None  # it runs in another package, or the runner's name is only an argument
    is_measured = bool(wrapper) and wrapper[0] in _COVERAGE_TOOLS
    if is_measured:
        wrapper = []
    after = [word for word in words[at + 1 :] if word not in (*program[1:], "run", "--")]
    options, patterns, is_trimmed = _sorted_out(after, program[0])
    start = [*wrapper, words[at], *program[1:]]
    return Script(name, settings, start, options, patterns, is_trimmed or is_measured)


def _program_of(word: str) -> str:
    """Name the program that a word starts, as `node_modules/jest/bin/jest.js` starts jest."""
    if "node_modules/" in word:
        word = posixpath.splitext(posixpath.basename(word))[0]
    return {"tsx": "node", "_mocha": "mocha"}.get(word, word)


def _sorted_out(words: list[str], program: str) -> tuple[list[str], list[str], bool]:
    """Tell a runner's options from its files, and say whether an unfit option was left out."""
    options: list[str] = []
    patterns: list[str] = []
    is_trimmed = False
    unfit = re.compile(f"{_UNFIT}|{_UNFIT_FOR.get(program, _UNFIT)}")
    for argument in _arguments(words):
        option, _, value = argument[0].partition("=")
        if unfit.fullmatch(option):
            is_trimmed = True
        elif _NAMES_FILES.fullmatch(option):
            patterns.append(value or argument[-1])
        elif option.startswith("-"):
            options += argument
        else:
            patterns += argument
    return options, patterns, is_trimmed


def _arguments(words: list[str]) -> list[list[str]]:
    """Put each option together with its value."""
    arguments: list[list[str]] = []
    for previous, word in zip(["", *words], words, strict=False):
        takes_value = previous.startswith("-") and "=" not in previous and not _FLAG.fullmatch(previous)
        is_test_glob = "*" in word and not _TAKES_GLOB.search(previous)
        if takes_value and not word.startswith("-") and not is_test_glob:
            arguments[-1].append(word)
        else:
            arguments.append([word])
    return arguments


def _matches(pattern: str, file: str) -> bool:
    """Match loosely, since a pattern may be a folder, a glob or a part of a name."""
    glob = re.sub(r"\*\*/|\{.*?\}|[@+?]?\(.*?\)", "*", pattern.removeprefix("./"))
    return fnmatchcase(f"/{file}", f"*/{glob}*") or pattern == "."
