"""What well-known programs do to a project's source. One that is not listed may do anything."""

import re

from ix_hooks.events.shell.line import git_subcommand, program_of

SHELLS = ("sh", "bash", "zsh", "dash")
_INTERPRETER = r"(?:python|pypy)[\d.]*|node|tsx|ts-node|ruby|perl|php"
# Each runs the command that follows it.
_LAUNCHERS = r"""(?x) (?: env | sudo | nohup | exec | npx | bunx | uvx | coverage\ run
    | (?:uv|poetry|pdm|pipenv|hatch|pipx)\ run | (?:bundle|pnpm|npm|yarn)\ exec
    | (?:python|pypy)[\d.]*(?:\ -[A-Za-z])*\ -m ) \ """
_HOUSEKEEPING = """
    mkdir touch chmod chown sleep wait export set unset source . alias exit read for case popd trap : kill
    pkill ps top lsof printenv seq curl wget ping open docker kubectl psql mysql sqlite3 redis-cli gh mktemp
    pip pip3 venv apt apt-get brew conda uv poetry bundle sort tree less file awk"""
_CHECKERS = """
    pytest py.test unittest doctest tox nox coverage mypy pyright pylint flake8 compileall py_compile jest
    vitest mocha playwright cypress tsc rspec phpunit ctest cmake ninja gcc g++ cc clang javac rustc vite
    webpack golangci-lint staticcheck shellcheck uvicorn gunicorn flask http.server json.tool ruff eslint
    biome rubocop pre-commit"""
# These rewrite files, but no name or signature in them.
_FORMATTERS = "black isort yapf autopep8 prettier gofmt goimports rustfmt clang-format"
TASK_RUNNERS = "npm pnpm yarn bun deno make just go cargo mvn mvnw gradle gradlew dotnet swift mix rake sbt"
_ROUTINE_TASK = r"""(?x) (?:[\w-]*:)* (?: t | tests? | spec | check | lint | clippy | vet | type-?check
    | verify | build | compile | package | all | bench | coverage | ci | i | install | add | mod | list | ls
    | doc | docs | fmt | format | dev | start | serve | runserver | migrate | nextest | e2e ) (?:[:_-].*)?"""
TEST_SCRIPT = r"(?:run[_-]?)?tests?(?:[_-].*|\.\w+)?|.*(?:_test|\.test|\.spec)\.\w+"
_WRITING_CODE = r"""(?xi) write | unlink | remove | rename | \.replace\( | rmtree | rmSync | move | copy
    | truncate | dump | inplace | put_contents | subprocess | child_process | system | exec | spawn
    | open\s*\(.*["'](?:[wax]b?|r\+|>)"""
_ROAMING_CODE = r"(?i)glob|walk|listdir|iterdir|scandir|readdir|subprocess|child_process|system|join\("
_READING_TOOL = r"(?i)(?:^|[_-])(?:get|list|read|search|find|query|fetch|view|show|describe|browser)(?![a-z])"


def without_launcher(words: list[str]) -> list[str]:
    """Drop launchers with their options, so that `uv run pytest` is `pytest`."""
    while found := re.match(_LAUNCHERS, " ".join([program_of(words), *words[1:6], ""])):
        words = words[found[0].count(" ") :]
        while words and (words[0].startswith("-") or "=" in words[0]):
            option, *words = words
            if option in ("--with", "--extra", "--group", "--python"):
                words = words[1:]
    return words


def is_interpreter(program: str) -> bool:
    return bool(re.fullmatch(_INTERPRETER, program))


def runs_scripts(program: str) -> bool:
    return is_interpreter(program) or program in SHELLS


def operands_of(words: list[str]) -> list[str]:
    """List a command's arguments that are neither options nor assignments."""
    return [word for word in words[1:] if not word.startswith("-") and "=" not in word]


def is_checker(program: str) -> bool:
    """Recognise a program that, told to fix what it finds, keeps to the paths that it is given."""
    return program in _CHECKERS.split()


def leaves_code_alone(words: list[str]) -> bool:
    """Say whether a command tests, builds, installs, formats or keeps house."""
    program = program_of(words)
    operands = operands_of(words)
    if any(word.startswith("--fix") or word.endswith(":fix") for word in words):
        return False
    if program in f"{_HOUSEKEEPING} {_CHECKERS} {_FORMATTERS}".split() or words[1:] == ["--version"]:
        return True
    if program in TASK_RUNNERS.split() or "manage.py" in (program, *operands[:1]):
        return not operands or any(re.fullmatch(_ROUTINE_TASK, word) for word in operands[:3])
    if runs_scripts(program):
        program = program_of(operands)
    return "--test" in words or bool(re.fullmatch(TEST_SCRIPT, program))


def edits_in_place(words: list[str]) -> bool:
    """Say whether a command substitutes text in the files that it names."""
    program = program_of(words)
    if program in ("perl", "ruby"):
        return any(re.match(r"-[0-9plna]*i", word) for word in words)
    return program == "sd" or (program.endswith("awk") and "inplace" in words)


def sets_work_aside(words: list[str]) -> bool:
    """Say whether git puts away, or brings back, everybody's uncommitted work at once."""
    if program_of(words) != "git":
        return False
    words = git_subcommand(words)
    is_stash = words[:1] == ["stash"] and words[1:2] not in (["list"], ["show"])
    return is_stash or (words[:1] == ["reset"] and "--hard" in words)


def code_writes(code: str) -> bool:
    return bool(re.search(_WRITING_CODE, code))


def code_roams(code: str) -> bool:
    """Say whether a script may reach files that it does not spell out."""
    return bool(re.search(_ROAMING_CODE, code))


def tool_may_edit(tool: str) -> bool:
    """Judge a tool of which only the name is known, such as an MCP server's."""
    return not re.search(_READING_TOOL, tool.rpartition("__")[2])
