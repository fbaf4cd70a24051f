"""Finds settings that are not understood. A default in their place might store or send what is forbidden.

It is a fault if `config.toml` cannot be read or has a line that is not valid TOML; if a privacy setting has a
value that is not understood, or two values under two spellings; or if a privacy setting, `include` or
`exclude` is misspelt or stands under a heading where it has no effect.

Meanwhile the user can still list, export and erase. Hooks start no map and `ix-verify` is silent, but hints
still come from the graph as it stands. A command maps as usual, unless the fault may hide an `include` or
`exclude`.
"""

from __future__ import annotations

import os

from ix_hooks.core import config, settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.settings import PROJECT_KEYS, Setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CONSEQUENCE = "Nothing is stored, recalled or sent until the settings are mended"
_PROJECT_FORM = 'Write it as [projects."/path"], and below that exclude = ["folder/"]'
# How alike an unknown key must be to a privacy setting, to be taken for a slip of it.
_LIKENESS = 0.85


def find_faults() -> list[str]:
    """Describe each fault, with its line and its remedy."""
    return [str(fault) for fault in _faults()]


def describe_faults() -> str:
    """Describe the first fault and what follows from it. The text is empty if all is understood."""
    try:
        require_sound_settings()
    except IxError as error:
        return str(error)
    return ""


def require_sound_settings() -> None:
    faults = _faults()
    if not faults:
        return
    first, *others = faults
    remedies = [first.remedy]
    if others:
        remedies.append(f"`ix-hooks doctor` lists {len(others)} more")
    raise IxError(f"{CONSEQUENCE}: {first.message}", ". ".join(filter(None, remedies)))


def require_sound_patterns() -> None:
    """Refuse to list a project's files if an `include` or `exclude` may be among what was not understood."""
    if config.problems() and _may_hold_patterns():
        faults = [IxError(problem) for problem in config.problems()]
    else:
        misplaced = [path for path in _stray_paths() if _own_name(path) in PROJECT_KEYS]
        faults = [*_bad_projects(), *_stray_keys(misplaced)]
    if faults:
        raise IxError(f"no file is indexed, as one may be excluded: {faults[0].message}", faults[0].remedy)


def is_untold() -> bool:
    """Claim the notice of these faults. One that was mended and made again is news."""
    from ix_hooks.core.stamps import claim_notice

    try:
        saved_at = os.stat(config.path()).st_mtime_ns
    except OSError:
        saved_at = 0
    return claim_notice(dirs.file_name_for(f"{find_faults()} {saved_at}/settings"))


def _faults() -> list[IxError]:
    unparsed = [IxError(problem) for problem in config.problems()]
    return [*unparsed, *_bad_values(), *_contradictions(), *_bad_projects(), *_stray_keys(_stray_paths())]


def _may_hold_patterns() -> bool:
    try:
        with open(config.path(), "rb") as file:
            text = file.read().replace(b"\0", b"").lower()
    except OSError:
        return True
    return any(key.encode() in text for key in PROJECT_KEYS)


def _bad_values() -> Iterator[IxError]:
    in_file = config.values()
    for setting in settings.PRIVACY:
        if setting.normal_key not in in_file and not setting.from_environment():
            continue
        try:
            _check_value(setting)
        except IxError as error:
            yield IxError(f"{_place_of(setting)}: {error.message}", error.remedy)


def _check_value(setting: Setting) -> None:
    given = setting.raw()
    if given == "":
        return
    if setting.accepts == settings.LIST:
        setting_values.entries(setting)
    elif setting.accepts == settings.TABLE:
        setting_values.table(setting)
    elif isinstance(given, list | dict) or setting.understand(str(given).strip()) is None:
        raise IxError("the value is not understood", f"Give {' or '.join(setting.accepts)}")


def _place_of(setting: Setting) -> str:
    if setting.from_environment():
        return f"{setting.name} in the environment"
    typed = [key for key in config.as_typed() if config.normal_key(key) == setting.normal_key][-1]
    return f"{_line_of((typed,))}: {typed}"


