"""Installs the OpenClaw plugin through the host's own command, and checks it later."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from ix_hooks import __version__, hosts
from ix_hooks.core.findings import FAIL, Finding
from ix_hooks.core.platform import dirs, find_program
from ix_hooks.core.text import decode_strictly
from ix_hooks.hosts.installing import REPLACED, Setup, entry_point, run_host
from ix_hooks.hosts.openclaw.plugin import ID, write_plugin

_ADVICE = f"""Installed the plugin in OpenClaw. Restart the gateway to load it.

Its tools and edit hooks work as they are. Recall, the briefing and learning read the conversation, which
OpenClaw lets a plugin do only if you say so:

  openclaw config set plugins.entries.{ID}.hooks.allowConversationAccess true

Your prompts, the agent's replies and findings, and each turn's to-dos, changed file names and test result
are then kept, for 90 days by default, with credentials masked. To stop that:

  ix-hooks config keep_exchanges off

Plugin tools need a gateway-based model, and not the Codex sandbox harness.

A risky edit asks for approval, which fails at once under `agent --local`. To have the model warned instead:
openclaw config set plugins.entries.{ID}.config.preEditGate warn"""


def state_directory() -> Path:
    return Path(hosts.load("openclaw").home())


def install(setup: Setup) -> None:
    target = Path(dirs.location("data"), "openclaw-plugin")
    write_plugin(target, entry_point("ix-openclaw"), setup.hooks, setup.tools)
    try:
        run_host(
            "OpenClaw", "openclaw", "plugins", "install", str(target), "--force", "--accept-capabilities"
        )
    finally:
        shutil.rmtree(target)  # the host has copied it
    for line in _ADVICE.splitlines():
        setup.say(line)
    if not find_program("ix-hooks"):
        setup.say("Warning: the skills stay hidden until `ix-hooks` is on the gateway's PATH.")
    for conflict in _conflicts():
        setup.say(f"Warning: {conflict.detail}. {conflict.remedy}")


def remove(setup: Setup) -> None:
    if _installed().is_dir():
        run_host("OpenClaw", "openclaw", "plugins", "uninstall", ID, "--force")
        setup.say("Removed the plugin from OpenClaw. Restart the gateway.")
    else:
        setup.say("The plugin was not installed in OpenClaw.")


def check() -> Iterator[Finding]:
    if _installed().is_dir() and (problem := _problem()):
        yield Finding(FAIL, problem, "Run: ix-hooks setup openclaw")
    yield from _conflicts()


CHECKS = {"host": check}


def _problem() -> str:
    """Say what is wrong with the installed plugin, if anything."""
    try:
        bridge = json.loads((_installed() / "bridge.json").read_bytes())
        version, command = bridge["version"], bridge["command"]
    except (OSError, ValueError, KeyError, TypeError):
        return f"the OpenClaw plugin in {_installed()} is damaged"
    if version != __version__:
        return f"the OpenClaw plugin is {version}, and this command {__version__}"
    if not os.access(command, os.X_OK):
        return f"the OpenClaw plugin runs {command}, which is gone"
    return ""


def _conflicts() -> Iterator[Finding]:
    state = state_directory()
    try:
        config = decode_strictly((state / "openclaw.json").read_bytes())
    except (OSError, ValueError):
        config = ""
    for identity, name in REPLACED.items():
        # The file is JSON5, so the entry is looked for and not parsed.
        entry = re.search(rf"""(?<![\w-])["']?{identity}["']?\s*:\s*\{{([^{{}}]*)""", config)
        is_off = entry and re.search(r"""enabled["']?\s*:\s*false""", entry[1])
        if (entry or (state / "extensions" / identity).is_dir()) and not is_off:
            problem = f"{name} ({identity}) is installed in OpenClaw, and ix-hooks replaces it"
            yield Finding(FAIL, problem, f"Run: openclaw plugins uninstall {identity}")


def _installed() -> Path:
    return state_directory() / "extensions" / ID
