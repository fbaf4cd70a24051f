"""Finds the searches in a shell line, and the names that a search pattern asks for.

It reads `grep`, `rg` and `git grep` after `cd`, in pipes and subshells, and behind `xargs` or `find -exec`. A
pattern may be given with `-e`, with word boundaries, or as alternatives. A grep that filters the output of a
program such as `pytest` is left alone.
"""

import os
from itertools import pairwise

from ix_hooks.core import settings
from ix_hooks.core.platform.paths import native_path
from ix_hooks.events.shell.line import MAX_LINE, Command, Line, git_subcommand, program_of
from ix_hooks.events.shell.search_options import Printing, viewed_by

MAX_PATTERN = 500

# Each with its short options that take a value.
_GREPS = {"grep": "ABCDdefm", "egrep": "ABCDdefm", "fgrep": "ABCDdefm", "rg": "ABCEMTdefgjmrt"}
# A grep that reads a pipe is about the project's code only when the pipeline begins by reading some.
_FILE_READERS = ("cat", "head", "tail", "sed", "nl", "awk")
_GIT_READERS = ("diff", "show", "blame")
_LONG_WITH_VALUE = """
    regexp file include exclude exclude-dir glob iglob type type-not max-count max-depth max-columns context
    after-context before-context replace sort threads encoding"""
_KEYWORDS = """
    def class function func async export default const let var type interface enum struct new import public
    private protected static final abstract void extends implements
    pub fn trait impl defp defmacro defmodule data newtype"""
# These declare in some languages, and are names in the others.
_DECLARING = f"""{_KEYWORDS} fun val object suspend override internal sealed partial record virtual protocol
    extension fileprivate typealias mod pub(crate) unsafe open"""
_NOT_NAMES = """
    todo fixme hack note xxx deprecated self this super return from for while else none null true false try
    except catch raise throw yield await lambda with pass and not package"""
_PLAIN_SPELLINGS = {"\\|": "|", "\\s+": " ", "\\s\\+": " ", "\\s*": " ", "\\.": ".", "(?:": "("}
_TOKEN_BEGINNINGS = ("sk-", "sk_live_", "ghp_", "ghs_", "gho_", "github_pat_", "glpat-", "eyJ", "AKIA")


class Search:
    """One search. `paths` are absolute, and `filters` are globs on the names of the files searched."""

    def __init__(
        self, patterns: list[str], paths: list[str], filters: list[str], printing: Printing | None = None
    ) -> None:
        self.patterns, self.paths, self.filters = patterns, paths, filters
        self.printing = printing or Printing([])
        # False if it reads a diff or an old revision, or if its line may also change the files.
        self.reads_files_as_they_are = True

    def has_ending_of(self, path: str) -> bool:
        """Say whether a glob among the filters or paths, such as `*.py`, plainly takes a file."""
        globs = [each for each in (*self.filters, *self.paths) if "*" in each and each[0] != "!"]
        return any(path.endswith(glob.rpartition("*")[2]) for glob in globs)


def searches_in(line: str, cwd: str, is_powershell: bool = False) -> list[Search]:
    found = []
    directories = [cwd]  # one for each open subshell
    piped: Search | None = None  # the files that the pipeline's first command reads or lists
    printer: Search | None = None  # the search whose output the pipe holds
    read = Line(line[:MAX_LINE], is_powershell)
    others: list[tuple[Command, str]] = []  # the commands that are no search, each with its directory
    for command in read.commands:
        is_piped = command.after in ("|", "|&")
        if command.after == "(":
            directories.append(directories[-1])
        elif command.after == ")" and len(directories) > 1:
            directories.pop()
        while command.program in ("if", "then", "else", "do", "while"):
            del command.words[0]
        if command.program in ("cd", "pushd"):
            target = command.words[-1] if command.words[1:] else "~"
            directories[-1] = _absolute(directories[-1], target)
        search = _search(command, directories[-1], is_piped, piped)
        if printer and is_piped:
            _pipe(printer.printing, command, search)
        if search:
            found.append(search)
        else:
            others.append((command, directories[-1]))
        if search or not is_piped:
            printer = search
        if not is_piped:
            piped = search or _files_of(command, directories[-1])
        elif "xargs" in command.wrappers and search:
            piped = search
    if found and (read.has_effects or any(command.words for command, _ in others)):
        _note_others(found, read, others)
    return found


