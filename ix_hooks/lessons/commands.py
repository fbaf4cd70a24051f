"""What the commands of a shell line do, and whether two of them attempt the same job."""

import os
import re
from dataclasses import dataclass, field

from rapidfuzz.distance import DamerauLevenshtein

from ix_hooks.events.shell import Command, Line, git_subcommand
from ix_hooks.events.shell_effects import only_reads, sed_scripts

MAX_LINE = 20_000
# Words that run the next word as a program, in some environment.
_LAUNCHER = re.compile(
    r"(?:(?:python|pypy)[\d.]*(?: -[BEIOsuW]\S*| -X \S+)*(?: -m)?|(?:uv|poetry|pipenv|pdm|hatch|conda) run|"
    r"(?:bundle|pnpm|npm|yarn) exec|npx|bunx|uvx|sudo|env|node|bash|sh|ruby|xvfb-run) (?=[^-])"
)
_TEST = re.compile(
    r"(?:py\.?test|unittest|tox|nox|nosetests|jest|vitest|mocha|rspec|phpunit|ctest|"
    r"(?:run_?)?tests?(?:\.\w+)?)(?: |$)|(?:npm|pnpm|yarn|bun|go|cargo|mvnw?|gradlew?|dotnet|make|mix|swift|"
    r"manage\.py|django\S*|just)\b.*\b(?:test|check)"
)
_TESTS_RAN = re.compile(
    r"(?m)\b\d+ (?:passed|failed|passing|failing|examples?,)|^Ran [1-9]\d* tests?|^OK\b|^ok\s|"
    r"^(?:--- )?(?:PASS|FAIL)\b|test result: |Tests run: [1-9]|BUILD SUCCESS|^# pass [1-9]|\[OK\]"
)
_PREPARES = re.compile(
    r"(?:export|source|\.|unset|ulimit|chmod|chown|nvm|pyenv|rustup|corepack|createdb|systemctl|service|"
    r"kill|pkill)(?: |$)|\S+ (?:\S+ ){0,3}(?:install|uninstall|add|sync|ci|tidy|get|download|activate|up|"
    r"start|migrate|generate|update)\b"
)
_FILE_TOOLS = ("mkdir", "touch", "ln", "cp", "mv", "rm", "rmdir")
_NOISE = (
    "sleep",
    "set",
    "exit",
    "wait",
    "tee",
    "for",
    "do",
    "done",
    "if",
    "then",
    "else",
    "fi",
    "while",
    "clear",
)
_UNDOES = ("checkout", "restore", "stash", "reset", "revert", "apply")
# Options that change only what is printed.
_QUIET = re.compile(r"-[vqxs]+$|--(?:verbose|verbosity|quiet|tb|color|no-header|silent)\b|-r[aA]$")
# Options that get past an error by doing less, or by force.
_EVADES = re.compile(
    r"-[kh]$|--(?:no-verify|skip[\w-]*|force|deselect|ignore|help|version|collect-only|dry-run|insecure)(?:=|$)"
)
_HIDE, _UNHIDE = str.maketrans("() ", "\ue000\ue001\ue002"), str.maketrans("\ue000\ue001\ue002", "() ")


@dataclass
class Run:
    """A simple command that does more than read."""

    words: list[str]
    assignments: list[str]
    is_inline: bool  # its program's source is in the command line
    # The `cd`, `export` and `source` commands before it on its line.
    context: list["Run"] = field(default_factory=list)

    def __post_init__(self) -> None:
        core = [os.path.basename(self.words[0]), *self.words[1:]]
        while launcher := _LAUNCHER.match(" ".join(core[:8])):
            core = core[launcher[0].count(" ") :]
            core = [word for word in core if "=" not in word or word[0] == "-"] or core
            core[0] = os.path.basename(core[0])
        self.core = core
        self.tool = re.sub(r"(?<=python)[\d.]+$|(?<=pip)[\d.]+$", "", core[0])
        self.launcher = self.words[: len(self.words) - len(core) + 1]
        self.options = {word for word in core[1:] if word.startswith("-") and not _QUIET.match(word)}
        self.operands = [word for word in core[1:] if not word.startswith("-") and not word.isdigit()]

    def is_test(self) -> bool:
        return bool(_TEST.match(" ".join(self.core)))

    def prepares(self) -> bool:
        return self.words[0] != "git" and not self.is_test() and bool(_PREPARES.match(" ".join(self.core)))

    def handles_files(self) -> bool:
        return self.tool in _FILE_TOOLS

    def targets(self) -> set[str]:
        """What it works on, so that `tests/a/test_b.py::c` and `a.test_b` have something in common."""
        names = [*self.operands, *([self.tool] if self.tool.startswith("test_") else [])]
        parts = {part for name in names for part in re.split(r"[/.:]+", name.removesuffix(".py"))[-2:]}
        return parts - {"", "test", "tests", "run", "src", "lib"}

    def manner(self) -> str:
        """How it is run, whatever on. Two fixes in the same manner are one."""
        is_script = len(self.launcher) > 1 and "." in self.tool and not self.is_test()
        launcher = [word.removeprefix("./") for word in self.launcher[: -1 if is_script else None]]
        verbs = [word for word in self.operands[:2] if re.fullmatch(r"[a-z:-]+", word)]
        before = [*(run.text() for run in self.context), *self.assignments]
        return " ".join([*before, *launcher, *([] if self.is_runner() else verbs), *sorted(self.options)])

    def is_runner(self) -> bool:
        return bool(_TEST.match(self.tool))

    def text(self) -> str:
        """As a shell would take it. Source code and other long arguments are left out."""
        shown = [
            *map(_quoted, self.assignments),
            *map(_quoted, self.words[:12]),
            *["…"] * (len(self.words) > 12),
        ]
        return " ".join(shown)

    def whole_text(self) -> str:
        return " && ".join(run.text() for run in (*self.context, self))


