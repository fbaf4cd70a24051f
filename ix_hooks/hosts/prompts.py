"""Tells a task from a notification or a slash command. "/invoices returns 500" is a task.

A prompt reaches a hook as it was typed, with nothing to say which it is. The host goes by whether
it has a command of that name, so the same is asked here.

`/NAME` is also a command if at most one word follows it, or if it has a plugin's or an MCP server's prefix.
Any other command, such as a skill from `--plugin-dir` that is called without its prefix, is taken for a task.
"""

import os

# The built-in commands that may be followed by several words. Any others are known by their brevity.
_CLAUDE_CODE = """add-dir advisor autocompact batch branch btw bug claude-api clear code-review compact
    config dataviz debug deep-research doctor feedback fewer-permission-prompts fork goal init
    insights loop mcp model plan plugin plugin-authoring pr-comments rename resume review
    run run-skill-generator schedule security-review simplify statusline team-onboarding
    ultraplan ultrareview update-config verify workflow-authoring"""
_OPENCLAW = """acp allowlist approve bash elevated exec fast new queue reasoning reset session skill steer
    subagents tell think tts verbose"""
_BUILT_IN = frozenset(f"{_CLAUDE_CODE} {_OPENCLAW} xp".split())
# Those of this plugin, and the prompts of MCP servers.
_PREFIXES = ("ix-", "ix_", "mcp__")
_LONGEST_START = 1000
_NOTIFICATION = "<task-notification>"


def is_from_user(prompt: str, directory: str = "") -> bool:
    return not is_notification(prompt) and not is_command(prompt, directory)


def is_notification(prompt: str) -> bool:
    return prompt[:_LONGEST_START].lstrip().startswith(_NOTIFICATION)


def is_command(prompt: str, directory: str = "") -> bool:
    """Say whether a prompt is a slash command. `directory` is where the session works, if known."""
    name, arguments = _split(prompt)
    if not name:
        return False
    if _is_well_formed(name):
        # One word, as in `/fix-issue 123`, describes no task. In Chinese it may be a whole sentence.
        is_brief = len(arguments) < 2 and "".join(arguments).isascii()
        is_of_plugin = ":" in name
        if is_brief or is_of_plugin or name in _BUILT_IN or name.startswith(_PREFIXES):
            return True
    return _is_installed(name, directory or os.environ.get("CLAUDE_PROJECT_DIR", ""))


def looks_like_command(prompt: str) -> bool:
    """Say whether a prompt begins with what could be a command's name."""
    name, _ = _split(prompt)
    return bool(name) and _is_well_formed(name)


def _split(prompt: str) -> tuple[str, list[str]]:
    """Return the name after the slash, and the words that follow. `/srv/shop` gives no name."""
    first, *arguments = prompt[:_LONGEST_START].split() or [""]
    if not first.startswith("/") or "/" in first[1:]:
        return "", []
    # A chat may write `/think: high` and `/status@some_bot`.
    return first[1:].partition("@")[0].removesuffix(":"), arguments


def _is_well_formed(name: str) -> bool:
    return name.isascii() and all(letter.isalnum() or letter in "-_:" for letter in name)


def _is_installed(name: str, directory: str) -> bool:
    """Say whether the user, the project or a plugin has a command or a skill of that name."""
    # OpenClaw writes a skill's hyphens as underscores.
    spellings = {name, name.replace("_", "-")}
    files = [file for each in spellings for file in (f"commands/{each}.md", f"skills/{each}/SKILL.md")]
    return any(os.path.isfile(os.path.join(home, file)) for home in _homes(directory) for file in files)


def _homes(directory: str) -> list[str]:
    """List the folders whose `commands` and `skills` a host loads. Asking `Host.home` would import each."""
    from glob import escape, glob  # few prompts get this far

    claude = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    openclaw = os.environ.get("OPENCLAW_STATE_DIR") or os.path.expanduser("~/.openclaw")
    copilot = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    homes = [claude, openclaw, copilot, os.path.expanduser("~/.agents"), os.path.expanduser("~/.cursor")]
    homes += glob(f"{escape(claude)}/plugins/cache/*/*/*") + glob(f"{escape(openclaw)}/workspace*")
    folder = os.path.abspath(directory)
    while folder != os.path.dirname(folder):
        homes += [os.path.join(folder, name) for name in (".claude", ".cursor", ".github", ".agents")]
        folder = os.path.dirname(folder)
    return homes
