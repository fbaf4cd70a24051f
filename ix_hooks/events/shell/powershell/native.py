"""A Windows program's words, as its POSIX twin would be given them."""

import posixpath
import re

from ix_hooks.events.shell.powershell.cmdlets import as_operand

_GREPS = ("rg", "grep", "egrep", "fgrep")
# In their arguments a backslash is an escape.
_TAKE_SCRIPTS = ("sed", "awk", "gawk", "perl", "jq")
_GREP_OPTION_WITH_VALUE = (
    r"-[a-zA-Z]*[ABCMTgjmt]|--(?:i?glob|type(?:-not)?|(?:in|ex)clude|max-\w+|\S*context)"
)
_PATH = r"(?:--?[\w-]+=)?(?:(?:[A-Za-z]:|\.{1,2}|~)\\[^\n]*|[\w.${}*@\\/:\[\]-]+)"
_FINDSTR_OPTIONS = {"i": "-i", "n": "-n", "v": "-v", "m": "-l", "l": "-F"}


def program_named(word: str) -> str:
    """Spell a program without what Windows adds to its name, or ignores in it."""
    folder, name = posixpath.split(word.replace("\\", "/"))
    name = re.sub(r"\.(?:exe|cmd|bat|com)$", "", name.lower())
    if name == "py" and not folder:
        return "python"
    return posixpath.join(folder, name)


def with_slashes(words: list[str]) -> list[str]:
    """Turn the backslashes of a program's paths, and leave those of its patterns."""
    program = posixpath.basename(words[0])
    if program in _TAKE_SCRIPTS:
        patterns = {at for at, word in enumerate(words) if not re.search(r"\w\.\w+$", word)}
    elif program in _GREPS:
        patterns = _patterns(words, 1)
    elif program == "git" and "grep" in words:
        patterns = _patterns(words, words.index("grep") + 1)
    else:
        patterns = set()
    paths = {at for at, word in enumerate(words) if "\\" in word and re.fullmatch(_PATH, word)} - patterns
    return [word.replace("\\", "/") if at in paths else word for at, word in enumerate(words)]


def _patterns(words: list[str], start: int) -> set[int]:
    """Find where a grep's patterns stand among its words."""
    places = range(start, len(words))
    if named := {at for at in places if words[at - 1] in ("-e", "--regexp")}:
        return named
    for at in places:
        if not words[at].startswith("-") and not re.fullmatch(_GREP_OPTION_WITH_VALUE, words[at - 1]):
            return {at}
    return set()


def findstr(arguments: list[str]) -> list[str]:
    """Give findstr's twin. It takes each word of its pattern for an alternative, unless that follows /C."""
    letters, patterns, operands = "", [], []
    for word in arguments:
        if word[:3].lower() in ("/c:", "-c:"):
            patterns.append(word[3:])
        elif re.fullmatch(r"(?:[/-][A-Za-z]+)+", word):
            letters += word.lower()
        elif not re.match(r"[/-][A-Za-z]:", word):
            operands.append(word)
    if not patterns:
        patterns, operands = "".join(operands[:1]).split(), operands[1:]
    elif "r" not in letters:
        letters += "l"
    words = ["grep", *(option for letter, option in _FINDSTR_OPTIONS.items() if letter in letters)]
    words += [word for pattern in patterns for word in ("-e", pattern)]
    for path in map(as_operand, operands):
        if "s" in letters:  # the name is looked for in every folder below
            folder, name = posixpath.split(path)
            words += [f"--include={name.replace('*.*', '*')}", folder or "."]
        else:
            words.append(path)
    return words
