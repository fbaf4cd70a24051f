"""Finds the files that parsed and no longer do.

Python, JSON and TOML are given to their real parsers. For the other languages an error of our grammar is no
proof, since each grammar has gaps. It only prompts a search of the tokens for something that no version of
the language accepts, such as a bracket that is never closed.

Without such a token the file is unchecked. Syntax that is newer than the running Python is allowed, and so is
TOML 1.1. JSON may have comments and trailing commas if its kind has them, or if the file had them. Templates
and new test fixtures need not parse.
"""

import re
from posixpath import basename, splitext

from ix_hooks.core import disk
from ix_hooks.graph import languages
from ix_hooks.graph.languages.spec import load
from ix_hooks.graph.verify.base import Changes
from ix_hooks.graph.verify.findings import SYNTAX, Finding, line_of
from ix_hooks.graph.verify.index import GRAMMAR_ERROR, Index
from ix_hooks.graph.verify.syntax.faults import Fault

DATA_FORMATS = (".json", ".jsonc", ".toml")

# Each check takes a path, the text before and the text now, and raises the first Fault in the latter.
_PARSERS = {
    ".py": "python:check",
    ".pyw": "python:check",
    ".pyi": "python:check",
    ".ipynb": "notebooks:check",
    ".json": "data:check_json",
    ".jsonc": "data:check_json",
    ".toml": "data:check_toml",
}
_SEARCHES = {
    "go": "go:check",
    "java": "java:check",
    "rust": "rust:check",
    "typescript": "scripts:check",
    "c": "preprocessed:check_c",
    "csharp": "preprocessed:check_csharp",
    "kotlin": "kotlin:check",
    "php": "php:check",
}
# What is checked in a file that gives no cause for a search, by its ending.
_ROUTINE = {
    ".go": "go:check_changed_declarations",
    ".svelte": "components:check_markup",
    ".vue": "components:check_markup",
}


def syntax_errors(index: Index, changes: Changes) -> list[Finding]:
    """Name the first error of each file. A new file counts as having parsed, unless it was only moved."""
    deleted = {basename(path): before for path, (before, after) in changes.items() if after is None}
    found = []
    for path, (before, after) in changes.items():
        if not after or not (fault := fault_in(index, path, before, after)):
            continue
        from ix_hooks.graph.verify.syntax.intent import may_be_meant  # few files get this far

        before = before or deleted.get(basename(path), b"")
        if before and _run(_full_check(path), path, before, before):
            continue
        written = line_of(disk.decode(after, path), fault.line)
        if not may_be_meant(path, written, is_new=not before):
            found.append(Finding(path, fault.line, f"does not parse: {fault.message}", written, SYNTAX))
    return found


def fault_in(index: Index, path: str, before: bytes, after: bytes) -> Fault | None:
    """Find the first certain error in a file. What it held before says where to look, and in what dialect."""
    ending = splitext(path)[1]
    check = _full_check(path)
    if check and ending not in _PARSERS and not _is_suspect(index, path, before, after):
        check = _ROUTINE.get(ending)
    return _run(check, path, before, after)


def _full_check(path: str) -> str | None:
    if languages.is_component(path):
        return "components:check"
    return _PARSERS.get(splitext(path)[1]) or _SEARCHES.get(languages.source_language(path) or "")


def _is_suspect(index: Index, path: str, before: bytes, after: bytes) -> bool:
    version = index.version(path, after)
    if version.problem:
        return version.problem.startswith(GRAMMAR_ERROR)
    return _signs_of_slips(path, after) > _signs_of_slips(path, before)


def _signs_of_slips(path: str, data: bytes) -> int:
    """Count what looks like a slip that the grammar forgives: a second package or comma, a wrong end tag."""
    if path.endswith(".java"):
        return len(re.findall(rb";\s*package ", data))
    if languages.source_language(path) != "typescript":
        return 0
    ended = set(re.findall(rb"</([\w.]+)>", data))
    unopened = [tag for tag in ended if data.count(b"</%b>" % tag) > _count_openings(tag, data)]
    return len(re.findall(rb"[,({]\s*,", data)) + len(unopened)


def _count_openings(tag: bytes, data: bytes) -> int:
    return sum(data.count(b"<%b%c" % (tag, following)) for following in b"<> \t\r\n")


def _run(check: str | None, path: str, before: bytes, after: bytes) -> Fault | None:
    try:
        if check:
            load(f"{__package__}.{check}")(path, disk.decode(before, path), disk.decode(after, path))
    except Fault as fault:
        return fault
    except (disk.Unreadable, RecursionError):
        pass
    return None
