"""Settings that are more than a word: lists, tables and secrets.

A malformed list or table is an error and never its default, which could widen what an agent may see.
"""

import os

from ix_hooks.core import quick_json, settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.settings import Setting


def entries(setting: Setting) -> list[object] | None:
    """Read a list, or None if it is not set. As text it is JSON, or words between commas."""
    if setting.raw() == "":
        return None
    return as_list(setting, setting.raw())


def admits(setting: Setting, name: str) -> bool:
    """Say whether a name is on an allow-list. Without a list, every name is."""
    allowed = entries(setting)
    return allowed is None or name in allowed


def table(setting: Setting) -> dict[str, list[str]]:
    return _table(setting, setting.raw() or {})


def secret(setting: Setting) -> str:
    """Return the value, with each `${VARIABLE}` filled in."""

    import re  # which most hooks need not load

    def variable(match: re.Match[str]) -> str:
        if not (value := os.environ.get(match[1], "").strip()):
            raise IxError(f"{setting.name} refers to {match[1]}, which is not set", "Export it")
        return value

    return re.sub(r"\$\{(\w+)\}", variable, setting.value())


def shown(setting: Setting) -> str:
    given = setting.raw()
    if setting.accepts == settings.SECRET and given and not _is_variable(str(given)):
        return "(hidden)"
    if isinstance(given, list | dict):
        import json  # which most hooks need not load

        return json.dumps(given, default=str)
    return setting.value()


def for_toml(setting: Setting, understood: str) -> object:
    if setting.accepts in (settings.NUMBER, settings.SHARE):
        return float(understood) if "." in understood else int(understood)
    if setting.accepts == settings.PATH and not understood.startswith("~"):
        return os.path.abspath(understood)  # a hook would take a relative path from inside the project
    if setting.accepts == settings.LIST:
        return as_list(setting, understood)
    if setting.accepts == settings.TABLE:
        return _table(setting, understood)
    if understood in settings.SWITCH and "on" in setting.accepts:
        return understood == "on"
    return understood


def as_list(setting: Setting, given: object) -> list[object]:
    if isinstance(given, str) and not given.startswith("["):
        return [word.strip() for word in given.split(",") if word.strip()]
    if not isinstance(given := _parsed(given), list):
        raise IxError(f"{setting.name} is not a list", 'Write it as ["one", "two"]')
    return given


def _table(setting: Setting, given: object) -> dict[str, list[str]]:
    if not isinstance(given := _parsed(given), dict):
        raise IxError(f"{setting.name} is not a table", 'Write it as {"agent": ["global"]}')
    return {name: list(map(str, as_list(setting, value))) for name, value in given.items()}


def _parsed(given: object) -> object:
    try:
        return quick_json.loads(given) if isinstance(given, str) else given
    except ValueError:
        return None


def _is_variable(text: str) -> bool:
    return text.startswith("${") and text.endswith("}") and f"_{text[2:-1]}".isidentifier()
