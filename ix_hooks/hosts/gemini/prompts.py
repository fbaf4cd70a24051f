"""Finds the user's own words in what Gemini CLI sends as a prompt."""

import os
import re

from ix_hooks.hosts import prompts
from ix_hooks.hosts.gemini.places import home
from ix_hooks.hosts.instruction_files import read_file

_HOOK_CONTEXT = r"<hook_context>[^<]*</hook_context>"  # the host escapes any `<` inside
_REFERENCED_FILES = "--- Content from referenced files ---"
# How the messages begin that the host sends in the user's name.
_HOSTS_OWN = (
    "<session_context>",
    "[System: ",
    "System: Potential loop detected",
    "### [System Note",
    "Background execution update:",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "User has manually exited Plan Mode.",
    "- **Workspace Directories:**",
)
# The start of a command's prompt in its file, as far as it is sure to be sent as it is written.
_OPENING = r"""(?m)^prompt\s*=\s*["']+\s*([^\n\\"'{]*)"""
_TELLING_LENGTH = 20


def without_additions(prompt: str) -> str:
    """Leave out what hooks have added, and the text of the files that were named after an `@`."""
    return re.sub(_HOOK_CONTEXT, "", prompt).partition(_REFERENCED_FILES)[0].strip()


def is_hosts_own(prompt: str) -> bool:
    return prompt.startswith(_HOSTS_OWN) or prompt == "Please continue."


def is_command(prompt: str, directory: str) -> bool:
    """Say whether a prompt is a slash command. It arrives expanded, so it is known by how it begins."""
    if prompts.is_command(prompt, directory):
        return True
    return any(prompt.startswith(opening) for opening in map(_opening, _command_files(directory)) if opening)


def _opening(file: str) -> str:
    found = re.search(_OPENING, read_file(file))
    opening = found[1].rstrip(" !@\r") if found else ""
    return opening if len(opening) >= _TELLING_LENGTH else ""


def _command_files(directory: str) -> list[str]:
    extensions = os.path.join(home(), "extensions")
    owners = [home(), os.path.join(directory, ".gemini")]
    if os.path.isdir(extensions):
        owners += [os.path.join(extensions, name) for name in os.listdir(extensions)]
    folders = (folder for owner in owners for folder in os.walk(os.path.join(owner, "commands")))
    return [
        os.path.join(path, name) for path, _, names in folders for name in names if name.endswith(".toml")
    ]
