"""Searches the project's text files line by line, without any outside program."""

import json
import os
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.core import disk
from ix_hooks.core.errors import IxError
from ix_hooks.core.listing import project_files
from ix_hooks.core.platform.dirs import open_without_waiting
from ix_hooks.core.platform.paths import long_path
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.index.scan import Links
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.labels import is_in_language, label
from ix_hooks.graph.query.rows import Row

SNIPPET = 240

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[\d,]*\}|.", re.DOTALL)
# Escapes that run on past one character, and comments: `_TOKEN` would misread what follows them.
_INTRICATE = re.compile(r"\\[\dxuUN]|\(\?#|\(\?[a-z]*x")


class Matches(NamedTuple):
    rows: list[Row]
    is_cut: bool
    too_large: list[str]


def compiled(pattern: str, fixed: bool = False, ignore_case: bool = False) -> re.Pattern[str]:
    expression = re.escape(pattern) if fixed else pattern
    try:
        with warnings.catch_warnings():
            # Python only warns of `[[:alpha:]]`, and then matches something else than grep would.
            warnings.simplefilter("error" if "[[:" in pattern else "ignore", FutureWarning)
            return re.compile(expression, re.IGNORECASE if ignore_case else 0)
    except (re.error, FutureWarning, OverflowError, RecursionError) as error:
        message = f"{pattern} is not a Python regular expression ({error})"
        raise IxError(message, "Add -F to search for it as it is") from None


def search_text(
    project: Project, pattern: re.Pattern[str], limit: int = 20, under: str = "", language: str = ""
) -> Matches:
    """Search source first, then tests, then other files, and stop at the limit."""
    paths = [
        path
        for path in project_files(project)
        if (not under or f"{path}/".startswith(f"{under}/")) and is_in_language(path, language)
    ]
    ordinary = {path for path in paths if languages.is_program(path)}
    paths.sort(key=lambda path: (path not in ordinary, path in ordinary and layout.is_test(path), path))
    needles = _needles(pattern)
    ignores_case = bool(pattern.flags & re.IGNORECASE)
    rows: list[Row] = []
    too_large: list[str] = []
    for path, data in _contents(project, paths, too_large):
        if needles and json.detect_encoding(data).startswith("utf-8"):
            haystack = data.lower() if ignores_case else data
            if not any(needle in haystack for needle in needles):
                continue
        try:
            lines = disk.decode(data, path).removesuffix("\n").split("\n")
        except disk.Unreadable:
            continue  # binary
        for number, match in enumerate(map(pattern.search, lines), 1):
            if match:
                if len(rows) == limit:
                    return Matches(rows, True, too_large)
                rows.append(_row(path, number, match))
    return Matches(rows, False, too_large)


def _contents(project: Project, paths: list[str], too_large: list[str]) -> Iterator[tuple[str, bytes]]:
    """Read the files. `disk.read` would look for links along each file's whole path, which is too slow."""
    links = Links(project.root)
    for path in paths:
        if links[path.rpartition("/")[0]]:
            continue
        try:
            file = open_without_waiting(long_path(f"{project.root}/{path}"))
        except OSError:
            continue  # a link, or gone
        try:
            size = os.fstat(file).st_size
            data = os.read(file, size if size <= disk.MAX_BYTES else 8000)
        except OSError:
            continue  # a folder
        finally:
            os.close(file)
        if size > disk.MAX_BYTES and b"\0" not in data:
            too_large.append(path)
        elif size <= disk.MAX_BYTES and data:
            yield path, data


def _needles(pattern: re.Pattern[str]) -> list[bytes]:
    """Find plain texts of which every match holds one, to pass over most files unread. There may be none."""
    if _INTRICATE.search(pattern.pattern):
        return []
    branches, depth = [[""]], 0
    for token in _TOKEN.findall(pattern.pattern):
        runs = branches[-1]
        depth += (token == "(") - (token == ")")
        is_escaped = token[0] == "\\" and len(token) > 1 and not token[1].isalnum()
        is_plain = is_escaped or (len(token) == 1 and token not in ".^$*+?()|")
        if token == "|" and not depth:
            branches.append([""])
        elif is_plain and not depth and token.isascii():
            runs[-1] += token[-1]
        else:
            if token[0] in "*?{":
                runs[-1] = runs[-1][:-1]  # the last character was optional
            runs.append("")
    needles = [max(runs, key=len).encode() for runs in branches]
    if not all(needles):
        return []
    if pattern.flags & re.IGNORECASE:
        return [needle.lower() for needle in needles]
    return needles


def _row(path: str, number: int, match: re.Match[str]) -> Row:
    line = match.string
    start = max(0, min(match.start() - SNIPPET // 4, len(line) - SNIPPET))
    snippet = line[start : start + SNIPPET]
    if start > 0:
        snippet = f"…{snippet}"
    if start + SNIPPET < len(line):
        snippet += "…"
    return {
        "path": path,
        "line_start": number,
        "line_end": number,
        "snippet": snippet,
        "engine": "embedded",
        "score": 1,
        "language": label(path),
    }
