"""Tells what a person typed for the model from what the host sends in the user's name."""

import re

from ix_hooks.hosts.prompts import is_command

_FROM_HOST = ("<system_notification>", "<system_reminder>", "<skill-context")
_SKILL = r'The user explicitly invoked the "/?([^"\s]+)" skill\.'


def is_typed(prompt: str, directory: str) -> bool:
    return not prompt.lstrip().startswith(_FROM_HOST) and not command_in(prompt, directory)


def command_in(prompt: str, directory: str) -> str:
    """Return the slash command that a prompt is, or that the host has expanded into it."""
    if prompt.startswith("The user explicitly") and (skill := re.match(_SKILL, prompt)):
        return f"/{skill[1]}"
    return prompt.strip() if is_command(prompt, directory) else ""
