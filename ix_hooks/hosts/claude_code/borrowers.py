"""Recognises the other hosts that run Claude Code's hooks, from its settings or from its plugin.

`CLAUDE_PROJECT_DIR` cannot tell them apart, since most of them set it too.
"""

import os

from ix_hooks.events.payload import Table, string_of

# Each host sets its own variable for hooks, and not for the agent's shell, where Claude Code may be started.
_VARIABLES = {
    "COPILOT_PROJECT_DIR": "copilot",
    "CURSOR_PROJECT_DIR": "cursor",
    "GEMINI_PROJECT_DIR": "gemini",
}


def borrower(payload: Table) -> str:
    """Name the host that sent a payload, unless it is Claude Code."""
    if "cursor_version" in payload:
        return "cursor"
    if os.path.basename(string_of(payload, "transcript_path")).startswith("rollout-"):
        return "codex"
    if payload.get("transcript_path", "") is None and "model" in payload:
        return "codex"  # in an ephemeral session
    return next((name for variable, name in _VARIABLES.items() if os.environ.get(variable)), "")
