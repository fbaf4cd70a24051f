"""What the commands of a shell line do."""

import os
import re
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from ix_hooks.core.platform.paths import native_path, path_below
from ix_hooks.events.shell.effects import only_reads, sed_scripts
from ix_hooks.events.shell.line import MAX_LINE, Command, Line, git_subcommand
from ix_hooks.lessons.cosmetic import essential, is_cosmetic_variable, unwrapped
from ix_hooks.lessons.diffs import replacement_of

_MAX_CONTEXT = 5
_MAX_LAUNCHERS = 10
# Words that run the next word as a program, in some environment.
_LAUNCHER = re.compile(
    r"(?:(?:python|pypy)[\d.]*(?: -[BEIOsuW]\S*| -X \S+)*(?: -m)?|sudo|env|node|"
    r"(?:ba)?sh(?: -[vx]+)?|ruby|xvfb-run|"
    r"(?:(?:uv|poetry|pipenv|pdm|hatch|conda) run|(?:bundle|pnpm|npm|yarn) exec|npx|bunx|uvx)"
    r"(?: (?:--(?:with|extra|group|python|project|package|directory|env-file|from)|-[np]) \S+| -\S+)*|"
    r"docker[ -]compose (?:exec|run)(?: -\S+)* [^-\s]\S*|"
    r"(?:pnpm|yarn)(?= (?:tsc|tsx|jest|vitest|mocha|eslint|prettier|playwright|prisma)(?: |$))) (?=[^-])"
)
_RUNNER = re.compile(
    r"(?:py\.?test|unittest|tox|nox|nosetests|jest|vitest|mocha|rspec|phpunit|ctest|"
    r"(?:run_?)?tests?(?:\.\w+)?)$"
)
_TEST_TASK = re.compile(
    r"(?:npm|pnpm|yarn|bun|go|cargo|mvnw?|gradlew?|dotnet|make|mix|swift|manage\.py|django\S*|just)\b"
    r".*\b(?:(?:nex)?test|check(?!out))"
)
# A task that prepares for the tests, and runs none.
_FOR_TESTS = re.compile(
    r"tests?[-_:]?(?:data|setup|fixtures|prepare|seed|deps|env|\w*[-_:]up)$|(?:setup|prepare|seed|gen\w*)[-_:]"
)
# What follows is a package's name, which may well have `test` in it.
_ADDS_A_PACKAGE = ("install", "i", "add", "get", "remove", "uninstall")
_INSTALLS = frozenset((*_ADDS_A_PACKAGE, "sync", "ci", "tidy", "download", "update"))
# A test runner's options whose value names no test.
_SETTING = re.compile(
    r"-[cpoW]$|--(?:env|environment|config|settings|rootdir|project|pool|import-mode|tb|reporter|require)$"
)
_TESTS_RAN = re.compile(
    r"(?m)\b\d+ (?:passed|failed|passing|failing|examples?,)|^Ran [1-9]\d* tests?|^OK\b|^ok\s|"
    r"^(?:--- )?(?:PASS|FAIL)\b|test result: |Tests run: [1-9]|BUILD SUCCESS|^# pass [1-9]|\[OK\]"
)
_PREPARES = re.compile(
    r"(?:export|source|\.|unset|ulimit|chmod|chown|nvm|pyenv|rustup|corepack|createdb|systemctl|service|"
    r"kill|pkill)(?: |$)|\S+ (?:\S+ ){0,3}(?:install|uninstall|i(?= |$)|add|sync|ci|tidy|"
    r"get|download|activate|up|start|migrate|generate|update)\b"
)
# A script or task that makes what the project needs, by its name.
_GENERATES = re.compile(
    r"(?<![a-z])(?:(?:re|code)?gen(?:erate)?|(?:re)?build|compile|setup|bootstrap|init|prepare|seed|fixtures?|"
    r"protos?|protoc|configure|cmake|collectstatic|(?:make)?migrations|codegen)(?![a-z])"
)
_FILE_TOOLS = ("mkdir", "touch", "ln", "cp", "mv", "rm", "rmdir")
_NOISE = re.compile(r"sleep|set|exit|wait|tee|clear|for|while|do|done|if|then|else|fi")
_UNDOES = ("checkout", "restore", "stash", "reset", "revert", "apply")
# After these, the status of what came before is lost.
_HIDES_STATUS = ("|", "|&", "||", ";", "\n")
_DROPS_ERRORS = re.compile(r"[2&]> ?/dev/null|> ?/dev/null 2>&1|[2*]> ?\$null")
_FILTERS = ("grep", "egrep", "rg", "wc")
_HIDE, _UNHIDE = str.maketrans("() ", "\ue000\ue001\ue002"), str.maketrans("\ue000\ue001\ue002", "() ")


