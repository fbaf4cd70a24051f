"""The instruction files and the memory that Claude Code puts before the model by itself.

They are the user's and the project's `CLAUDE.md`, `CLAUDE.local.md`, their `@` imports, `.claude/rules`
without `paths`, `AGENTS.md` where there is no `CLAUDE.md`, and the first 200 lines of its `MEMORY.md`.
"""

import os
import re

from ix_hooks.core import quick_json
from ix_hooks.core.project import find_project
from ix_hooks.hosts.instruction_files import files_below, read_file, upwards, with_imports

# The built-in subagents that get none of them.
_UNINSTRUCTED = ("Explore", "Plan")
_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_MEMORY_LINES, _MEMORY_CHARS = 200, 25_000


def instructions(home: str, directory: str, agent_type: str) -> list[str]:
    if agent_type in _UNINSTRUCTED:
        return []
    folders = upwards(directory)
    files = [os.path.join(folder, name) for folder in folders for name in _NAMES]
    files = [file for file in files if os.path.isfile(file) and file != os.path.join(home, "CLAUDE.md")]
    if not files:  # only then does the host fall back on these
        files = [os.path.join(folder, "AGENTS.md") for folder in folders]
    files.append(os.path.join(home, "CLAUDE.md"))
    for folder in (home, *(os.path.join(folder, ".claude") for folder in folders)):
        files += files_below(os.path.join(folder, "rules"), ".md")
    return [*with_imports(files).values(), _own_memory(home, directory)]


def _own_memory(home: str, directory: str) -> str:
    """Read the part of MEMORY.md that is loaded. All the work trees of a repository share the file."""
    chosen = _settings(home, directory)
    is_disabled = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower() in ("1", "true")
    if is_disabled or chosen.get("autoMemoryEnabled") is False:
        return ""
    project = find_project(directory)
    name = re.sub(r"[^A-Za-z0-9]", "-", project.repository() if project else directory)
    folder = chosen.get("autoMemoryDirectory") or os.path.join(home, "projects", name, "memory")
    text = read_file(os.path.join(os.path.expanduser(str(folder)), "MEMORY.md"))
    return "\n".join(text[:_MEMORY_CHARS].split("\n")[:_MEMORY_LINES])


def _settings(home: str, directory: str) -> dict[str, object]:
    merged: dict[str, object] = {}
    local = os.path.join(directory, ".claude")
    for file in (f"{home}/settings.json", f"{local}/settings.json", f"{local}/settings.local.json"):
        try:
            merged.update(quick_json.loads(read_file(file) or "{}"))
        except (ValueError, TypeError):
            continue  # the host ignores it too
    return merged