def _quoted(word: str) -> str:
    if "\ue000" in word and len(word) < 150:
        return word.translate(_UNHIDE)
    name, equals, value = word.partition("=")
    if equals and re.fullmatch(r"[\w-]+", name):
        return f"{name}={_quoted(value) if value else ''}"
    if "\n" in word or len(word) > (60 if " " in word else 150):
        return "'…'"
    if re.fullmatch(r"[\w@%+=:,./~*${}-]+", word):
        return word
    return f'"{word}"' if "$" in word and '"' not in word else "'" + word.replace("'", "'\\''") + "'"


class Shell:
    """A line's runs, and the files that it reads and writes."""

    def __init__(self, line: str) -> None:
        self.runs: list[Run] = []
        self.read: list[str] = []
        self.created: list[str] = []
        self.edited: list[str] = []
        self.undoes = False  # it takes changes back, or applies some that cannot be seen
        self.hides_status = False
        context: list[Run] = []
        # A short substitution, as in `PATH=$(pwd)/bin`, is to stay a part of its word.
        line = re.sub(r"\$\([\w ./-]{1,40}\)", lambda match: match[0].translate(_HIDE), line)
        for command in Line(line if len(line) <= MAX_LINE else "").commands:
            self.hides_status |= bool(self.runs and command.words) and command.after in (
                "|",
                "|&",
                "||",
                ";",
                "\n",
            )
            if command.words and not self._is_about_files(command):
                is_inline = command.reads_here_document or not {"-c", "-e"}.isdisjoint(command.words[1:2])
                run = Run(command.words, command.assignments, is_inline, list(context))
                if command.program in ("cd", "export", "source", "."):
                    context += (
                        [run] if command.program != "cd" or not os.path.isabs(command.words[-1]) else []
                    )
                if command.program != "cd":
                    self.runs.append(run)

    def _is_about_files(self, command: Command) -> bool:
        program, operands = command.program, [word for word in command.words[1:] if not word.startswith("-")]
        if program in ("cat", "echo", "printf", "tee") and (
            written := command.written or operands * (program == "tee")
        ):
            (self.edited if command.after == "|" or program != "cat" else self.created).extend(written)
        elif program in ("sed", "perl") and any(re.match(r"-\w*i", word) for word in command.words[1:]):
            scripts = sed_scripts(command.words[1:]) if program == "sed" else operands[:1]
            self.edited += [word for word in operands if word and word not in scripts]
        elif program == "patch" or (
            program == "git" and "".join(git_subcommand(command.words)[:1]) in _UNDOES
        ):
            self.undoes = True
        elif program != "cd" and only_reads(command):
            self.read += operands
        else:
            return program in _NOISE
        return True


def tests_ran(output: str) -> bool:
    return bool(_TESTS_RAN.search(output))


def is_same_job(failed: Run, later: Run) -> bool:
    """The same tool on the same things, or on more of them, however it was started."""
    if failed.tool != later.tool or any(map(_EVADES.match, later.options - failed.options)):
        return False
    if failed.is_test() and later.is_test() and failed.is_runner():
        return not later.operands or all(
            any(_covers(b, a) for b in later.operands) for a in failed.operands or [""]
        )
    return set(map(os.path.normpath, failed.operands)) <= set(map(os.path.normpath, later.operands))


def _covers(wide: str, narrow: str) -> bool:
    return os.path.normpath(narrow).startswith(os.path.normpath(wide))


def is_substitute(failed: Run, later: Run) -> bool:
    """Another way to do what could not even begin."""
    if (
        any(map(_EVADES.match, later.options - failed.options))
        or later.is_inline
        or later.prepares() > failed.prepares()
    ):
        return False
    if failed.is_test() or failed.tool.startswith("test_"):
        return later.is_test() and (
            not failed.targets() or not later.targets() or bool(failed.targets() & later.targets())
        )
    return bool(failed.operands) and failed.operands == later.operands[-len(failed.operands) :]


def is_typo(failed: Run, later: Run) -> bool:
    """Whether they differ in one word, by a slip of the fingers. `python3` for `python` is no slip."""
    different = [pair for pair in zip(failed.words, later.words, strict=False) if pair[0] != pair[1]]
    if len(failed.words) != len(later.words) or len(different) != 1:
        return False
    one, other = (word.removeprefix("./") for word in different[0])
    if one.rstrip("0123456789.") == other.rstrip("0123456789.") or {one, other} <= {
        "npm",
        "pnpm",
        "npx",
        "mvn",
        "mvnw",
    }:
        return False
    is_wrapper = different[0][1].startswith("./") and other == f"{one}w"
    return not is_wrapper and DamerauLevenshtein.distance(one, other) <= (1 if len(one) < 6 else 2)