@dataclass
class Run:
    """A simple command that does more than read."""

    words: list[str]
    assignments: list[str]
    is_inline: bool  # its program's source is in the command line
    # The `cd` to its folder, and the `export` and `source` commands before it on its line.
    context: list["Run"] = field(default_factory=list)
    is_masked: bool = False  # had it failed, neither the status nor the output would say so
    in_background: bool = False
    written: list[str] = field(default_factory=list)  # the files that its output went to
    output: str = ""  # of its whole line
    # Of PowerShell, as in `Command`. A lesson gives these, and not the words of the twin.
    typed: list[str] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        core = [os.path.basename(self.words[0]), *self.words[1:]]
        for _ in range(_MAX_LAUNCHERS):
            launcher = _LAUNCHER.match(" ".join(core[:12]))
            if not launcher:
                break
            rest = list(dropwhile(lambda word: "=" in word, core[launcher[0].count(" ") :]))
            if not rest:
                break
            core = [os.path.basename(rest[0]), *rest[1:]]
        self.core = core
        self.tool = re.sub(r"(?<=python)[\d.]+$|(?<=pip)[\d.]+$", "", core[0])
        self.launcher = self.words[: len(self.words) - len(core) + 1]
        self.arguments = essential(self.tool, core[1:])
        self.options = {word for word in self.arguments if word.startswith("-")}
        self.operands = [word for word in self.arguments if not word.startswith("-") and not word.isdigit()]
        if self.tool in ("npm", "pnpm", "yarn", "bun") and self.operands[:1] == ["run"]:
            del self.operands[0]  # `npm run test` is `npm test`

    def is_test(self) -> bool:
        adds = self.tool not in ("mvn", "mvnw", "make") and "".join(self.operands[:1]) in _ADDS_A_PACKAGE
        is_task = not adds and not _FOR_TESTS.search("".join(self.operands[:1]))
        return self.is_runner() or (is_task and bool(_TEST_TASK.match(" ".join(self.core))))

    def prepares(self) -> bool:
        return self.words[0] != "git" and not self.is_test() and bool(_PREPARES.match(" ".join(self.core)))

    def installs(self) -> bool:
        return self.prepares() and not _INSTALLS.isdisjoint(self.operands[:3])

    def generates(self) -> bool:
        is_other = self.is_inline or self.is_test() or self.handles_files() or self.tool == "git"
        return not is_other and bool(_GENERATES.search(" ".join([self.tool, *self.operands[:2]])))

    def only_sets_cosmetics(self) -> bool:
        return self.tool == "export" and all(map(is_cosmetic_variable, self.words[1:]))

    def handles_files(self) -> bool:
        return self.tool in _FILE_TOOLS

    def subjects(self) -> list[str]:
        """Return its operands, but for the values of a test runner's settings."""
        values = {value for option, value in pairwise(self.core) if _SETTING.match(option)}
        return [word for word in self.operands if word not in values]

    def is_value(self, word: str) -> bool:
        """Say whether the word after an option is its value, and not what the tool works on."""
        if self.is_runner():
            return word.isdigit() or (word in self.operands and word not in self.subjects())
        return bool(re.fullmatch(r"\w[\w:-]*|[\d.:]+|\w+://\S+", word))

    def targets(self) -> set[str]:
        """Return what it works on, in parts, so that `tests/a/test_b.py::c` and `a.test_b` overlap."""
        names = self.subjects()
        if self.tool.startswith("test_"):
            names.append(self.tool)
        stems = (re.sub(r"(?:\.test|\.spec)?\.(?:py|[cm]?[jt]sx?)$", "", name) for name in names)
        parts = {part for stem in stems for part in re.split(r"[/.:]+", stem)[-2:]}
        return parts - {"", "test", "tests", "nextest", "run", "src", "lib"}

    def essential_context(self) -> list["Run"]:
        return [run for run in self.context if not run.only_sets_cosmetics()]

    def essential_start(self) -> list[str]:
        """Return its variables and the words that start its tool, without the cosmetic ones."""
        variables = [word for word in self.assignments if not is_cosmetic_variable(word)]
        first = re.sub(r"[\d.]+$", "", os.path.basename(self.launcher[0]))
        return [*variables, self.launcher[0], *essential(first, self.launcher[1:])]

    def manner(self) -> str:
        """Describe how its tool is started: where, with which variables, and for which task."""
        words = [run.text() for run in self.essential_context()]
        words += [word.removeprefix("./") for word in self.essential_start()]
        if len(self.launcher) > 1 and "." in self.tool and not self.is_test():
            words.pop()  # the name of a script
        if not self.is_runner():
            words += [word for word in self.operands[:2] if re.fullmatch(r"[a-z:-]+", word)]
        return " ".join(words)

    def invocation(self) -> str:
        """Describe how it is run, whatever on. Two fixes with the same invocation are one."""
        return " ".join([self.manner(), *sorted(self.options)])

    def is_runner(self) -> bool:
        return bool(_RUNNER.match(self.tool))

    def text(self) -> str:
        """Write it as a shell would take it, without source code and other long arguments."""
        shown = [quoted(word) for word in (*self.assignments, *self.words[:12])]
        if self.typed:
            shown = [_short(word) for word in self.typed[:12]]
        if len(self.typed or self.words) > 12:
            shown.append("…")
        return " ".join(shown)

    def whole_text(self) -> str:
        return self.joined([run.text() for run in (*self.context, self)])

    def spelt(self, word: str) -> str:
        return _short(self.spellings[word]) if word in self.spellings else quoted(word)

    def joined(self, commands: list[str]) -> str:
        """Put commands in turn. PowerShell would assign what follows `$env:X = 1 &&`, and 5.1 has no `&&`."""
        return ("; " if self.typed else " && ").join(commands)


