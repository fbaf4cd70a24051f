"""The instruction files that Copilot CLI puts before the model by itself."""

import os

from ix_hooks.hosts.copilot.places import home
from ix_hooks.hosts.instruction_files import files_below, folders_down_to, with_imports

# The built-in subagents that get none of them.
_UNINSTRUCTED = ("explore",)
_NAMES = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")
_OF_SKILLS = (".github/skills/", ".github/agents/", ".agents/", ".claude/")
# The folders of further files, each with their ending.
_FOLDERS = {".github/instructions": ".instructions.md", ".claude/rules": ".md"}


def instructions(directory: str, agent_type: str) -> list[str]:
    if agent_type in _UNINSTRUCTED:
        return []
    return [text for text in _loaded(directory).values() if _applies_everywhere(text)]


def loads_document(directory: str, path: str) -> bool:
    """Count also skills, a file of a folder below, and one that another imports or is a link to."""
    if f"/{path}".endswith(tuple(f"/{name}" for name in _NAMES)):
        return True
    if path.startswith(_OF_SKILLS):
        return True
    return os.path.realpath(os.path.join(directory, path)) in map(os.path.realpath, _loaded(directory))


def _loaded(directory: str) -> dict[str, str]:
    folders = folders_down_to(directory)
    folders += filter(None, map(str.strip, os.environ.get("COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "").split(",")))
    files = [os.path.join(home(), "copilot-instructions.md")]
    files += files_below(os.path.join(home(), "instructions"), ".instructions.md")
    for folder in folders:
        files += [os.path.join(folder, name) for name in _NAMES]
        for below, ending in _FOLDERS.items():
            files += files_below(os.path.join(folder, below), ending)
    return with_imports(files)


def _applies_everywhere(text: str) -> bool:
    """Of a file that is for some paths only, the model is given just the name."""
    front = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    patterns = front.partition("\napplyTo:")[2].partition("\n")[0]
    return patterns.strip("\"' ") in ("", "**", "**/*")