def _pipe(printing: Printing, command: Command, search: Search | None) -> None:
    """Note what the next command of a pipeline does to a search's output."""
    if command.program not in _GREPS or command.wrappers:
        printing.pipe_into(command.words)
        return
    options, operands = _read_arguments(command.words[1:], _GREPS[command.program])
    patterns = [value for name, value in options if name in ("e", "regexp")] or operands[:1]
    printing.sift(patterns, is_inverted=search is None)


def _note_others(searches: list[Search], line: Line, others: list[tuple[Command, str]]) -> None:
    """Note what a line's other commands print, and whether they may change what is searched."""
    from ix_hooks.events.shell.effects import only_reads

    only_read = not line.has_effects and all(only_reads(command) for command, _ in others if command.words)
    viewed = viewed_by(line.commands, others)
    for search in searches:
        search.reads_files_as_they_are &= only_read
        search.printing.viewed = viewed


def _absolute(directory: str, path: str) -> str:
    if "$" in path:
        return directory  # what a variable holds is unknown, and this is the best guess
    return os.path.join(directory, native_path(os.path.expanduser(path)))


def _search(command: Command, directory: str, is_piped: bool, piped: Search | None) -> Search | None:
    words = command.words
    if command.program == "git":
        if words[1:2] == ["-C"] and words[2:]:
            directory = _absolute(directory, words[2])
        words = git_subcommand(words)
    elif command.program == "find" and "-exec" in words:
        is_piped, piped = True, _files_of(command, directory)
        words = [word for word in words[words.index("-exec") + 1 :] if word not in (";", "+", "{}")]
    if program_of(words) not in _GREPS:
        return None
    options, operands = _read_arguments(words[1:], _GREPS[program_of(words)])
    if any(name in ("v", "invert-match", "f", "file", "files") for name, _ in options):
        return None
    patterns = [value for name, value in options if name in ("e", "regexp")]
    if not patterns:
        patterns, operands = operands[:1], operands[1:]
    printing = Printing(options, program_of(words))
    if is_piped and not set(operands) - {"{}", "-"}:
        if piped:
            search = Search(patterns, piped.paths, piped.filters, printing)
            search.reads_files_as_they_are = piped.reads_files_as_they_are
            printing.is_numbered |= piped.printing.is_numbered
            return search
        if "xargs" not in command.wrappers:
            return None
        operands = []
    filters = [value for name, value in options if name in ("include", "g", "glob") and value[:1] != "!"]
    filters += [f"*.{value}" for name, value in options if name in ("t", "type")]
    return Search(
        patterns, [_absolute(directory, path) for path in operands] or [directory], filters, printing
    )


def _files_of(command: Command, directory: str) -> Search | None:
    """Find the files that a command prints, or that `find` lists."""
    words = command.words[1:]
    if command.program == "git" and "".join(git_subcommand(command.words)[:1]) in _GIT_READERS:
        revision = Search([], [directory], [])
        revision.reads_files_as_they_are = False
        return revision
    if command.program == "find":
        roots = [_absolute(directory, word) for word in words[:1] if not word.startswith("-")]
        names = [value for option, value in pairwise([*words, ""]) if option in ("-name", "-iname")]
        if {"!", "-not", "-prune"} & set(words):
            names = []
        return Search([], roots or [directory], names)
    files = [_absolute(directory, word) for word in words if "." in word and not word.startswith("-")]
    if files and command.program in _FILE_READERS:
        is_numbered = command.program == "nl" or command.words[:2] == ["cat", "-n"]
        return Search([], files, [], Printing([("n", "")] if is_numbered else []))
    return None