def _short(typed: str) -> str:
    return "'…'" if "\n" in typed or len(typed) > 150 else typed


def quoted(word: str) -> str:
    if "\ue000" in word and len(word) < 150:
        return word.translate(_UNHIDE)
    name, equals, value = word.partition("=")
    if equals and re.fullmatch(r"[\w-]+", name):
        return f"{name}={quoted(value)}" if value else word
    if "\n" in word or len(word) > 150 or (" " in word and len(word) > 60):
        return "'…'"
    if re.fullmatch(r"[\w@%+=:,./~*${}-]+", word):
        return word
    if "$" in word and '"' not in word:
        return f'"{word}"'
    return "'" + word.replace("'", "'\\''") + "'"


class Shell:
    """A line's runs, and the files that it reads and writes. It begins in `directory`, under `root`."""

    def __init__(self, line: str, root: str, directory: str, is_powershell: bool = False) -> None:
        self.runs: list[Run] = []
        self.read: list[str] = []
        self.created: list[str] = []
        self.edited: list[str] = []
        self.texts: dict[str, tuple[str, str]] = {}  # by path, what was replaced and with what
        self.undoes = False  # it takes changes back, or applies some that cannot be seen
        self.hides_status = False
        context: list[Run] = []
        if not is_powershell:  # a short substitution, as in `PATH=$(pwd)/bin`, is to stay a part of its word
            line = re.sub(r"\$\([\w ./-]{1,40}\)", lambda match: match[0].translate(_HIDE), line)
        if len(line) > MAX_LINE:
            return
        drops_errors = bool(_DROPS_ERRORS.search(line))
        for command, following in pairwise([*Line(line, is_powershell).commands, Command("")]):
            self.hides_status |= bool(self.runs and command.words) and command.after in _HIDES_STATUS
            if not command.words or self._is_about_files(command):
                continue
            if command.program == "cd":
                directory = os.path.normpath(os.path.join(directory, native_path(command.words[-1])))
                continue
            variables, words = unwrapped(command.words)
            is_inline = command.reads_here_document or _has_source(words)
            before = [*_cd_to(directory, root), *context[-_MAX_CONTEXT:]]
            is_masked = _masks_failure(following, drops_errors)
            run = Run(words, [*command.assignments, *variables], is_inline, before, is_masked)
            run.in_background, run.written = following.after == "&", command.written
            run.typed, run.spellings = command.typed, command.spellings
            self.runs.append(run)
            if command.program in ("export", "source", "."):
                context.append(run)

    def _is_about_files(self, command: Command) -> bool:
        program, operands = command.program, [word for word in command.words[1:] if not word.startswith("-")]
        written = command.written
        if program == "tee" and not written:
            written = operands
        if written and program == "cat" and command.after != "|":
            self.created += written
            self.texts |= dict.fromkeys(written, ("", command.here_document))
        elif written and program in ("cat", "echo", "printf", "tee"):
            self.edited += written
            text = command.here_document or " ".join(word for word in operands if word not in written)
            self.texts |= dict.fromkeys(written, ("", text))
        elif program in ("sed", "perl") and any(re.match(r"-\w*i", word) for word in command.words[1:]):
            scripts = sed_scripts(command.words[1:]) if program == "sed" else operands[:1]
            files = [word for word in operands if word and word not in scripts]
            self.edited += files
            self.texts |= dict.fromkeys(files, replacement_of("\n".join(scripts)))
        elif program == "patch" or (
            program == "git" and "".join(git_subcommand(command.words)[:1]) in _UNDOES
        ):
            self.undoes = True
        elif program != "cd" and only_reads(command):
            self.read += operands
        else:
            return bool(_NOISE.fullmatch(program))
        return True


def _has_source(words: list[str]) -> bool:
    return not {"-c", "-e"}.isdisjoint(words[1:2]) and not words[0].endswith(("mvn", "mvnw"))


def _cd_to(directory: str, root: str) -> list[Run]:
    """Return one `cd` from the root, however the agent got there. None leads outside the project."""
    folder = path_below(root, directory)
    if not folder or re.search(r"[~$]|(?:^|/)(?:-|cd)$", folder):
        return []
    return [Run(["cd", folder], [], False)]


def _masks_failure(following: Command, drops_errors: bool) -> bool:
    if following.after == "&":
        return True
    is_filter = following.after in ("|", "|&") and following.program in _FILTERS
    return is_filter or (drops_errors and bool(following.words) and following.after in _HIDES_STATUS)


def tests_ran(output: str) -> bool:
    return bool(_TESTS_RAN.search(output)) and not ran_no_test(output)


def ran_no_test(output: str) -> bool:
    """Jest and Vitest count a file that they could not load as failed, and unittest calls nothing OK."""
    return bool(re.search(r"(?m)Tests:? +(?:0 total|no tests)|^Ran 0 tests|no tests ran|^0 examples", output))
