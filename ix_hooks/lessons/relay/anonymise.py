"""Takes home directories and user names out of what is to be published."""

import os
import re

from ix_hooks.core.platform import machine
from ix_hooks.core.platform.paths import forward_slashes, real_path

_SLASH = r"(?:/|\\+|%2[Ff]|%5[Cc])"
_NAME = r"[\w@-]+(?:\.[\w@-]+)*"
_HOME = (
    rf"(?:(?<![\w.~])(?:/mnt/\w|/cygdrive/\w|/[a-z]|/var|/usr|/export)?|(?<=-[A-Z])|(?=%2[Ff]))(?:/|%2[Ff])(?:home|Users){_SLASH}({_NAME})"
    rf"|\b[A-Za-z]:{_SLASH}[Uu]sers{_SLASH}({_NAME}(?: {_NAME}(?=\\))?)"
    r"|(?<![\w/])~([a-z][\w.-]*)(?=/)|(?<![\w.~])/root(?![\w.-])"
)
# Accounts that name nobody, and are words that a lesson needs: "the root cause", "node --version".
_IMPERSONAL = frozenset(
    "root home user users admin app build ci code debian dev docker git guest me node postgres python runner "  # noqa: SIM905
    "shared test tmp ubuntu vagrant vscode www work".split()
)


def anonymised(texts: list[str]) -> list[str]:
    """Remove homes and names. A name that a home directory gives away in one text leaves them all."""
    homes, names = {os.path.expanduser("~")}, set[str]()
    if account := machine.account():
        homes, names = homes | {account[1]}, {account[0]}
    homes = {forward_slashes(home).rstrip("/") for home in (*homes, *map(real_path, homes))} - {""}
    names |= {os.path.basename(home) for home in homes}
    names |= {"".join(groups) for text in texts for groups in re.findall(_HOME, text)}
    return [_without(text, homes, names - {""}) for text in texts]


def _spellings(home: str) -> str:
    """Make a home's pattern. One on a drive may be in any case, with either slash, or as in Git Bash."""
    if home[1:3] != ":/":
        return re.escape(home)
    letter, names = home[0], map(re.escape, home[3:].split("/"))
    return rf"(?i:(?:{letter}:|(?:/mnt|/cygdrive)?/{letter}){_SLASH}{_SLASH.join(names)})"


def _without(text: str, homes: set[str], names: set[str]) -> str:
    for home in sorted(homes, key=len, reverse=True):
        text = re.sub(rf"(?<![\w.~]){_spellings(home)}(?![\w-]|\.\w)", "~", text)
    text = re.sub(_HOME, "~", text)
    for name in sorted(names, key=len, reverse=True):
        if len(name) > 2 and name.lower() not in _IMPERSONAL:
            text = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", "USER", text)
        elif name != "git":
            text = re.sub(rf"(?<![\w.-]){re.escape(name)}(?=@[A-Za-z][\w.-]*:)", "USER", text)
    return text
