"""Tells a shell line that can only read from one that may write. It saves time; it is no safety check."""

from __future__ import annotations

from itertools import pairwise

from ix_hooks.core import settings
from ix_hooks.events.shell.line import Command, Line, git_subcommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_LENGTH = 1024

_READERS = """
    cat head tail ls grep egrep fgrep ag wc echo printf pwd cd cut tr nl which type stat du df more diff
    cmp jq true false test [ [[ basename dirname realpath readlink date whoami id uname column fold comm
    join paste od hexdump strings md5sum sha1sum sha256sum"""
_GIT_READERS = "status diff log show blame grep ls-files ls-tree rev-parse cat-file describe shortlog"
# Programs that only read, unless given one of these short options or a word with one of these beginnings.
_WRITING_OPTIONS = {
    "rg": ("", ("--pre",)),
    "sort": ("o", ("--o", "--compress")),
    "tree": ("o", ()),
    "less": ("oO", ("--log", "--LOG")),
    "file": ("C", ("--compile",)),
    "find": ("", ("-delete", "-exec", "-ok", "-fprint", "-fls")),
    "fd": ("xX", ("--exec",)),
    "sed": ("if", ("--i", "--f")),
    "awk": ("f", ("--file",)),
    "gawk": ("f", ("--file",)),
    "git": ("O", ("--output", "--ext-diff", "--open-files-in-pager")),
}


def may_write(line: str, is_powershell: bool = False) -> bool:
    """Say whether a line may write anything. Doubt means yes."""
    if not settings.BASH_EDIT_CLASSIFIER.is_on():
        return True
    if not line.strip() or len(line.encode(errors="replace")) > MAX_LENGTH:
        return True
    read = Line(line, is_powershell)
    return read.has_effects or not all(only_reads(command) for command in read.commands if command.words)


def only_reads(command: Command) -> bool:
    program, arguments = command.program, command.words[1:]
    if "/" in command.words[0] and not command.words[0].startswith(("/bin/", "/usr/")):
        return False  # the project's own script, which happens to be called `test`
    if program in ("uniq", "xxd"):
        return sum(word == "-" or not word.startswith("-") for word in arguments) < 2
    if program == "ix-hooks" or program in _READERS.split():
        return True
    if program not in _WRITING_OPTIONS or _has_option(arguments, *_WRITING_OPTIONS[program]):
        return False
    if program == "git":
        words = git_subcommand(command.words)
        only_lists = words in (["branch"], ["remote"], ["remote", "-v"])
        return only_lists or "".join(words[:1]) in _GIT_READERS.split()
    if program == "sed":
        return not any(map(_sed_script_writes, sed_scripts(arguments)))
    if program.endswith("awk"):
        return not any(sign in word for word in arguments for sign in ("inplace", ">", "|", "system"))
    return True


def _has_option(arguments: list[str], letters: str, beginnings: tuple[str, ...]) -> bool:
    short = "".join(word for word in arguments if word.startswith("-") and not word.startswith("--"))
    has_short = any(letter in short for letter in letters)
    return has_short or any(word.startswith(beginnings) for word in arguments)


def sed_scripts(arguments: list[str]) -> list[str]:
    scripts = []
    for word, following in pairwise([*arguments, ""]):
        if word.startswith("--e"):
            scripts.append(word.partition("=")[2] or following)
        elif word.startswith("-") and not word.startswith("--") and "e" in word:
            scripts.append(word.partition("e")[2] or following)
    return scripts or [word for word in arguments if not word.startswith("-")][:1]


def _sed_script_writes(script: str) -> bool:
    """Look for `w`, `W` or `e` outside the script's patterns and replacements, or for one left open."""
    characters = iter(script)
    for character in characters:
        if character in "wWe":
            return True
        if character == "/" and not _skip_past("/", characters):
            return True
        if character in "sy":
            delimiter = next(characters, "")
            if not (_skip_past(delimiter, characters) and _skip_past(delimiter, characters)):
                return True
    return False


def _skip_past(delimiter: str, characters: Iterator[str]) -> bool:
    """Consume characters through the next unescaped delimiter, and say whether there was one."""
    for character in characters:
        if character == "\\":
            next(characters, "")
        if character == delimiter:
            return True
    return False
