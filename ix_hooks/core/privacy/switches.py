"""Every switch that stops learning: whether it is off now, and the record of when it was."""

import os
import time

from ix_hooks.core import config, quick_json, settings
from ix_hooks.core.config import setting_values
from ix_hooks.core.errors import IxError
from ix_hooks.core.platform import dirs
from ix_hooks.core.platform.paths import changed_ns
from ix_hooks.core.privacy import journal
from ix_hooks.core.privacy.faults import find_faults
from ix_hooks.core.privacy.journal import EVERYWHERE, EXCHANGES, KINDS, LESSONS, Period
from ix_hooks.core.project import Project

_FOR_EVER = float("inf")
# A transcript that is read later counts as the main agent's, so only that agent's periods are kept.
_MAIN_AGENT = "main"
_KINDS_BY_SETTING = {
    settings.HOOKS: KINDS,
    settings.KEEP_EXCHANGES: (EXCHANGES,),
    settings.LESSONS: (LESSONS,),
    settings.CAPTURE_AGENTS: (f"{EXCHANGES} of {_MAIN_AGENT}",),
}


def kinds_off(agent: str) -> list[str]:
    """List what the settings forbid learning from this agent's turns at present."""
    if not settings.HOOKS.is_on() or find_faults():
        return list(KINDS)
    kinds = []
    if not keeps_exchanges(agent):
        kinds.append(EXCHANGES)
    if not learns_lessons():
        kinds.append(LESSONS)
    return kinds


def keeps_exchanges(agent: str) -> bool:
    return settings.KEEP_EXCHANGES.is_on() and setting_values.admits(settings.CAPTURE_AGENTS, agent)


def learns_lessons() -> bool:
    return settings.LESSONS.is_on() and not is_paused()


def is_paused() -> bool:
    return os.path.exists(_paused_mark())


def pause_lessons() -> None:
    if not is_paused():  # the mark's time is the start of the pause
        dirs.write_whole(_paused_mark(), b"")


def resume_lessons() -> None:
    if is_paused():
        journal.add_period(Period(os.path.getmtime(_paused_mark()), time.time(), (LESSONS,), EVERYWHERE))
        dirs.remove(_paused_mark())


def disable(project: Project) -> None:
    repository = Project(project.repository())
    if not os.path.exists(repository.disabled_mark):  # the mark's time is the start of the period
        dirs.write_whole(repository.disabled_mark, os.fsencode(repository.root) + b"\n")


def enable(project: Project) -> None:
    for mark in project.disabled_marks():
        place = journal.place_of(project.repository())
        journal.add_period(Period(os.path.getmtime(mark), time.time(), KINDS, place))
        dirs.remove(mark)


def open_periods(project: Project) -> list[Period]:
    """List the periods that have not ended, for the switches that `ix-hooks learn` works in spite of."""
    starts = [os.path.getmtime(mark) for mark in project.disabled_marks()]
    if not settings.HOOKS.is_on() and (start := _off_since().get(settings.HOOKS.name)):
        starts.append(start)
    return [Period(start, _FOR_EVER, KINDS, EVERYWHERE) for start in starts]


def track_config() -> None:
    """Note which switches `config.toml` has turned off or on since the last look.

    The change is dated by the file, because it may have been made in an editor.
    """
    if find_faults():
        return
    known = _off_since()
    off_since = dict(known)
    for setting, kinds in _KINDS_BY_SETTING.items():
        if _is_off_in_file(setting):
            off_since.setdefault(setting.name, _config_changed_at())
        elif start := off_since.pop(setting.name, None):
            journal.add_period(Period(start, _config_changed_at(), kinds, EVERYWHERE))
    if off_since != known:
        dirs.write_whole(_off_since_file(), quick_json.dumps(off_since).encode())


def _is_off_in_file(setting: settings.Setting) -> bool:
    given = config.values().get(setting.normal_key, "")
    if setting.accepts != settings.LIST:
        return setting.understand(str(given).strip()) == "off"
    try:
        return given != "" and _MAIN_AGENT not in setting_values.as_list(setting, given)
    except IxError:
        return False  # the environment overrides it, or it would be a fault


def _config_changed_at() -> float:
    """Return the change time. A file that is moved back into place keeps its old modification time."""
    for path in (config.path(), os.path.dirname(config.path())):
        if os.path.exists(path):
            status = os.stat(path)
            return changed_ns(status.st_mtime_ns, status.st_ctime_ns) / 1e9
    return time.time()


def _off_since() -> dict[str, float]:
    try:
        return dict(quick_json.loads(dirs.read_text(_off_since_file()) or "{}"))
    except (ValueError, TypeError):
        return {}


def _off_since_file() -> str:
    return os.path.join(journal.directory(), "off-since")


def _paused_mark() -> str:
    return os.path.join(dirs.location("config"), "lessons-paused")
