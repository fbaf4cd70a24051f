"""The parts of a command that change how it reports, or how long it may take, and not what it does."""

import re
from collections.abc import Sequence

# Options that stand alone, or have their value after `=`.
_SWITCH = re.compile(
    r"-v+$|-q+$|-json$|-V$|--?(?:no-)?(?:verbose|quiet|silent|debug|info|trace|backtrace|stacktrace|"
    r"full-?(?:stack)?trace|colou?rs?|ansi|progress(?:-bar)?|pretty|plain|json|porcelain|pager|header|summary|"
    r"noisy|show-?locals|show-output|show-error|no-?capture|disable-(?:pytest-)?warnings|no-warnings|"
    r"trace-warnings|transfer-progress|batch-mode|errors|testdox|exitfirst|fail-?fast|bail|fund|audit|"
    r"disable-pip-version-check)(?:=|$)|-Dstyle\.color=|-D\S*[lL]og\.?[lL]evel="
)
# Options whose value may also be the next word.
_WITH_VALUE = re.compile(
    r"--?(?:verbosity|tb|log-?level|log-cli-level|log-format|logger|reporters?|formatter|console|durations|"
    r"capture|maxfail|(?:out(?:put)?-|message-|error-)?format|(?:\w+-)?timeout|testTimeout|max-time|"
    r"junit-?xml)(?:=|$)"
)
# Options that are cosmetic with some values only.
_MAY_TAKE = re.compile(r"-[ovfpW]$|--(?:output|colou?r|progress|pretty|verbose|bail)$")
_VALUE = re.compile(
    r"json|yaml|wide|table|text|plain|auto|always|never|yes|no|true|false|\d|documentation|progress|"
    r"q(?:uiet)?|minimal|normal|detailed|diag(?:nostic)?|no:warnings|ignore"
)
# One-letter options, which may be run together. What a letter means depends on the tool.
_LETTERS = {
    "pytest": "vqxsl",
    "unittest": "vqbf",
    "curl": "vsSif#",
    "wget": "vq",
    "make": "sd",
    "mvn": "BeXq",
    "mvnw": "BeXq",
    "gradle": "idqsS",
    "gradlew": "idqsS",
    "go": "vx",
    "npm": "sd",
    "yarn": "s",
    "rspec": "b",
    "bash": "vx",
    "sh": "vx",
    "python": "uvB",
}
_OWN = {
    "pytest": r"-r[a-zA-Z]+$|--(?:no-)?cov(?:-report)?(?:=|$)",
    "mvn": r"-ntp$",
    "mvnw": r"-ntp$",
    "dotnet": r"-v:\w+$",
    "rspec": r"-f[dp]$",
    "make": r"-j\d*$|(?:V|VERBOSE)=|--no-print-directory$",
}
_VARIABLE = re.compile(
    r"(?:\w*COLOU?RS?(?:_FORCE)?|TERM|COLUMNS|\w*PAGER|V|\w*VERBOS\w+|\w*QUIET|DEBUG|\w*LOG_?LEVEL|RUST_LOG|"
    r"RUST_BACKTRACE|GIT_TRACE\w*|PYTHON(?:UNBUFFERED|FAULTHANDLER|DONTWRITEBYTECODE)|NODE_NO_WARNINGS|"
    r"\w*TIMEOUT\w*)=",
    re.IGNORECASE,
)
_WRAPPERS = ("nohup", "stdbuf", "unbuffer", "chronic", "env")
_COMMENT = re.compile(
    r'(?ms)""".*?"""|\'\'\'.*?\'\'\'|(?<!\S)/\*.*?\*/|<!--.*?-->|(?<!\S)(?:#(?=\s|$)|//)[^\n]*'
)


def unwrapped(words: list[str]) -> tuple[list[str], list[str]]:
    """Drop a program that only runs the next one. Return the variables that it sets, and the command."""
    if words[0] not in _WRAPPERS or (words[0] == "env" and "".join(words[1:2]).startswith("-")):
        return [], words
    for at, word in enumerate(words[1:], 1):
        if not word.startswith("-") and "=" not in word:
            return [each for each in words[1:at] if not each.startswith("-")], words[at:]
    return [], words


def is_cosmetic_variable(assignment: str) -> bool:
    return bool(_VARIABLE.match(assignment))


def essential(tool: str, arguments: Sequence[str]) -> list[str]:
    """Return a tool's arguments without the cosmetic ones."""
    kept: list[str] = []
    at = 0
    while at < len(arguments):
        length = _cosmetic_length(tool, arguments[at], "".join(arguments[at + 1 : at + 2]))
        if not length:
            kept.append(arguments[at])
        at += length or 1
    return kept[:-1] if kept[-1:] == ["--"] else kept


def _cosmetic_length(tool: str, word: str, following: str) -> int:
    """Count the words of a cosmetic option, which are 0 if it is none."""
    if word == "-v" and tool in ("docker", "podman", "docker-compose"):
        return 0  # a volume
    if _MAY_TAKE.match(word) and _VALUE.fullmatch(following):
        return 2
    if _WITH_VALUE.match(word):
        has_value = "=" not in word and not following.startswith("-")
        return 1 + has_value
    are_letters = re.fullmatch(r"-[^-]+", word) and set(word[1:]) <= set(_LETTERS.get(tool, ""))
    is_own = tool in _OWN and re.match(_OWN[tool], word)
    return int(bool(_SWITCH.match(word) or are_letters or is_own))


def code_lines(source: str) -> list[str]:
    """Return the lines of some source, without comments, docstrings and blank lines."""
    lines = (line.rstrip() for line in _COMMENT.sub("", source).split("\n"))
    return list(filter(None, lines))
