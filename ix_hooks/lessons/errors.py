"""Finds the one line that says why a command failed."""

import re

from ix_hooks.lessons.signature import rewritten, signature_of

# Tools that give the cause below a heading: Rust, Gradle, Jest, pnpm and Maven. It is made an error's line.
_HEADINGS = (
    (" panicked at ", r"(?m)^thread '.{1,200} panicked at (\S+)\n", r"\1 panic: "),
    ("* What went wrong:", r"\* What went wrong:\n(?:(?:.+\n){1,6} *> )?", "error: "),
    (
        "suite failed to run",
        r"● Test suite failed to run\s+(?=\S)(?!\w*Error|\S+ - error|Jest enc)",
        "Error: ",
    ),
    ("ERR_PNPM_", r"(?m)^Error: (ERR_PNPM_\w+)\s+\u00d7", r"\1"),
    ("COMPILATION ERROR", r"\[ERROR\] COMPILATION ERROR :", ""),
)
_EXCEPTION = (
    r"(?:E +|Uncaught |Exception in thread \S+ )?(?:[a-z_][\w$]*\.)*"
    r"(?:[A-Z]\w*)?(?:Error|Exception|Configured|DoesNotExist|NotFound)\b(?: \[\w+\])?(?::|$)"
)
_COMPLAINT = (
    r"(?i).*(?:permission denied|no such file|connection refused|already in use|not found|not installed|"
    r"unrecognized |unknown (?:option|flag|command)|invalid option|cannot |could not |couldn't |can't |"
    r"unable to |is not set|is required|must be |is missing|out of memory|no space left|"
    r"unbound variable|parameter not set|does not (?:exist|contain)|access denied|failed to connect)"
)
# A rule is a cue, a pattern, and which matching line counts: the first or the last. The earliest rule that
# matches wins. A pattern is compiled only if its cue is in the output, as a hook cannot afford them all.
_RULES = (
    ("not found", r".*command not found|(?:/\S*)?sh: \d+: \S+: not found", 0),
    ("is not recognized as", r".*' is not recognized as ", 0),
    ("scripts is disabled", r".*cannot be loaded because running scripts is disabled", 0),
    ("Caused by: ", r"Caused by: (?:[\w$]+\.[\w$]|\w*Error)", -1),
    ("undefined reference", r".*undefined reference to ", 0),
    ("", _EXCEPTION, -1),
    ("Traceback (most", r"(?:E +)?(?:[a-z_]\w*\.)+(?:error|[A-Z]\w+)(?:: |$)", -1),
    ("No module named", r"\S+: No module named ", 0),
    ("error", r"\S+[:(]\d+(?:[:,]\d+)?\)?(?::| -) (?:fatal )?error\b", 0),
    (".go:", r"\S+\.go:\d+:\d+: ", 0),
    ("npm ", r"npm (?:ERR!|error) (?!code |errno |syscall |path |A complete log)\S", 0),
    ("", r"(?:\S+: |\S+ \S+: )?\[?(?:error|ERROR|[Ff]atal|FATAL|panic|ERR_\w+)(?:\[\w+\])?[]: ] ?\S|E: ", 0),
    ("make", r"make(?:\[\d+\])?: \*\*\* No ", 0),
    ("", _COMPLAINT, 0),
    ("Error", r"(?:[A-Z]\w*::)+\w*Error:", 0),
)
# A test runner's own headings and totals, which name no cause.
_NO_CAUSE = r"(?:ERROR|FAIL|FAILED):? (?:[^\s\d]\S* \(|\S+(?:::|\.py)|collecting)|E +\W|.*[Ww]arning\b"
# What shows in an output that its command failed, although a pipe or `|| true` hid the status.
_FAILED = (
    r"(?m)^Traceback \(most recent|command not found|^\S+: No module named |^FAIL(?:ED)?\b|BUILD FAIL|"
    r"\b[1-9]\d* (?:failed|failing|errors? in )|^(?:\S+: )?(?:error|fatal|ERROR|panic)(?:\[\w+\])?: |"
    r"[):\d](?::| -) (?:fatal )?error\b|^(?:E +)?\w*Error(?: \[\w+\])?: |^make\S*: \*\*\*|"
    r": \d+: \S+: not found$|^npm (?:ERR!|error) |^ ?ERR_PNPM_|^FATAL ERROR|^Exception in thread|"
    r"^\S+\.go:\d+:\d+: |-> \[Help 1\]|^Cannot connect to |' is not recognized as |"
    r"^\S*sh: (?:line )?\d+: \S+ (?:Permission denied|No such file|cannot execute|unbound variable)"
)
_COMPARISON = r"[=!<>]=|^assert |^expected|is not |not (?:found|equal|raised|almost|less|great)|differ"
# That something failed, and no word of why.
_VAGUE = (
    r"command failed with|tests? failed|tests run: |test failures|failing tests|ld returned|"
    r"previous errors?$|mismatched types|panic: assertion|explicit panic|: (?:build )?failed\W*$"
)
_OF_ENVIRONMENT = (
    r"(?i)command not found|no module named|cannot find (?:module|package)|can't (?:en|de)code|"
    r"no rule to make|permission denied|connection refused|econnrefused|already in use|not installed|locale|"
    r"unrecognized|unknown (?:option|flag|command)|no known parent package|not configured|"
    r"externally.managed|is not set|environment variable|cannot open shared|missing script|"
    r"unbound variable|must be set|no such command|failed to spawn|unsupported url type|"
    r"package(?:-lock)?\.json|cannot load such file|must use import|outside a module|"
    r"is not recognized as |running scripts is disabled|"
    r"KeyError: (?-i:'[A-Z][A-Z\d_]{3,}')"
)
_NOT_STARTED = (
    r"(?i)command not found|: not found$|missing script|no rule to make|no such command|unknown command|"
    r"failed to spawn|^\S*python[\d.]*: no module named|can't open file|sh: .*no such file|"
    r"^\S*sh: .*permission denied|is not recognized as |running scripts is disabled"
)
_MISSING_FILE = (
    r"(?i)no such file|enoent|file ?not ?found|nosuchfile|cannot (?:find|open) (?:the )?file|module '\./|"
    r"(?:missing|cannot find|could not (?:find|open|read)|can't resolve)\W.{0,40}?[\w/]\.[a-z]{2,6}\b|"
    r"\w\.[a-z]{2,6}\W{0,2} (?:is missing|(?:was )?not found|does not exist)|cannot find path"
)