def _read_arguments(words: list[str], short_with_value: str) -> tuple[list[tuple[str, str]], list[str]]:
    options = []
    operands: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            operands += remaining
        elif word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            if not equals and name in _LONG_WITH_VALUE.split():
                value = next(remaining, "")
            options.append((name, value))
        elif word.startswith("-") and len(word) > 1:
            for at, letter in enumerate(word[1:], 2):
                if letter in short_with_value:
                    options.append((letter, word[at:] or next(remaining, "")))
                    break
                options.append((letter, ""))
        else:
            operands.append(word)
    return options, operands


def names_in(pattern: str) -> list[str]:
    """List the names that a pattern asks for, one for each alternative that is a name and nothing more."""
    if len(pattern) > MAX_PATTERN:
        return []
    names = (_name(alternative) for alternative in alternatives_in(pattern))
    return list(dict.fromkeys(name for name in names if name))


def url_in(pattern: str) -> str:
    """Return the path of a URL, if a pattern is one and nothing more."""
    path = pattern.replace("\\", "").strip("^$\"'`")
    if "/" not in path or len(path) > MAX_PATTERN or not path.isprintable() or set(path) & set(" |"):
        return ""
    return path if all(map(may_be_looked_up, path.split("/"))) else ""


def may_be_looked_up(name: str) -> bool:
    return not (_is_token_like(name) and settings.SKIP_SECRET_PATTERNS.is_on())


def alternatives_in(pattern: str) -> list[str]:
    """Split a pattern at its bars, without its anchors. `def (a|b)` and `a|b` both give two."""
    for mark, plain in _PLAIN_SPELLINGS.items():
        pattern = pattern.replace(mark, plain)
    for anchor in ("\\b", "\\<", "\\>"):
        pattern = pattern.replace(anchor, "")
    opening, closing = "(", ")"
    if "\\)" in pattern and "|" in pattern.partition("\\)")[0]:
        opening, closing = "\\(", "\\)"
    before, _, rest = pattern.partition(opening)
    group, closed, after = rest.partition(closing)
    if closed and "|" in group:
        if "|" not in before + after and not before.endswith("\\") and not before[-1:].isalnum():
            return [before + choice + after for choice in group.split("|")]
        if opening not in group:
            return []  # `get(A|B)` and the like: the pieces are no names
    return pattern.split("|")


def _name(alternative: str) -> str:
    text = alternative.strip().removeprefix("^").removesuffix("$").replace(" \\(", "\\(")
    if text.startswith(("func (", "func\\(")) and ") " in text:
        text = text.partition(") ")[2]  # Go's receiver
    words = text.split()
    if words[:1] == ["type"] and words[2:3] in (["struct"], ["interface"], ["="]):
        del words[2:]
    elif words[1:] == ["::"]:  # a type signature
        del words[1:]
    if not words or any(word not in _DECLARING.split() for word in words[:-1]):
        return ""
    name = words[-1]
    for ending in ("\\(\\)", "()", "\\(", "[(]", "("):
        name = name.removesuffix(ending)
    if words[1:]:
        name = name.removesuffix(":")
    name = name.removeprefix("@").removeprefix("self.").removeprefix("this.").removeprefix(".")
    name = name.replace("\\?", "?").replace("::", ".")
    bare = name[:-1] if name.endswith(("?", "!")) else name
    parts = bare.replace("$", "_").split(".")
    if not 3 <= len(name) <= 60 or not all(map(str.isidentifier, parts)):
        return ""
    if name in _KEYWORDS.split() or (name.lower() in _NOT_NAMES.split() and not name.istitle()):
        return ""
    return name if may_be_looked_up(name) else ""


def _is_token_like(name: str) -> bool:
    """Say whether a name may be a credential, which a lookup would put in the debug log."""
    is_random = sum(map(str.isdigit, name)) > 3 or (name.isalpha() and name.islower())
    return name.startswith(_TOKEN_BEGINNINGS) or (len(name) >= 32 and "_" not in name and is_random)
