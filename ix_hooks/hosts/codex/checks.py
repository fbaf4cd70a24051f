"""What keeps Codex from running the hooks, for `ix-hooks doctor`. It skips any that is not trusted."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from ix_hooks.core.errors import IxError
from ix_hooks.core.findings import FAIL, WARN, Finding
from ix_hooks.core.text import shell_line
from ix_hooks.events.payload import Table, string_of, table_of, tables_of
from ix_hooks.hosts.codex.app_server import list_hooks
from ix_hooks.hosts.installing import REPLACED, hook_programs_in
from ix_hooks.hosts.registering import launcher
from ix_hooks.hosts.registering.shared_file import SharedFile

_TRUST = "Start `codex`, enter /hooks, and trust those that run ix-hooks/launch"
# By a hook's state: what is wrong with it, and the remedy.
_STATES = {
    "untrusted": ("are not trusted", _TRUST),
    "modified": ("have changed since you trusted them", _TRUST),
    "disabled": ("are disabled", "Start `codex`, enter /hooks, and enable those that run ix-hooks/launch"),
}


def problems(home: Path, registration: SharedFile) -> Iterator[Finding]:
    file = home / "config.toml"
    try:
        config = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except (OSError, ValueError) as error:
        yield Finding(FAIL, f"Codex cannot read {file}: {error}", "Correct it")
        return
    features = table_of(config, "features")
    if features.get("hooks", features.get("codex_hooks")) is False:
        yield Finding(FAIL, f"{file} switches every hook off", "Run: codex features enable hooks")
        return
    yield from _trust(config, registration)
    yield from _plugins(config)
    yield from _registered_by_hand(registration.path, registration.read())
    yield from _registered_by_hand(file, config)


def _trust(config: Table, registration: SharedFile) -> Iterator[Finding]:
    """Ask Codex, or else go by its settings, which cannot show whether a trusted entry has changed."""
    try:
        listed = [hook for hook in list_hooks() if launcher.is_run_by(string_of(hook, "command"))]
    except IxError as error:
        findings = list(_not_running(_as_configured(config, registration)))
        unknown = f"the hooks were trusted in Codex, but only it can say if that still holds: {error.message}"
        yield from findings or [Finding(WARN, unknown, "Start `codex`, and enter /hooks")]
        return
    if not listed:
        remedy = "Start `codex`, and enter /hooks. An administrator may allow only managed hooks"
        yield Finding(FAIL, f"Codex does not load the hooks of {registration.path}", remedy)
    yield from _not_running(listed)


def _as_configured(config: Table, registration: SharedFile) -> list[Table]:
    """Describe our hooks as Codex would list them, taking any record of trust for a current one."""
    states = table_of(table_of(config, "hooks"), "state")
    hooks: list[Table] = []
    for (event, place), hook in hooks_by_place(registration.read()).items():
        if launcher.is_run_by(string_of(hook, "command")):
            name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event).lower()
            state = table_of(states, f"{registration.path}:{name}:{place}")
            trust = "trusted" if state.get("trusted_hash") else "untrusted"
            hooks.append({"eventName": event, "enabled": state.get("enabled"), "trustStatus": trust})
    return hooks


def hooks_by_place(document: Table) -> dict[tuple[str, str], Table]:
    """Return a file's hooks by their event and `group:index`, under which Codex records its trust."""
    events = table_of(document, "hooks")
    return {
        (event, f"{number}:{index}"): hook
        for event in events
        for number, group in enumerate(tables_of(events, event))
        for index, hook in enumerate(tables_of(group, "hooks"))
    }


def _not_running(hooks: list[Table]) -> Iterator[Finding]:
    for state, (fault, remedy) in _STATES.items():
        if events := [_event_of(hook) for hook in hooks if _state_of(hook) == state]:
            yield Finding(FAIL, f"Codex skips the hooks for {', '.join(events)}, which {fault}", remedy)


def _event_of(hook: Table) -> str:
    name = string_of(hook, "eventName")
    return name[:1].upper() + name[1:]


def _state_of(hook: Table) -> str:
    return "disabled" if hook.get("enabled") is False else string_of(hook, "trustStatus")


def _plugins(config: Table) -> Iterator[Finding]:
    """Find the plugins that ix-hooks replaces, and its own for Claude Code, which Codex can install."""
    plugins = table_of(config, "plugins")
    for identity in plugins:
        if table_of(plugins, identity).get("enabled") is False:
            continue
        name, remedy = identity.partition("@")[0], "Run: " + shell_line("codex", "plugin", "remove", identity)
        if name in REPLACED:
            detail = f"{REPLACED[name]} ({identity}) is enabled in Codex, and ix-hooks replaces it"
            yield Finding(FAIL, detail, remedy)
        elif name == "ix-hooks":
            detail = f"{identity}, the plugin for Claude Code, is enabled in Codex, where it only costs time"
            yield Finding(WARN, detail, remedy)


def _registered_by_hand(file: Path, document: Table) -> Iterator[Finding]:
    commands = [string_of(hook, "command") for hook in hooks_by_place(document).values()]
    if names := hook_programs_in(" ".join(commands)):
        problem = f"{file} registers {', '.join(names)} beside our entries, so they run twice"
        yield Finding(FAIL, problem, "Remove them from that file")