def _contradictions() -> Iterator[IxError]:
    """Find a key that has two values under two spellings. TOML itself refuses only an exact repeat."""
    private = {setting.normal_key for setting in settings.PRIVACY}
    first: dict[str, str] = {}
    for typed, value in config.as_typed().items():
        key = config.normal_key(typed)
        earlier = first.setdefault(key, typed)
        if key in private and config.as_typed()[earlier] != value:
            yield _fault((typed,), f"`{typed}` is already set, as `{earlier}`", "Keep one of them")


def _bad_projects() -> Iterator[IxError]:
    projects = config.values().get("projects", {})
    if not isinstance(projects, dict):
        yield _fault(("projects",), "`projects` is not a table", _PROJECT_FORM)
        return
    for directory, table in projects.items():
        if not isinstance(table, dict):
            yield _fault(("projects", directory), "the project is not a table", _PROJECT_FORM)
            continue
        for key, patterns in table.items():
            path = ("projects", directory, key)
            if key.lower() in PROJECT_KEYS:
                if not _are_patterns(patterns):
                    yield _fault(path, f"`{key}` is not a list of patterns", _PROJECT_FORM)
            elif meant := _closest(key.lower(), PROJECT_KEYS):
                yield _fault(path, f"`{key}` is unknown", f"Did you mean {meant}?")
            elif isinstance(patterns, dict):
                yield _fault(path, "the project's path has a dot, so it needs quotes", _PROJECT_FORM)


def _are_patterns(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(pattern, str) for pattern in value)
    return isinstance(value, str)


def _stray_keys(paths: list[tuple[str, ...]]) -> Iterator[IxError]:
    """Find privacy settings that are misspelt, or that were added at the end and so fell into a table."""
    names = {setting.normal_key: setting.key for setting in settings.PRIVACY}
    for path in paths:
        typed, own_name = path[-1], _own_name(path)
        is_in_table = len(path) > 1 or "." in typed
        if own_name in PROJECT_KEYS:
            yield _fault(path, f"`{typed}` has no project", 'Put it below [projects."/path"]')
        elif is_in_table and own_name in names:
            yield _fault(path, f"`{typed}` has no effect in a table", "Move it above the first heading")
        elif meant := _closest(config.normal_key(typed), tuple(names)):
            yield _fault(path, f"`{typed}` is unknown", f"Did you mean {names[meant]}?")
        elif is_in_table and (meant := _closest(own_name, tuple(names))):
            yield _fault(path, f"`{typed}` is unknown", f"Did you mean {names[meant]}, above any heading?")


def _stray_paths() -> list[tuple[str, ...]]:
    """List the unknown keys, with all that stands in an unknown table."""
    paths = []
    for path in settings.unknown_keys():
        if len(path) == 1:
            paths += _paths_below(path, config.as_typed()[path[0]])
        else:
            paths.append(path)
    return paths


def _own_name(path: tuple[str, ...]) -> str:
    return config.normal_key(path[-1].rpartition(".")[2])


def _paths_below(path: tuple[str, ...], value: object) -> list[tuple[str, ...]]:
    if not isinstance(value, dict):
        return [path]
    return [path, *(below for key in value for below in _paths_below((*path, key), value[key]))]


def _closest(key: str, choices: tuple[str, ...]) -> str:
    from difflib import get_close_matches  # a hook may get here, and rapidfuzz loads too slowly for one

    return next(iter(get_close_matches(key, choices, n=1, cutoff=_LIKENESS)), "")


def _fault(path: tuple[str, ...], problem: str, remedy: str) -> IxError:
    return IxError(f"{_line_of(path)}: {problem}", remedy)


def _line_of(path: tuple[str, ...]) -> str:
    """Name the line that sets a key. `path` is a key of `config.as_typed`, then keys inside its value."""
    from ix_hooks.core.config.parsing import tables_by_line

    for number, table in tables_by_line(config.path()):
        if _holds(config.flattened(table), path):
            return f"{config.path()}, line {number}"
    return config.path()


def _holds(table: object, path: tuple[str, ...]) -> bool:
    if not path:
        return True
    return isinstance(table, dict) and path[0] in table and _holds(table[path[0]], path[1:])
