"""Where Gemini CLI keeps its files."""

import os


def home() -> str:
    """Return the host's folder. Its variable names the directory above that."""
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
