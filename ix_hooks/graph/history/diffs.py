"""Reads from git's diffs which files were deleted, and which names may have lost their definition."""

import re
import time
from collections.abc import Iterator

from ix_hooks.graph.history.local_git import ask_git
from ix_hooks.graph.languages.table import LANGUAGES

MAX_COMMITS = 1000
PROGRAMS = [f"*{ending}" for spec in LANGUAGES if not spec.is_markup for ending in spec.sources]
_CHANGES = ("-M", "--diff-filter=DMR", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
_PATCH = ("-U0", "--src-prefix=a/", "--dst-prefix=b/", "--", *PROGRAMS)
_LOG = ("log", "--no-merges", "--no-show-signature", "--ignore-missing", "--format=%x01%ct %P")
_KEYWORDS = (
    "def|defp|class|func|fn|fun|function|struct|interface|type|enum|trait|module|record|object|protocol"
    "|typealias|const|val|static|sub|macro|macro_rules!|define|union"
)
# These are loose, as `absence` has the language's own parser confirm each.
_DEFINITION = re.compile(
    rf"\b(?:{_KEYWORDS})[ *]+(?:\([^()]*\) *|\w+[.:])?(?=([\w$]+))"  # def name, func (r *T) name
    r"|(?<!return)(?<!await)(?<!new)(?<=[\w>\]*&])(?: +[*&]*|::)(?=([\w$]+) *\()"  # int name(
    r"|^\s*([\w$]+) *(?:<.*>)?\((?:.*\{.*|)$"  # name() {
    r"|^(?:export )?(?:let |var |\t)?([\w$]+) *(?::[^=]+)?=[^=]"  # name = 1
    r"|^\s*([\w$]+) *[:=] *(?:async\b|function\b|\(.*=>)"  # name: () => 1
)


def committed(root: str, head: str, known: str, seconds: float) -> list[str]:
    """List the removals of the commits that `head` has and `known` lacks, newest first."""
    log = (*_LOG, f"-n{MAX_COMMITS}", head, *([f"^{known}"] if known else []))
    return _removals(root, log, "", seconds)


def uncommitted(root: str, head: str, seconds: float) -> list[str]:
    # `git diff` would write the index.
    return _removals(root, ("diff-index", head), f"\x01{int(time.time())} {head}\n", seconds)


def _removals(root: str, command: tuple[str, ...], heading: str, seconds: float) -> list[str]:
    """Make rows of a key, a time, a revision that had the thing, its path there, and its new path."""
    rows: list[str] = []
    for options, read in ((("--name-status", "--"), _lost_files), (_PATCH, _lost_names)):
        output = ask_git(root, seconds / 2, *command, *_CHANGES, *options)
        for commit in f"\n{heading}{output}".split("\n\x01")[1:]:
            title, _, changes = commit.partition("\n")
            moment, _, parent = title.partition(" ")
            found = dict.fromkeys(read(changes))
            rows += ["\t".join((key, moment, parent[:16], path, new)) for key, path, new in found]
    return rows


def _lost_files(changes: str) -> Iterator[tuple[str, str, str]]:
    """Yield each file that went, and the folders that it was in. A key is a slash and the last name."""
    for path, new in re.findall(r"(?m)^[DR]\d*\t([^\t\n]+)\t?(.*)", changes):
        while path:
            folder, _, name = path.rpartition("/")
            yield f"/{name}", path, new
            path, new = folder, ""


def _lost_names(changes: str) -> Iterator[tuple[str, str, str]]:
    for patch in changes.split("\ndiff --git "):
        if path := re.search(r"(?m)^--- a/([^\t\n]+)", patch):
            added = _defined(patch, r"\+")
            for name in dict.fromkeys(lost := _defined(patch, "-")):
                if lost[name] > added.get(name, 0):
                    yield name, path[1], ""


def _defined(patch: str, sign: str) -> dict[str, int]:
    """Count the names that the added or the removed lines seem to define."""
    counts: dict[str, int] = {}
    for line in re.findall(rf"(?m)^{sign}(.{{1,200}})", patch):
        for name in {"".join(groups) for groups in _DEFINITION.findall(line)}:
            counts[name] = counts.get(name, 0) + 1
    return counts
