"""Shows settings, and changes one in `config.toml`."""

from ix_hooks.core import config, context, settings
from ix_hooks.core.config.setting_values import for_toml, shown
from ix_hooks.core.errors import IxError
from ix_hooks.core.privacy.switches import track_config
from ix_hooks.core.settings import Setting


def describe(name: str | None) -> list[dict[str, str]]:
    """Describe one setting, or all of them, and warn of whatever was not understood."""
    chosen = settings.ALL if name is None else [_named(name)]
    rows = [
        {
            "name": setting.name,
            "key": setting.key,
            "value": shown(setting),
            "origin": setting.origin(),
            "default": setting.default,
            "meaning": setting.description,
        }
        for setting in chosen
    ]
    for problem in (*settings.config_problems(), *context.current().complaints.values()):
        context.notify(problem)
    return rows


def change(name: str, given: str | None) -> None:
    """Set a setting in the file. None takes it out."""
    from ix_hooks.api.upkeep import recommended  # these load tomlkit, which is slow
    from ix_hooks.core.config.editing import store

    setting = _named(name)
    value = None
    if given is not None:
        understood = setting.understand(given.strip())
        if not understood:
            raise IxError(f"{setting.name} cannot be `{given}`", f"Give {' or '.join(setting.accepts)}")
        value = for_toml(setting, understood)
    track_config()  # while the file's time is still that of the last change by hand
    store(setting.key, value)
    recommended.hand_over(setting)
    config.reload()
    track_config()
    if setting.origin() == settings.ENVIRONMENT:
        context.notify(f"{setting.name} is also set in the environment, which wins over the file")


def _named(name: str) -> Setting:
    for setting in settings.ALL:
        if setting.normal_key == config.normal_key(name):
            return setting
    raise IxError(f"{name} is not a setting", settings.suggestion(name))
