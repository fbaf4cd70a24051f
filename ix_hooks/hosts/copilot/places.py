"""Where Copilot CLI keeps its files."""

import os

SESSIONS, TRANSCRIPT = "session-state", "events.jsonl"


def home() -> str:
    return os.path.abspath(os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot"))


def transcript_of(session: str) -> str:
    """Return the path that most payloads leave out. An id that is no plain name gives none."""
    if not session.replace("-", "").replace("_", "").isalnum():
        return ""
    return os.path.join(home(), SESSIONS, session, TRANSCRIPT)
