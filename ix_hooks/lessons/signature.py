"""An error's line without what differs from one time to the next.

Directories, numbers, addresses and times are dropped, so a refused connection is the same error on any port.
An HTTP status is kept.
"""

import re

from ix_hooks.core.platform.paths import as_posix_text

# Of a signature, and of the error's line that a lesson shows.
MAX_LINE = 300
# In each table, a pattern is compiled only if its cue is in the line, as a hook cannot afford them all.
_MISSING = (
    (
        "not found",
        r"command not found: (\S+)|([^\s:]+): command not found$|(?:sh|\d): ([^\s:]+): not found$",
        "command not found: ",
    ),
    # PowerShell and cmd.
    ("not recognized", r"([^'\\]+?)(?i:\.exe|\.cmd|\.bat)?' is not recognized as ", "command not found: "),
    ("No module", r"No module named (?:'([\w.]+)|([\w.]+))", "no module named "),
)
# Who reports it, and where: the same fault has many of those.
_CIRCUMSTANCES = (
    ("sh:", r"^(?:\S*sh:(?: line)? ?\d+:|(?:\S*/)?(?:ba|da|z)?sh:) ", ""),
    ("(eval):", r"^\(eval\):\d+: ", ""),
    ("ion denied: ", r"^(permission denied): (\S+)$", r"\2: \1"),
    ("npm ERR!", r"^npm ERR!", "npm error"),
    ("Cannot find", r"(Cannot find \w+ '[^.'][^']*') (?:imported )?from \S+", r"\1"),
    ("ES Module: ", r"(?<=ES Module): \S+", ""),
    ("current branch", r"(?<=current branch) \S+", ""),
    ("ld: ", r"^\S*ld: ", ""),
    ("undefined reference", r"^\S+: (?=undefined reference)", ""),
    ("/", r"""\b(directory|repository at) [('"]?/\S*""", r"\1"),
    # A path at the start is the program that speaks, unless all that follows is the system's word on it.
    (
        ":",
        r"^(?:\S+[:(]\d+(?:[:,]\d+)?\)?(?::| -) |\S*/\S+: (?!(?i:permission|no such|cannot exec))|"
        r"E +|Uncaught |Caused by: )",
        "",
    ),
)
_VARIABLE = (
    # An HTTP status is a name and no quantity. Joined to a word, it is spared below.
    ("HTTP", r"(HTTP(?: ?Error)?):? ([45]\d\d)\b", r"\1\2"),
    ("status", r"(status(?: code)?):? ([45]\d\d)\b", r"\1\2"),
    (":", r"\d{4}-\d\d-\d\d[T ][\d:.,]+(?:Z|[+-]\d\d:?\d\d)?|\b\d\d:\d\d:\d\d[\d.,]*", "N"),
    ("/", r"""(?<![\w@./:-])(?:(?:~|\.{1,2})?/(?:[^\s/'"]+/)*|(?:[\w.-]+/)+(?=[\w-]+\.\w+))""", ""),
    ("\\", r"\b[A-Za-z]:\\+(?:[^\s\\]+\\+)*|\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})", ""),
    ("", r"\b0x[0-9a-fA-F]+|\b(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,}\b|\btmp\w{6,}|(?<=[_-])\d+\b", "N"),
    ("", r"(?<![\w])\d+(?:[.:,-]\d+)*(?:ms|s|[kMG]B)?\b", "N"),
)


def signature_of(line: str) -> str:
    line = as_posix_text(line)
    for cue, pattern, label in _MISSING:
        if cue in line and (missing := re.search(pattern, line)):
            return label + "".join(missing.groups("")).rpartition("/")[2].rstrip(";.").lower()
    return " ".join(rewritten(line, _CIRCUMSTANCES + _VARIABLE).lower().split())[:MAX_LINE]


def rewritten(text: str, rules: tuple[tuple[str, str, str], ...]) -> str:
    """Apply rules in order. Each is a cue, a pattern and its replacement."""
    for cue, pattern, replacement in rules:
        if cue in text:
            text = re.sub(pattern, replacement, text)
    return text