class Failure:
    """`place` is the name of the file in which the error arose, if the output says."""

    def __init__(self, line: str, place: str = "") -> None:
        self.line, self.place = line, place
        self.signature = signature_of(line)

    def is_of_environment(self) -> bool:
        """Say whether it is about how or where a program was run, and not about its code."""
        return bool(re.search(_OF_ENVIRONMENT, self.line))

    def is_of_start(self) -> bool:
        """Say whether the program or task could not even be started."""
        return bool(re.search(_NOT_STARTED, self.line))

    def misses_a_file(self) -> bool:
        return bool(re.search(_MISSING_FILE, self.line))

    def missing_file(self) -> str:
        """Return the last file's name in the line, in lower case."""
        return "".join(re.findall(r"[\w-]*\.[a-z]\w{0,6}\b(?![./]\w)", self.line.lower())[-1:])

    def names(self) -> set[str]:
        """Return the names that it quotes or misses, in lower case."""
        quoted = re.findall(r"""['"`]([^\s'"`]{2,})['"`]|(?:found: |named )(\S+)""", self.signature)
        return {one or other for one, other in quoted}

    def is_specific(self) -> bool:
        """Say whether it points to a cause. Some errors come from a thousand unrelated faults."""
        if re.search(_VAGUE, self.signature):
            return False
        kind, _, message = (part.strip() for part in self.signature.partition(":"))
        if "assertion" in kind or kind.endswith(".failed"):
            return len(re.findall(r"\b[a-z]{2,}\b", message)) > 4 and not re.search(_COMPARISON, message)
        if kind.endswith(("syntaxerror", "indentationerror", "taberror")):
            return "outside a module" in message or "non-ascii" in message
        detail = message if kind.endswith(("error", "exception")) else kind
        return bool(re.search(r"[^\W\d]{2}", detail))


def shows_failure(output: str) -> bool:
    return bool(re.search(_FAILED, _plain(output)))


def find_failure(output: str) -> Failure | None:
    text = rewritten(_plain(output), _HEADINGS)
    lines = [line.strip()[:1000] for line in text.split("\n") if line.strip() and not _is_quoted_source(line)]
    for cue, pattern, which in _RULES:
        if cue not in text:
            continue
        found = list(filter(re.compile(pattern).match, lines))
        if pattern != _EXCEPTION:
            found = [line for line in found if not re.match(_NO_CAUSE, line)]
        if found:
            line = found[which]
            parts = [line]
            if line.endswith(":"):  # it only announces the cause
                parts += text.rpartition(line)[2].split(None, 12)[:12]
            return Failure(_cleaned(" ".join(parts)), _place(text, line))
    return None


def _is_quoted_source(line: str) -> bool:
    """Tell the code that a traceback indents from the errors that Jest indents."""
    is_error = "Error: " in line.lstrip()[:30] or "Cannot find" in line
    return line.startswith(("    ", "\t", ">")) and not is_error


def _plain(output: str) -> str:
    if len(output) > 16_000:
        output = f"{output[:4000]}\n{output[-12_000:]}"
    if "\x1b" not in output:
        return output
    return re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", output)


def _cleaned(line: str) -> str:
    from ix_hooks.core.redact import sanitise

    if line.startswith("E  "):  # pytest's margin
        line = line[1:]
    clean = sanitise(line)
    if "<private" in clean.lower():
        from ix_hooks.core.markup import without_private

        clean = without_private(clean)
    return " ".join(clean.split())


def _place(text: str, line: str) -> str:
    """Find the error's file: on its own line, in the frame above as in Python, or else below."""
    before, _, after = text.rpartition(line)
    frame = r"([\w-]+\.[a-z]{1,4})(?:\", line |:\[?|\()\d"
    places: list[str] = re.findall(frame, line[:200])
    if "  File " in before[-600:]:
        places += re.findall(frame, before[-600:])[-1:]
    places += re.findall(frame, after[:600])
    return next(iter(places), "")
