"""The plugin's config in OpenClaw: the keys that it accepts, and the settings that they stand for.

An unknown key or an empty list is ignored.
"""

import json
import os
from typing import Any

from ix_hooks.core import config, settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.context import Context
from ix_hooks.core.project import Project, find_project

# The verbs of `/xp` in the chat, and of `openclaw agentxp`.
CHAT = ("status", "pause", "resume", "unpublish")
TERMINAL = ("status", "diagnose", "distill", "export")

_SWITCH, _TEXT, _NUMBER = {"type": "boolean"}, {"type": "string"}, {"type": "number", "minimum": 0}
_NAMES = {"type": "array", "items": _TEXT}
_PATH = {"type": ["string", "object"]}


def _group(**properties: Any) -> dict[str, Any]:
    """Other keys are let through, since one that the host rejects makes the user's whole config invalid.
    There are no defaults either: the host would fill them in, and they would beat config.toml."""
    return {"type": "object", "additionalProperties": True, "properties": properties}


SCHEMA = _group(
    autoRecall=_SWITCH,
    autoRecallAgents=_NAMES,
    autoRecallLimit=_NUMBER,
    autoCapture=_SWITCH,
    autoCaptureAgents=_NAMES,
    scopes=_group(default=_TEXT, agentAccess={"type": "object", "additionalProperties": _NAMES}),
    documents=_group(
        enabled=_SWITCH, paths={"type": "array", "items": _PATH}, reindexIntervalMinutes=_NUMBER
    ),
    embedding=_group(provider=_TEXT, apiKey=_TEXT, model=_TEXT, baseURL=_TEXT),
    reranker=_group(enabled=_SWITCH, endpoint=_TEXT, model=_TEXT, apiKey=_TEXT),
    mode={"type": "string", "enum": ["local", "network"]},
    relayUrl=_TEXT,
    preEditGate={"type": "string", "enum": ["ask", "warn", "on", "off"]},
    grepIntercept=_SWITCH,
)
# Where OpenClaw's users expect something else than Claude Code's do.
_DEFAULTS = ((settings.PRE_EDIT_GATE, "ask"), (settings.AUTO_CAPTURE, "on"))


def overrides(options: dict[str, Any], workspace: str) -> dict[str, str]:
    """Return the settings that the plugin's config gives, by variable name. Any setting may be given.

    The environment still wins, and config.toml comes after. An empty list counts as not given, since in
    Memex an empty list of agents admits them all.
    """
    unset = {config.normal_key(each.name): each.name for each in settings.ALL if each.name not in os.environ}
    given: dict[str, str] = {}
    for key, value in config.flattened(options).items():
        name = unset.get(config.normal_key(key))
        if name and value not in (None, []):
            text = value if isinstance(value, str) else json.dumps(value)
            given.setdefault(name, text.replace("\0", "").strip())
    with Context(dict(given), is_timed=True):
        for setting, default in _DEFAULTS:
            if not setting.is_given():
                given[setting.name] = default
        # A workspace's documents are indexed even if it is not a git repository.
        if (
            workspace
            and not find_project(workspace)
            and not Project(os.path.realpath(workspace)).is_too_wide()
        ):
            paths = setting_values.entries(settings.DOCUMENT_PATHS) or []
            given[settings.DOCUMENT_PATHS.name] = json.dumps([*paths, os.path.abspath(workspace)])
    return given
