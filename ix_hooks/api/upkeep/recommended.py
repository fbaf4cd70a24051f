"""The hooks that are off by default and yet worth their time and tokens, and the user's answer about them.

docs/benchmarks.md has the measurements behind the table. The answer is kept as a file beside `config.toml`,
which lists the switches that were set on its account. Only those are ever taken out again.

Three are left off. `IX_PRE_EDIT_GATE` names only the file that is being edited, so it finds no forgotten one.
With `IX_BLOCK_ON_HIGH_CONFIDENCE`, a denial costs the model a turn, which a hint does not. The worth of
`IX_AUTO_CAPTURE` cannot be measured without a live model, and it needs a permission.
"""

import os
from typing import NamedTuple

from ix_hooks.core import config, settings
from ix_hooks.core.config import editing
from ix_hooks.core.platform import dirs
from ix_hooks.core.settings import Setting


class Recommendation(NamedTuple):
    setting: Setting
    reason: str


RECOMMENDED = (
    Recommendation(settings.GREP_INTERCEPT, "a search for a definition gets its body, which saves a read"),
    Recommendation(settings.EDIT_DEPENDENTS, "an edit gets its callers, so fewer files are forgotten"),
)


def unset() -> list[Recommendation]:
    """List those of which the user has said nothing, not even something that is not understood."""
    return [
        each
        for each in RECOMMENDED
        if not each.setting.from_environment() and each.setting.normal_key not in config.values()
    ]


def is_open() -> bool:
    """Say whether there is anything to ask."""
    return not os.path.exists(_answer_file()) and bool(unset()) and not config.problems()


def accept() -> list[Recommendation]:
    """Switch on those that are not set, and return them."""
    editing.require_valid()
    chosen = unset()
    for each in chosen:
        editing.store(each.setting.key, True)
    config.reload()
    _keep_answer(_ours() | {each.setting.key for each in chosen})
    return chosen


def decline() -> list[Recommendation]:
    """Take out what `accept` set and the user has not changed since, and return it."""
    if ours := _ours():
        editing.require_valid()
    values = config.values()
    chosen = [each for each in RECOMMENDED if each.setting.key in ours]
    chosen = [each for each in chosen if values.get(each.setting.normal_key) is True]
    for each in chosen:
        editing.store(each.setting.key, None)
    config.reload()
    _keep_answer(set())
    return chosen


def hand_over(setting: Setting) -> None:
    """Make a switch the user's own, since they have set it by name."""
    if setting.key in (ours := _ours()):
        _keep_answer(ours - {setting.key})


def _ours() -> set[str]:
    return set((dirs.read_text(_answer_file()) or "").split())


def _keep_answer(keys: set[str]) -> None:
    dirs.write_whole(_answer_file(), "".join(f"{key}\n" for key in sorted(keys)).encode())


def _answer_file() -> str:
    return os.path.join(dirs.location("config"), "recommended")
