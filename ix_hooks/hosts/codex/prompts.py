"""Tells the user's own words from what Codex sends as a prompt. Its slash commands never reach a hook."""

import os

from ix_hooks import hosts
from ix_hooks.hosts import prompts
from ix_hooks.hosts.instruction_files import folders_down_to

# The editor's extension puts the open files and the selection above this line.
_REQUEST = "## My request for Codex:"
# What `/init` sends.
_INIT = "Generate a file named AGENTS.md that serves as a contributor guide for this repository."


def request_in(prompt: str) -> str:
    _, heading, request = prompt.partition(_REQUEST)
    return request.strip() if heading and prompt.lstrip().startswith("#") else prompt


def is_command(prompt: str, directory: str) -> bool:
    return (
        prompt.startswith(_INIT) or _invokes_skill(prompt, directory) or prompts.is_command(prompt, directory)
    )


def _invokes_skill(prompt: str, directory: str) -> bool:
    """Say whether a prompt begins with a skill's `$name`. "$total is wrong" is a task."""
    if not prompt.startswith("$"):
        return False
    name = prompt[:200].split()[0][1:]
    homes = [hosts.load("codex").home(), os.path.expanduser("~/.agents")]
    for folder in folders_down_to(directory):
        homes += [os.path.join(folder, ".agents"), os.path.join(folder, ".codex")]
    is_ours = name.startswith("ix-") or name == "xp"
    return is_ours or any(os.path.isfile(os.path.join(home, "skills", name, "SKILL.md")) for home in homes)
